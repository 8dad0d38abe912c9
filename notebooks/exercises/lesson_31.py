"""Exercises of lesson 31, Finding out why."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypedDict

from langchain.messages import AIMessage
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.runnables import RunnableLambda
from langgraph.graph import END, START, StateGraph
from langgraph.types import RetryPolicy

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect
from course_utils.language import N_, _


class _Draft(TypedDict):
    rounds: int


def _spend(tokens_in: int, tokens_out: int) -> None:
    usage: Any = {"input_tokens": tokens_in, "output_tokens": tokens_out}
    usage["total_tokens"] = tokens_in + tokens_out
    GenericFakeChatModel(messages=iter([AIMessage("Done.", usage_metadata=usage)])).invoke("Go.")


@exercise(
    hints=[
        N_('spans_of(trace_of(graph, request), "llm") gives every model call, however deep.'),
        N_('reply_of(span)["usage_metadata"] has "total_tokens". A node may run more than once.'),
    ],
    solution="""
    def tokens_by_node(graph: CompiledStateGraph, request: dict) -> dict[str, int]:
        bill = {}
        for span in spans_of(trace_of(graph, request), "llm"):
            node = span.metadata["langgraph_node"]
            bill[node] = bill.get(node, 0) + reply_of(span)["usage_metadata"]["total_tokens"]
        return bill
    """,
)
def node_bill(tokens_by_node: Callable[..., Any]) -> None:
    def write(state: _Draft) -> dict:
        _spend(100, 20)
        return {"rounds": state["rounds"] - 1}

    def review(state: _Draft) -> None:
        editor: RunnableLambda[str, None] = RunnableLambda(
            lambda text: _spend(40, 5), name="editor"
        )
        editor.invoke("Is it good?")

    builder = StateGraph(_Draft).add_sequence([write, review]).add_edge(START, "write")
    builder.add_conditional_edges("review", lambda state: "write" if state["rounds"] else END)
    for rounds in (1, 3):
        expect(
            tokens_by_node(builder.compile(), {"rounds": rounds}),
            {"write": 120 * rounds, "review": 45 * rounds},
            _(
                "Rounds of the loop: {rounds}. In each, write uses 100 tokens in and 20 out, and "
                "review uses 40 and 5, inside a helper."
            ).format(rounds=rounds),
        )


@exercise(
    hints=[
        N_("Callbacks travel in a context variable, and a plain thread starts without it."),
        N_(
            "model.batch(prompts) makes the calls at the same time, and keeps the callbacks. So "
            "does ContextThreadPoolExecutor, from langchain_core.runnables.config."
        ),
    ],
    solution="""
    def build_sorter(model: BaseChatModel) -> CompiledStateGraph:
        def sort(state: Inbox) -> dict:
            prompts = [[SystemMessage(DEFINED), HumanMessage(text)] for text in state["texts"]]
            replies = model.batch(prompts)
            return {"desks": [reply.text for reply in replies]}

        return StateGraph(Inbox).add_node(sort).add_edge(START, "sort").compile()
    """,
)
def missing_spans(build_sorter: Callable[..., Any]) -> None:
    desks = {"A refund, please.": "accounts", "Help, a fire!": "duty", "I lost my hat.": "care"}
    seen: list[str] = []

    class Listener(BaseCallbackHandler):
        def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
            seen.append(messages[0][-1].text)

    model = chat_model(stand_in=lambda messages, tools: desks.get(messages[-1].text, "unknown"))
    result = build_sorter(model).invoke({"texts": list(desks)}, {"callbacks": [Listener()]})
    expect(
        result.get("desks"), list(desks.values()), _("I sent {desks}.").format(desks=list(desks))
    )
    expect(len(seen), 3, _("I sent three messages, and counted the model calls in the trace."))


@exercise(
    hints=[
        N_(
            "trace_of raises when the graph does. Make a collector of your own, and catch the "
            "error: the trace is still there."
        ),
        N_(
            "span.error starts with repr(error). Of the spans that have the error you caught, you "
            "want the deepest."
        ),
    ],
    solution="""
    def where_it_broke(graph: CompiledStateGraph, request: dict) -> str | None:
        collector = RunCollectorCallbackHandler()
        try:
            with tracing_context(enabled=False):
                graph.invoke(request, {"callbacks": [collector]})
        except Exception as error:
            spans = [span for _, span in walk(collector.traced_runs[0])]
            same = [span for span in spans if (span.error or "").startswith(repr(error))]
            return same[-1].name
        return None
    """,
)
def error_origin(where_it_broke: Callable[..., Any]) -> None:
    def service(name: str, *errors: Exception) -> RunnableLambda:
        left = list(errors)

        def call(request: object) -> None:
            if left:
                raise left.pop(0)

        return RunnableLambda(call, name=name)

    def trip(payment: RunnableLambda, own_bug: bool) -> Any:
        weather = service("weather_service", TimeoutError("no reply"))

        def book(state: _Draft) -> None:
            with suppress(TimeoutError):
                weather.invoke(None)
            payment.invoke(None)
            if own_bug:
                raise KeyError("total")

        retry = RetryPolicy(retry_on=ConnectionError, initial_interval=0, jitter=False)
        builder = StateGraph(_Draft).add_node(book, retry_policy=retry)
        return builder.add_edge(START, "book").compile()

    for errors, own_bug, origin, story in (
        ([ValueError("card refused")], False, "payment_service", _("Then payment_service raised.")),
        ([], False, None, _("Then the run ended well.")),
        (
            [ConnectionError("reset")],
            False,
            None,
            _("Then payment_service worked at the second try."),
        ),
        ([], True, "book", _("Then book itself raised.")),
    ):
        when = _("The node book caught an error of weather_service. {story}").format(story=story)
        graph = trip(service("payment_service", *errors), own_bug)
        try:
            answer = where_it_broke(graph, {"rounds": 1})
        except (ValueError, KeyError) as error:
            raise NotYet(
                _("{when} Your function raised {error!r}. Catch the error.").format(
                    when=when, error=error
                )
            ) from None
        expect(answer, origin, when)
