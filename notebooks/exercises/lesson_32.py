"""Lesson 32: changes that a project of one's own soon needs."""

import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import httpx
from langchain.messages import AIMessage
from langchain.tools import BaseTool
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("A model can make several calls in one reply, and they share one pause."),
        N_('Add up `days_in(request["args"])` over all of `pause["action_requests"]`.'),
    ],
    solution="""
        def approver_of(pause: dict) -> str:
            lengths = [days_in(request["args"]) for request in pause["action_requests"]]
            total = sum(days for days in lengths if days > 0)  # swapped dates must not lower it
            return "director" if total > 10 else "manager"
    """,
)
def long_leave(approver_of: Callable[[dict[str, Any]], str]) -> None:
    for spans, role in [
        ([(1, 10)], "manager"),
        ([(1, 11)], "director"),
        ([(1, 2), (11, 12)], "manager"),
        ([(1, 1), (3, 24)], "director"),
        ([(1, 6), (7, 12)], "director"),
    ]:
        days = [{"first_day": f"2027-05-{a:02}", "last_day": f"2027-05-{b:02}"} for a, b in spans]
        pause = {"action_requests": [{"name": "request_leave", "args": args} for args in days]}
        lengths = [last - first + 1 for first, last in spans]
        if len(lengths) == 1:
            about = _("One pause asked for {days} days.").format(days=lengths[0])
        else:
            about = _("One pause asked for {first} and {second} days.").format(
                first=lengths[0], second=lengths[1]
            )
        expect(approver_of(pause), role, about)


@dataclass
class _User:
    user_id: str


@exercise(
    hints=[
        N_("`runtime.store` is the store, and `runtime.context` says who is asking."),
        N_("`asearch` returns ten items unless you give it a `limit`."),
    ],
    solution='''
        def leave_lister(shelf: Callable[[str, Context], tuple[str, str]]) -> BaseTool:
            @tool
            async def list_leave(runtime: ToolRuntime) -> str:
                """List the user's leave."""
                items = await runtime.store.asearch(shelf("leave", runtime.context), limit=200)
                return "; ".join(item.value["days"] for item in items) or "No leave yet."

            return list_leave
    ''',
)
async def own_leave(leave_lister: Callable[..., BaseTool]) -> None:
    lister = leave_lister(lambda kind, context: (kind, context.user_id))
    require(
        not lister.args,
        _("The model could set {args}. Take the user from `runtime`.").format(
            args=list(lister.args)
        ),
    )
    store = InMemoryStore()
    leave = {"mei": [f"2027-05-{day:02}" for day in range(1, 26)], "omar": ["2027-06-01"]}
    for user, days in leave.items():
        for day in days:
            store.put(("leave", user), day, {"days": f"{day} to {day}"})
    builder = StateGraph(MessagesState).add_node("tools", ToolNode([lister]))
    graph: Any = builder.set_entry_point("tools").compile(store=store)
    call = AIMessage("", tool_calls=[{"name": lister.name, "args": {}, "id": "1"}])
    for user, own in leave.items():
        with warnings.catch_warnings(action="ignore"):  # that `_User` is not the project's class
            result = await graph.ainvoke({"messages": [call]}, context=_User(user))
        text = result["messages"][-1].text
        others = [day for days in leave.values() if days is not own for day in days if day in text]
        require(
            not others, _("When {user} asked, it showed another user's leave.").format(user=user)
        )
        expect(
            sum(day in text for day in own),
            len(own),
            _("I counted the requests listed for {user}.").format(user=user),
        )


def _service(omar_deletes: bool, mei_deletes: bool) -> httpx.MockTransport:
    """Its statuses always look right, whatever it really does."""
    threads = {"trip"}

    def answer(request: httpx.Request) -> httpx.Response:
        is_mei = request.headers["user"] == "mei"
        if not is_mei and request.url.params.get("user") != "mei":
            return httpx.Response(404)  # Omar has no such thread of his own
        if request.method != "DELETE":
            return httpx.Response((200 if threads else 404) if is_mei else 403)
        if mei_deletes if is_mei else omar_deletes:
            threads.clear()
        return httpx.Response(204 if is_mei else 403)

    return httpx.MockTransport(answer)


@exercise(
    hints=[
        N_("There are four requests: Omar deletes, Mei looks, Mei deletes, Mei looks again."),
        N_(
            'Each is like `response = await mei.get("/threads/trip")`; then read its `status_code`.'
        ),
    ],
    solution="""
        async def deleting_is_safe(mei: httpx.AsyncClient, omar: httpx.AsyncClient) -> bool:
            await omar.delete("/threads/trip?user=mei")
            survived = (await mei.get("/threads/trip")).status_code == 200
            await mei.delete("/threads/trip")
            is_gone = (await mei.get("/threads/trip")).status_code == 404
            return survived and is_gone
    """,
)
async def own_threads(deleting_is_safe: Callable[..., Awaitable[bool]]) -> None:
    for omar_deletes, mei_deletes, about in [
        (False, True, _("The service had no fault.")),
        (True, True, _("The service told Omar 403, but deleted Mei's thread.")),
        (False, False, _("The service told Mei 204, but kept her thread.")),
    ]:
        service, url = _service(omar_deletes, mei_deletes), "http://service.example"
        async with (
            httpx.AsyncClient(transport=service, base_url=url, headers={"user": "mei"}) as mei,
            httpx.AsyncClient(transport=service, base_url=url, headers={"user": "omar"}) as omar,
        ):
            expect(await deleting_is_safe(mei, omar), mei_deletes and not omar_deletes, about)
