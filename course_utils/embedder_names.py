"""Tell embedders apart: vectors made under two names do not mix."""

from langchain_core.embeddings import Embeddings

from course_utils.offline.embeddings import WordEmbeddings


def embedder_name(embedder: Embeddings) -> str:
    """Name one of ours as its setting does, and any other by its class and model."""
    if isinstance(embedder, WordEmbeddings):
        return "offline"
    if isinstance(setting := getattr(embedder, "setting", None), str):
        return setting
    keys = ("model", "model_name", "dimensions", "size")
    details = [getattr(embedder, key, None) for key in keys]
    known = [str(detail) for detail in details if isinstance(detail, str | int)]
    return ":".join([type(embedder).__name__, *known])
