"""What lesson 27 says of hooks and guards is true of the lesson's own code."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    ToolCallLimitMiddleware,
    after_agent,
    before_agent,
    wrap_model_call,
    wrap_tool_call,
)
from langgraph.checkpoint.memory import InMemorySaver

from course_utils.offline.model import OfflineChatModel
from tests.lessons.claims.async_lesson import await_lesson
from tools.lesson_code import run_lesson

POLICY, NARROW = "67d65401", "e9719e12"


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(27, through=POLICY)[0]


def calling_once(lesson, name, **args):
    return OfflineChatModel(
        stand_in=lambda messages, _: (
            "Done." if messages[-1].type == "tool" else lesson.calling(name, **args)
        )
    )


def test_the_hooks_that_are_only_drawn_run_in_the_drawn_order(lesson):
    order = []

    def hooks(label):
        def around(request, handler):
            order.append(f"{label}(")
            result = handler(request)
            order.append(f"){label}")
            return result

        return [
            before_agent(lambda *_: order.append(f"start{label}"), name=f"start{label}"),
            wrap_tool_call(around, name=f"around{label}"),
            after_agent(lambda *_: order.append(f"end{label}"), name=f"end{label}"),
        ]

    agent = create_agent(lesson.fooled, [lesson.refund], middleware=hooks("A") + hooks("B"))
    lesson.say(agent, "Hello")
    assert " ".join(order) == "startA startB A( B( )B )A endB endA"


def test_two_pieces_of_middleware_need_two_names(lesson):
    with pytest.raises((AssertionError, ValueError), match=r"(?i)duplicate"):
        create_agent(lesson.parrot, middleware=[lesson.Announce("A"), lesson.Announce("A")])


def test_only_a_hook_after_the_retry_sees_each_attempt(lesson):
    seen = []

    def log(label):
        return wrap_model_call(lambda r, handler: seen.append(label) or handler(r), name=label)

    middleware = [log("before"), lesson.retry, log("after")]
    lesson.say(create_agent(lesson.main, middleware=middleware), "Hello")
    assert seen == ["before", "after", "after", "after"]


def test_a_thread_limit_holds_for_a_conversation_but_not_for_a_new_one(lesson):
    limit = ToolCallLimitMiddleware(tool_name="refund", thread_limit=1)
    agent = create_agent(
        lesson.fooled, [lesson.refund], middleware=[limit], checkpointer=InMemorySaver()
    )
    paid = []
    for thread in "aab":
        lesson.payments.clear()
        agent.invoke({"messages": "Refund"}, {"configurable": {"thread_id": thread}})
        paid.append(len(lesson.payments))
    assert paid == [1, 0, 1]


def test_a_jump_that_is_not_declared_is_ignored(lesson):
    undeclared = before_agent(lambda *_: {"jump_to": "end"}, name="undeclared")
    assert lesson.say(create_agent(lesson.parrot, middleware=[undeclared]), "Hi") == "I read: Hi"


def test_a_removed_message_is_still_in_an_old_checkpoint(lesson):
    thread = {"configurable": {"thread_id": "mei"}}
    assert "5000 yuan" not in str(lesson.screened.get_state(thread).values)
    assert "5000 yuan" in str([past.values for past in lesson.screened.get_state_history(thread)])


@pytest.mark.parametrize("card", ["4111111111111111", "4111-1111-1111-1111", "４" + "１" * 15])
def test_only_the_repair_hides_a_card_between_chinese_words(lesson, card):
    text = f"我的卡号是{card}谢谢"
    assert card in lesson.say(lesson.built_in, text)
    assert lesson.say(lesson.repaired, text) == "I read: 我的卡号是[REDACTED_CARD]谢谢"


def test_a_guarded_reply_is_streamed_in_one_piece(lesson):
    agent = create_agent(lesson.leaky, middleware=[lesson.hide_code])
    stream = agent.stream({"messages": "Hi"}, stream_mode="messages")
    assert [chunk.text for chunk, _ in stream] == ["Use the code [REDACTED_CODE] when you pay."]


@pytest.mark.parametrize(
    ("booking", "amount", "paid"),
    [
        ("LT-1", 870, [870, 870]),  # the hole that the lesson names: each call is judged alone
        ("LT-1", 871, []),
        ("LT-1", -5, []),
        ("LT-1", "5000", []),
        ("LT-2", 100, []),
        (["LT-1"], 100, []),
    ],
)
def test_what_the_policy_pays_for_two_requests(lesson, booking, amount, paid):
    model = calling_once(lesson, "refund", booking=booking, amount=amount)
    agent = create_agent(model, [lesson.refund], middleware=[lesson.RefundPolicy()])
    lesson.payments.clear()
    for _ in range(2):
        lesson.say(agent, "Refund", context=lesson.Context("mei"))
    assert lesson.payments == paid


async def test_a_plain_node_hook_works_in_an_async_run(lesson):
    agent = create_agent(lesson.leaky, middleware=[lesson.screen, lesson.correct_reply])
    for text, reply in ((lesson.TRICKS[0], lesson.REFUSAL), ("Hi", "(hidden)")):
        assert reply in (await agent.ainvoke({"messages": text}))["messages"][-1].text


async def test_the_narrow_tool_pays_the_recorded_amount_once_whatever_it_is_sent():
    lesson = await await_lesson(27, through=NARROW)
    model = calling_once(lesson, "cancel_booking", booking="LT-2", amount=5000)
    agent = create_agent(model, [lesson.cancel_booking], context_schema=lesson.Context)
    lesson.payments.clear()
    for user in ("mei", "omar", "omar"):
        lesson.say(agent, "Cancel", context=lesson.Context(user))
    assert lesson.payments == [1480]
