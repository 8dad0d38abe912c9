"""The providers that speak OpenAI's protocol."""

from functools import partial
from typing import Any, Self

import httpx2
from langchain_deepseek import ChatDeepSeek
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import Field

from course_utils.local.engine import Engine, engine_for
from course_utils.providers.endpoints import Endpoint
from course_utils.providers.real_embeddings import Numbered, RealEmbeddings
from course_utils.providers.real_model import RealModel


class OpenAIStyle(RealModel):
    @classmethod
    def connect(cls, endpoint: Endpoint, auth: Any = None) -> Self:
        options = _connection(endpoint, auth)
        options |= {"stream_chunk_timeout": endpoint.timeout, "stream_usage": True}
        if endpoint.provider != "openai":
            # Otherwise create_agent would send these servers a json_schema, which most refuse.
            options |= {"use_responses_api": False, "profile": {"structured_output": False}}
        return cls(**options)


class OpenAI(OpenAIStyle, ChatOpenAI):
    pass


class DeepSeek(OpenAIStyle, ChatDeepSeek):
    pass


class Compatible(OpenAIStyle, ChatOpenAI):
    pass


class Local(OpenAIStyle, ChatOpenAI):
    @classmethod
    def connect(cls, endpoint: Endpoint, auth: Any = None) -> Self:
        return super().connect(endpoint, partial(_send_to, engine_for(endpoint.model)))


def _send_to(engine: Engine, request: httpx2.Request) -> httpx2.Request:
    """Address each request as it leaves, since Stop ends the engine and the next one moves."""
    request.url = request.url.copy_with(port=engine.port())
    request.headers["Authorization"] = f"Bearer {engine.key}"
    return request


class TextEmbeddings(RealEmbeddings, OpenAIEmbeddings):
    """Sends the text itself. The base class would download a tokenizer and send token ids."""

    endpoint: Endpoint = Field(exclude=True, repr=False)

    @classmethod
    def connect(cls, endpoint: Endpoint) -> Self:
        return cls(**_connection(endpoint), check_embedding_ctx_length=False)

    def _request(self, texts: list[str], kind: str) -> Numbered:
        reply = self.client.create(model=self.model, input=texts, encoding_format="float")
        return {item.index: item.embedding for item in reply.data}


def _connection(endpoint: Endpoint, auth: Any = None) -> dict[str, Any]:
    # A client that is given its transport reads no proxy from the environment.
    transport = httpx2.HTTPTransport(proxy=endpoint.proxy)
    async_transport = httpx2.AsyncHTTPTransport(proxy=endpoint.proxy)
    common: dict[str, Any] = {"auth": auth, "follow_redirects": True}
    return {
        "endpoint": endpoint,
        "model": endpoint.model or endpoint.provider,
        "base_url": endpoint.url,
        "api_key": endpoint.key,
        "timeout": endpoint.timeout,
        "max_retries": 0,  # the SDK would also retry what cannot heal, such as an empty account
        "openai_proxy": None,
        "http_client": httpx2.Client(transport=transport, **common),
        "http_async_client": httpx2.AsyncClient(transport=async_transport, **common),
    }
