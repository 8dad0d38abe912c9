import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding

from course_utils import CourseError
from course_utils.documents.index import BATCH_SIZE, FAISS, build_index, load_index, save_index

EMBEDDER = DeterministicFakeEmbedding(size=16)
CHUNKS = [Document(f"第{n}条 rule", metadata={"source": "条款.pdf", "page": n}) for n in range(250)]


def hits(index):
    return [
        (chunk.page_content, chunk.metadata, score)
        for question in ("第7条 rule", "第249条 rule", "ferries")
        for chunk, score in index.similarity_search_with_score(question)
    ]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "我的 索引" / "rules.index"
    save_index(build_index(CHUNKS, EMBEDDER), path)
    return path


def replace_member(path, name, content):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in (members | {name: content}).items():
            archive.writestr(member, data)


def test_building_in_batches_gives_the_same_index_as_building_at_once():
    batches = []

    class Counting(DeterministicFakeEmbedding):
        def embed_documents(self, texts):
            batches.append(len(texts))
            return super().embed_documents(texts)

    index = build_index(CHUNKS, Counting(size=16))
    assert hits(index) == hits(FAISS.from_documents(CHUNKS, EMBEDDER))
    assert (sum(batches), max(batches)) == (len(CHUNKS), BATCH_SIZE)


def test_there_must_be_something_to_index():
    with pytest.raises(CourseError, match="no chunks"):
        build_index([], EMBEDDER)


def test_chunks_may_not_share_an_id():
    with pytest.raises(CourseError, match="same id"):
        build_index([Document("ferry", id="1"), Document("tram", id="1")], EMBEDDER)


def test_a_loaded_index_finds_what_the_original_did(saved):
    assert hits(load_index(saved, EMBEDDER)) == hits(build_index(CHUNKS, EMBEDDER))


def test_a_loaded_index_can_be_changed_and_saved_over_itself(saved):
    index = load_index(saved, EMBEDDER)
    index.delete([index.similarity_search("第7条 rule")[0].id])
    index.add_texts(["ferries"])
    save_index(index, saved)
    assert hits(load_index(saved, EMBEDDER)) == hits(index) != hits(build_index(CHUNKS, EMBEDDER))


def test_another_embedding_model_is_refused_by_name(saved):
    with pytest.raises(CourseError, match=r"built with .*Embedding:16, not .*Embedding:32"):
        load_index(saved, DeterministicFakeEmbedding(size=32))


def test_a_later_format_is_refused(saved):
    replace_member(saved, "about.json", json.dumps({"version": 2}))
    with pytest.raises(CourseError, match="format version 2"):
        load_index(saved, EMBEDDER)


@pytest.mark.parametrize("vectors", [np.zeros((3, 16)), np.full((250, 16), 0.5, dtype=object)])
def test_vectors_that_do_not_fit_or_are_pickled_are_refused(saved, vectors):
    content = io.BytesIO()
    np.save(content, vectors)
    replace_member(saved, "vectors.npy", content.getvalue())
    with pytest.raises(CourseError, match="damaged"):
        load_index(saved, EMBEDDER)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:9000], lambda data: data[:-5000] + bytes(8) + data[-4992:]]
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(CourseError, match="damaged"):
        load_index(saved, EMBEDDER)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(CourseError, match="does not exist"):
        load_index(tmp_path / "rules.index", EMBEDDER)


def test_saving_never_replaces_another_kind_of_file(tmp_path):
    (tmp_path / "thesis.pdf").write_bytes(b"years of work")
    with pytest.raises(CourseError, match="is not a saved index"):
        save_index(build_index(CHUNKS, EMBEDDER), tmp_path / "thesis.pdf")
    assert (tmp_path / "thesis.pdf").read_bytes() == b"years of work"


def test_what_the_file_cannot_hold_is_refused(tmp_path):
    with pytest.raises(CourseError, match="default settings"):
        save_index(FAISS.from_documents(CHUNKS, EMBEDDER, normalize_L2=True), tmp_path / "a")
    with pytest.raises(CourseError, match="Metadata"):
        save_index(
            build_index([Document("x", metadata={"at": tmp_path})], EMBEDDER), tmp_path / "a"
        )


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), CourseError)],
)
def test_an_interrupted_save_leaves_the_old_index_and_no_litter(saved, monkeypatch, fault, seen):
    def fail(*args):
        raise fault

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", fail)
    with pytest.raises(seen):
        save_index(build_index(CHUNKS[:5], EMBEDDER), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_process_that_dies_while_saving_leaves_the_old_index(saved):
    program = """
import os, sys, numpy
from langchain_core.embeddings import DeterministicFakeEmbedding
from course_utils.documents.index import FAISS, save_index

numpy.save = lambda *args: os._exit(9)
save_index(FAISS.from_texts(["new"], DeterministicFakeEmbedding(size=16)), sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", program, saved]).returncode == 9
    assert hits(load_index(saved, EMBEDDER)) == hits(build_index(CHUNKS, EMBEDDER))
