"""All that the service knows of your graph and your people."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:  # issuing a token should not wait for these imports
    from langgraph.checkpoint.base import BaseCheckpointSaver
    from langgraph.graph.state import CompiledStateGraph
    from langgraph.store.base import BaseStore

    Graph = CompiledStateGraph[Any, Any, Any, Any]

OWNER = "the thread's user"  # what `approver_of` returns for a question to the user themselves


class Caller(NamedTuple):
    user_id: str
    role: str


@dataclass(frozen=True)
class Service:
    title: str
    open_graph: Callable[[BaseCheckpointSaver[Any], BaseStore], AbstractAsyncContextManager[Graph]]
    # The run's runtime context, from the thread's user and whoever makes this call.
    context_for: Callable[[str, Caller], Any]
    roles: tuple[str, ...] = ("user", "approver")  # the first is that of ordinary users
    readers: tuple[str, ...] = ()  # the roles that may read anyone's thread
    # The role that must answer a pause, given the pause's value. By default, the last of `roles`.
    approver_of: Callable[[Any], str] | None = None
    # "exit" saves once a turn, which is faster. A killed turn then starts again from its message.
    durability: Literal["sync", "exit"] = "sync"
    requests_a_minute: int = 300  # for each user, in each process
    turns_at_once: int = 5  # likewise
    redact: Callable[[str], str] = str  # takes keys out of what is logged
    language: str = ""  # the page's, such as "zh"; by default COURSE_LANG's, or else the browser's

    def approver(self, question: Any) -> str:
        return self.approver_of(question) if self.approver_of else self.roles[-1]

    def may_answer(self, caller: Caller, owner: str, question: Any) -> bool:
        """Nobody approves their own request, whatever their role."""
        if (approver := self.approver(question)) == OWNER:
            return caller.user_id == owner
        return caller.role == approver and caller.user_id != owner
