"""The committed PDFs agree with their text, and the labels with the PDFs."""

import json
import re
import runpy

import pytest

from course_utils import data_path, load_documents


def pages_of(path):
    return [page.page_content for page in load_documents(path)]


@pytest.mark.parametrize("name", ["handbook", "handbook_zh", "guide_zh"])
def test_the_pdf_is_what_the_command_makes_and_reads_back_as_its_text(name, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "course_utils.documents.pdf.laid_out_lines", pytest.fail
    )  # lessons stay fast
    typeset = runpy.run_path(str(data_path("sources/make_pdfs.py")))["typeset"]
    source = data_path(f"sources/{name}.md").read_text(encoding="utf-8")
    remade = tmp_path / "remade.pdf"
    remade.write_bytes(typeset(source))
    pages = pages_of(data_path(f"{name}.pdf"))
    assert pages_of(remade) == pages

    lines = {line for page in pages for line in page.splitlines()}
    written = {line.strip("#| ") for line in source.splitlines() if not re.match(r"\|-", line)}
    assert written - lines == set()


@pytest.mark.parametrize("name", ["handbook", "handbook_zh"])
def test_each_questions_evidence_is_on_its_page(name):
    pages = pages_of(data_path(f"{name}.pdf"))
    labelled = json.loads(data_path(f"{name}_questions.json").read_text(encoding="utf-8"))
    answerable = [q for q in labelled["questions"] if q["kind"] != "unanswerable"]
    assert len(labelled["questions"]) - len(answerable) >= 10
    assert len(answerable) >= 30
    for question in answerable:
        assert pages[question["page"] - 1].count(question["evidence"]) == 1, question
