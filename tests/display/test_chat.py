"""The chat box without a browser; tests/browser drives the real thing."""

import asyncio
from typing import Literal

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_model_call
from langchain.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import MessagesState
from langgraph.types import Interrupt, interrupt
from pydantic import BaseModel, Field

from course_utils import CourseError, chat
from course_utils.display.chat_box import ChatBox
from course_utils.display.conversation import Conversation
from course_utils.display.forms import form_for, question_row
from course_utils.display.table import as_text
from course_utils.offline.model import OfflineChatModel
from tests.display.graphs import Markup, chain, lines, side_by_side, visit


def talk_to(graph, context=None):
    return Conversation(graph, context, lambda: None)


def transcript(conversation):
    return lines({"text/plain": as_text(conversation.rows)})


def filled(form, *entered):
    """What the browser would send, given a (label, text) pair for each field that is touched."""
    entries, fields = {field.key: field.value for field in form.fields}, iter(form.fields)
    for label, text in entered:
        entries[next(field.key for field in fields if field.label == label)] = text
    return entries


def asking(question, schema=None):
    return lambda _: {"messages": AIMessage(repr(interrupt(question, response_schema=schema)))}


def rent(bikes: int) -> str:
    """Rent bikes."""
    return f"{bikes} bikes rented"


async def test_a_reply_streams_and_is_then_kept_once():
    seen = []
    agent = create_agent(OfflineChatModel(), checkpointer=InMemorySaver())
    conversation = Conversation(agent, None, lambda: seen.append(transcript(conversation)[-1]))
    await conversation.say("My name is Ingrid.")
    await conversation.say("What is my name?")
    *earlier, reply = transcript(conversation)
    assert len(earlier) == 3
    assert "Ingrid" in reply
    assert any(reply.startswith(draft) and draft != reply for draft in seen)

    stranger = talk_to(agent)
    await stranger.say("What is my name?")
    assert "Ingrid" not in transcript(stranger)[-1]


async def test_tokens_that_never_reach_the_state_are_not_kept():
    def answer(_, runtime):
        OfflineChatModel().invoke("Hello")
        return {"messages": [("ai", runtime.context)]}

    conversation = talk_to(chain(MessagesState, answer=answer).compile(), context="Same")
    await conversation.say("One")
    await conversation.say("Two")
    assert transcript(conversation) == ["human One", "ai Same", "human Two", "ai Same"]


async def test_an_async_only_tool_runs_on_the_notebooks_own_loop():
    loop = asyncio.get_running_loop()

    async def check() -> str:
        """Check the loop."""
        return str(asyncio.get_running_loop() is loop)

    inner = create_agent(OfflineChatModel(), [check])
    conversation = talk_to(chain(MessagesState, inner=inner).compile())
    await conversation.say("check()")
    assert "tool check → True" in transcript(conversation)


async def test_async_only_middleware():
    @wrap_model_call
    async def passing(request, handler):
        return await handler(request)

    agent = create_agent(
        OfflineChatModel(), [rent], middleware=[passing], checkpointer=InMemorySaver()
    )
    conversation = talk_to(agent)
    await conversation.say("rent(bikes=2)")
    assert transcript(conversation).count("tool rent → 2 bikes rented") == 1


async def test_a_sync_only_saver():
    with SqliteSaver.from_conn_string(":memory:") as saver:
        conversation = talk_to(create_agent(OfflineChatModel(), [rent], checkpointer=saver))
        await conversation.say("rent(bikes=2)")
    assert "tool rent → 2 bikes rented" in transcript(conversation)


async def test_an_error_is_shown_and_the_run_can_carry_on():
    divisors = [1, 0]
    graph = chain(MessagesState, divide=lambda _: {"messages": AIMessage(str(1 / divisors.pop()))})
    conversation = talk_to(graph.compile(InMemorySaver()))
    await conversation.say("Go")
    assert conversation.unfinished
    await conversation.carry_on()
    assert transcript(conversation)[1:] == ["error ZeroDivisionError: division by zero", "ai 1.0"]
    assert not conversation.unfinished


async def test_several_pauses_are_answered_in_turn():
    graph = side_by_side(MessagesState, a=asking("A"), b=asking("B"), c=asking("C"))
    conversation = talk_to(graph.compile(InMemorySaver()))
    await conversation.say("Go")
    for waiting in (3, 2, 1):
        assert len(conversation.pauses) == waiting
        await conversation.answer(conversation.pauses[0].value.lower())
    assert not conversation.pauses
    assert [line for line in transcript(conversation) if line.startswith("ai")] == [
        "ai 'a'",
        "ai 'b'",
        "ai 'c'",
    ]


async def test_a_pause_without_a_checkpointer_is_explained():
    conversation = talk_to(chain(MessagesState, a=asking("A")).compile())
    await conversation.say("Go")
    assert "checkpointer=InMemorySaver()" in transcript(conversation)[-1]
    assert not conversation.pauses


class Order(BaseModel):
    size: Literal["small", "large"]
    paid: bool
    bikes: int = Field(gt=0)
    note: str | None = None


async def paused_at(schema):
    conversation = talk_to(chain(MessagesState, a=asking("?", schema)).compile(InMemorySaver()))
    await conversation.say("Go")
    return conversation, form_for(conversation.pauses[0])


async def test_a_schema_becomes_a_form_and_a_refused_answer_can_be_given_again():
    conversation, form = await paused_at(Order)
    assert [field.hint or field.options for field in form.fields] == [
        ["small", "large"],
        ["yes", "no"],
        "A whole number",
        "Your answer",
    ]
    with pytest.raises(CourseError, match="size"):
        form.read(filled(form))
    chosen = ("size", "large"), ("paid", "no")
    await conversation.answer(form.read(filled(form, *chosen, ("bikes", "0"))))
    assert transcript(conversation)[-1].endswith("bikes: Input should be greater than 0")
    await conversation.answer(form.read(filled(form, *chosen, ("bikes", "2"), ("note", "7"))))
    assert transcript(conversation)[-1] == "ai Order(size='large', paid=False, bikes=2, note='7')"


