"""The providers that speak OpenAI's protocol, each with its own accent."""

import json
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_deepseek import ChatDeepSeek
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import Field

from course_utils.providers.endpoints import Endpoint
from course_utils.providers.forcing import Options, forced_tools, instructed
from course_utils.providers.qwen_dialect import for_qwen
from course_utils.providers.real_embeddings import Numbered, RealEmbeddings
from course_utils.providers.real_model import RealModel, Request


class OpenAI(RealModel, ChatOpenAI):
    pass


class DeepSeek(RealModel, ChatDeepSeek):
    pass


class Qwen(RealModel, ChatOpenAI):
    def _adapt(self, messages: list[BaseMessage], options: Options, attempt: int) -> Request:
        return for_qwen(messages, options)


class Compatible(RealModel, ChatOpenAI):
    def _adapt(self, messages: list[BaseMessage], options: Options, attempt: int) -> Request:
        """Servers differ in which way of forcing they honour, so try one and then the other."""
        forced = forced_tools(options)
        if len(forced) == 1 and attempt == 1:  # Ollama ignores tool_choice but obeys a schema
            schema = {"name": forced[0]["name"], "schema": forced[0].get("parameters", {})}
            ask = f"Reply with JSON that fits this schema: {json.dumps(schema['schema'])}"
            body = {"response_format": {"type": "json_schema", "json_schema": schema}}
            return instructed(messages, ask), {"extra_body": body}
        if forced:  # llama.cpp ignores a named choice but obeys "required"
            options["tools"] = [{"type": "function", "function": tool} for tool in forced]
            options["tool_choice"] = "required"
        return messages, options


class TextEmbeddings(RealEmbeddings, OpenAIEmbeddings):
    """Sends the text itself. The base class would download a tokenizer and send token ids."""

    endpoint: Endpoint = Field(exclude=True, repr=False)

    def _request(self, texts: list[str], kind: str) -> Numbered:
        reply = self.client.create(model=self.model, input=texts, encoding_format="float")
        return {item.index: item.embedding for item in reply.data}


def connect_embeddings(endpoint: Endpoint) -> RealEmbeddings:
    return TextEmbeddings(**_connection(endpoint), check_embedding_ctx_length=False)


def connect_chat(endpoint: Endpoint) -> RealModel:
    common: dict[str, Any] = _connection(endpoint) | {"stream_usage": True}
    if endpoint.provider == "openai":
        return OpenAI(**common)
    # Otherwise create_agent would send these servers a json_schema, which most refuse.
    common |= {"use_responses_api": False, "profile": {"structured_output": False}}
    # While thinking, Qwen and DeepSeek refuse a forced tool call.
    if endpoint.provider == "qwen":
        return Qwen(**common, temperature=0, extra_body={"enable_thinking": False})
    if endpoint.provider == "deepseek":
        return DeepSeek(**common, temperature=0, extra_body={"thinking": {"type": "disabled"}})
    return Compatible(**common)


def _connection(endpoint: Endpoint) -> dict[str, Any]:
    return {
        "endpoint": endpoint,
        "model": endpoint.model,
        "base_url": endpoint.url,
        "api_key": endpoint.key,
        "timeout": endpoint.timeout,
        "max_retries": 0,  # the SDK would also retry what cannot heal, such as an empty account
    }
