"""The embeddings that the settings name."""

from langchain_core.embeddings import Embeddings

from course_utils.offline.embeddings import WordEmbeddings
from course_utils.providers.announce import announce
from course_utils.providers.endpoints import endpoint_for
from course_utils.providers.failures import explained
from course_utils.providers.local_embeddings import DEFAULT_MODEL, LocalEmbeddings
from course_utils.providers.real_embeddings import RealEmbeddings
from course_utils.settings import choice

PROVIDERS = ("local", "dashscope", "openai", "compatible")


def embeddings() -> Embeddings:
    """Return the embedder that `COURSE_EMBEDDINGS` names: by default, the offline one."""
    provider, name = choice("COURSE_EMBEDDINGS", ["offline", "local"], PROVIDERS)
    if provider == "offline":
        announce(
            "Embeddings", "offline (matches words, not meanings; see COURSE_EMBEDDINGS in .env)"
        )
        return WordEmbeddings()
    if provider == "local":
        announce("Embeddings", f"local:{name or DEFAULT_MODEL} (downloaded on first use)")
        return LocalEmbeddings(name or DEFAULT_MODEL)
    endpoint = endpoint_for(provider, name, "COURSE_EMBEDDINGS", "COURSE_EMBEDDINGS_BASE_URL")
    if provider == "dashscope":
        from course_utils.providers.tongyi import connect_embeddings
    else:
        from course_utils.providers.openai_style import connect_embeddings
    with explained(endpoint):
        embedder = connect_embeddings(endpoint)
    announce("Embeddings", str(endpoint))
    return embedder


def embedder_name(embedder: Embeddings) -> str:
    """Name an embedder, ours as its setting does. Vectors made under two names do not mix."""
    if isinstance(embedder, WordEmbeddings):
        return "offline"
    if isinstance(embedder, LocalEmbeddings):
        return f"local:{embedder.model}"
    if isinstance(embedder, RealEmbeddings):
        return embedder.endpoint.name
    keys = ("model", "model_name", "dimensions", "size")
    details = [getattr(embedder, key, None) for key in keys]
    known = [str(detail) for detail in details if isinstance(detail, str | int)]
    return ":".join([type(embedder).__name__, *known])
