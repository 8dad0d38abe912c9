"""Exercises of lesson 11, Summarization."""

from collections.abc import Callable
from typing import Any

from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require


class _Conversation(MessagesState):
    summary: str


def _thread(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id}}


@exercise(
    hints=[
        "Follow the agent in the lesson. A trigger or a keep is a pair: a unit and a number.",
        'SummarizationMiddleware(model, trigger=("messages", 8), keep=("messages", 2))',
    ],
    solution="""
    def build_brief_agent(model: BaseChatModel) -> CompiledStateGraph:
        brief = SummarizationMiddleware(model, trigger=("messages", 8), keep=("messages", 2))
        return create_agent(model, middleware=[brief], checkpointer=InMemorySaver())
    """,
)
def summarizing_agent(build: Callable[..., Any]) -> None:
    agent = build(chat_model())
    sizes = []
    for text in ["My name is Ingrid.", *["Thank you."] * 4, "What is my name?"]:
        messages = agent.invoke({"messages": [HumanMessage(text)]}, _thread("1"))["messages"]
        sizes.append(len(messages))
    require(sizes[1] > 2, "The second message found an empty thread. Is there a checkpointer?")
    expect(
        sizes,
        [2, 4, 6, 8, 4, 6],
        "I sent six messages on one thread, and counted the state's messages after each reply.",
        "The fifth turn should end with a summary, the two kept messages and the reply. "
        'Are both trigger and keep set, in "messages"?',
    )
    require("Ingrid" in messages[-1].text, f"The name was lost. Got: {messages[-1].text}")


@exercise(
    hints=[
        'The new summary replaces state["summary"]. Was the model shown the old one?',
        "A turn is not always two messages. recent_turns(messages, 0) is the current turn.",
    ],
    solution="""
    def fold(model: BaseChatModel, state: Conversation) -> dict:
        old = state["messages"][: -len(recent_turns(state["messages"], 0))]
        request = "Summarize the conversation above."
        if summary := state.get("summary"):
            request += f"\\n\\nExtend this summary of what came before it:\\n{summary}"
        return {
            "summary": model.invoke([*old, HumanMessage(request)]).text,
            "messages": [RemoveMessage(id=message.id) for message in old],
        }
    """,
)
def running_summary(fold: Callable[..., Any]) -> None:
    model = chat_model()
    plain: list[AnyMessage] = [HumanMessage("Thanks."), AIMessage("You are welcome.")]
    with_tool: list[AnyMessage] = [
        HumanMessage("What is the weather?"),
        AIMessage("", tool_calls=[{"name": "get_weather", "args": {}, "id": "call_1"}]),
        ToolMessage("Fog.", tool_call_id="call_1"),
        AIMessage("It is foggy."),
    ]

    def run_fold(state: _Conversation) -> Any:
        return fold(model, state)

    graph = StateGraph(_Conversation).add_node(run_fold).add_edge(START, "run_fold").compile()
    for earlier, current in [("", plain), ("The user's name is Tariq.", plain), ("", with_tool)]:
        given: Any = {"messages": [HumanMessage("I live in Porto."), AIMessage("Noted."), *current]}
        state = graph.invoke(given | ({"summary": earlier} if earlier else {}))
        summary = state.get("summary", "")
        require("Porto" in summary, f"The summary lacks the old turn's fact. Got: {summary!r}")
        require(
            not earlier or "Tariq" in summary,
            f"The summary was {earlier!r} and became {summary!r}. The earlier one was lost.",
        )
        expect(
            [message.type for message in state["messages"]],
            [message.type for message in current],
            "I looked at the messages that are left.",
            "Exactly the current turn should stay.",
        )


@exercise(
    hints=[
        "Read the old thread with get_state. Its facts are in two places: messages and summary.",
        'Ask the model as summarize does, then graph.update_state(new_config, {"summary": ...}).',
    ],
    solution="""
    def hand_over(
        model: BaseChatModel, graph: CompiledStateGraph, old_id: str, new_id: str
    ) -> None:
        state = graph.get_state({"configurable": {"thread_id": old_id}}).values
        request = "Summarize the conversation above."
        if earlier := state.get("summary"):
            request += f"\\n\\nExtend this summary of what came before it:\\n{earlier}"
        summary = model.invoke([*state["messages"], HumanMessage(request)]).text
        graph.update_state({"configurable": {"thread_id": new_id}}, {"summary": summary})
    """,
)
def handover_note(hand_over: Callable[..., Any]) -> None:
    def reply(state: _Conversation) -> dict[str, Any]:
        return {"messages": [AIMessage("Noted.")]}

    builder = StateGraph(_Conversation).add_node(reply).add_edge(START, "reply")
    for earlier, facts in [({"summary": "I live in Porto."}, ["Tariq", "Porto"]), ({}, ["Tariq"])]:
        graph = builder.compile(checkpointer=InMemorySaver())
        given: Any = {"messages": [HumanMessage("My name is Tariq.")], **earlier}
        before = graph.invoke(given, _thread("old"))
        hand_over(chat_model(), graph, "old", "new")
        require(graph.get_state(_thread("old")).values == before, "The old thread has changed.")
        new = graph.get_state(_thread("new")).values
        require(not new.get("messages"), "The new thread should start with no messages.")
        for fact in facts:
            require(
                fact in new.get("summary", ""),
                f"The old thread knew of {fact}, but the new summary is {new.get('summary')!r}. "
                "Cover both the old messages and the old summary.",
            )