@pytest.mark.parametrize(
    ("schema", "typed", "answer"),
    [
        (None, "42", "42"),
        (None, "false", False),
        (None, '{"a": 1}', {"a": 1}),
        (str, "true", "true"),
        (int, "42", 42),
    ],
)
async def test_typed_answers(schema, typed, answer):
    conversation, form = await paused_at(schema)
    await conversation.answer(form.read(filled(form, ("", typed))))
    assert transcript(conversation)[-1] == f"ai {answer!r}"


async def reviewing(mode, policy, request):
    review = HumanInTheLoopMiddleware({"rent": policy}, interrupt_mode=mode)
    agent = create_agent(
        OfflineChatModel(), [rent], middleware=[review], checkpointer=InMemorySaver()
    )
    conversation = talk_to(agent)
    await conversation.say(request)
    return conversation, form_for(conversation.pauses[0])


@pytest.mark.parametrize("mode", ["batched", "per_call"])
@pytest.mark.parametrize(
    ("decision", "details", "result"),
    [
        ("approve", [], "tool rent → 2 bikes rented"),
        ("edit", [("bikes", "5")], "tool rent → 5 bikes rented"),
        ("reject", [("reason", "Walk")], "tool rent was rejected, and did not run."),
        ("respond", [("reply", "Walk")], "tool rent → Walk"),
    ],
)
async def test_each_decision_of_the_middleware(mode, decision, details, result):
    conversation, form = await reviewing(mode, True, "rent(bikes=2)")
    entries = filled(form, ("", decision), *details)
    await conversation.answer(form.read(entries), form.in_words(entries))
    assert transcript(conversation)[2:-1] == [
        "paused to review rent(bikes=2)",
        f"answer {decision}",
        *(f"{label}: {text}" for label, text in details),
        result,
    ]


@pytest.mark.parametrize("mode", ["batched", "per_call"])
async def test_only_allowed_decisions_are_offered(mode):
    _, form = await reviewing(mode, {"allowed_decisions": ["edit"]}, "rent(bikes=2)")
    assert form.fields[0].options == ["edit"]


def test_an_edited_argument_keeps_its_kind_and_a_reason_reaches_the_model():
    args = {"room": "101", "nights": 2, "guests": ["Mei"], "note": None}
    request = {
        "action_requests": [{"name": "book", "args": args}],
        "review_configs": [{"allowed_decisions": ["edit", "reject", "respond"]}],
    }
    form = form_for(Interrupt(request))

    def decide(decision, *details):
        return form.read(filled(form, ("", decision), *details))["decisions"][0]

    edit = decide("edit", ("room", "102"), ("guests", '["Mei", "李"]'))
    assert edit["edited_action"]["args"] == {**args, "room": "102", "guests": ["Mei", "李"]}
    assert decide("reject", ("reason", "Too far")) == {"type": "reject", "message": "Too far"}
    for wrong in [("nights", "five"), ("nights", "true"), ("nights", ""), ("guests", "Mei")]:
        with pytest.raises(CourseError, match=wrong[0]):
            decide("edit", wrong)
    with pytest.raises(CourseError, match="reply"):
        decide("respond")


async def test_two_calls_in_one_pause_get_a_decision_each():
    conversation, form = await reviewing("batched", True, "rent(bikes=2) and rent(bikes=3)")
    entries = filled(form, ("rent(bikes=2)", "reject"), ("rent(bikes=3)", "approve"))
    await conversation.answer(form.read(entries))
    rented = [line for line in transcript(conversation) if line.startswith("tool rent →")]
    assert rented == ["tool rent → 3 bikes rented"]


def test_a_question_is_shown_in_words():
    row = question_row({"question": "Pets?", "party": [{"name": "Mei", "age": 30}]})
    assert lines({"text/plain": as_text([row])}) == [
        "paused question: Pets?",
        "party: (name: Mei, age: 30)",
    ]


def box_for(graph):
    return ChatBox(graph, None, asyncio.get_running_loop())


async def test_a_double_click_does_not_answer_the_next_question():
    box = box_for(chain(MessagesState, a=asking("A"), b=asking("B")).compile(InMemorySaver()))
    await box.act({"do": "say", "text": "Go"})
    click = {"do": "answer", "form": box.status["form"]["id"], "entries": {"": "yes"}}
    await asyncio.gather(box.act(click), box.act(click))
    await box.act(click)
    assert box.status["phase"] == "paused"
    assert Markup(box.status["form"]["question"]).text.strip() == "pausedB"


async def test_the_offline_line_follows_the_model_that_answers(monkeypatch):
    real = box_for(create_agent(OfflineChatModel(model_name="another")))
    assert "course model" in real.status["footer"]
    await real.act({"do": "say", "text": "Hello"})
    assert not real.status["footer"]

    monkeypatch.setenv("COURSE_MODEL", "local")
    offline = box_for(create_agent(OfflineChatModel()))
    assert not offline.status["footer"]
    await offline.act({"do": "say", "text": "Hello"})
    assert "course model" in offline.status["footer"]


def test_mistakes_are_explained():
    with pytest.raises(CourseError, match='"messages"'):
        chat(chain(a=visit(1)).compile())
    with pytest.raises(CourseError, match="notebook"):
        chat(chain(MessagesState, a=visit(1)).compile())
