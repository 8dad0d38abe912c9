"""PDFs made to order."""

import pymupdf


def write_pdf(path, *pages, **save_options):
    """Write one page for each piece of HTML. None stands for a scanned page."""
    with pymupdf.open() as pdf:
        for html in pages:
            page = pdf.new_page()
            if html is None:
                picture = pymupdf.Pixmap(pymupdf.csGRAY, 8, 8, bytes(range(64)), False)
                page.insert_image(page.rect, pixmap=picture)
            else:
                page.insert_htmlbox((72, 72, 372, 770), html)
        pdf.subset_fonts()
        pdf.save(path, **save_options)
    return path


def write_lines(path, *pages):
    """Write pages of (x, y, text) lines, drawn in the order given."""
    with pymupdf.open() as pdf:
        for lines in pages:
            page = pdf.new_page()
            for x, y, text in lines:
                page.insert_text((x, y), text, fontsize=10)
        pdf.save(path)
    return path


def locked(password):
    return {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": "owner"}
