"""LangChain's chat-model interface around the skills."""

import asyncio
import hashlib
import json
import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from course_utils.errors import CourseError, MalformedConversation
from course_utils.language import _
from course_utils.offline.lexicon import HAN
from course_utils.offline.prompt import Prompt, Tool
from course_utils.offline.protocol import beyond_the_model, check_request
from course_utils.offline.skills import respond
from course_utils.tokens import count_tokens

# Given the messages, and each tool's name, description and parameters. None passes.
StandIn = Callable[[list[BaseMessage], list[dict[str, Any]]], str | AIMessage | None]


class OfflineChatModel(BaseChatModel):
    """A rule-based stand-in for an LLM: a pure function of its messages and tools."""

    model_name: str = "offline"
    stand_in: StandIn | None = None

    @property
    def _llm_type(self) -> str:
        return "offline"

    def bind_tools(
        self,
        tools: Sequence[dict[str, Any] | type | Callable[..., Any] | BaseTool],
        *,
        tool_choice: str | dict[str, Any] | bool | None = None,
        parallel_tool_calls: bool | None = None,  # Named, as langgraph-supervisor looks for it.
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, AIMessage]:
        if parallel_tool_calls is not None:
            kwargs["parallel_tool_calls"] = parallel_tool_calls
        schemas = [convert_to_openai_tool(tool) for tool in tools]
        return self.bind(tools=schemas, tool_choice=tool_choice, **kwargs)

    def get_num_tokens_from_messages(
        self, messages: list[BaseMessage], tools: Sequence[Any] | None = None
    ) -> int:
        return count_tokens(messages)  # The inherited method downloads a tokenizer.

    def _reply(self, messages: list[BaseMessage], **options: Any) -> AIMessage:
        functions = [tool["function"] for tool in options.get("tools") or []]
        tools = [
            Tool(f["name"], f.get("description", ""), f.get("parameters", {})) for f in functions
        ]
        names = [tool.name for tool in tools]
        check_request(messages, names)
        choice = _choice(options.get("tool_choice"), names)
        answer: Any = self.stand_in and self.stand_in([*map(_copy, messages)], deepcopy(functions))
        try:
            text, calls = _parts(answer, Prompt(messages, tools, choice))
        except RecursionError:
            raise beyond_the_model(_("the text or the schema is nested too deeply.")) from None
        calls = calls[:1] if options.get("parallel_tool_calls") is False else calls
        seed = hashlib.sha256(repr([(m.type, str(m.text)) for m in messages]).encode())
        for position, call in enumerate(calls):
            digest = seed.copy()
            digest.update(f"{position}{call}".encode())
            call["id"] = f"call_{digest.hexdigest()[:12]}"
        reply = AIMessage(text, tool_calls=calls)

        read, written = count_tokens(messages), count_tokens([reply])
        reply.usage_metadata = {
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
        }
        reply.response_metadata = {
            "model_name": self.model_name,
            "finish_reason": "tool_calls" if reply.tool_calls else "stop",
        }
        return reply

    def _generate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, **kwargs))])

    def _stream(
        self, messages: list[BaseMessage], *_: Any, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        reply = self._reply(messages, **kwargs)
        for token in re.findall(rf"\s*(?:[{HAN}]{{1,2}}|[^\s{HAN}]+)|\s+", reply.text):
            yield ChatGenerationChunk(message=AIMessageChunk(content=token))
        last = AIMessageChunk(
            content="",
            tool_call_chunks=[
                {"name": c["name"], "args": json.dumps(c["args"]), "id": c["id"], "index": i}
                for i, c in enumerate(reply.tool_calls)
            ],
            usage_metadata=reply.usage_metadata,
            response_metadata=reply.response_metadata,
            chunk_position="last",
        )
        yield ChatGenerationChunk(message=last)

    async def _astream(
        self, messages: list[BaseMessage], *args: Any, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        # The inherited method goes to a thread and back for every chunk. A stand-in may block.
        chunks = self._stream(messages, **kwargs)
        for chunk in await asyncio.to_thread(list, chunks) if self.stand_in else chunks:
            yield chunk


def _copy(message: BaseMessage) -> BaseMessage:
    """A stand-in may change what it is given. Few fields can be changed in place."""
    parts = {name: v for name, v in vars(message).items() if isinstance(v, list | dict)}
    return message.model_copy(update={n: deepcopy(v) if v else v.copy() for n, v in parts.items()})


def _parts(answer: Any, prompt: Prompt) -> tuple[str, list[ToolCall]]:
    """The text and the calls of a stand-in's answer, or of the skills' if it passed."""
    if answer is None:
        answer = respond(prompt)
        return (answer, []) if isinstance(answer, str) else ("", answer)
    reply = AIMessage(answer) if isinstance(answer, str) else answer
    with suppress(TypeError):
        if isinstance(reply, AIMessage) and (reply.text.strip() or reply.tool_calls):
            return str(reply.text), json.loads(json.dumps(reply.tool_calls))
    raise CourseError(
        _(
            "The stand-in returned {answer!r:.200}. Make it a plain function that returns some "
            "text, an AIMessage with tool calls whose arguments are JSON values, or None to pass."
        ).format(answer=answer)
    )


def _choice(choice: str | dict[str, Any] | bool | None, names: list[str]) -> str:
    """Reduce the many spellings of `tool_choice` to auto, none, any or a tool's name."""
    if isinstance(choice, dict):
        choice = choice.get("function", choice)["name"]
    if not choice or not names:
        return "auto"
    if choice is True or choice == "required":
        return "any"
    if choice not in ("auto", "none", "any", *names):
        raise MalformedConversation(
            _("tool_choice is {choice!r}. Choose one of the tools: {names}.").format(
                choice=choice, names=names
            )
        )
    return str(choice)
