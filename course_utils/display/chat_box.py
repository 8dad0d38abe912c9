"""A chat box in the notebook. This side holds the state; chat_box.js draws it and takes keys."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from html import escape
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
from course_utils.display.table import Row, Text, as_html
from course_utils.errors import CourseError
from course_utils.language import N_, _

REDRAW_SECONDS = 0.05  # Jupyter drops messages from a kernel that sends too many
RUN_AGAIN = N_(
    "Click this cell, choose Run > Run All Above Selected Cell, and then run this cell again."
)
OFFLINE = N_(
    "Offline model: simple requests like the lesson's only. For a real one, run: course model"
)
# A widget dies with its kernel, so an ordinary output follows it. A live box hides that output;
# the output hides JupyterLab's "model not found", which is a view with nothing in it.
_WHEN_CLOSED = (
    "<style>.jp-OutputArea:has(.course-chat-closed) .jupyter-widgets:not(:has(*))"
    ' {display:none}</style><p class="course-chat-closed">'
)


def chat(graph: AnyGraph, *, context: Any = None) -> None:
    """Show a box for talking to a graph whose state has `messages`, on a thread of its own.

    It returns at once. When the graph pauses, the box shows the question and takes the answer.
    """
    require_compiled(graph, "chat")
    if "messages" not in graph.channels:
        raise CourseError(
            _('chat needs a graph whose state has a "messages" key, like MessagesState.')
        )
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        raise CourseError(
            _("chat works only in a notebook. In a script, use graph.invoke.")
        ) from None
    text = _("A chat box appears here when you run this cell in JupyterLab.")
    closed = _("No chat box? It needs a running kernel. {run_again}").format(run_again=_(RUN_AGAIN))
    display(ChatBox(graph, context, loop), exclude=["text/plain"])
    display({"text/html": f"{_WHEN_CLOSED}{escape(closed)}</p>", "text/plain": text}, raw=True)


def _words() -> dict[str, str]:
    """Everything that chat_box.js says by itself."""
    return {
        "answer": _("Answer"),
        "carry-on": _("Carry on"),
        "send": _("Send"),
        "new": _("New thread"),
        "entry": _("Message"),
        "placeholder": _("Type a message and press Enter"),
        "working": _("Not sent: it is still working. Press Enter again when it has finished."),
        "paused": _("Not sent: answer the question above first, or start a new thread."),
        "dead": _("The kernel was restarted, so this chat has ended. {run_again}").format(
            run_again=_(RUN_AGAIN)
        ),
        "unheard": _(
            "No answer from Python yet. If a cell is running, wait for it. If not, the kernel "
            "has stopped. {run_again}"
        ).format(run_again=_(RUN_AGAIN)),
    }


def _captions() -> dict[str, str]:
    """What the usual buttons of a form show. The graph is sent the key."""
    return {
        "yes": _("yes"),
        "no": _("no"),
        "approve": _("approve"),
        "edit": _("edit"),
        "reject": _("reject"),
        "respond": _("respond"),
    }


def _as_html(rows: list[Row]) -> str:
    """With its labels translated. A lesson's tables keep theirs, to match the saved outputs."""

    def label(part: Text) -> Text:
        is_label = part.text and part.style not in ("plain", "code", "name")
        return replace(part, text=_(part.text)) if is_label else part

    return as_html(
        [Row([[[*map(label, line)] for line in cell] for cell in r.cells]) for r in rows]
    )


class ChatBox(AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    words = Dict().tag(sync=True)
    transcript = Unicode().tag(sync=True)  # HTML
    status = Dict().tag(sync=True)  # the rest, in one piece so that it is never seen half changed

    def __init__(self, graph: AnyGraph, context: Any, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(words=_words())
        self._graph, self._context, self._loop = graph, context, loop
        self._redraw_due = False
        self._new_thread()
        # Events may arrive on another thread, but async tools belong to the cells' own loop.
        self.on_msg(
            lambda _box, event, _buffers: asyncio.run_coroutine_threadsafe(self.act(event), loop)
        )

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
        self.status = {**self.status, "phase": "working", "note": _("Working…")}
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
        self.transcript = _as_html(rows) if rows else ""

    def _draw(self) -> None:
        conversation = self._conversation
        phase, note, form = "ready", "", None
        if conversation.pauses:
            pause, *others = conversation.pauses
            if self._asked is None or self._asked[0] is not pause:
                self._asked = pause, form_for(pause), uuid4().hex
            phase, note = (
                "paused",
                _("{count} more after this one.").format(count=len(others)) if others else "",
            )
            form = {
                "id": self._asked[2],  # while it is the same, a refused answer stays filled in
                "question": _as_html([question_row(pause.value)]),
                "fields": [vars(field) for field in self._asked[1].fields],
                "captions": _captions(),
            }
        elif conversation.unfinished:
            phase, note = "stopped", _("The run stopped part-way. Carry on, or start a new thread.")
        elif not conversation.rows:
            forgets = _("A new thread. With no checkpointer, each message stands alone.")
            note = _("A new thread.") if self._graph.checkpointer else forgets
        footer = _(OFFLINE) if conversation.is_offline else ""
        with self.hold_sync():
            self._draw_transcript()
            self.status = {"phase": phase, "note": note, "form": form, "footer": footer}
