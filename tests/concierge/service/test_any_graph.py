"""The general service, on graphs that are not the concierge."""

import asyncio
import operator
from contextlib import AsyncExitStack, nullcontext
from typing import Annotated

import httpx
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.graph import MessagesState, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel, field_validator

from agent_service.app import create_app
from agent_service.identity import issue_token
from agent_service.loopback import serve
from agent_service.spec import OWNER, Caller, Service
from agent_service.sqlite import open_sqlite
from benchmarks.service_client import SECRET, outcome
from course_utils.offline.model import OfflineChatModel
from tests.concierge.service.test_routes import said, say


class Days(BaseModel):
    days: int

    @field_validator("days")
    @classmethod
    def whole_weeks(cls, days):
        assert days % 5 == 0
        return days


class State(MessagesState):
    log: Annotated[list, operator.add]


def desk(saver, store, release=None):
    async def reply(state):
        text, answers = state["messages"][-1].text, []
        if any(message.text == "poison" for message in state["messages"]):
            raise ValueError("the provider refuses this conversation")
        if text == "slow":
            await release.wait()
        if text == "twice":
            answers = [interrupt("first"), interrupt("second")]
        if text == "days":
            answers = [interrupt("How many?", response_schema=Days)]
        if text == "mine":
            answers = [interrupt("Sure?")]
        if answers == ["boom"]:
            raise ValueError("the action failed")
        return {"messages": [("ai", f"{text} {answers}")]}

    return StateGraph(State).add_node(reply).set_entry_point("reply").compile(saver, store=store)


@pytest.fixture
async def start(tmp_path):
    """Serve a graph, and give clients for an employee, a second one and an approver."""
    async with AsyncExitStack() as stack:

        async def start(build=desk, **options):
            options = {"approver_of": lambda q: OWNER if q == "Sure?" else "approver"} | options
            service = Service(
                "Desk", lambda *memory: nullcontext(build(*memory)), lambda *_: None, **options
            )
            url = await stack.enter_async_context(
                serve(create_app(service, open_sqlite(tmp_path), SECRET))
            )
            clients = []
            for caller in Caller("mei", "user"), Caller("me", "user"), Caller("ana", "approver"):
                headers = {"Authorization": f"Bearer {issue_token(caller, SECRET)}"}
                client = httpx.AsyncClient(
                    base_url=url, headers=headers, timeout=60, trust_env=False
                )
                clients.append(await stack.enter_async_context(client))
            return clients

        yield start


def answer(client, value, user="mei", **more):
    return client.post(f"/threads/trip/resume?user={user}", json={"answer": value, **more})


async def inbox(client, **page):
    return (await client.get("/approvals", params=page)).json()


async def test_only_the_approver_answers_and_never_their_own(start):
    mei, other, ana = await start()
    await say(mei, "days"), await say(ana, "days")
    for response in await answer(mei, {"days": 5}), await answer(other, {"days": 5}):
        assert response.status_code == 403
    assert (await answer(ana, {"days": 5}, user="ana")).status_code == 403
    assert (await ana.get("/threads/trip?user=mei")).status_code == 403
    assert [each["user"] for each in (await inbox(ana))["approvals"]] == ["mei"]
    assert (await inbox(mei))["approvals"] == []
    for bad in "5", {"days": "many"}, {"days": 3}:
        assert (await answer(ana, bad)).status_code == 422
    assert outcome(await answer(ana, {"days": 5}))["reply"] == "days [Days(days=5)]"
    assert (await inbox(ana))["approvals"] == []


@pytest.mark.parametrize("value", [None, False, 0, [1], {"a": None}])
async def test_a_question_to_the_user_takes_any_json_from_them_alone(start, value):
    mei, _, ana = await start()
    await say(mei, "mine")
    assert (await answer(ana, value)).status_code == 403
    assert outcome(await answer(mei, value))["reply"] == f"mine {[value]}"


