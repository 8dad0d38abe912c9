"""What every hosted embedder shares: small batches, input order and clear failures."""

from abc import abstractmethod
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.runnables import run_in_executor

from course_utils.language import _
from course_utils.providers.endpoints import Endpoint
from course_utils.providers.failures import explained, retried

Vector = list[float]
Numbered = dict[int, Vector]
BATCH = 10  # the smallest limit of any DashScope model, and compatible: may be DashScope too


class RealEmbeddings(Embeddings):
    """Listed before a provider's LangChain class among the bases."""

    endpoint: Endpoint

    @property
    def setting(self) -> str:
        return self.endpoint.name

    @abstractmethod
    def _request(self, texts: list[str], kind: str) -> Numbered:
        """Embed one batch of "document" or "query" texts, keyed by the server's own numbering."""

    def embed_documents(self, texts: list[str], *_: Any, **__: Any) -> list[Vector]:
        batches = (texts[start : start + BATCH] for start in range(0, len(texts), BATCH))
        return [vector for batch in batches for vector in self._embed(batch, "document")]

    def embed_query(self, text: str, **_: Any) -> Vector:
        return self._embed([text], "query")[0]

    async def aembed_documents(self, texts: list[str], *_: Any, **__: Any) -> list[Vector]:
        return await run_in_executor(None, self.embed_documents, texts)

    async def aembed_query(self, text: str, **_: Any) -> Vector:
        return await run_in_executor(None, self.embed_query, text)

    @retried
    def _embed(self, texts: list[str], kind: str) -> list[Vector]:
        with explained(self.endpoint):
            vectors = self._request([text or " " for text in texts], kind)  # "" is refused
            if sorted(vectors) != list(range(len(texts))):
                got, sent = len(vectors), len(texts)
                raise ValueError(
                    _("{got} vectors came back for {sent} texts").format(got=got, sent=sent)
                )
            return [vectors[index] for index in range(len(texts))]
