"""LangChain's classes for the dashscope SDK, with their known faults fixed."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import dashscope
import requests
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.runnables import Runnable
from pydantic import Field, model_validator

from course_utils.providers.endpoints import Endpoint
from course_utils.providers.failures import Refusal
from course_utils.providers.forcing import Options
from course_utils.providers.real_embeddings import Numbered, RealEmbeddings
from course_utils.providers.real_model import RealModel
from course_utils.proxies import proxy_for

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*langchain-community.*sunset", DeprecationWarning)
    from langchain_community.chat_models.tongyi import ChatTongyi
    from langchain_community.embeddings.dashscope import DashScopeEmbeddings

# Without a handler, the SDK prints a traceback for each failure that we go on to explain.
logging.getLogger("dashscope").addHandler(logging.NullHandler())


class Tongyi(RealModel, ChatTongyi):
    # ChatTongyi's own default, False, is taken for a refusal ever to stream.
    streaming: bool | None = None  # type: ignore[assignment]

    def bind_tools(
        self, tools: Sequence[Any], *, parallel_tool_calls: bool = True, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        # Named in the signature, because that is where langgraph-supervisor looks for it.
        options = {key: value for key, value in kwargs.items() if value is not None}
        return super().bind_tools(tools, parallel_tool_calls=parallel_tool_calls, **options)

    @classmethod
    def connect(cls, endpoint: Endpoint) -> Self:
        return cls(endpoint=endpoint, model=endpoint.model, api_key=endpoint.key)

    def _with_body(self, options: Options, fields: Options) -> Options:
        return fields | options

    def _invocation_params(
        self, messages: list[BaseMessage], stop: Any, **kwargs: Any
    ) -> dict[str, Any]:
        params = super()._invocation_params(messages, stop, **kwargs)
        # ChatTongyi resends the calls as they first came, and so loses edited and hand-made ones.
        for sent, current in zip(params["messages"], messages, strict=True):
            sent.pop("tool_calls", None)
            if sent.get("name") is None:
                sent.pop("name", None)
            if isinstance(current, AIMessage) and current.tool_calls:
                sent["tool_calls"] = convert_to_openai_messages(current)["tool_calls"]
        if params.get("stream"):  # its subtraction of cumulative frames breaks on a second call
            params["incremental_output"] = True
        return params | _connection(self.endpoint)

    def completion_with_retry(self, **kwargs: Any) -> Any:
        return _checked(self.client.call(**kwargs))  # RealModel does the retrying

    def stream_completion_with_retry(self, **kwargs: Any) -> Iterator[Any]:
        return map(_checked, self.client.call(**kwargs))

    @staticmethod
    def _chat_generation_from_qwen_resp(
        resp: Any, is_chunk: bool = False, is_last_chunk: bool = True
    ) -> dict[str, Any]:
        choice = resp["output"]["choices"][0]
        choice["message"] = {"role": "assistant", **choice["message"]}
        choice["message"]["content"] = choice["message"].get("content") or ""
        fields = ChatTongyi._chat_generation_from_qwen_resp(resp, is_chunk, is_last_chunk)
        fields["message"].additional_kwargs.pop("tool_calls", None)
        if is_last_chunk:
            used = {key: resp["usage"][key] for key in ("input_tokens", "output_tokens")}
            fields["message"].usage_metadata = used | {"total_tokens": sum(used.values())}
            fields["generation_info"]["token_usage"] = used
        return fields


class TongyiEmbeddings(RealEmbeddings, DashScopeEmbeddings):
    endpoint: Endpoint = Field(exclude=True, repr=False)

    @model_validator(mode="before")
    @classmethod
    def validate_environment(cls, values: dict[str, Any]) -> Any:
        """The original stores the key in a global, and in a field that `repr` shows."""
        return values | {"client": dashscope.TextEmbedding}

    @classmethod
    def connect(cls, endpoint: Endpoint) -> Self:
        return cls(endpoint=endpoint, model=endpoint.model)

    def _request(self, texts: list[str], kind: str) -> Numbered:
        options = {"model": self.model, "text_type": kind, **_connection(self.endpoint)}
        reply = _checked(self.client.call(input=texts, **options))
        return {item["text_index"]: item["embedding"] for item in reply.output["embeddings"]}


class _Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        proxy = proxy_for(str(request.url))
        return super().send(request, **options | {"proxies": {"all": proxy} if proxy else {}})


_SESSION = _Session()


def _connection(endpoint: Endpoint) -> dict[str, Any]:
    """Both classes ignore a URL or a timeout given to their constructors; the SDK takes them."""
    key = endpoint.key.get_secret_value()
    return {
        "api_key": key,
        "base_address": endpoint.url,
        "request_timeout": endpoint.timeout,
        "session": _SESSION,
    }


def _checked(reply: Any) -> Any:
    if reply.status_code != 200:
        raise Refusal(reply.status_code, f"{reply.code} {reply.message}", reply.get("headers"))
    return reply
