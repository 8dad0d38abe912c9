"""Pages whose drawing order is not their reading order, and pages that cannot be read."""

import textwrap

import pymupdf
import pytest

from course_utils import CourseError, load_documents
from tests.documents.pdfs import write_lines, write_pdf
from tests.documents.test_pdf import pdf, text_of  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.slow
FARES = [["Item", "Member", "Guest"], ["Tea", "", "10"], ["Coffee", "15", "20"], ["", "25", "30"]]
CHINESE = "旅客如果在出发前七天以内取消行程，需要支付百分之三十的手续费。"
CHINESE += "其余款项会在十个工作日内退回原来的支付账户，不另收取任何费用，也不需要再提交别的材料。"
ENGLISH = "A traveller who leaves early must tell the guide, and pays a charge of thirty per cent "
ENGLISH += "of the price. The rest comes back within a week of the day on which we were told."


def cells_of(rows):
    return [
        (72 + 120 * x, 100 + 18 * y, text)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
        if text
    ]


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize(
    "order",
    [lambda c: c[1], lambda c: c[0], lambda c: (c[1], -c[0])],
    ids=["rows", "columns", "backwards"],
)
def test_a_table_is_read_by_rows_and_its_empty_cells_keep_their_places(pdf, order, ruled):
    with pymupdf.open(
        "pdf", write_lines(pdf, sorted(cells_of(FARES), key=order)).read_bytes()
    ) as file:
        for y in range(4 * ruled):
            for x in range(3):
                file[0].draw_rect((68 + 120 * x, 87 + 18 * y, 188 + 120 * x, 105 + 18 * y))
        file.save(pdf)
    assert text_of(pdf).splitlines() == [" | ".join(row) for row in FARES]


@pytest.mark.parametrize("pitch", [1.3, 1.6, 2, 2.6])
@pytest.mark.parametrize(("paragraph", "width"), [(CHINESE, 31), (ENGLISH, 60)], ids=["zh", "en"])
def test_widely_spaced_prose_keeps_its_paragraphs(pdf, paragraph, width, pitch):
    with pymupdf.open() as file:
        page, font = file.new_page(), "helv" if paragraph.isascii() else "china-s"
        lines = [*textwrap.wrap(paragraph, width), "", *textwrap.wrap(paragraph, width)]
        for number, line in enumerate(lines):
            page.insert_text((72, 100 + 12 * pitch * number), line, fontname=font, fontsize=12)
        file.save(pdf)
    assert text_of(pdf).split("\n\n") == [paragraph, paragraph]


def test_a_spaced_list_is_not_run_together(pdf):
    items = [f"{n}. Bring the original of your passport to the desk" for n in (1, 2, 3)]
    write_lines(pdf, [(72, 100 + 24 * n, item) for n, item in enumerate(items)])
    assert text_of(pdf).split("\n\n") == items


def test_chinese_prose_beside_a_hard_table_has_no_spaces_or_breaks(pdf):
    with pymupdf.open("pdf", write_lines(pdf, cells_of(FARES)).read_bytes()) as file:
        for number, line in enumerate(textwrap.wrap(CHINESE, 30)):
            file[0].insert_text((72, 240 + 24 * number), line, fontname="china-s", fontsize=12)
        file.save(pdf)
    assert text_of(pdf).split("\n\n")[-1] == CHINESE


def test_overprinted_text_is_read_once(pdf):
    write_lines(pdf, [(72, 100, "Deposit 300"), (72.3, 100, "Deposit 300")])
    assert text_of(pdf) == "Deposit 300"


def test_a_forms_values_follow_their_labels(pdf):
    with pymupdf.open(
        "pdf", write_lines(pdf, [(72, 100, "Nights:"), (72, 130, "Guests:")]).read_bytes()
    ) as file:
        for top, value in (88, "4"), (118, "2"):
            field = pymupdf.Widget()
            field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, f"at{top}"
            field.field_value, field.rect = value, pymupdf.Rect(150, top, 250, top + 16)
            file[0].add_widget(field)
        file.save(pdf)
    assert [line for line in text_of(pdf).splitlines() if line] == ["Nights: 4", "Guests: 2"]


def without_unicode_map(path):
    with pymupdf.open("pdf", path.read_bytes()) as file:
        for xref in range(1, file.xref_length()):
            if file.xref_get_key(xref, "ToUnicode")[0] != "null":
                file.xref_set_key(xref, "ToUnicode", "null")
        file.save(path)
    return path


def test_a_font_with_no_unicode_map_is_refused_or_its_pages_reported(pdf, caplog):
    with pytest.raises(CourseError, match="no Unicode map"):
        load_documents(without_unicode_map(write_pdf(pdf, "渡轮每天早上六点出发")))
    with pymupdf.open("pdf", pdf.read_bytes()) as file:
        file.new_page().insert_text((72, 72), "Ferries")
        file.save(pdf)
    assert text_of(pdf) == "Ferries"
    assert "cannot be read on page 1" in caplog.text


def test_a_scan_with_a_stamp_is_refused_or_its_pages_reported(pdf, caplog):
    def stamped(*pages):
        with pymupdf.open("pdf", write_pdf(pdf, *pages).read_bytes()) as file:
            file[0].insert_text((72, 820), "Scanned on 3 March")
            file.save(pdf)
        return pdf

    with pytest.raises(CourseError, match="no text layer beyond a stamp"):
        load_documents(stamped(None))
    assert "Ferries" in text_of(stamped(None, "Ferries"))
    assert "is a picture on page 1" in caplog.text


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-25], lambda data: data + bytes(5000), lambda data: b" " * 2000 + data],
    ids=["end lost", "padded", "header late"],
)
def test_a_malformed_file_whose_text_is_all_there_loads(pdf, spoil, caplog):
    pdf.write_bytes(spoil(write_lines(pdf, [(72, 72, "One")], [(72, 72, "Two")]).read_bytes()))
    assert text_of(pdf) == "One\nTwo"
    assert "damaged in places" in caplog.text


def test_a_footnote_mark_in_a_hard_table_does_not_join_its_number(pdf):
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in FARES)
    style = "<style>td {border: 1px solid; padding: 2pt 20pt}</style>"
    write_pdf(pdf, f"{style}<table>{rows.replace('20', '20<sup>1</sup>')}</table>")
    assert "Tea |  | 10\nCoffee | 15 | 20^1" in text_of(pdf)
