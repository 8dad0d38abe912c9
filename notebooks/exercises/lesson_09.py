"""Exercises of lesson 9, Short-term memory."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


def _repeat_everything(messages: list[BaseMessage], tools: object) -> str:
    """Stand in for the model, so that a reply shows exactly what the model was sent."""
    return " ".join(message.text for message in messages if message.type == "human")


@exercise(
    hints=[
        N_("How many checkpointers have been made after three messages? What does a new one hold?"),
        N_("Make the agent once, outside answer. Then look closely at the thread id."),
    ],
    solution="""
    def open_desk(model: BaseChatModel) -> Callable[[str, str], str]:
        agent = create_agent(model, checkpointer=InMemorySaver())

        def answer(traveller: str, text: str) -> str:
            config = {"configurable": {"thread_id": traveller}}
            return agent.invoke({"messages": [HumanMessage(text)]}, config)["messages"][-1].text

        return answer
    """,
)
def separate_travellers(open_desk: Callable[..., Any]) -> None:
    answer = open_desk(chat_model(stand_in=_repeat_everything))
    homes = {"ana": "Porto", "omar": "Muscat"}
    for traveller, city in homes.items():
        answer(traveller, f"I live in {city}.")
    for traveller, city in homes.items():
        reply = answer(traveller, "Where do I live?")
        tried = _("{traveller} said 'I live in {city}.' Next time, the model saw: {reply}").format(
            traveller=traveller, city=city, reply=reply
        )
        require(
            not any(other in reply for other in homes.values() if other != city),
            _("{tried}\nThat is another traveller's home. Do they share a thread?").format(
                tried=tried
            ),
        )
        require(
            city in reply,
            _("{tried}\nDoes the same checkpointer serve both calls?").format(tried=tried),
        )


@exercise(
    hints=[
        N_("agent.get_state(config).values is the state. What is it for a thread never used?"),
        N_('Use values.get("messages", []), and count those whose type is "human".'),
    ],
    solution="""
    def count_turns(agent: CompiledStateGraph, thread_id: str) -> int:
        state = agent.get_state({"configurable": {"thread_id": thread_id}}).values
        messages = state.get("messages", [])
        return sum(message.type == "human" for message in messages)
    """,
)
def turn_counter(count_turns: Callable[..., Any]) -> None:
    @tool
    def get_weather(city: str) -> str:
        """Get today's weather forecast for a city."""
        return f"Today in {city}: fog."

    agent = create_agent(chat_model(), tools=[get_weather], checkpointer=InMemorySaver())
    threads = {
        "chatty": ["Hello!", "My name is Ana.", "Thank you."],
        "with-a-tool-call": ["What is the weather in Kyoto?"],
        "never-used": [],
    }
    for thread_id, texts in threads.items():
        config: RunnableConfig = {"configurable": {"thread_id": thread_id}}
        for text in texts:
            agent.invoke({"messages": [{"role": "user", "content": text}]}, config)
        before = agent.get_state(config).config
        expect(
            count_turns(agent, thread_id),
            len(texts),
            _("I counted the thread {thread_id!r}.").format(thread_id=thread_id),
            _("Count only the human messages: a turn with a tool call has more than two messages."),
        )
        require(agent.get_state(config).config == before, _("Read the thread without changing it."))


@exercise(
    hints=[
        N_("Start with: with SqliteSaver.from_conn_string(path) as saver:"),
        N_("Make the agent and invoke it inside the with block, while the file is open."),
    ],
    solution="""
    def answer_from_file(model: BaseChatModel, path: str, thread_id: str, text: str) -> str:
        with SqliteSaver.from_conn_string(path) as saver:
            agent = create_agent(model, checkpointer=saver)
            config = {"configurable": {"thread_id": thread_id}}
            return agent.invoke({"messages": [HumanMessage(text)]}, config)["messages"][-1].text
    """,
)
def lasting_chat(answer: Callable[..., Any]) -> None:
    model = chat_model(stand_in=_repeat_everything)
    names = {"first": "Ingrid", "second": "Tariq"}
    # Windows cannot delete a file that an answer has left open.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path, moved = Path(folder, "before.sqlite"), Path(folder, "after.sqlite")
        for thread_id, name in names.items():
            answer(model, str(path), thread_id, f"My name is {name}.")
        require(path.exists(), _("After two messages there is no file at the path that I gave."))
        shutil.copy(path, moved)
        for thread_id, name in names.items():
            reply = answer(model, str(moved), thread_id, "What is my name?")
            require(
                isinstance(reply, str),
                _("Return the text. Got: {kind}.").format(kind=type(reply).__name__),
            )
            require(
                not any(other in reply for other in names.values() if other != name),
                _(
                    "I gave the name {name} on thread {thread_id!r}. The model saw: {reply}\nThat "
                    "is another thread's name. Do you use the thread id that you are given?"
                ).format(name=name, thread_id=thread_id, reply=reply),
            )
            require(
                name in reply,
                _(
                    "I gave the name {name} on thread {thread_id!r}, moved the file and asked for "
                    "it back. The model saw: {reply}\nIs each thread saved in the file, and the "
                    "file closed?"
                ).format(name=name, thread_id=thread_id, reply=reply),
            )
