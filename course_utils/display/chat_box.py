"""A chat box in the notebook. This side holds the state; chat_box.js draws it and takes keys."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path
from typing import Any
from uuid import uuid4

from anywidget import AnyWidget
from IPython.display import display
from langgraph.types import Interrupt
from traitlets import Dict, Unicode

from course_utils.display.compiled import AnyGraph, require_compiled
from course_utils.display.conversation import Conversation
from course_utils.display.forms import Form, form_for, question_row
from course_utils.display.table import as_html
from course_utils.errors import CourseError

REDRAW_SECONDS = 0.05  # Jupyter drops messages from a kernel that sends too many
RUN_AGAIN = (
    "Click this cell, choose Run > Run All Above Selected Cell, and then run this cell again."
)
OFFLINE = "Offline model: simple requests like the lesson's only. For a real one, run: course model"
# A widget dies with its kernel, so an ordinary output follows it. A live box hides that output;
# the output hides JupyterLab's "model not found", which is a view with nothing in it.
_WHEN_CLOSED = (
    "<style>.jp-OutputArea:has(.course-chat-closed) .jupyter-widgets:not(:has(*))"
    ' {display:none}</style><p class="course-chat-closed">No chat box? It needs a running kernel. '
    f"{RUN_AGAIN.replace('>', '&gt;')}</p>"
)


def chat(graph: AnyGraph, *, context: Any = None) -> None:
    """Show a box for talking to a graph whose state has `messages`, on a thread of its own.

    It returns at once. When the graph pauses, the box shows the question and takes the answer.
    """
    require_compiled(graph, "chat")
    if "messages" not in graph.channels:
        raise CourseError(
            'chat needs a graph whose state has a "messages" key, like MessagesState.'
        )
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        raise CourseError("chat works only in a notebook. In a script, use graph.invoke.") from None
    text = "A chat box appears here when you run this cell in JupyterLab."
    display(ChatBox(graph, context, loop), exclude=["text/plain"])
    display({"text/html": _WHEN_CLOSED, "text/plain": text}, raw=True)


class ChatBox(AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    run_again = Unicode(RUN_AGAIN).tag(sync=True)
    transcript = Unicode().tag(sync=True)  # HTML
    status = Dict().tag(sync=True)  # the rest, in one piece so that it is never seen half changed

    def __init__(self, graph: AnyGraph, context: Any, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self._graph, self._context, self._loop = graph, context, loop
        self._redraw_due = False
        self._new_thread()
        # Events may arrive on another thread, but async tools belong to the cells' own loop.
        self.on_msg(lambda _, event, __: asyncio.run_coroutine_threadsafe(self.act(event), loop))

    async def act(self, event: dict[str, Any]) -> None:
        """Do what the browser asks, unless it no longer applies, as after a double click."""
        conversation = self._conversation
        self.send("heard")
        match event, self.status["phase"]:
            case {"do": "new"}, _:
                conversation.abandoned = True
                self._new_thread()
            case {"do": "say", "text": text}, "ready" | "stopped":
                await self._turn(conversation.say(text))
            case {"do": "carry on"}, "stopped":
                await self._turn(conversation.carry_on())
            case {"do": "answer", "form": form_id, "entries": entries}, "paused":
                if self._asked and form_id == self.status["form"]["id"]:
                    form = self._asked[1]
                    try:
                        answer = form.read(entries)
                    except CourseError as error:
                        self.send({"notice": str(error)})
                    else:
                        await self._turn(conversation.answer(answer, form.in_words(entries)))

    def _new_thread(self) -> None:
        self._conversation = Conversation(self._graph, self._context, self._draw_soon)
        self._asked: tuple[Interrupt, Form, str] | None = None
        self._draw()

    async def _turn(self, run: Awaitable[None]) -> None:
        conversation = self._conversation
        self.status = {**self.status, "phase": "working", "note": "Working…"}
        try:
            await run
        finally:
            if conversation is self._conversation:
                self._draw()

    def _draw_soon(self) -> None:
        """Redraw soon, once for however many tokens arrive meanwhile. Safe from any thread."""
        if not self._redraw_due:
            self._redraw_due = True
            self._loop.call_soon_threadsafe(
                self._loop.call_later, REDRAW_SECONDS, self._draw_transcript
            )

    def _draw_transcript(self) -> None:
        self._redraw_due = False
        rows = self._conversation.rows
        self.transcript = as_html(rows) if rows else ""

    def _draw(self) -> None:
        conversation = self._conversation
        phase, note, form = "ready", "", None
        if conversation.pauses:
            pause, *others = conversation.pauses
            if self._asked is None or self._asked[0] is not pause:
                self._asked = pause, form_for(pause), uuid4().hex
            phase, note = "paused", f"{len(others)} more after this one." if others else ""
            form = {
                "id": self._asked[2],  # while it is the same, a refused answer stays filled in
                "question": as_html([question_row(pause.value)]),
                "fields": [vars(field) for field in self._asked[1].fields],
            }
        elif conversation.unfinished:
            phase, note = "stopped", "The run stopped part-way. Carry on, or start a new thread."
        elif not conversation.rows:
            forgets = " With no checkpointer, each message stands alone."
            note = "A new thread." + ("" if self._graph.checkpointer else forgets)
        footer = OFFLINE if conversation.is_offline else ""
        with self.hold_sync():
            self._draw_transcript()
            self.status = {"phase": phase, "note": note, "form": form, "footer": footer}
