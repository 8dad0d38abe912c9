"""Lists that a checkpointer cannot give: a user's threads, and the approvals that wait.

They are kept in the store. The checkpoints stay the truth, and these follow them.
"""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from langgraph.store.base import BaseStore
from langgraph.types import StateSnapshot

from .pauses import describe
from .spec import Service

APPROVALS, FAILED_ANSWERS = ("service", "approvals"), ("service", "failed")


def threads_of(user_id: str) -> tuple[str, ...]:
    # A search matches by prefix, and no digest is the start of another.
    return ("service", "threads", sha256(user_id.encode()).hexdigest())


@dataclass(frozen=True)
class Records:
    """Those of one thread."""

    store: BaseStore
    service: Service
    owner: str
    name: str
    thread_id: str

    async def add(self) -> None:
        await self.store.aput(threads_of(self.owner), self.name, {}, index=False)

    async def exist(self) -> bool:
        """True from the first message on. The first checkpoint may come only after its turn."""
        return await self.store.aget(threads_of(self.owner), self.name) is not None

    async def follow(self, state: StateSnapshot) -> None:
        """List the thread's pause for whoever must answer it, or take it off the list."""
        pause = describe(state)
        if "pause_id" not in pause:
            return await self.store.adelete(APPROVALS, self.thread_id)
        about = {
            "role": self.service.approver(pause["pause"]),
            "user": self.owner,
            "thread": self.name,
        }
        await self.store.aput(APPROVALS, self.thread_id, about | pause, index=False)

    async def note_failure(self, pause_id: str, answer: Any) -> None:
        failure = {"pause_id": pause_id, "answer": answer}
        await self.store.aput(FAILED_ANSWERS, self.thread_id, failure, index=False)

    async def failure_of(self, pause_id: str) -> dict[str, Any] | None:
        """The answer after which this pause's turn failed, if there was one."""
        noted = await self.store.aget(FAILED_ANSWERS, self.thread_id)
        return noted.value if noted and noted.value["pause_id"] == pause_id else None

    async def remove(self) -> None:
        await self.store.adelete(APPROVALS, self.thread_id)
        await self.store.adelete(FAILED_ANSWERS, self.thread_id)
        await self.store.adelete(threads_of(self.owner), self.name)
