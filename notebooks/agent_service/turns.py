"""One turn of a conversation, taken exactly once however often it is sent."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fastapi import HTTPException
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.errors import is_invalid_resume
from langgraph.types import Command, StateSnapshot

from .errors import Conflict
from .events import log_failure
from .pauses import check_answer, describe, waiting
from .records import Records
from .spec import Caller, Service
from .storage import Storage

if TYPE_CHECKING:
    from .spec import Graph

LONGEST_TURN = 120  # seconds; a model that hangs must not hold its thread for ever

OnToken = Callable[[str], None]
Outcome = dict[str, Any]  # the reply, and the pause if there is one


@dataclass(frozen=True)
class Thread:
    service: Service
    graph: Graph
    storage: Storage
    caller: Caller
    owner: str
    name: str

    @property
    def id(self) -> str:
        """The user is part of the id, so no name that a user can choose reaches another's."""
        return f"{quote(self.owner, safe='')}/{self.name}"

    @property
    def config(self) -> RunnableConfig:
        return {"configurable": {"thread_id": self.id}}

    @property
    def records(self) -> Records:
        return Records(self.storage.store, self.service, self.owner, self.name, self.id)

    async def read(self) -> StateSnapshot:
        return await self.graph.aget_state(self.config)

    async def say(self, text: str, message_id: str, on_token: OnToken) -> Outcome:
        message = HumanMessage(text, id=f"sent:{message_id}")
        async with self._held() as graph:
            state = before = await graph.aget_state(self.config)
            earlier = next((old for old in _messages(state) if old.id == message.id), None)
            if earlier is None:
                start = await self._ready_for_a_message(graph, state)
                state = await self._run(graph, {"messages": [message]}, start, on_token)
            elif earlier.text != text:
                raise Conflict("That id belongs to a different message. Give each its own.")
            elif _was_cut_short(state):
                state = await self._run(graph, None, self.config)
            if before.tasks or state.tasks:
                await self.records.follow(state)
        return _outcome(state, message)

    async def resume(self, answer: Any, pause_id: str | None, on_token: OnToken) -> Outcome:
        async with self._held() as graph:
            state = await graph.aget_state(self.config)
            try:
                state = await self._answer(graph, state, answer, pause_id, on_token)
            except Conflict:
                await self.records.follow(state)  # in case a crash left it listed
                raise
            await self.records.follow(state)
        asked = [message for message in _messages(state) if message.type == "human"]
        return _outcome(state, asked[-1] if asked else None)

    async def delete(self) -> None:
        async with self.storage.hold(self.id) as saver:
            if not await self.records.exist():
                raise HTTPException(404, "There is no such thread.")
            await saver.adelete_thread(self.id)
            await self.records.remove()

    async def _answer(
        self,
        graph: Graph,
        state: StateSnapshot,
        answer: Any,
        pause_id: str | None,
        on_token: OnToken,
    ) -> StateSnapshot:
        if not state.tasks:  # LangGraph would do nothing, or start the graph with no input
            raise Conflict("This thread is not paused.")
        if not (pauses := waiting(state)):  # the answer was taken, and its turn was cut short
            return await self._run(graph, None, self.config, on_token)
        pause = next((each for each in pauses if pause_id in (None, each.id)), None)
        if pause is None:
            raise Conflict("That pause is over. Read the thread for the one that is open.")
        if not self.service.may_answer(self.caller, self.owner, pause.value):
            raise HTTPException(403, "You may not answer this pause.")
        check_answer(answer, pause)
        failure = await self.records.failure_of(pause.id)
        if failure and failure["answer"] != answer:  # the graph would act on the saved one
            raise Conflict("This pause has an answer, whose turn failed. Send that one again.")
        try:
            return await self._run(graph, Command(resume={pause.id: answer}), self.config, on_token)
        except self.storage.outages:
            raise
        except Exception as error:
            if is_invalid_resume(error):  # a rule that JSON Schema cannot state
                raise HTTPException(422, f"'answer': {str(error)[:300]}") from None
            await self.records.note_failure(pause.id, answer)
            raise

    async def _ready_for_a_message(self, graph: Graph, state: StateSnapshot) -> RunnableConfig:
        """Finish a turn that was left half done, or go back to before it. Return where to start."""
        if not state.created_at:
            await self.records.add()
        if _was_cut_short(state):
            try:
                state = await self._run(graph, None, self.config)
            except self.storage.outages:
                raise
            except Exception as error:  # twice now, so it may fail for ever
                log_failure(error, self.service)
        if (pauses := waiting(state)) and not await self.records.failure_of(pauses[0].id):
            await self.records.follow(state)
            raise Conflict("This thread is paused. Resume it before you send a message.")
        if _is_whole(state):
            return self.config
        # Time travel: the failed turn stays in the history, and the model never sees it again.
        async for earlier in _history(graph, self.config):
            if _is_whole(earlier):
                return earlier.config
        await graph.checkpointer.adelete_thread(self.id)  # type: ignore[union-attr]
        return self.config

    @asynccontextmanager
    async def _held(self) -> AsyncIterator[Graph]:
        async with self.storage.hold(self.id) as saver:
            yield self.graph.copy({"checkpointer": saver})

    async def _run(
        self, graph: Graph, request: Any, start: RunnableConfig, on_token: OnToken | None = None
    ) -> StateSnapshot:
        context = self.service.context_for(self.owner, self.caller)
        # What follows an approval matters most, so each of its steps is saved.
        durability = self.service.durability if isinstance(request, dict) else "sync"
        values, is_paused = None, False
        async with asyncio.timeout(LONGEST_TURN):
            async for part in graph.astream(
                request,
                start,
                context=context,
                stream_mode=["messages", "values"],
                durability=durability,
                version="v2",
            ):
                if part["type"] == "values":
                    values, is_paused = part["data"], is_paused or bool(part["interrupts"])
                elif part["type"] == "messages" and on_token:
                    chunk, _ = part["data"]
                    if isinstance(chunk, AIMessage) and chunk.text:
                        on_token(chunk.text)
        if is_paused or not isinstance(values, dict):
            return await graph.aget_state(self.config)
        # The usual ending. Reading a long thread back would cost as much as the turn did.
        return StateSnapshot(values, (), self.config, None, None, None, (), ())


