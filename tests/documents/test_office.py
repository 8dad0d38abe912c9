"""Word, PowerPoint, Excel, HTML and CSV."""

import zipfile
from datetime import date

import docx
import openpyxl
import pptx
import pytest

from course_utils import CourseError, load_documents
from course_utils.documents import office
from tests.mocks.server import MockServer
from tools.lesson_code import run_lesson

ROWS = [["Item", "Member", "Guest"], ["Tea, green", "", "10"], ["绿茶和点心", "15", "20"]]
TABLE = "Item | Member | Guest\nTea, green |  | 10\n绿茶和点心 | 15 | 20"
RULE = "Breakfast is included on weekdays."


def fill(table):
    for r, row in enumerate(ROWS):
        for c, text in enumerate(row):
            table.cell(r, c).text = text


def write(path):
    if path.suffix == ".docx":
        file = docx.Document()
        file.add_paragraph(RULE)
        fill(file.add_table(3, 3))
    elif path.suffix == ".pptx":
        file = pptx.Presentation()
        slides = [file.slides.add_slide(file.slide_layouts[5]) for _ in range(2)]
        slides[0].shapes.title.text = RULE
        fill(slides[1].shapes.add_table(3, 3, 0, 0, 900, 900).table)
    elif path.suffix == ".xlsx":
        file = openpyxl.Workbook()
        file.active.append([RULE])
        fares = file.create_sheet("Fares")
        for row in ROWS:
            fares.append([int(text) if text.isdigit() else text or None for text in row])
    elif path.suffix == ".csv":
        path.write_text(f"Item,Rule\nMeals,{RULE}\n", encoding="utf-8")
        return path
    else:
        rows = "".join("<tr><td>" + "<td>".join(row) for row in ROWS)
        path.write_text(f"<script>x</script><p>{RULE}<table>{rows}</table>", encoding="utf-8")
        return path
    file.save(path)
    return path


def text_of(path):
    return "\n\n".join(each.page_content for each in load_documents(path))


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx", ".html"])
def test_prose_and_a_table_read_alike_in_each_kind(tmp_path, suffix):
    assert text_of(write(tmp_path / f"条款{suffix}")) == f"{RULE}\n\n{TABLE}"


@pytest.mark.slow
def test_lesson_16_answers_from_each_kind_and_cites_it(tmp_path):
    lesson, _ = run_lesson(16, through="e5770f46")
    for suffix in (".docx", ".pptx", ".xlsx", ".html", ".csv"):
        chunks = lesson.splitter.split_documents(load_documents(write(tmp_path / f"a{suffix}")))
        rag = lesson.build_rag(lesson.FAISS.from_documents(chunks, lesson.embedder))
        answer = rag.invoke({"question": "Is breakfast included?"})["answer"]
        assert answer.endswith(f"{RULE} [a{suffix}{', page 1' * (suffix == '.pptx')}]")


def test_a_sheet_reads_as_it_shows_and_a_missing_result_is_reported(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append([date(2027, 3, 1), 0.2, 0.1 + 0.2, True, "=1+1", "end"])
    book.active["B1"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    [sheet] = load_documents(tmp_path / "a.xlsx")
    assert sheet.page_content == "2027-03-01 | 20% | 0.3 | TRUE |  | end"
    assert sheet.metadata["sheet"] == "Sheet"
    assert "formulas with no saved result" in caplog.text


def test_merged_cells_do_not_shift_their_neighbours(tmp_path):
    rows = "<tr><td rowspan=2>Tea<td>small<td>5<tr><td>large<td>9<tr><td colspan=2>Cake<td>3"
    (tmp_path / "a.html").write_text(f"<table>{rows}</table>", encoding="utf-8")
    assert text_of(tmp_path / "a.html") == "Tea | small | 5\nTea | large | 9\nCake |  | 3"


CSV = 'Item,Member,Guest\n"Tea, green",,10\n绿茶和点心,15,20\n'
SEMICOLONS = "Item;Member;Guest\nTea, green;;10\n绿茶和点心;15;20\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CSV,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        f"sep=;\n{SEMICOLONS}",
        f"Fares, 2027;;\n;;\n{SEMICOLONS}",
        f"Fares\n\n{CSV},,\n\n".replace("\n", "\r\n"),
    ],
)
def test_csv_gives_the_same_text_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert text_of(tmp_path / "a.csv") == TABLE


def test_an_unclosed_quote_is_refused_by_line(tmp_path):
    (tmp_path / "a.csv").write_bytes(b'Item,Price\n"Tea,10\nCake,30\n')
    with pytest.raises(CourseError, match="from line 2"):
        load_documents(tmp_path / "a.csv")


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx"])
def test_a_cut_locked_or_swollen_file_is_refused(tmp_path, suffix, monkeypatch):
    path = write(tmp_path / f"a{suffix}")
    whole = path.read_bytes()
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("more.xml", bytes(2**21))
    monkeypatch.setattr(office, "MAX_TEXT_MEGABYTES", 1)
    for content, cause in [
        (path.read_bytes(), "too large once unpacked"),
        (whole[: len(whole) // 2], "is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "locked with a password"),
    ]:
        path.write_bytes(content)
        with pytest.raises(CourseError, match=cause):
            load_documents(path)


def test_no_file_makes_it_fetch_anything(tmp_path):
    (tmp_path / "private.txt").write_text("private words", encoding="utf-8")
    with MockServer() as server:
        page = f'<link href="{server.origin}"><img src="{server.origin}"><p>Ferries'
        (tmp_path / "a.html").write_text(page, encoding="utf-8")
        assert text_of(tmp_path / "a.html") == "Ferries"
        with zipfile.ZipFile(write(tmp_path / "a.docx")) as plain:
            parts = {name: plain.read(name) for name in plain.namelist()}
        sources = {"web": server.origin, "file": (tmp_path / "private.txt").as_uri()}
        entities = "".join(f'<!ENTITY {name} SYSTEM "{url}">' for name, url in sources.items())
        xml = parts["word/document.xml"].decode().replace("?>", f"?><!DOCTYPE d [{entities}]>", 1)
        parts["word/document.xml"] = xml.replace(RULE, "Ferries&web;&file;").encode()
        with zipfile.ZipFile(tmp_path / "b.docx", "w") as linked:
            for name, content in parts.items():
                linked.writestr(name, content)
        assert text_of(tmp_path / "b.docx") == f"Ferries\n\n{TABLE}"
    assert not server.requests
