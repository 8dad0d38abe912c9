"""The agent: its prompt, its tools, its memory, and what needs approval."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    ModelRequest,
    dynamic_prompt,
)
from langchain.chat_models import BaseChatModel
from langchain.tools import ToolRuntime, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore

from assistant.documents import Library

PROMPT = (
    "You help staff with leave. Answer questions about the rules from search_documents only, and "
    "end with the passage's label in square brackets. If no passage has the answer, say so."
)


@dataclass(frozen=True)
class Context:
    user_id: str  # from the caller's token; the model can neither see nor set it


def shelf(kind: str, context: Context) -> tuple[str, str]:
    """One user's namespace in the store. A digest has no full stop, and starts no other."""
    return (kind, sha256(context.user_id.encode()).hexdigest())


@tool
async def remember(fact: str, runtime: ToolRuntime[Context]) -> str:
    """Remember a fact about the user, for later conversations. 记住用户的情况。"""
    assert runtime.store
    key = sha256(fact.encode()).hexdigest()
    await runtime.store.aput(shelf("facts", runtime.context), key, {"fact": fact})
    return "Saved."


@tool
async def request_leave(first_day: date, last_day: date, runtime: ToolRuntime[Context]) -> str:
    """Request leave for the user, from a first day to a last day. 申请休假、请假。"""
    assert runtime.store
    if last_day < first_day:
        return "Nothing was filed: the last day is before the first."
    # The dates are the key, so a turn that runs again after a crash files nothing twice.
    days = f"{first_day} to {last_day}"
    await runtime.store.aput(shelf("leave", runtime.context), days, {"days": days})
    return f"Leave is granted from {days}."


@dynamic_prompt
async def prompt_with_facts(request: ModelRequest[Context]) -> str:
    assert request.runtime.store
    facts = await request.runtime.store.asearch(shelf("facts", request.runtime.context), limit=50)
    known = "\n".join(item.value["fact"] for item in facts)
    return f"{PROMPT}\n\nThe user has told you:\n{known}" if facts else PROMPT


def build_agent(
    model: BaseChatModel,
    library: Library,
    saver: BaseCheckpointSaver[Any] | None = None,
    store: BaseStore | None = None,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    @tool
    def search_documents(query: str) -> str:
        """Search the documents for the answer to a question about the rules. 查询规定。"""
        return "\n\n".join(library.search(query)) or "No passage matches."

    middleware: list[Any] = [
        prompt_with_facts,
        HumanInTheLoopMiddleware(
            {"request_leave": {"allowed_decisions": ["approve", "edit", "reject"]}}
        ),
        ModelCallLimitMiddleware(run_limit=6),
    ]
    return create_agent(
        model,
        [search_documents, remember, request_leave],
        middleware=middleware,
        context_schema=Context,
        checkpointer=saver,
        store=store,
    )
