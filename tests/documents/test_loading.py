from pathlib import Path

import pytest

from course_utils import CourseError, load_documents
from course_utils.documents.loading import MAX_MEGABYTES
from tests.documents.pdfs import locked, write_pdf


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("fares.pdf", None, "does not exist"),
        ("fares.pdf", "", "is empty"),
        ("fares.md", "", "is empty"),
        ("fares.odt", "Fares", "is an unsupported type"),
        ("fares.doc", "Fares", r"is an unsupported .* old format.* as \.docx"),
        ("fares.docx", "Fares", "is damaged"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name, text, cause):
    if text is not None:
        write(tmp_path / name, text)
    with pytest.raises(CourseError, match=f"{name} {cause}"):
        load_documents(tmp_path / name)


def test_an_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_MEGABYTES * 2**20 + 1)
    monkeypatch.setattr("course_utils.documents.loading.read_text", pytest.fail)
    with pytest.raises(CourseError, match=r"huge\.txt is too large: the limit is 200 MB"):
        load_documents(tmp_path / "huge.txt")


def test_a_file_that_may_not_be_read_is_a_course_error(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "read_bytes", refuse)
    with pytest.raises(CourseError, match=r"fares\.txt cannot be opened \(Permission denied"):
        load_documents(write(tmp_path / "fares.txt", "Fares"))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write(tmp_path / "fares.txt", "Fares")
    assert load_documents("~/fares.txt")[0].page_content == "Fares"


def test_a_folder_loads_its_good_files_and_reports_each_of_the_others(tmp_path, caplog):
    write_pdf(tmp_path / "a.pdf", "open")
    write_pdf(tmp_path / "b.pdf", "locked", **locked("ferry"))
    write(tmp_path / "c.TXT", "plain")
    write(tmp_path / "我的 文件" / "d.md", "nested")
    write_pdf(tmp_path / "scan.pdf", None)
    write(tmp_path / "sheet.ods", "cells")
    write(tmp_path / ".ipynb_checkpoints" / "c-checkpoint.txt", "plain")

    for _ in range(2):  # a cell that is run again reports again
        caplog.clear()
        documents = load_documents(tmp_path, password="ferry")
        assert [d.page_content for d in documents] == ["open", "locked", "plain", "nested"]
        hidden, scan, sheet = caplog.messages
        assert ".ipynb_checkpoints is hidden" in hidden
        assert "scan.pdf has no text layer" in scan
        assert "sheet.ods is an unsupported type" in sheet


def test_a_folder_with_nothing_readable_is_refused(tmp_path):
    write(tmp_path / "sheet.ods", "cells")
    with pytest.raises(CourseError, match="has no readable"):
        load_documents(tmp_path)


def test_long_work_shows_a_progress_bar_and_short_work_does_not(tmp_path, monkeypatch, capsys):
    write_pdf(tmp_path / "fares.pdf", "Fares")
    load_documents(tmp_path)
    assert capsys.readouterr().err == ""

    monkeypatch.setattr("course_utils.documents.progress_bar.QUIET_SECONDS", 0)
    load_documents(tmp_path)
    shown = capsys.readouterr().err
    assert "Reading files" in shown
    assert "fares.pdf" in shown
