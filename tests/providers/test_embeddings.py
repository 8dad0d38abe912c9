import sys

import dashscope
import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from course_utils import CourseError, embeddings
from course_utils.local.embeddings import DEFAULT_MODEL
from course_utils.offline.embeddings import WordEmbeddings
from course_utils.providers.embedders import embedder_name
from tests.mocks.provider import KEY
from tests.mocks.server import Reply

TEXTS = [f"Room {number} 房间" for number in range(100, 125)]


@pytest.fixture(params=["tongyi", "openai", "compatible"])
def mock(request, serve):
    return serve(request.param)


async def test_texts_go_in_small_batches_and_come_back_in_order(mock):
    expected = WordEmbeddings().embed_documents(TEXTS)
    assert expected[0] != expected[1]
    assert embeddings().embed_documents(TEXTS) == expected
    inputs = [request.body["input"] for request in mock.requests]
    assert [len(each["texts"] if mock.native else each) for each in inputs] == [10, 10, 5]
    assert await embeddings().aembed_documents(TEXTS[:2]) == expected[:2]
    assert await embeddings().aembed_query(TEXTS[3]) == expected[3]


def test_empty_input(mock):
    assert embeddings().embed_documents([]) == []
    assert not mock.requests
    assert len(embeddings().embed_documents(["tea", "", "rice"])) == 3


def test_dashscope_is_told_a_query_from_a_document_and_keeps_its_key_to_itself(serve):
    mock, embedder = serve("tongyi"), embeddings()
    embedder.embed_documents(["tea"]), embedder.embed_query("tea")
    assert [each.body["parameters"]["text_type"] for each in mock.requests] == ["document", "query"]
    assert KEY not in f"{embedder!r} {dashscope.api_key}"


def test_only_the_throttled_batch_is_sent_again(mock):
    whole = mock.answer
    busy = mock.error(429, "Throttling", "Busy")
    mock.answer = lambda request: busy if len(mock.requests) == 2 else whole(request)
    assert len(embeddings().embed_documents(TEXTS)) == 25
    assert len(mock.requests) == 4


def test_failures_name_the_embedding_settings(mock):
    mock.script += [mock.error(404, "model_not_found", "No"), Reply("Not here", 404)]
    mock.script.append(
        Reply({"data": [{"index": 7, "embedding": [1]}], "output": {"embeddings": []}})
    )
    for message in r"in COURSE_EMBEDDINGS\.", "COURSE_EMBEDDINGS_BASE_URL", "came back for 2":
        with pytest.raises(CourseError, match=message):
            embeddings().embed_documents(["tea", "rice"])


def test_names_tell_embedders_apart(mock):
    assert embedder_name(embeddings()) == mock.settings()["COURSE_EMBEDDINGS"]
    assert embedder_name(WordEmbeddings()) == "offline"
    assert embedder_name(DeterministicFakeEmbedding(size=8)) == "DeterministicFakeEmbedding:8"


def test_local_without_its_package_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("COURSE_EMBEDDINGS", "local")
    monkeypatch.setitem(sys.modules, "fastembed", None)
    with pytest.raises(CourseError, match="add local"):
        embeddings()


@pytest.mark.full
def test_a_real_local_model_matches_meaning(monkeypatch, downloads):
    from fastembed import TextEmbedding

    assert DEFAULT_MODEL in [entry["model"] for entry in TextEmbedding.list_supported_models()]
    monkeypatch.setenv("COURSE_EMBEDDINGS", "local:Xenova/all-MiniLM-L6-v2")
    embedder = embeddings()
    pages = embedder.embed_documents(["Trains leave hourly.", "Pets are welcome.", ""])
    assert np.argmax(np.dot(pages, embedder.embed_query("Can I bring my dog?"))) == 1
    assert embedder_name(embedder) == "local:Xenova/all-MiniLM-L6-v2"


@pytest.mark.full  # needs fastembed
def test_a_cell_does_not_download_the_embedder(monkeypatch):
    monkeypatch.setenv("COURSE_EMBEDDINGS", "local:lantern/never-fetched")
    monkeypatch.setattr("course_utils.providers.embedders.in_notebook", lambda: True)
    with pytest.raises(CourseError, match="course model --embeddings local:lantern/never-fetched"):
        embeddings()