async def test_a_repeated_approval_does_not_release_the_next_pause(start):
    mei, _, ana = await start()
    first = outcome(await say(mei, "twice"))["pause_id"]
    assert outcome(await answer(ana, "yes", pause_id=first))["pause"] == "second"
    assert (await answer(ana, "yes", pause_id=first)).status_code == 409
    assert (await mei.get("/threads/trip")).json()["pause"] == "second"


@pytest.mark.parametrize("mode", ["batched", "per_call"])
async def test_the_approval_middleware_fits(start, mode):
    def book_room(city: str) -> str:
        """Book a room in a city."""
        return f"Booked {city}."

    allowed = {"book_room": {"allowed_decisions": ["approve", "edit"]}}
    review = HumanInTheLoopMiddleware(
        allowed, **{"interrupt_mode": mode} if mode == "per_call" else {}
    )
    mei, _, ana = await start(
        lambda saver, store: create_agent(
            OfflineChatModel(), [book_room], middleware=[review], checkpointer=saver
        )
    )
    wrap = (lambda decision: {"decisions": [decision]}) if mode == "batched" else dict
    edit = {"type": "edit", "edited_action": {"name": "book_room", "args": {"city": "Lima"}}}
    elsewhere = edit | {"edited_action": {"name": "other_tool", "args": {}}}
    await say(mei, "Book a room in Oslo.")
    for bad in "approve", {"decisions": []}, wrap({"type": "reject"}), wrap(elsewhere):
        assert (await answer(ana, bad)).status_code == 422
    assert "Booked Lima" in outcome(await answer(ana, wrap(edit)))["reply"]


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("before", [[], ["one"]])
async def test_a_turn_that_always_fails_does_not_kill_its_thread(start, durability, before):
    mei, *_ = await start(durability=durability)
    for text in before:
        await say(mei, text)
    for _ in range(2):
        assert (await say(mei, "poison")).status_code == 500
    assert outcome(await say(mei, "two"))["reply"] == "two []"
    assert await said(mei) == [*before, "two"]


async def test_nor_does_one_that_fails_after_its_answer(start):
    mei, *_ = await start()
    await say(mei, "one"), await say(mei, "mine")
    assert (await answer(mei, "boom")).status_code == 500
    assert (await answer(mei, "no")).status_code == 409
    assert outcome(await say(mei, "two"))["reply"] == "two []"
    assert await said(mei) == ["one", "two"]


async def test_threads_and_approvals_are_listed_by_page_and_deleted(start):
    mei, other, ana = await start()
    for name in "abc":
        await say(mei, "days", thread=name)
    assert (await other.get("/threads")).json() == {"threads": [], "next": None}
    pages = [(await mei.get(f"/threads?limit=2&offset={at}")).json() for at in (0, 2)]
    assert sorted(each["name"] for page in pages for each in page["threads"]) == ["a", "b", "c"]
    assert [page["next"] for page in pages] == [2, None]
    assert (await inbox(ana, limit=2))["next"] == 2
    assert (await ana.delete("/threads/a?user=mei")).status_code == 403
    assert [(await mei.delete("/threads/a")).status_code for _ in range(2)] == [204, 404]
    assert (await mei.get("/threads/a")).status_code == 404
    assert sorted(each["thread"] for each in (await inbox(ana))["approvals"]) == ["b", "c"]


async def test_one_users_slow_turns_and_flood_leave_the_others_served(start):
    release = asyncio.Event()
    mei, other, _ = await start(
        lambda *memory: desk(*memory, release), turns_at_once=2, requests_a_minute=8
    )
    slow = [asyncio.create_task(say(mei, "slow", thread=name)) for name in "abc"]
    assert (await next(asyncio.as_completed(slow))).status_code == 429
    flood = [await mei.get("/threads") for _ in range(6)]
    assert [response.status_code for response in flood] == [200] * 5 + [429]
    assert int(flood[-1].headers["Retry-After"]) > 0
    assert outcome(await say(other, "hello"))
    assert (await mei.get("/health")).status_code == 200
    release.set()
    assert sorted(each.status_code for each in await asyncio.gather(*slow)) == [200, 200, 429]
