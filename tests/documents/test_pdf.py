import random
import re

import pymupdf
import pytest

from course_utils import CourseError, load_documents
from tests.documents.pdfs import locked, write_lines, write_pdf


def text_of(path, **options):
    return "\n".join(page.page_content for page in load_documents(path, **options))


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "terms.pdf"


@pytest.fixture
def thirty_pages(pdf):
    return write_lines(pdf, *[[(72, 72, f"Rule {n}. " * 9)] for n in range(30)]).read_bytes()


def test_each_page_is_a_document_counted_from_zero(tmp_path):
    path = write_pdf(tmp_path / "旅行 条款.PDF", "Ferries", "Trams")
    assert [(page.page_content, page.metadata) for page in load_documents(str(path))] == [
        ("Ferries", {"source": str(path), "page": 0}),
        ("Trams", {"source": str(path), "page": 1}),
    ]


def test_ligatures_become_letters(pdf):
    with pymupdf.open(write_pdf(pdf, "The office filled")) as raw:
        assert "office" not in raw[0].get_text()
    assert text_of(pdf) == "The office filled"


@pytest.mark.parametrize(
    "paragraph",
    ["The ferry leaves from the north pier at dawn. " * 6, "渡轮几点开？黎明时分，北码头。" * 9],
)
def test_wrapped_lines_are_joined_and_paragraphs_kept(pdf, paragraph):
    write_pdf(pdf, f"<h1>Ferries</h1><p>{paragraph}</p><p>{paragraph}</p>")
    assert text_of(pdf).split("\n\n") == ["Ferries", paragraph.strip(), paragraph.strip()]


def test_a_word_split_by_a_hyphen_is_joined_but_a_compound_is_not(pdf):
    lines = [
        "Check-in is free, and so is a cancel-",
        "lation made before you have to check-",
        "in.",
    ]
    write_lines(pdf, [(72, 72 + 12 * n, line) for n, line in enumerate(lines)])
    assert text_of(pdf) == (
        "Check-in is free, and so is a cancellation made before you have to check-in."
    )


def test_a_table_row_stays_on_one_line(pdf):
    rows = [("Pier", "Fare"), ("North", "12 yuan"), ("South", "15 yuan"), ("East", "9 yuan")]
    cells = [(72 + 99 * x, 72 + 13 * y, row[x]) for y, row in enumerate(rows) for x in (0, 1)]
    lines = text_of(write_lines(pdf, cells)).splitlines()
    assert [line for line in lines if line] == [" | ".join(row) for row in rows]


def test_a_footnote_mark_does_not_join_a_number(pdf):
    assert text_of(write_pdf(pdf, "The fare is 450<sup>1</sup> yuan")) == "The fare is 450^1 yuan"


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(pdf, row_by_row):
    lines = [
        (x, 100 + 12 * row, f"this is line {side}{row} of a column of running prose")
        for x, side in [(50, "L"), (320, "R")]
        for row in range(6)
    ]
    if row_by_row:
        lines.sort(key=lambda line: line[1])
    text = text_of(write_lines(pdf, [(250, 60, "Title T0"), *lines, (290, 800, "Foot F0")]))
    assert " ".join(re.findall(r"[A-Z]\d", text)) == "T0 L0 L1 L2 L3 L4 L5 R0 R1 R2 R3 R4 R5 F0"


@pytest.mark.parametrize(("password", "cause"), [(None, "needs a password"), ("tram", "is wrong")])
def test_a_locked_file_is_refused(pdf, password, cause):
    write_pdf(pdf, "Fares", **locked("ferry"))
    with pytest.raises(CourseError, match=rf"terms\.pdf {cause}") as refusal:
        load_documents(pdf, password=password)
    assert "tram" not in str(refusal.value)


def test_the_right_password_opens_it(pdf):
    assert text_of(write_pdf(pdf, "Fares", **locked("渡轮 9")), password="渡轮 9") == "Fares"


def test_an_owner_password_alone_is_no_obstacle(pdf):
    assert text_of(write_pdf(pdf, "Fares", **locked(""))) == "Fares"


def test_a_scan_is_refused(pdf):
    with pytest.raises(CourseError, match=r"terms\.pdf has no text layer.*OCR"):
        load_documents(write_pdf(pdf, None, None))


def test_pages_without_text_are_reported_and_the_rest_keep_their_numbers(pdf, caplog):
    pages = load_documents(write_pdf(pdf, "Ferries", None, "Trams", None))
    assert [page.metadata["page"] for page in pages] == [0, 2]
    assert "terms.pdf has no text on pages 2, 4" in caplog.text


@pytest.mark.parametrize("share", [0.002, 0.05, 0.5, 0.7])
def test_a_truncated_file_is_refused_without_the_librarys_log(pdf, thirty_pages, share, capfd):
    pdf.write_bytes(thirty_pages[: int(len(thirty_pages) * share)])
    with pytest.raises(CourseError, match=r"terms\.pdf is truncated"):
        load_documents(pdf)
    assert capfd.readouterr() == ("", "")


def test_a_file_that_lost_only_its_index_loads_with_a_warning(pdf, thirty_pages, caplog):
    pdf.write_bytes(thirty_pages[: thirty_pages.rindex(b"\nxref")])
    assert len(load_documents(pdf)) == 30
    assert "damaged in places" in caplog.text


def test_a_whole_file_that_needs_repair_loads_with_a_warning(pdf, thirty_pages, caplog):
    pdf.write_bytes(re.sub(rb"startxref\s+\d+", b"startxref\n7", thirty_pages))
    assert len(load_documents(pdf)) == 30
    assert "damaged in places" in caplog.text


def test_damage_anywhere_is_a_course_error_or_a_result(pdf, thirty_pages):
    chance = random.Random(1)
    outcomes = set()
    for _ in range(40):
        start, size = chance.randrange(len(thirty_pages)), chance.choice([20, 400, 9000])
        pdf.write_bytes(thirty_pages[:start] + bytes(size) + thirty_pages[start + size :])
        try:
            outcomes.add(type(load_documents(pdf)))
        except CourseError:
            outcomes.add(CourseError)
    assert outcomes == {list, CourseError}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"<!DOCTYPE html><h1>404 Not Found</h1>", "a web page"), (bytes(range(256)), "not a PDF")],
)
def test_other_content_named_pdf_is_refused(pdf, content, cause):
    pdf.write_bytes(content)
    with pytest.raises(CourseError, match=rf"terms\.pdf is {cause}"):
        load_documents(pdf)


def test_too_many_pages_are_refused_before_any_is_read(pdf, thirty_pages, monkeypatch):
    monkeypatch.setattr("course_utils.documents.pdf.MAX_PAGES", 29)
    monkeypatch.setattr("course_utils.documents.pdf.page_text", pytest.fail)
    with pytest.raises(CourseError, match="30 pages: the limit is 29"):
        load_documents(pdf)
