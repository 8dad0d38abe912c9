"""Messages as every server takes them, and replies that are not what they seem."""

import json
import re
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages.tool import invalid_tool_call
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk

from course_utils.providers.failures import Refusal

CUT_OFF = "\n[The reply was cut off at the model's length limit.]"


def sendable(message: BaseMessage) -> BaseMessage:
    """Join content blocks, as MCP tools return them, and leave out what a server would refuse."""
    update: dict[str, Any] = {}
    if isinstance(message, ToolMessage) and isinstance(message.content, list):
        blocks = message.content_blocks
        parts = [str(block.get("text", f"[{block['type']} left out]")) for block in blocks]
        update["content"] = "\n".join(parts) or "[]"
    elif all(isinstance(block, str) or block.get("type") == "text" for block in message.content):
        update["content"] = str(message.text)
    if isinstance(message, AIMessage) and message.invalid_tool_calls:
        update |= {"invalid_tool_calls": [], "additional_kwargs": {}}
    if isinstance(message, AIMessage) and not (message.content or message.tool_calls):
        update["content"] = "(no reply)"
    return message.model_copy(update=update)


def ending(generation: ChatGeneration) -> str:
    """Why a reply ended; "" if it has not. Some endings are failures that arrive with HTTP 200."""
    info = {**generation.message.response_metadata, **(generation.generation_info or {})}
    reason = info.get("finish_reason")
    if reason in ("content_filter", "insufficient_system_resource"):
        raise Refusal(200 if reason == "content_filter" else 503, reason)
    # DashScope says "null" until the end; OpenAI's Responses API has a status instead.
    by_status = {"completed": "stop", "incomplete": "length"}.get(info.get("status", ""), "")
    return by_status if reason in (None, "null") else str(reason)


def fewest_tokens(messages: list[BaseMessage]) -> int:
    """A count that no tokenizer goes below, so a server that reads fewer has dropped some."""
    return sum(len(re.findall(r"[A-Za-z]+|\d+|[\u4e00-\u9fff]{2}", m.text)) for m in messages)


def as_chunk(reply: ChatGeneration, said: str = "") -> ChatGenerationChunk:
    """A whole reply as the last chunk of a stream, less the text that was `said` already."""
    fields = reply.message.model_dump(exclude={"type", "tool_call_chunks", "chunk_position"})
    if said:
        fields["content"] = reply.text.removeprefix(said)
    return ChatGenerationChunk(
        message=AIMessageChunk(**fields), generation_info=reply.generation_info
    )


class Stream:
    """Lets a reply's text through as it comes, and holds its tool calls until they are checked."""

    def __init__(self) -> None:
        self.passed: list[ChatGenerationChunk] = []
        self.held: list[ChatGenerationChunk] = []

    def take(self, chunk: ChatGenerationChunk) -> Iterator[ChatGenerationChunk]:
        if ending(chunk) or self.held or getattr(chunk.message, "tool_call_chunks", None):
            self.held.append(chunk)
        else:
            self.passed.append(chunk)
            yield chunk

    @property
    def said(self) -> str:
        return "".join(chunk.text for chunk in self.passed)

    def whole(self) -> ChatGeneration:
        rest = self.held[0] + self.held[1:]
        fields = rest.message.model_dump(exclude={"type", "tool_call_chunks", "chunk_position"})
        reply = AIMessage(**fields | {"content": self.said + rest.text})
        for call in getattr(rest.message, "tool_call_chunks", []):
            try:
                json.loads(call["args"] or "{}", strict=False)
            except ValueError:  # LangChain would keep whatever part of them it can parse
                reply.invalid_tool_calls = [invalid_tool_call(name=call["name"], args=call["args"])]
        return ChatGeneration(message=reply, generation_info=rest.generation_info)
