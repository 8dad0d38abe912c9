"""Exercises of lesson 10, Trimming and deleting."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from course_utils import chat_model, count_tokens
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


def _turn(number: int, tool_calls: int) -> list[AnyMessage]:
    ids = [f"call_{number}_{call}" for call in range(tool_calls)]
    calls = [{"name": "get_weather", "args": {}, "id": call_id} for call_id in ids]
    return [
        HumanMessage(f"question {number}"),
        *([AIMessage(f"call {number}", tool_calls=calls)] if calls else []),
        *(ToolMessage(f"result {number}", tool_call_id=call_id) for call_id in ids),
        AIMessage(f"answer {number}"),
    ]


def _texts(messages: list[AnyMessage]) -> list[str]:
    return [str(message.text) for message in messages]


@exercise(
    hints=[
        N_("What kind of message can a slice start with, when the conversation has tool calls?"),
        N_('trim_messages counts messages if you pass token_counter=len. Add start_on="human".'),
    ],
    solution="""
    def last_few(messages: list[AnyMessage], count: int) -> list[AnyMessage]:
        return trim_messages(messages, max_tokens=count, token_counter=len, start_on="human")
    """,
)
def safe_slice(last_few: Callable[..., Any]) -> None:
    messages = [*_turn(1, 0), *_turn(2, 2), *_turn(3, 0)]
    for count, fitting in [(4, 2), (2, 2), (6, 2), (7, 7), (8, 7), (20, 9), (1, 0), (0, 0)]:
        expect(
            _texts(last_few(list(messages), count)),
            _texts(messages[len(messages) - fitting :]),
            _("I asked for up to {count} of {total} messages.").format(
                count=count, total=len(messages)
            ),
            _("Keep as many whole turns as fit, so that no result loses its call.")
            if count
            else _("messages[-0:] is the whole list, because -0 is 0."),
        )


@exercise(
    hints=[
        N_("The first turn ends where the second human message is. It is not always two messages."),
        N_("Split the list there, and give only the second part to recent_turns."),
    ],
    solution="""
    def opening_and_recent(messages: list[AnyMessage], budget: int) -> list[AnyMessage]:
        starts = [i for i, message in enumerate(messages) if message.type == "human"]
        if len(starts) < 2:
            return messages
        cut = starts[1]
        return messages[:cut] + recent_turns(messages[cut:], budget)
    """,
)
def pinned_opening(opening_and_recent: Callable[..., Any]) -> None:
    for opening in (_turn(1, 0), _turn(1, 2)):
        middle, last = _turn(2, 1), _turn(3, 0)
        everything = [*opening, *middle, *last]
        for messages, budget, wanted in [
            (everything, count_tokens(last), [*opening, *last]),
            (everything, count_tokens([*middle, *last]), everything),
            (everything, 1000, everything),
            (everything, 1, [*opening, *last]),
            (opening, 1000, opening),
        ]:
            expect(
                _texts(opening_and_recent(list(messages), budget)),
                _texts(wanted),
                _("I gave {count} messages and a budget of {budget}.").format(
                    count=len(messages), budget=budget
                ),
                _("Keep the whole first turn, once, and then the recent turns of the rest."),
            )


@exercise(
    hints=[
        N_("RemoveMessage is not enough: older checkpoints keep the message. What removes those?"),
        N_(
            "Read the messages first. Then agent.checkpointer.delete_thread(thread_id), and write "
            "the harmless ones back with update_state."
        ),
    ],
    solution="""
    def scrub(agent: CompiledStateGraph, thread_id: str, secret: str) -> None:
        config = {"configurable": {"thread_id": thread_id}}
        messages = agent.get_state(config).values["messages"]
        harmless = [message for message in messages if secret not in message.text]
        agent.checkpointer.delete_thread(thread_id)
        agent.update_state(config, {"messages": harmless})
    """,
)
def scrubbed_thread(scrub: Callable[..., Any]) -> None:
    model = chat_model(stand_in=lambda messages, tools: f"You said: {messages[-1].text}")
    agent = create_agent(model, checkpointer=InMemorySaver())
    for thread_id, secret in [("ana-1", "4000 1234"), ("omar-1", "5500 9876")]:
        config: RunnableConfig = {"configurable": {"thread_id": thread_id}}
        for text in ("I live in Porto.", f"My card is {secret}.", "Thanks."):
            agent.invoke({"messages": [HumanMessage(text)]}, config)
        before = _texts(agent.get_state(config).values["messages"])
        scrub(agent, thread_id, secret)
        holding = sum(
            secret in str(_texts(s.values.get("messages", [])))
            for s in agent.get_state_history(config)
        )
        left = _texts(agent.get_state(config).values.get("messages", []))
        require(
            secret not in str(left),
            _(
                "The secret is still in the thread's messages. Drop each message that holds it, "
                "the agent's as well as the traveller's."
            ),
        )
        require(
            not holding,
            _(
                "The secret is still in {holding} of the thread's older checkpoints. An update "
                "adds a checkpoint and leaves the earlier ones. Only deleting the thread removes "
                "them."
            ).format(holding=holding),
        )
        expect(
            left,
            [text for text in before if secret not in text],
            _("The secret is gone. I looked at what is left."),
            _(
                "The other messages should stay, in order. Read them before you delete the thread, "
                "and write them back afterwards."
            ),
        )
