"""A chat box in the notebook."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from langgraph.types import Interrupt

from course_utils.display.compiled import AnyGraph, require_compiled
from course_utils.display.conversation import Conversation
from course_utils.display.forms import Form, form_for
from course_utils.display.state import pause_line
from course_utils.display.table import Row, Text, as_html
from course_utils.errors import CourseError

REDRAW_SECONDS = 0.05  # Jupyter drops messages from a kernel that sends too many
TYPING_SECONDS = 0.1  # the browser reports the Enter key just before the text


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
    bundle = ChatBox(graph, context, loop).widget._repr_mimebundle_()
    bundle["text/plain"] = "A chat box appears here when you run this cell in JupyterLab."
    display(bundle, raw=True)


class ChatBox:
    def __init__(self, graph: AnyGraph, context: Any, loop: asyncio.AbstractEventLoop) -> None:
        # Clicks may arrive on another thread, but async tools belong to the cells' own loop.
        self._graph, self._context, self._loop = graph, context, loop
        self._redraw_due = False
        self._asked: tuple[Interrupt, Form] | None = None
        self._transcript = widgets.HTML(layout={"flex": "0 0 auto"})
        self._prompt = widgets.VBox(layout={"flex": "0 0 auto"})
        self._entry = widgets.Text(
            placeholder="Type a message and press Enter",
            continuous_update=False,
            layout={"flex": "1 1 auto"},
        )
        self._entry.on_msg(lambda _widget, _event, _buffers: self._start(self._send))
        self._send_button = self._button("Send", self._send, "primary")
        new_thread = widgets.Button(description="New thread", layout={"width": "auto"})
        new_thread.on_click(lambda _: loop.call_soon_threadsafe(self._new_thread))
        # A reversed column stays scrolled to its end.
        scroller = widgets.Box(
            [self._transcript],
            layout={"flex_flow": "column-reverse", "max_height": "380px", "overflow": "auto"},
        )
        self.widget = widgets.VBox(
            [scroller, self._prompt, widgets.HBox([self._entry, self._send_button, new_thread])],
            layout={
                "border": "1px solid rgba(128,128,128,0.4)",
                "padding": "8px",
                "max_width": "800px",
            },
        )
        self._conversation = Conversation(graph, context, self._draw_soon)
        self._busy = False
        self._draw()

    def _new_thread(self) -> None:
        self._conversation.abandoned = True
        self._conversation = Conversation(self._graph, self._context, self._draw_soon)
        self._busy = False
        self._draw()

    def _button(
        self, text: str, action: Callable[[], Awaitable[None]], style: str
    ) -> widgets.Button:
        button = widgets.Button(description=text, button_style=style, layout={"width": "auto"})
        button.on_click(lambda _: self._start(action))
        return button

    def _start(self, action: Callable[[], Awaitable[None]]) -> None:
        async def once_typed() -> None:
            await asyncio.sleep(TYPING_SECONDS)
            if not self._busy:
                await action()

        asyncio.run_coroutine_threadsafe(once_typed(), self._loop)

    async def _send(self) -> None:
        text = self._entry.value.strip()
        if text and not self._conversation.pauses:
            self._entry.value = ""
            await self._turn(self._conversation.say(text))

    async def _turn(self, run: Awaitable[None]) -> None:
        conversation, self._busy = self._conversation, True
        self._draw()
        try:
            await run
        finally:
            if conversation is self._conversation:
                self._busy = False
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
        forgets = (
            "" if self._graph.checkpointer else " With no checkpointer, each message stands alone."
        )
        rows = self._conversation.rows
        self._transcript.value = as_html(rows) if rows else _note(f"A new thread.{forgets}")

    def _draw(self) -> None:
        self._draw_transcript()
        conversation = self._conversation
        self._entry.disabled = bool(conversation.pauses) and not self._busy
        self._send_button.disabled = self._busy or bool(conversation.pauses)
        if self._busy:
            self._prompt.children = [widgets.HTML(_note("Working…"))]
        elif conversation.pauses:
            self._prompt.children = self._ask()
        elif conversation.unfinished:
            again = self._button("Carry on", lambda: self._turn(conversation.carry_on()), "warning")
            note = widgets.HTML(_note("The run stopped part-way. Carry on, or start a new thread."))
            self._prompt.children = [widgets.HBox([again, note])]
        else:
            self._prompt.children = []

    def _ask(self) -> list[widgets.Widget]:
        conversation = self._conversation
        pause, *others = conversation.pauses
        if self._asked is None or self._asked[0] is not pause:  # a refused answer stays filled in
            self._asked = pause, form_for(pause)
        form = self._asked[1]
        advice = widgets.HTML(_note(f"{len(others)} more after this one") if others else "")

        async def answer() -> None:
            if buttons not in self._prompt.children:
                return  # a second click on a form that has gone
            try:
                value = form.read()
            except CourseError as error:
                advice.value = _note(str(error))
            else:
                await self._turn(conversation.answer(value))

        label, *question = pause_line(pause.value)
        buttons = widgets.HBox([self._button("Answer", answer, "warning"), advice])
        return [widgets.HTML(as_html([Row([[[label]], [question]])])), form.widget, buttons]


def _note(text: str) -> str:
    return as_html([Row([[[Text(text, "note")]]])])
