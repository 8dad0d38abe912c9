"""What every real chat model shares: clear failures, retries, and structure that always comes."""

from collections.abc import AsyncIterator, Iterator, Sequence
from itertools import chain, islice
from typing import Any, cast

from langchain_core.exceptions import IncompleteStreamError
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from course_utils.providers import forcing
from course_utils.providers.endpoints import Endpoint
from course_utils.providers.failures import ProviderError, Refusal, explained, retried
from course_utils.providers.forcing import Options
from course_utils.settings import redact
from course_utils.tokens import count_tokens

STRUCTURE_ATTEMPTS = 3
Request = tuple[list[BaseMessage], Options]
Chunks = list[ChatGenerationChunk]


class RealModel(BaseChatModel):
    """Listed before a provider's LangChain class among the bases: `super()` is that class."""

    endpoint: Endpoint = Field(exclude=True, repr=False)
    expected_schema: Any = Field(default=None, exclude=True, repr=False)

    def _adapt(self, messages: list[BaseMessage], options: Options, attempt: int) -> Request:
        """Respell a request in the provider's dialect."""
        return messages, options

    def with_structured_output(
        self, schema: Any = None, *, include_raw: bool = False, **kwargs: Any
    ) -> Runnable[LanguageModelInput, Any]:
        """Ask through a forced tool call: the one method that every provider has."""
        # With include_raw, the caller has asked to see an answer that does not fit.
        model = self.model_copy(update={"expected_schema": None if include_raw else schema})
        return BaseChatModel.with_structured_output(
            model, schema, include_raw=include_raw, **kwargs
        )

    def get_num_tokens_from_messages(
        self, messages: Sequence[BaseMessage], tools: Any = None, **_: Any
    ) -> int:
        return count_tokens(messages)  # the inherited one downloads a tokenizer for OpenAI alone

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        for attempt in range(STRUCTURE_ATTEMPTS):
            result = self._send(*self._request(messages, kwargs, attempt), stop)
            if not (fault := self._fault(result, kwargs)):
                return result
        raise self._no_structure(fault)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        for attempt in range(STRUCTURE_ATTEMPTS):
            result = await self._asend(*self._request(messages, kwargs, attempt), stop)
            if not (fault := self._fault(result, kwargs)):
                return result
        raise self._no_structure(fault)

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        if forcing.wants_structure(kwargs):  # checked first: a stream cannot be taken back
            yield _as_chunk(self._generate(messages, stop, **kwargs))
            return
        first, rest = self._open(*self._request(messages, kwargs, 0), stop)
        finished = False
        with explained(self.endpoint):
            for chunk in chain(first, rest):
                finished |= _finished(chunk)
                yield chunk
            if not finished:
                raise IncompleteStreamError

    async def _astream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        if forcing.wants_structure(kwargs):
            yield _as_chunk(await self._agenerate(messages, stop, **kwargs))
            return
        chunk, rest = await self._aopen(*self._request(messages, kwargs, 0), stop)
        finished = False
        with explained(self.endpoint):
            while chunk is not None:
                finished |= _finished(chunk)
                yield chunk
                chunk = await anext(rest, None)
            if not finished:
                raise IncompleteStreamError

    @retried
    def _send(self, messages: list[BaseMessage], options: Options, stop: Any) -> ChatResult:
        with explained(self.endpoint):
            result = super()._generate(messages, stop, **options)  # type: ignore[safe-super]
            _finished(result.generations[0])
            return result

    @retried
    async def _asend(self, messages: list[BaseMessage], options: Options, stop: Any) -> ChatResult:
        with explained(self.endpoint):
            result = await super()._agenerate(messages, stop, **options)
            _finished(result.generations[0])
            return result

    # A stream is retried only up to its first chunk; any later, and text would show twice.
    @retried
    def _open(
        self, messages: list[BaseMessage], options: Options, stop: Any
    ) -> tuple[Chunks, Iterator[ChatGenerationChunk]]:
        with explained(self.endpoint):
            chunks = super()._stream(messages, stop, **options)
            return list(islice(chunks, 1)), chunks

    @retried
    async def _aopen(
        self, messages: list[BaseMessage], options: Options, stop: Any
    ) -> tuple[ChatGenerationChunk | None, AsyncIterator[ChatGenerationChunk]]:
        with explained(self.endpoint):
            chunks = super()._astream(messages, stop, **options)
            return await anext(chunks, None), chunks

    def _request(self, messages: list[BaseMessage], options: Options, attempt: int) -> Request:
        if not options.get("tools"):  # servers refuse an empty list, and tool options without one
            unwanted = ("tools", "tool_choice", "parallel_tool_calls")
            options = {key: value for key, value in options.items() if key not in unwanted}
        messages, options = self._adapt([*map(_as_text, messages)], dict(options), attempt)
        if attempt and forcing.forced_tools(options):
            messages = forcing.instructed(messages, forcing.REMINDER)
        return messages, options

    def _fault(self, result: ChatResult, options: Options) -> str:
        if not forcing.wants_structure(options):
            return ""
        reply = cast(AIMessage, result.generations[0].message)
        forcing.adopt_json(reply, options)
        return forcing.fault(reply, options, self.expected_schema)

    def _no_structure(self, fault: str) -> ProviderError:
        return ProviderError(
            f"{self.endpoint} gave no structured answer in {STRUCTURE_ATTEMPTS} tries; the last "
            f"time {redact(fault)}. Run the cell again, or choose a stronger COURSE_MODEL."
        )


def _as_text(message: BaseMessage) -> BaseMessage:
    """Join content blocks, as MCP tools return them, because text-only models refuse lists."""
    if isinstance(message.content, str):
        return message
    if isinstance(message, ToolMessage):
        blocks = message.content_blocks
        parts = [str(block.get("text", f"[{block['type']} left out]")) for block in blocks]
        return message.model_copy(update={"content": "\n".join(parts) or "[]"})
    if all(isinstance(block, str) or block.get("type") == "text" for block in message.content):
        return message.model_copy(update={"content": str(message.text)})
    return message


def _as_chunk(result: ChatResult) -> ChatGenerationChunk:
    whole = result.generations[0]
    chunk = AIMessageChunk(**whole.message.model_dump(exclude={"type"}))
    return ChatGenerationChunk(message=chunk, generation_info=whole.generation_info)


def _finished(generation: ChatGeneration) -> bool:
    """Whether this ends a reply. Some endings are failures that arrive with HTTP 200."""
    info = {**generation.message.response_metadata, **(generation.generation_info or {})}
    reason = info.get("finish_reason")
    if reason == "content_filter":
        raise Refusal(200, reason)
    if reason == "insufficient_system_resource":
        raise Refusal(503, reason)
    # DashScope says "null" until the end; OpenAI's Responses API has a status instead.
    return reason not in (None, "null") or info.get("status") in ("completed", "incomplete")
