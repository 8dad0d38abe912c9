"""A real embedding model on the learner's own CPU, through fastembed."""

import os
from functools import cache
from typing import Any

from langchain_core.embeddings import Embeddings

from course_utils.errors import CourseError, why_not_imported
from course_utils.language import _
from course_utils.settings import redact

# Trained for English and Chinese together, reads long chunks whole, and needs no query prefix.
DEFAULT_MODEL = "jinaai/jina-embeddings-v2-base-zh"
_TOKENIZER = ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]


class LocalEmbeddings(Embeddings):
    def __init__(self, model: str, may_download: bool = True) -> None:
        self.model = model
        self.setting = f"local:{model}"
        self._encoder = _load(model, may_download)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self._encoder.passage_embed(texts, batch_size=16)]

    def embed_query(self, text: str) -> list[float]:
        [vector] = self._encoder.query_embed(text)
        return list(vector.tolist())


def files_of(model: str) -> list[str]:
    """Return a model's files on Hugging Face, as OWNER/REPO/FILE."""
    from course_utils.local.models import HUB_FILE

    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ModuleNotFoundError:
        raise CourseError(
            _(
                "COURSE_EMBEDDINGS=local needs the fastembed package. In a terminal, run `course "
                "model --embeddings local`, or `python start.py add local`."
            )
        ) from None
    except ImportError as error:
        raise CourseError(why_not_imported("fastembed", error)) from None
    for entry in TextEmbedding.list_supported_models():
        if entry["model"].lower() == model.lower():
            files = [*_TOKENIZER, entry["model_file"], *entry["additional_files"]]
            return [f"{entry['sources']['hf']}/{file}" for file in files]
    if not HUB_FILE.fullmatch(f"{model}/config.json"):
        raise CourseError(
            _("local:{model} names no embedding model. Write it as local:OWNER/REPO.").format(
                model=model
            )
        )
    # Any sentence-transformers model exported to onnx/model.onnx. `dim` is only a label.
    TextEmbedding.add_custom_model(
        model, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=model), dim=0
    )
    return files_of(model)


@cache
def _load(model: str, may_download: bool) -> Any:
    from course_utils.local.download import download
    from course_utils.local.models import stored

    files = files_of(model)
    if not all(stored(file).is_file() for file in files):
        if encoder := _from_hub_cache(model):
            return encoder
        if not may_download:
            raise CourseError(
                _(
                    "The embedding model {model} is not downloaded yet. In a terminal, run `course "
                    "model --embeddings local:{model}`."
                ).format(model=model)
            )
        download(files, agree=lambda size: None)
    from fastembed import TextEmbedding

    folder = str(stored(files[0]).parent)
    try:
        return TextEmbedding(model, folder, specific_model_path=folder, local_files_only=True)
    except Exception as error:
        raise CourseError(
            _(
                "Could not load the embedding model {model}. Delete {folder}, then run `course "
                "model --embeddings local:{model}`. Details: {error}"
            ).format(model=model, folder=folder, error=redact(str(error))[:300])
        ) from None


def _from_hub_cache(model: str) -> Any:
    """Use a copy that fastembed itself has fetched, if there is one."""
    from fastembed import TextEmbedding
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = os.environ.get("FASTEMBED_CACHE_PATH", HF_HUB_CACHE)
    names = [file.split("/", 2) for file in files_of(model)]
    found = (try_to_load_from_cache(f"{owner}/{repo}", file, folder) for owner, repo, file in names)
    if all(isinstance(path, str) for path in found):
        return TextEmbedding(model, cache_dir=folder, local_files_only=True)
    return None