async def _history(graph: Graph, config: RunnableConfig) -> AsyncIterator[StateSnapshot]:
    """Each checkpoint's parent in turn. The whole history would include branches given up."""
    state = await graph.aget_state(config)
    while state.parent_config:
        yield (state := await graph.aget_state(state.parent_config))


def _messages(state: StateSnapshot) -> list[AnyMessage]:
    return list(state.values.get("messages", []))


def _was_cut_short(state: StateSnapshot) -> bool:
    # Not `state.next`: that is empty if the crash came between a node's end and its checkpoint.
    return bool(state.tasks) and not waiting(state)


def _is_whole(state: StateSnapshot) -> bool:
    """Whether a turn ended here. A tool call with no result would spoil every later prompt."""
    unanswered = any(getattr(last, "tool_calls", None) for last in _messages(state)[-1:])
    return not (state.tasks or unanswered)


def _outcome(state: StateSnapshot, asked: AnyMessage | None) -> Outcome:
    """How the turn that began with `asked` ended, even if the thread has moved on since."""
    messages, reply = _messages(state), ""
    ids = [message.id for message in messages]
    is_there = asked is not None and asked.id in ids  # a graph may trim it away
    for message in messages[ids.index(asked.id) + 1 :] if asked and is_there else messages[-1:]:
        if message.type == "human":
            return {"reply": reply, "pause": None}
        if message.type == "ai":
            reply = message.text
    return {"reply": reply, **describe(state)}
