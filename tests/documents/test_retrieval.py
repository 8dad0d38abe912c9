"""The RAG lessons on the labelled questions, through the benchmark that reports on them."""

import os
import random
import subprocess
import sys

import pymupdf
import pytest
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from course_utils import data_path, load_documents
from course_utils.documents.index import build_index
from course_utils.lessons.notebooks import read_notebook
from course_utils.offline.embeddings import DIMENSIONS, WordEmbeddings
from course_utils.paths import COURSE_ROOT, NOTEBOOKS


def report(embeddings):
    """Return each row of the table as [direct, paraphrase, unanswerable, all]."""
    printed = subprocess.check_output(
        [sys.executable, COURSE_ROOT / "benchmarks" / "retrieval.py"],
        env=os.environ | {"COURSE_EMBEDDINGS": embeddings},
        encoding="utf-8",
    )
    print(printed)
    assert f"Embeddings: {embeddings} " in printed
    english = printed.partition("The Chinese handbook")[0]
    rows = [line.strip("| ").split(" | ") for line in english.splitlines()[2:] if "|" in line]
    return {name: [int(count) for count in counts] for name, *counts in rows}


@pytest.mark.full
def test_a_real_embedder_retrieves_paraphrases_that_word_matching_misses(downloads):
    offline, real = report("offline"), report("local:Xenova/all-MiniLM-L6-v2")
    assert real["evidence in the top 4"][1] >= offline["evidence in the top 4"][1] + 3
    for table in (offline, real):
        outcomes = [row for name, row in table.items() if name.endswith(("answered", "escalated"))]
        assert [sum(column) for column in zip(*outcomes, strict=True)] == table["questions"]
        assert table["evidence in the top 4"][0] >= 21
        assert table["rightly answered"][0] >= 18
        assert table["rightly escalated"][2] >= 4


def test_the_offline_ranking_does_not_depend_on_the_order_in_which_a_processor_adds():
    order = random.Random(0).sample(range(DIMENSIONS), DIMENSIONS)

    class Shuffled(WordEmbeddings):
        def embed_query(self, text):
            vector = super().embed_query(text)
            return [vector[slot] for slot in order]

    splitter = RecursiveCharacterTextSplitter(chunk_size=500, chunk_overlap=50)
    chunks = splitter.split_documents(load_documents(data_path("handbook.pdf")))

    def ranking(embedder):
        found = build_index(chunks, embedder).similarity_search("Is vaping banned?", len(chunks))
        return [chunk.page_content for chunk in found]

    assert ranking(Shuffled()) == ranking(WordEmbeddings())


@pytest.mark.parametrize("name", ["handbook.pdf", "guide_zh.pdf"])
def test_lesson_16_marks_the_passage_on_its_page(name, monkeypatch):
    # nbval does not compare pictures, so an unmarked page would pass it.
    cells = read_notebook(NOTEBOOKS / "16_rag.ipynb").cells
    lesson = {"Document": Document, "label": lambda passage: ""}
    source = next(cell.source for cell in cells if cell.id == "20989df6")
    exec(source.rpartition("\n")[0], lesson)
    marks = []
    monkeypatch.setattr(pymupdf.Page, "add_highlight_annot", lambda page, box: marks.append(box))

    page = load_documents(data_path(name))[1]
    page.page_content = max(page.page_content.split("\n\n"), key=len)
    lesson["marked_page"](page)
    with pymupdf.open(data_path(name)) as pdf:
        words = pdf[1].get_text("words", flags=0)
    marked = [w[4] for w in words if any(top < (w[1] + w[3]) / 2 < end for _, top, _, end in marks)]
    assert "".join(page.page_content.split()) in "".join(marked)
    assert all(word in page.page_content for word in marked)
