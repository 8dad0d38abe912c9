"""A real embedding model on the learner's own CPU, through fastembed."""

import os
from functools import cache
from typing import Any

from langchain_core.embeddings import Embeddings

from course_utils.errors import CourseError
from course_utils.settings import redact

# Trained for English and Chinese together, reads long chunks whole, and needs no query prefix.
DEFAULT_MODEL = "jinaai/jina-embeddings-v2-base-zh"


class LocalEmbeddings(Embeddings):
    def __init__(self, model: str) -> None:
        self.model = model
        self._encoder = _load(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self._encoder.passage_embed(texts, batch_size=16)]

    def embed_query(self, text: str) -> list[float]:
        [vector] = self._encoder.query_embed(text)
        return list(vector.tolist())


@cache
def _load(model: str) -> Any:
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from huggingface_hub.constants import HF_HUB_CACHE
    except ImportError:
        raise CourseError(
            "COURSE_EMBEDDINGS=local needs the fastembed package. "
            "In the course folder, run `python start.py add local` "
            '(with conda, `pip install ".[local]"`).'
        ) from None
    listed = {entry["model"].lower() for entry in TextEmbedding.list_supported_models()}
    if model.lower() not in listed:
        # Any sentence-transformers model exported to onnx/model.onnx. `dim` is only a label.
        TextEmbedding.add_custom_model(
            model, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=model), dim=0
        )
    try:
        # fastembed's own default is the temporary folder, which a restart may empty.
        return TextEmbedding(model, cache_dir=os.environ.get("FASTEMBED_CACHE_PATH", HF_HUB_CACHE))
    except Exception as error:
        raise CourseError(
            f"Could not load the embedding model {model}. Check its name in COURSE_EMBEDDINGS and "
            "that Hugging Face can be reached; docs/models.md shows how to use a mirror. "
            f"Details: {redact(str(error))[:300]}"
        ) from None
