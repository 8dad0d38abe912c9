"""Exercises of lesson 11, Summarization."""

from collections.abc import Callable
from typing import Any

from langchain.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


class _Conversation(MessagesState):
    summary: str


class _Summaries(BaseCallbackHandler):
    """What any model was sent and what it wrote, so that no wording of the request is favoured."""

    def __init__(self) -> None:
        self.sent = ""
        self.written: list[str] = []
        self.model = chat_model(
            stand_in=lambda messages, tools: None if tools else "A short note on the traveller."
        )

    def on_chat_model_start(self, serialized: Any, messages: Any, **kwargs: Any) -> None:
        self.sent += "\n".join(message.text for message in messages[0])

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        self.written.append(response.generations[0][0].text)

    def require_kept(self, summary: object) -> None:
        require(self.written, _("The model was never called. Ask it for the summary."))
        require(
            isinstance(summary, str) and self.written[-1] in summary,
            _("The model wrote {written!r}, but the summary is {summary!r}.").format(
                written=self.written[-1], summary=summary
            ),
        )


def _thread(thread_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id}}


@exercise(
    hints=[
        N_("Follow the agent in the lesson, and add a checkpointer."),
        N_('SummarizationMiddleware(model, trigger=("messages", 8), keep=("messages", 2))'),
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
    require(sizes[1] > 2, _("The second message found an empty thread. Is there a checkpointer?"))
    expect(
        sizes,
        [2, 4, 6, 8, 4, 6],
        _("I sent six messages on one thread, and counted the state's messages after each reply."),
        _(
            "The fifth turn should end with a summary, the two kept messages and the reply. Are "
            'both trigger and keep set, in "messages"?'
        ),
    )
    require(
        "Ingrid" in messages[-1].text,
        _("The name was lost. Got: {text}").format(text=messages[-1].text),
    )


@exercise(
    hints=[
        N_('The new summary replaces state["summary"]. Was the model shown the old one?'),
        N_("A turn is not always two messages. recent_turns(messages, 0) is the current turn."),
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
    plain: list[AnyMessage] = [HumanMessage("Thanks."), AIMessage("You are welcome.")]
    with_tool: list[AnyMessage] = [
        HumanMessage("What is the weather?"),
        AIMessage("", tool_calls=[{"name": "get_weather", "args": {}, "id": "call_1"}]),
        ToolMessage("Fog.", tool_call_id="call_1"),
        AIMessage("It is foggy."),
    ]

    def run_fold(state: _Conversation) -> Any:
        return fold(calls.model, state)

    graph = StateGraph(_Conversation).add_node(run_fold).add_edge(START, "run_fold").compile()
    for earlier, current in [("", plain), ("The user's name is Tariq.", plain), ("", with_tool)]:
        given: Any = {"messages": [HumanMessage("I live in Porto."), AIMessage("Noted."), *current]}
        calls = _Summaries()
        state = graph.invoke(
            given | ({"summary": earlier} if earlier else {}), {"callbacks": [calls]}
        )
        summary = state.get("summary", "")
        calls.require_kept(summary)
        require("Porto" in calls.sent, _("The model was not sent the old turn, 'I live in Porto.'"))
        require(
            not earlier or "Tariq" in calls.sent + summary,
            _(
                "The summary so far was {earlier!r}, and the model was not sent it. The earlier "
                "one was lost."
            ).format(earlier=earlier),
        )
        expect(
            [message.type for message in state["messages"]],
            [message.type for message in current],
            _("I looked at the messages that are left."),
            _("Exactly the current turn should stay."),
        )


@exercise(
    hints=[
        N_(
            "Read the old thread with get_state. Its facts are in two places: messages and summary."
        ),
        N_(
            'Ask the model as summarize does, then graph.update_state(new_config, {"summary": '
            "...})."
        ),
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
        calls = _Summaries()
        # Inside a runnable, every model call inherits the callback.
        RunnableLambda(lambda arguments: hand_over(*arguments)).invoke(
            (calls.model, graph, "old", "new"), {"callbacks": [calls]}
        )
        require(graph.get_state(_thread("old")).values == before, _("The old thread has changed."))
        new = graph.get_state(_thread("new")).values
        require(not new.get("messages"), _("The new thread should start with no messages."))
        calls.require_kept(new.get("summary"))
        reached = {"Tariq": calls.sent, "Porto": calls.sent + new["summary"]}
        for fact in facts:
            require(
                fact in reached[fact],
                _(
                    "The old thread knew of {fact}, but the model was not sent that. Cover both "
                    "the old messages and the old summary."
                ).format(fact=fact),
            )
