"""Exercises of lesson 23, PostgreSQL. None needs a server."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple, empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("JSON has no dates and no sets. A date has .isoformat(), and sorted() returns a list."),
        N_('NUL is written "\\x00". Replace it with nothing.'),
    ],
    solution=r"""
    def to_record(check_in: date, guests: set[str], note: str) -> dict[str, Any]:
        return {
            "check_in": check_in.isoformat(),
            "guests": sorted(guests),
            "note": note.replace("\x00", ""),
        }
    """,
)
def storable_booking(to_record: Callable[..., Any]) -> None:
    for day, guests, note, clean in (
        ("2027-05-01", ["Ana", "Li", "Mei", "Omar", "Sam"], "Late arrival", "Late arrival"),
        ("2027-11-30", ["Omar"], "\x00靠窗\n no\x00 nuts ", "靠窗\n no nuts "),
    ):
        record = to_record(date.fromisoformat(day), set(guests), note)
        require(
            isinstance(record, dict),
            _("Return a dictionary. Got: {kind}.").format(kind=type(record).__name__),
        )
        for key, value in (("check_in", day), ("guests", guests), ("note", clean)):
            expect(record.get(key), value, _("This is the record's {key!r}.").format(key=key))


@exercise(
    hints=[
        N_(
            "Slicing changes what the model sees. The state, which is what gets saved, keeps it "
            "all."
        ),
        N_("Return a RemoveMessage for each message that is not in `recent`, beside the reply."),
    ],
    solution="""
    def build_chat(
        model: BaseChatModel, saver: BaseCheckpointSaver, keep: int
    ) -> CompiledStateGraph:
        def answer(state: MessagesState) -> MessagesState:
            old, recent = state["messages"][: -(keep - 1)], state["messages"][-(keep - 1) :]
            removals = [RemoveMessage(id=message.id) for message in old]
            return {"messages": [*removals, model.invoke(recent)]}

        builder = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer")
        return builder.compile(checkpointer=saver)
    """,
)
def bounded_thread(build: Callable[..., Any]) -> None:
    config: RunnableConfig = {"configurable": {"thread_id": "long"}}
    for keep in (4, 2):
        saver = InMemorySaver()
        graph = build(chat_model(), saver, keep)
        everything: list[str] = []
        for turn in range(1, 5):
            graph.invoke({"messages": [("user", f"My seat is {turn}A.")]}, config)
            saved = saver.get(config)
            require(saved, _("Nothing was saved. Compile the graph with the saver."))
            messages = saved["channel_values"]["messages"] if saved else []
            everything += [f"My seat is {turn}A.", "(reply)"]
            expect(
                ["(reply)" if message.type == "ai" else str(message.text) for message in messages],
                everything[-keep:],
                _("This is the saved thread after turn {turn}, with keep={keep}.").format(
                    turn=turn, keep=keep
                ),
            )


class _OneThingAtATime(InMemorySaver):
    """Says so where PostgresSaver would wait for ever."""

    listing = False

    def list(self, *args: Any, **kwargs: Any) -> Iterator[CheckpointTuple]:
        self.listing = True
        try:
            yield from super().list(*args, **kwargs)
        finally:
            self.listing = False

    def delete_thread(self, thread_id: str) -> None:
        require(
            not self.listing, _("You deleted a thread while still listing. Finish listing first.")
        )
        super().delete_thread(thread_id)


@exercise(
    hints=[
        N_("A thread that is in use has old checkpoints too. Only its newest one counts."),
        N_("In one loop, fill a dictionary from thread id to the latest time. Delete in a second."),
    ],
    solution="""
    def expire(saver: BaseCheckpointSaver, cutoff: datetime) -> list[str]:
        latest = {}
        for saved in saver.list(None):
            thread_id = saved.config["configurable"]["thread_id"]
            when = datetime.fromisoformat(saved.checkpoint["ts"])
            latest[thread_id] = max(when, latest.get(thread_id, when))
        stale = sorted(thread_id for thread_id, when in latest.items() if when < cutoff)
        for thread_id in stale:
            saver.delete_thread(thread_id)
        return stale
    """,
)
def expire_threads(expire: Callable[..., Any]) -> None:
    months = {"omar": [2, 3], "mei": [1, 9], "ana": [4], "li": [8]}
    for cutoff, stale in ((6, ["ana", "omar"]), (1, []), (9, ["ana", "li", "omar"])):
        saver = _OneThingAtATime()
        for thread_id, used in months.items():
            for month in used:
                checkpoint = empty_checkpoint()
                checkpoint["ts"] = datetime(2027, month, 15, tzinfo=UTC).isoformat()
                thread = {"thread_id": thread_id, "checkpoint_ns": ""}
                saver.put({"configurable": thread}, checkpoint, {}, {})
        when = _(
            "Threads were used in these months: {months}. The cutoff was month {cutoff}."
        ).format(months=months, cutoff=cutoff)
        expect(expire(saver, datetime(2027, cutoff, 1, tzinfo=UTC)), stale, when)
        left = {saved.config["configurable"]["thread_id"] for saved in saver.list(None)}
        expect(
            sorted(left),
            sorted(months.keys() - stale),
            _("{when} These threads are left.").format(when=when),
        )
