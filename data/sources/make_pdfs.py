"""Typeset the Markdown beside this file as the PDFs in data/: `python data/sources/make_pdfs.py`.

Each `##` heading starts a page. The same text and PyMuPDF version give the same bytes.
"""

import re
from pathlib import Path

import mistune
import pymupdf

SOURCES = Path(__file__).resolve().parent
NAMES = ("handbook", "handbook_zh", "guide_zh")

PAPER = pymupdf.paper_rect("a4")
MARGIN = 64
BODY = pymupdf.Rect(MARGIN, MARGIN, PAPER.width - MARGIN, PAPER.height - MARGIN)
FOOTER = pymupdf.Rect(MARGIN, BODY.y1 + 16, BODY.x1, PAPER.height)
ORANGE = (0.76, 0.29, 0.08)
STYLE = """
body { font-family: serif; font-size: 12.5pt; line-height: 1.45; color: #222 }
h1, h2, h3, th, footer { font-family: sans-serif }
h1 { font-size: 28pt; color: #c24a14; margin: 24pt 0 14pt }
h2 { font-size: 21pt; color: #c24a14; margin: 0 0 8pt }
h3 { font-size: 13.5pt; margin: 15pt 0 3pt }
p { margin: 0 0 9pt }
table { border-collapse: collapse; margin: 6pt 0 12pt; font-size: 11.5pt }
th { background-color: #fbe9de; text-align: left }
th, td { padding: 3pt 14pt 3pt 6pt; border-bottom: 0.5pt solid #bbb }
footer { display: block; font-size: 8.5pt; color: #777; text-align: right }
"""


def typeset(markdown: str) -> bytes:
    """Return the text as a PDF, with its title and the page number at the foot of each page."""
    to_html = mistune.create_markdown(plugins=["table"])
    title = markdown.partition("\n")[0].removeprefix("# ")
    with pymupdf.open() as pdf:
        for number, chapter in enumerate(re.split(r"(?m)^(?=## )", markdown), start=1):
            page = pdf.new_page(width=PAPER.width, height=PAPER.height)
            page.draw_rect(pymupdf.Rect(0, 0, PAPER.width, 18), color=None, fill=ORANGE)
            spare, _ = page.insert_htmlbox(BODY, to_html(chapter), css=STYLE, scale_low=1)
            if spare < 0:
                raise ValueError(f"Page {number} of {title} is too long. Split it with a `##`.")
            page.insert_htmlbox(FOOTER, f"<footer>{title} · {number}</footer>", css=STYLE)
        pdf.set_metadata({"title": title, "author": "Lantern Travel"})
        pdf.subset_fonts()
        return pdf.tobytes(garbage=4, deflate=True, use_objstms=True, no_new_id=True)


if __name__ == "__main__":
    for name in NAMES:
        text = (SOURCES / f"{name}.md").read_text(encoding="utf-8")
        (SOURCES.parent / f"{name}.pdf").write_bytes(typeset(text))
        print(f"Wrote data/{name}.pdf")
