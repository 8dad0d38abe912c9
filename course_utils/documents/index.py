"""Build a FAISS index in batches, and keep it in one file that holds no pickle.

The file is a zip of `about.json` (format version and embedding model), `passages.json` and
`vectors.npy`, the last two in the same order.
"""

import json
import os
import struct
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from uuid import uuid4

import faiss
import numpy as np
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings

from course_utils.documents.progress_bar import with_progress
from course_utils.embedder_names import embedder_name
from course_utils.errors import CourseError
from course_utils.files import replacing
from course_utils.language import _

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*being sunset")  # lesson 16 explains
    from langchain_community.docstore.in_memory import InMemoryDocstore
    from langchain_community.vectorstores import FAISS

FORMAT_VERSION = 1
BATCH_SIZE = 100


def build_index(chunks: Sequence[Document], embedder: Embeddings) -> FAISS:
    """Do what `FAISS.from_documents` does, with a progress bar and in much less memory.

    A vector is eight times larger as a Python list than in FAISS, so only a batch is held as lists.
    """
    if not chunks:
        raise CourseError(_("There are no chunks to index. Load and split some documents first."))
    batches = _embed_in_batches(chunks, embedder)
    first = next(batches)
    table = faiss.IndexFlatL2(first.shape[1])
    for vectors in chain([first], batches):
        table.add(vectors)
    named = [chunk.model_copy(update={"id": chunk.id or str(uuid4())}) for chunk in chunks]
    return _vector_store(embedder, table, named)


def _embed_in_batches(chunks: Sequence[Document], embedder: Embeddings) -> Iterator[np.ndarray]:
    for start in with_progress(range(0, len(chunks), BATCH_SIZE), "Indexing", "batch"):
        texts = [chunk.page_content for chunk in chunks[start : start + BATCH_SIZE]]
        vectors = embedder.embed_documents(texts)
        size = len(vectors[0])
        # Several times faster than np.array, which inspects the type of every number.
        packed = b"".join([struct.pack(f"{size}f", *vector) for vector in vectors])
        yield np.frombuffer(packed, np.float32).reshape(len(texts), size)


def save_index(index: FAISS, path: str | os.PathLike[str]) -> None:
    """Write the index to a file. An earlier index there is replaced in one step, or not at all."""
    path = Path(os.path.expanduser(path))
    if (
        index.embeddings is None
        or index.index.metric_type != faiss.METRIC_L2
        or index._normalize_L2
    ):
        raise CourseError(_("Only an index with FAISS's default settings can be saved."))
    if os.path.exists(path) and not _is_saved_index(path):
        raise CourseError(
            _("{path} exists and is not a saved index. Choose another name.").format(path=path)
        )

    about = {"version": FORMAT_VERSION, "embedder": embedder_name(index.embeddings)}
    chunks = index.get_by_ids([id_ for _, id_ in sorted(index.index_to_docstore_id.items())])
    try:
        passages = json.dumps([c.model_dump(exclude={"type"}) for c in chunks])
    except TypeError as error:
        raise CourseError(
            _("Metadata must be plain text, numbers and lists: {error}.").format(error=error)
        ) from None
    try:
        with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr("about.json", json.dumps(about))
            archive.writestr("passages.json", passages)
            with archive.open("vectors.npy", "w", force_zip64=True) as member:
                np.save(member, index.index.reconstruct_n(0, index.index.ntotal))
    except OSError as error:
        raise CourseError(
            _("The index could not be saved as {path} ({strerror}). Choose another place.").format(
                path=path, strerror=error.strerror
            )
        ) from None


def load_index(path: str | os.PathLike[str], embedder: Embeddings) -> FAISS:
    """Read a file written by `save_index`. The embedding model must be the one that built it."""
    path = Path(os.path.expanduser(path))
    if not os.path.exists(path):
        raise CourseError(
            _("{path} does not exist. Check the name, or call save_index first.").format(path=path)
        )
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read("about.json"))
            if about["version"] != FORMAT_VERSION:
                raise CourseError(
                    _(
                        "{name} has format version {version}, and this course reads version "
                        "{format_version}. Update the course, or build the index again."
                    ).format(
                        name=path.name, version=about["version"], format_version=FORMAT_VERSION
                    )
                )
            if about["embedder"] != embedder_name(embedder):
                raise CourseError(
                    _(
                        "{name} was built with the embedding model {embedder}, not "
                        "{embedder_name}. Use that model, or build the index again."
                    ).format(
                        name=path.name,
                        embedder=about["embedder"],
                        embedder_name=embedder_name(embedder),
                    )
                )
            chunks = [Document(**row) for row in json.loads(archive.read("passages.json"))]
            with archive.open("vectors.npy") as member:
                vectors = np.lib.format.read_array(member, allow_pickle=False)
        if vectors.ndim != 2 or len(vectors) != len(chunks):
            raise ValueError("there is not one vector for each passage")
    except (OSError, zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise CourseError(
            _("{path} is damaged, or is not a saved index. Build it again.").format(path=path)
        ) from error

    table = faiss.IndexFlatL2(vectors.shape[1])
    table.add(vectors)
    return _vector_store(embedder, table, chunks)


def _vector_store(embedder: Embeddings, table: faiss.Index, chunks: list[Document]) -> FAISS:
    by_id = {str(chunk.id): chunk for chunk in chunks}
    if len(by_id) != len(chunks):
        raise CourseError(_("Two chunks have the same id. Give each its own, or none."))
    return FAISS(embedder, table, InMemoryDocstore(by_id), dict(enumerate(by_id)))


def _is_saved_index(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"about.json", "passages.json"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False
