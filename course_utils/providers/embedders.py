"""The embeddings that the settings name."""

from langchain_core.embeddings import Embeddings

from course_utils.embedder_names import embedder_name as embedder_name
from course_utils.language import _
from course_utils.local.embeddings import DEFAULT_MODEL, LocalEmbeddings
from course_utils.offline.embeddings import WordEmbeddings
from course_utils.providers.announce import announce, in_notebook
from course_utils.providers.endpoints import PROVIDERS, endpoint_for, load_class
from course_utils.providers.failures import explained
from course_utils.settings import choice

EMBEDDING_PROVIDERS = ["local", *(name for name, row in PROVIDERS.items() if row.embeddings)]


def embeddings() -> Embeddings:
    """Return the embedder that `COURSE_EMBEDDINGS` names: by default, the offline one."""
    provider, name = choice("COURSE_EMBEDDINGS", ["offline", "local"], EMBEDDING_PROVIDERS)
    if provider == "offline":
        announce(
            _("Embeddings"),
            _("offline (matches words, not meanings; see COURSE_EMBEDDINGS in .env)"),
        )
        return WordEmbeddings()
    if provider == "local":
        announce(_("Embeddings"), f"local:{name or DEFAULT_MODEL}")
        return LocalEmbeddings(name or DEFAULT_MODEL, may_download=not in_notebook())
    endpoint = endpoint_for(provider, name, "COURSE_EMBEDDINGS", "COURSE_EMBEDDINGS_BASE_URL")
    with explained(endpoint):
        embedder: Embeddings = load_class(PROVIDERS[provider].embeddings).connect(endpoint)
    announce(_("Embeddings"), str(endpoint))
    return embedder
