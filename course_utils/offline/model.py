"""LangChain's chat-model interface around the skills."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from course_utils.errors import MalformedConversation
from course_utils.offline.prompt import Prompt, Tool
from course_utils.offline.protocol import check_request
from course_utils.offline.skills import respond
from course_utils.offline.words import HAN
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
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, AIMessage]:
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
        answer: Any = self.stand_in(messages, functions) if self.stand_in else None
        if isinstance(answer, AIMessage):
            answer = [dict(call) for call in answer.tool_calls] or str(answer.text)
        if answer is None:
            answer = respond(Prompt(messages, tools, _choice(options.get("tool_choice"), names)))

        if isinstance(answer, str):
            reply = AIMessage(answer)
        else:
            calls = answer[:1] if options.get("parallel_tool_calls") is False else answer
            seed = repr([(message.type, str(message.text)) for message in messages])
            for position, call in enumerate(calls):
                digest = hashlib.sha256(f"{seed}{position}{call}".encode()).hexdigest()
                call["id"] = f"call_{digest[:12]}"
            reply = AIMessage("", tool_calls=calls)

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

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, **kwargs))])

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        reply = self._reply(messages, **kwargs)
        for token in re.findall(rf"\s*(?:[{HAN}]{{1,2}}|[^\s{HAN}]+)|\s+", reply.text):
            yield ChatGenerationChunk(message=AIMessageChunk(content=token))
        last = AIMessageChunk(
            content="",
            tool_call_chunks=[
                {
                    "name": call["name"],
                    "args": json.dumps(call["args"]),
                    "id": call["id"],
                    "index": i,
                }
                for i, call in enumerate(reply.tool_calls)
            ],
            usage_metadata=reply.usage_metadata,
            response_metadata=reply.response_metadata,
            chunk_position="last",
        )
        yield ChatGenerationChunk(message=last)


def _choice(choice: str | dict[str, Any] | bool | None, names: list[str]) -> str:
    """Reduce the many spellings of `tool_choice` to auto, none, any or a tool's name."""
    if isinstance(choice, dict):
        choice = choice.get("function", choice)["name"]
    if not choice or not names:
        return "auto"
    if choice is True or choice == "required":
        return "any"
    if choice not in ("auto", "none", "any", *names):
        raise MalformedConversation(f"tool_choice is {choice!r}. Choose one of the tools: {names}.")
    return str(choice)
