"""The embeddings that the settings name."""

from langchain_core.embeddings import Embeddings

from course_utils.offline.embeddings import WordEmbeddings
from course_utils.providers.announce import announce
from course_utils.settings import choice


def embeddings() -> Embeddings:
    """Return the embedder that `COURSE_EMBEDDINGS` names: by default, the offline one."""
    choice("COURSE_EMBEDDINGS", ["offline"])
    announce("Embeddings", "offline (matches words, not meanings; see COURSE_EMBEDDINGS in .env)")
    return WordEmbeddings()


def embedder_name(embedder: Embeddings) -> str:
    """Name any embedder by its class, model and size: vectors from two names don't mix."""
    if isinstance(embedder, WordEmbeddings):
        return "offline"
    details = (
        getattr(embedder, key, None) for key in ("model", "model_name", "dimensions", "size")
    )
    known = [str(detail) for detail in details if isinstance(detail, str | int)]
    return ":".join([type(embedder).__name__, *known])
