"""One thread of the chat box: runs the graph and keeps the transcript. It knows no widget."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage
from langgraph.errors import is_invalid_resume
from langgraph.types import Command, Interrupt
from pydantic import ValidationError

from course_utils.display.compiled import AnyGraph
from course_utils.display.forms import question_row
from course_utils.display.messages import content, is_rejection, speaker
from course_utils.display.state import as_messages
from course_utils.display.table import Row, Text
from course_utils.display.tracebacks import sentences
from course_utils.display.values import fields_of
from course_utils.errors import CourseError
from course_utils.language import N_, _
from course_utils.settings import redact, setting


class Conversation:
    def __init__(self, graph: AnyGraph, context: Any, on_change: Callable[[], None]) -> None:
        self.pauses: list[Interrupt] = []  # waiting for an answer
        self.unfinished = False  # stopped by an error or a breakpoint, and able to carry on
        self.abandoned = False  # set it, and a run stops at its next event
        # A guess, until a reply names its model: the graph may be older than the setting.
        self.is_offline = setting("COURSE_MODEL").lower() in ("", "offline")
        self._graph = graph
        self._on_change = on_change
        self._is_async = needs_async(graph)
        self._options: dict[str, Any] = {
            "config": {"configurable": {"thread_id": f"chat-{uuid4()}"}},
            "context": context,
            "stream_mode": ["messages", "updates", "values"],
            "subgraphs": True,
            "version": "v2",
        }
        self._rows: list[Row] = []
        self._drafts: dict[str | None, str] = {}  # replies that are still arriving
        self._known: Counter[tuple[str | None, str, str]] = Counter()

    @property
    def rows(self) -> list[Row]:
        drafts = [_row(AIMessage(text)) for text in list(self._drafts.values()) if text.strip()]
        return self._rows + drafts

    async def say(self, text: str) -> None:
        self._rows.append(_row(HumanMessage(text)))
        await self._run({"messages": [HumanMessage(text)]})

    async def answer(self, value: Any, words: Sequence[str] = ()) -> None:
        """Answer the first pause. One at a time, a refused answer cannot upset the others."""
        pause = self.pauses[0]
        self._rows.append(question_row(pause.value))
        self._rows.append(Row([[[Text(N_("answer"), "blue")]], [[Text(line)] for line in words]]))
        await self._run(Command(resume={pause.id: value}))

    async def carry_on(self) -> None:
        await self._run(None)

    async def _run(self, input: Any) -> None:
        asked, self.pauses, self.unfinished = self.pauses, [], False
        self._on_change()
        try:
            await self._stream(input)
            if self.pauses and not self._graph.checkpointer:
                raise CourseError(
                    _(
                        "The graph paused, and cannot be resumed without a checkpointer. Compile "
                        "it with checkpointer=InMemorySaver()."
                    )
                )
        except Exception as error:
            refused = is_invalid_resume(error)
            self.pauses = asked if refused else []
            self.unfinished = not refused and bool(self._graph.checkpointer)
            self._rows.append(
                Row([[[Text(N_("error"), "red")]], [[Text(redact(_explain(error)))]]])
            )
        finally:
            self._drafts.clear()

    async def _stream(self, input: Any) -> None:
        if not self._is_async:
            try:
                return await asyncio.to_thread(self._stream_sync, input)
            except NotImplementedError as error:
                # Async-only middleware cannot be seen from outside; it says so when reached.
                if "Synchronous implementation" not in str(error):
                    raise
                self._is_async = True
                input = None if self._graph.checkpointer else input
        async for part in self._graph.astream(input, **self._options):
            if self.abandoned:
                break
            self._take(part)

    def _stream_sync(self, input: Any) -> None:
        for part in self._graph.stream(input, **self._options):
            if self.abandoned:
                break
            self._take(part)

    def _take(self, part: Mapping[str, Any]) -> None:
        data = part["data"]
        if part["type"] == "messages" and isinstance(chunk := data[0], AIMessageChunk):
            self._drafts[chunk.id] = self._drafts.get(chunk.id, "") + chunk.text
            if model := chunk.response_metadata.get("model_name"):
                self.is_offline = model == "offline"
        elif part["type"] == "updates" and not part["ns"] and "__interrupt__" in data:
            self.pauses += data["__interrupt__"]
            self.unfinished = not self.pauses
        elif part["type"] == "values" and not part["ns"]:
            # Only what reaches the state is kept: a grader's or a summarizer's tokens pass.
            self._drafts.clear()
            if not self.pauses:  # a half-done step's messages will come again
                self._keep_new(as_messages("messages", (fields_of(data) or {}).get("messages", [])))
        self._on_change()

    def _keep_new(self, messages: list[BaseMessage]) -> None:
        before, self._known = self._known, Counter()
        for message in messages:
            key = (message.id, message.type, message.text)
            self._known[key] += 1
            if self._known[key] > before[key] and message.type in ("ai", "tool"):
                self._rows.append(_row(message))


def needs_async(graph: AnyGraph) -> bool:
    """Whether a node or tool is async only. Others run sync, which SqliteSaver insists on."""
    for _name, each in [("", graph), *graph.get_subgraphs(recurse=True)]:
        for node in getattr(each, "nodes", {}).values():
            parts = [node.bound, *getattr(node.bound, "tools_by_name", {}).values()]
            if any(getattr(part, "func", True) is None for part in parts):
                return True
    return False


def _row(message: BaseMessage) -> Row:
    if is_rejection(message):  # its text is written for the model; the reason is already on show
        return Row(
            [
                [[speaker(message)]],
                [[Text(_("{name} was rejected, and did not run.").format(name=message.name))]],
            ]
        )
    if message.type == "tool" and message.text.startswith("Note: a human reviewer replaced"):
        result = message.text.partition("Tool response:\n")[2]  # likewise, after an edit
        message = message.model_copy(update={"content": result or message.content})
    whole = message.type != "tool"
    lines = [[replace(part, whole=whole) for part in line] for line in content(message)]
    return Row([[[speaker(message)]], lines])


def _explain(error: Exception) -> str:
    if isinstance(error, ValidationError) and is_invalid_resume(error):
        faults = (
            ": ".join([*map(str, fault["loc"][-1:]), fault["msg"].removeprefix("Value error, ")])
            for fault in error.errors()
        )
        return _("That answer was refused. {faults}").format(faults="; ".join(faults))
    return sentences(error)
