"""What every real chat model shares: clear failures, retries, and replies that can be used."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, cast

from langchain_core.exceptions import IncompleteStreamError, ModelInvalidRequestError
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from course_utils.language import _
from course_utils.providers import forcing, replies
from course_utils.providers.endpoints import PROVIDERS, Endpoint
from course_utils.providers.failures import (
    ATTEMPTS,
    ProviderError,
    UnusableReply,
    explained,
    retried,
)
from course_utils.providers.forcing import Options
from course_utils.settings import redact
from course_utils.tokens import count_tokens

TRIES = 3  # for a reply that can be used
Messages = list[BaseMessage]
Chunk = ChatGenerationChunk


class RealModel(BaseChatModel):
    """Listed before a provider's LangChain class among the bases: `super()` is that class."""

    endpoint: Endpoint = Field(exclude=True, repr=False)
    expected_schema: Any = Field(default=None, exclude=True, repr=False)
    refused: set[str] = Field(default_factory=set, exclude=True, repr=False)  # by this server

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
        self, messages: Messages, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        corrections = options.pop("corrections", [])
        while True:
            result = self._send(messages, corrections, options, stop)
            if self._usable(result.generations[0], messages, corrections, options):
                return result

    async def _agenerate(
        self, messages: Messages, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        corrections = options.pop("corrections", [])
        while True:
            result = await self._asend(messages, corrections, options, stop)
            if self._usable(result.generations[0], messages, corrections, options):
                return result

    def _stream(
        self, messages: Messages, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[Chunk]:
        stream, corrections = replies.Stream(), cast(Messages, [])
        if not forcing.wants_structure(options):  # checked first: a stream cannot be taken back
            with explained(self.endpoint):
                for chunk in self._open(messages, options, stop):
                    yield from stream.take(chunk)
                rest = self._rest(stream, messages, corrections, options)
            if rest:
                yield from rest
                return
        result = self._generate(messages, stop, corrections=corrections, **options)
        yield replies.as_chunk(result.generations[0], stream.said)

    async def _astream(
        self, messages: Messages, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[Chunk]:
        stream, corrections, rest = replies.Stream(), cast(Messages, []), []
        if not forcing.wants_structure(options):
            with explained(self.endpoint):
                chunk, chunks = await self._aopen(messages, options, stop)
                while chunk is not None:
                    for passed in stream.take(chunk):
                        yield passed
                    chunk = await anext(chunks, None)
                rest = self._rest(stream, messages, corrections, options)
        if not rest:
            result = await self._agenerate(messages, stop, corrections=corrections, **options)
            rest = [replies.as_chunk(result.generations[0], stream.said)]
        for chunk in rest:
            yield chunk

    @retried
    def _send(self, messages: Messages, fixes: Messages, options: Options, stop: Any) -> ChatResult:
        with self._request(messages + fixes, options, bool(fixes)) as (sent, spelt):
            result = super()._generate(sent, stop, **spelt)  # type: ignore[safe-super]
            replies.ending(result.generations[0])
            return result

    @retried
    async def _asend(
        self, messages: Messages, fixes: Messages, options: Options, stop: Any
    ) -> ChatResult:
        with self._request(messages + fixes, options, bool(fixes)) as (sent, spelt):
            result = await super()._agenerate(sent, stop, **spelt)
            replies.ending(result.generations[0])
            return result

    # A stream is retried only up to its first chunk; any later, and text would show twice.
    @retried
    def _open(self, messages: Messages, options: Options, stop: Any) -> Iterator[Chunk]:
        with self._request(messages, options) as (sent, spelt):
            chunks = super()._stream(sent, stop, **spelt)
            return chain(list(islice(chunks, 1)), chunks)

    @retried
    async def _aopen(
        self, messages: Messages, options: Options, stop: Any
    ) -> tuple[Chunk | None, AsyncIterator[Chunk]]:
        with self._request(messages, options) as (sent, spelt):
            chunks = super()._astream(sent, stop, **spelt)
            return await anext(chunks, None), chunks

    @contextmanager
    def _request(
        self, messages: Messages, options: Options, again: bool = False
    ) -> Iterator[tuple[Messages, Options]]:
        """Spell a request for this server. If it refuses a part that we chose, do without that."""
        messages, options = [*map(replies.sendable, messages)], dict(options)
        force = self._force(messages, options, again)
        sends, left_out = PROVIDERS[self.endpoint.provider].sends, options.keys() | self.refused
        ours = {name: value for name, value in sends.items() if name not in left_out}
        if not options.get("tools"):  # servers refuse an empty list, and tool options without one
            for name in ("tools", "tool_choice", "parallel_tool_calls"):
                options.pop(name, None), ours.pop(name, None)
        try:
            with explained(self.endpoint):
                yield messages, self._with_body(options, ours)
        except ProviderError as error:
            if isinstance(error, ModelInvalidRequestError):
                if blamed := [name for name in ours if name in str(error)] or force:
                    self.refused.update(blamed)
                    error.attempts = ATTEMPTS
                else:  # the fault lay elsewhere, so forcing may work after all
                    self.refused -= {"required", "named", "schema"}
            raise

    def _with_body(self, options: Options, fields: Options) -> Options:
        """Add fields that the SDK may not know to a request's body."""
        return options | {"extra_body": fields | (options.get("extra_body") or {})}

    def _force(self, messages: Messages, options: Options, again: bool) -> list[str]:
        """Demand a tool call in the best way left, by changing the request. Return that way."""
        if not (tools := forcing.forced_tools(options)):
            return []
        ways = ["named"] if len(tools) == 1 else ["required"]
        if PROVIDERS[self.endpoint.provider].self_hosted:
            # llama.cpp ignores a named choice, and Ollama any choice. Both obey a schema.
            at_once = self.expected_schema and self.endpoint.provider == "local"
            ways = ["schema", "required"] if again or at_once else ["required"]
        way = next((way for way in ways if way not in self.refused), None)
        options["tools"] = [{"type": "function", "function": tool} for tool in tools]
        if way == "schema":
            form = forcing.call_as_schema(tools)
            ask = f"Reply with JSON that fits this schema: {json.dumps(form['schema'])}"
            messages[:] = forcing.instructed(messages, ask)
            body = {"response_format": {"type": "json_schema", "json_schema": form}}
            options |= {"tools": [], "extra_body": body | (options.get("extra_body") or {})}
        elif way == "named":
            options["tool_choice"] = {"type": "function", "function": {"name": tools[0]["name"]}}
        elif way and self.endpoint.provider != "local":
            options["tool_choice"] = way
        else:  # held to "required", a small model that meant to talk goes on until its limit
            messages[:] = forcing.instructed(messages, forcing.REMINDER)
            options["tool_choice"] = "auto"
            return []
        return [way]

    def _rest(
        self, stream: replies.Stream, messages: Messages, corrections: Messages, options: Options
    ) -> list[Chunk]:
        """Return the end of a stream, repaired if need be; nothing if it must be asked for anew."""
        if not any(map(replies.ending, stream.held)):
            raise IncompleteStreamError
        reply = stream.whole()
        if not self._usable(reply, messages, corrections, options):
            return []
        return stream.held if reply == stream.whole() else [replies.as_chunk(reply, stream.said)]

    def _usable(
        self,
        generation: ChatGeneration,
        messages: Messages,
        corrections: Messages,
        options: Options,
    ) -> bool:
        """Repair a reply and judge it. If another try is due, add what to tell the model."""
        reply = cast(AIMessage, generation.message)
        self._refuse_cut_prompt(messages, reply)
        forcing.repair(reply, options)
        fault = forcing.fault(reply, options, self.expected_schema)
        if replies.ending(generation) == "length":
            if not (reply.text.strip() or reply.tool_calls or fault):
                raise UnusableReply(
                    _(
                        "{endpoint} reached its length limit before it wrote an answer, perhaps by "
                        "thinking. Turn thinking off, or allow it more tokens."
                    ).format(endpoint=self.endpoint)
                )
            asked_for = options.keys() & {"max_tokens", "max_completion_tokens"}
            if not (fault or asked_for or forcing.wants_structure(options)):
                reply.content = generation.text = reply.text + replies.CUT_OFF
        if fault and len(corrections) == 2 * (TRIES - 1):
            raise UnusableReply(
                _(
                    "{endpoint} gave no structured answer in {tries} tries. Of the last reply, "
                    "{fault}. Run the cell again, or choose a stronger COURSE_MODEL."
                ).format(endpoint=self.endpoint, tries=TRIES, fault=redact(fault))
            )
        if fault:
            wrote = reply.text or json.dumps([call["args"] for call in reply.tool_calls])
            told = f"That reply cannot be used: {fault}. {forcing.REMINDER}"
            corrections += [AIMessage(wrote[:400]), HumanMessage(told)]
        return not fault

    def _refuse_cut_prompt(self, messages: Messages, reply: AIMessage) -> None:
        """Ollama drops what does not fit its context, and says so only in the count of tokens."""
        read = reply.usage_metadata["input_tokens"] if reply.usage_metadata else 0
        if self.endpoint.provider == "compatible" and read:
            sent = replies.fewest_tokens(messages)
            if sent > 2048 and (read < sent or read in (4095, 4096)):
                raise ProviderError(
                    _(
                        "{endpoint} read only {read} tokens of a longer prompt. Start Ollama with "
                        "OLLAMA_CONTEXT_LENGTH=16384, or trim or summarize the messages."
                    ).format(endpoint=self.endpoint, read=read)
                )
