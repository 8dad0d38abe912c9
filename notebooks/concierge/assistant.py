"""The finished concierge of lesson 20: a supervisor whose tools are three specialists."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import takewhile
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, ModelResponse, wrap_model_call
from langchain.chat_models import BaseChatModel
from langchain.messages import AIMessage, HumanMessage
from langchain.tools import BaseTool, ToolRuntime, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore

from concierge.approvals import book_if_approved, cancel_booking, change_booking
from concierge.bookings import book_hotel
from concierge.catalogue import is_chinese
from concierge.context import Context, required
from concierge.lookup import build_lookup

Agent = CompiledStateGraph[Any, Any, Any, Any]

MOST_MODEL_CALLS = 6  # for each agent, in one turn

SUPERVISOR_PROMPT = (
    "You are Lantern Travel's concierge. Pass each request to the right specialist, in the "
    "traveller's language. Specialists cannot see this conversation, so spell out names and "
    "dates. Keep their numbered lists in your reply. Never invent a place, a price or a booking."
)
SEARCH_PROMPT = "You find restaurants and hotels with your tools. Reply with the numbered list."
BOOKING_PROMPT = (
    "You book, change and cancel hotel stays with your tools, and report the result. "
    "Never guess a date or the number of guests: if one is missing or refused, say so."
)


@wrap_model_call
async def limit_calls(
    request: ModelRequest, call: Callable[[ModelRequest], Awaitable[ModelResponse]]
) -> ModelResponse | AIMessage:
    """Unlike `ModelCallLimitMiddleware`, this adds no nodes, and so no steps to run and save."""
    turn = takewhile(lambda message: message.type != "human", reversed(request.messages))
    if (calls := sum(message.type == "ai" for message in turn)) >= MOST_MODEL_CALLS:
        return AIMessage(f"Model call limits exceeded: run limit ({calls}/{MOST_MODEL_CALLS})")
    return await call(request)


def build_concierge(
    model: BaseChatModel,
    search_tools: Sequence[BaseTool],
    *,
    checkpointer: BaseCheckpointSaver[Any] | None = None,
    store: BaseStore | None = None,
    confirm_bookings: bool = False,
) -> Agent:
    """Build the team. Call it with `ainvoke` or `astream`, and `context=Context(user_id)`.

    Changing or cancelling a stay pauses for the traveller's approval. With `confirm_bookings`,
    so does booking one.
    """

    def agent(name: str, prompt: str, tools: Sequence[BaseTool], **memory: Any) -> Agent:
        return create_agent(
            model,
            tools,
            system_prompt=prompt,
            middleware=[limit_calls],
            context_schema=Context,
            name=name,
            **memory,
        )

    searcher = agent("searcher", SEARCH_PROMPT, search_tools)
    book = book_if_approved if confirm_bookings else book_hotel
    booker = agent("booker", BOOKING_PROMPT, [book, change_booking, cancel_booking])
    lookup = build_lookup()

    @tool
    async def find_places(request: str) -> str:
        """Find restaurants, or hotels in a city or near a place. 搜索餐厅、火锅店或附近的酒店。"""
        return await _ask(searcher, request)

    @tool
    async def book_stay(request: str) -> str:
        """Book a hotel, or change or cancel a booking. 预订酒店，修改或取消预订。

        Say which, and give the hotel's name, both dates and the number of guests.
        """
        return await _ask(booker, request)

    @tool
    async def look_up_bookings(runtime: ToolRuntime[Context]) -> str:
        """Show or list the traveller's bookings and their total. 查询我的预订记录、订单。"""
        asked = [message for message in runtime.state["messages"] if message.type == "human"]
        user_id = required(runtime.context).user_id
        result = await lookup.ainvoke({"user_id": user_id, "chinese": is_chinese(asked[-1].text)})
        return str(result["report"])

    specialists = [find_places, book_stay, look_up_bookings]
    return agent(
        "concierge", SUPERVISOR_PROMPT, specialists, checkpointer=checkpointer, store=store
    )


async def _ask(specialist: Agent, request: str) -> str:
    result = await specialist.ainvoke({"messages": [HumanMessage(request)]})
    return str(result["messages"][-1].text)
