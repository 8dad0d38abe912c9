"""One turn of a conversation, taken exactly once however often it is sent."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypedDict
from urllib.parse import quote

from langchain.messages import AIMessage, AnyMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command, Interrupt, StateSnapshot

from concierge.assistant import Agent
from concierge.context import Context
from concierge.service.storage import Storage

LONGEST_TURN = 120  # seconds; a model that hangs must not hold its thread for ever

OnToken = Callable[[str], None]


class Conflict(Exception):
    """The thread is in no state to take this request."""


class Outcome(TypedDict):
    reply: str
    pause: Any  # what the concierge is waiting to be told, or None


@dataclass(frozen=True)
class Thread:
    concierge: Agent
    storage: Storage
    context: Context
    name: str

    @property
    def id(self) -> str:
        """The user is part of the id, so no name that a user can choose reaches another's."""
        return f"{quote(self.context.user_id, safe='')}/{self.name}"

    @property
    def config(self) -> RunnableConfig:
        return {"configurable": {"thread_id": self.id}}

    async def read(self) -> StateSnapshot:
        return await self.concierge.aget_state(self.config)

    async def say(self, text: str, message_id: str, on_token: OnToken) -> Outcome:
        message = HumanMessage(text, id=f"sent:{message_id}")
        async with self._held() as graph:
            state = await graph.aget_state(self.config)
            if _was_cut_short(state):
                state = await self._run(graph, None, on_token=lambda _: None)
            earlier = next((old for old in _messages(state) if old.id == message.id), None)
            if earlier is None:
                if state.interrupts:
                    raise Conflict("This thread is paused. Resume it before you send a message.")
                state = await self._run(graph, {"messages": [message]}, on_token)
            elif earlier.text != text:
                raise Conflict("That id belongs to a different message. Give each its own.")
        return _outcome(state, message)

    async def resume(self, answer: str, on_token: OnToken) -> Outcome:
        async with self._held() as graph:
            state = await graph.aget_state(self.config)
            if not state.tasks:  # LangGraph would do nothing, or start the graph with no input
                raise Conflict("This thread is not paused.")
            # The caller was shown one question. Any other gets an answer of its own.
            answers = {p.id: answer for p in _waiting(state) if p.value == pause_of(state)}
            state = await self._run(graph, Command(resume=answers) if answers else None, on_token)
        return _outcome(state, [old for old in _messages(state) if old.type == "human"][-1])

    @asynccontextmanager
    async def _held(self) -> AsyncIterator[Agent]:
        async with self.storage.hold(self.id) as saver, asyncio.timeout(LONGEST_TURN):
            yield self.concierge.copy({"checkpointer": saver})

    async def _run(self, graph: Agent, request: Any, on_token: OnToken) -> StateSnapshot:
        async for part in graph.astream(
            request,
            self.config,
            context=self.context,
            stream_mode="messages",
            durability="sync",
            version="v2",
        ):
            if part["type"] == "messages":
                chunk, _ = part["data"]
                if isinstance(chunk, AIMessage) and chunk.text:
                    on_token(chunk.text)
        return await graph.aget_state(self.config)


def pause_of(state: StateSnapshot) -> Any:
    return next((pause.value for pause in _waiting(state)), None)


def _waiting(state: StateSnapshot) -> list[Interrupt]:
    # Until its step ends, `state.interrupts` also lists a pause that has been answered.
    return [pause for task in state.tasks if task.result is None for pause in task.interrupts]


def _messages(state: StateSnapshot) -> list[AnyMessage]:
    return list(state.values.get("messages", []))


def _was_cut_short(state: StateSnapshot) -> bool:
    # Not `state.next`: that is empty if the crash came between a node's end and its checkpoint.
    return bool(state.tasks) and not state.interrupts


def _outcome(state: StateSnapshot, asked: AnyMessage) -> Outcome:
    """How the turn that began with `asked` ended, even if the thread has moved on since."""
    messages = _messages(state)
    start = [message.id for message in messages].index(asked.id)
    reply = ""
    for message in messages[start + 1 :]:
        if message.type == "human":
            return Outcome(reply=reply, pause=None)
        if message.type == "ai":
            reply = message.text
    return Outcome(reply=reply, pause=pause_of(state))
