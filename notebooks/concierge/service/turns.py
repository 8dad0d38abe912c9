"""A thread as a release offered it, for programs written then. New code uses `agent_service`."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot

from agent_service import turns
from agent_service.errors import Conflict as Conflict
from agent_service.spec import Caller
from agent_service.storage import Storage
from agent_service.turns import LONGEST_TURN as LONGEST_TURN
from agent_service.turns import OnToken, Outcome
from concierge.assistant import Agent
from concierge.context import Context
from concierge.service.app import service_for


@dataclass(frozen=True)
class Thread:
    concierge: Agent
    storage: Storage
    context: Context
    name: str

    @property
    def id(self) -> str:
        return self._general().id

    @property
    def config(self) -> RunnableConfig:
        return self._general().config

    async def read(self) -> StateSnapshot:
        return await self._general().read()

    async def say(self, text: str, message_id: str, on_token: OnToken) -> Outcome:
        return await self._general().say(text, message_id, on_token)

    async def resume(self, answer: str, on_token: OnToken) -> Outcome:
        return await self._general().resume(answer, None, on_token)

    def _general(self) -> turns.Thread:
        service = service_for(lambda saver, store: nullcontext(self.concierge))
        caller = Caller(self.context.user_id, self.context.role)
        return turns.Thread(
            service, self.concierge, self.storage, caller, caller.user_id, self.name
        )


def pause_of(state: StateSnapshot) -> Any:
    return state.interrupts[0].value if state.interrupts else None
