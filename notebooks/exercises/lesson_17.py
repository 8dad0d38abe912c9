"""Exercises of lesson 17, RAG with a human fallback."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


def _thread(name: str) -> RunnableConfig:
    return {"configurable": {"thread_id": name}}


@exercise(
    hints=[
        N_('Try make_key("Is room 12 free?") and make_key("有停车场吗？"). What is left of each?'),
        N_("In a regular expression, \\w matches a digit or a letter of any language."),
    ],
    solution=r"""
    def make_key(question: str) -> str:
        return " ".join(re.findall(r"\w+", question.casefold()))
    """,
)
def question_key(make_key: Callable[..., Any]) -> None:
    for first, second in (
        ("Is room 12 free?", "Is room 7 free?"),
        ("有停车场吗？", "有游泳池吗？"),
        ("Is it Lisbon to Kyoto?", "Is it Kyoto to Lisbon?"),
    ):
        key = make_key(first)
        require(
            key != make_key(second),
            _(
                "{first!r} and {second!r} are different questions, but both got the key {key!r}.\n"
                "The key has lost what tells them apart. Keep the digits, the letters of every "
                "language, and the order of the words."
            ).format(first=first, second=second, key=key),
        )
    for first, second in (
        ("Is there parking?", "is there  PARKING"),
        ("Hello, is there parking?", "Hello is there parking."),
        ("有停车场吗？", "有停车场吗"),
    ):
        expect(
            make_key(second),
            make_key(first),
            _("{first!r} and {second!r} are one question, so they need the same key.").format(
                first=first, second=second
            ),
            _("Drop capitals, punctuation and extra spaces."),
        )


class _Desk(MessagesState):
    question: str


@exercise(
    hints=[
        N_(
            "Start from the second ask_person. Without response_schema, interrupt returns the dict."
        ),
        N_('Put the call to runtime.store.put under: if decision["keep"]:'),
    ],
    solution="""
    def ask_manager(state: Desk, runtime: Runtime) -> dict:
        decision = interrupt({"question": state["question"]})
        if decision["keep"]:
            runtime.store.put(ANSWERS, key_for(state["question"]), {"reply": decision["reply"]})
        return {"messages": [AIMessage(decision["reply"])]}
    """,
)
def keep_or_not(ask_manager: Callable[..., Any]) -> None:
    for question, reply, kept in (
        ("Is there parking?", "Yes, behind the inn.", ["is there parking"]),
        ("Was my refund paid?", "Yes, Ana, on Monday.", []),
    ):
        store = InMemoryStore()
        builder = StateGraph(_Desk).add_node("ask", ask_manager).add_edge(START, "ask")
        graph: Any = builder.compile(checkpointer=InMemorySaver(), store=store)
        pauses = graph.invoke({"question": question}, _thread("ana"), version="v2").interrupts
        require(
            pauses and question in str(pauses[0].value),
            _("The node should pause with the question."),
        )
        decision = {"reply": reply, "keep": bool(kept)}
        messages = graph.invoke(Command(resume=decision), _thread("ana"))["messages"]
        expect(
            [(m.type, m.text) for m in messages],
            [("ai", reply)],
            _("I resumed with {decision} and read the chat.").format(decision=decision),
        )
        expect(
            {item.key: item.value for item in store.search(("manager_answers",))},
            {key: {"reply": reply} for key in kept},
            _("I resumed with {decision} and looked in the store.").format(decision=decision),
        )


@exercise(
    hints=[
        N_("A node runs again from its start on resume, so give the pause a node of its own."),
        N_('One node can make both tries. Route from it to END if state["reply"] is not None.'),
        N_("A graph can be resumed only if it was compiled with a checkpointer."),
    ],
    solution="""
    def build_patient_desk(try_answer: Callable[[str, int], str | None]) -> CompiledStateGraph:
        def look(state: Search) -> dict:
            return {"reply": try_answer(state["question"], 4) or try_answer(state["question"], 12)}

        def escalate(state: Search) -> dict:
            return {"reply": interrupt({"question": state["question"]})}

        def after_looking(state: Search) -> Literal["escalate", "__end__"]:
            return END if state["reply"] else "escalate"

        builder = StateGraph(Search).add_node(look).add_node(escalate)
        builder.add_edge(START, "look").add_conditional_edges("look", after_looking)
        return builder.compile(checkpointer=InMemorySaver())
    """,
)
def second_look(build: Callable[..., Any]) -> None:
    passages_needed = {"When is the ferry?": 4, "Where is the pier?": 12, "Is there a sauna?": 99}
    tried: list[int] = []

    def try_answer(question: str, k: int) -> str | None:
        tried.append(k)
        return f"Found among {k}." if k >= passages_needed[question] else None

    graph = build(try_answer)
    require(
        graph.checkpointer, _("Compile the graph with a checkpointer, or it cannot be resumed.")
    )
    for question, needed in passages_needed.items():
        tried.clear()
        result = graph.invoke({"question": question}, _thread(question), version="v2")
        if needed <= 12:
            reply = f"Found among {needed}."
            require(
                not result.interrupts,
                _("I asked {question!r}, which k={needed} answers, and it paused.").format(
                    question=question, needed=needed
                ),
            )
        else:
            reply = "Yes, on the roof."
            require(
                result.interrupts and question in str(result.interrupts[0].value),
                _(
                    "I asked {question!r}, which no k answers. The graph should pause with the "
                    "question."
                ).format(question=question),
            )
            result = graph.invoke(Command(resume=reply), _thread(question), version="v2")
        expect(
            tried,
            [4] if needed == 4 else [4, 12],
            _("I asked {question!r} and noted each k that was tried.").format(question=question),
            _("A node that pauses runs again from its first line.") if tried == [4, 12] * 2 else "",
        )
        expect(
            result.value.get("reply"),
            reply,
            _("I asked {question!r} and read the reply.").format(question=question),
        )
