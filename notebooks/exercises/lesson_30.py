"""Exercises of lesson 30, Questions to a database."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _

_DATA = """
CREATE TABLE hotels (name TEXT PRIMARY KEY, city TEXT);
CREATE TABLE bookings (
  id INTEGER PRIMARY KEY, traveller TEXT, hotel TEXT, check_in TEXT, total INTEGER, status TEXT
);
INSERT INTO hotels VALUES
  ('Wild Goose Inn', 'Xi''an'), ('Cedar Rain Hotel', 'Kyoto'), ('Heron Bridge Inn', 'Kyoto');
INSERT INTO bookings VALUES
  (1, 'mei', 'Wild Goose Inn', '2027-03-01', 990, 'confirmed'),
  (2, 'mei', 'Cedar Rain Hotel', '2027-04-10', 1480, 'confirmed'),
  (3, 'mei', 'Cedar Rain Hotel', '2027-04-20', 740, 'cancelled'),
  (4, 'o''neill', 'Heron Bridge Inn', '2027-05-20', 2640, 'confirmed');
"""
_THREAD = {"configurable": {"thread_id": "check"}}


@contextmanager
def _database() -> Iterator[Path]:
    # Windows cannot delete a file that an answer has left open.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "check.sqlite")
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_DATA)
        yield path


def _agent_calling(tool: Any, traveller: type, **args: object) -> Callable[..., Any]:
    """A function that runs, for a user, an agent whose model calls the tool once."""

    def reply(messages: list[Any], tools: list[Any]) -> str | AIMessage:
        if messages[-1].type == "tool":
            return f"Result: {messages[-1].text}"
        return AIMessage("", tool_calls=[{"name": tool.name, "args": args, "id": None}])

    agent: Any = create_agent(chat_model(stand_in=reply), [tool], checkpointer=InMemorySaver())
    return lambda user_id, request=None: agent.invoke(
        request or {"messages": [HumanMessage("Please.")]},
        _THREAD,
        context=traveller(user_id),
    )


@exercise(
    hints=[
        N_("Use two nodes, one that writes and one that runs, and a router after the second."),
        N_(
            'The first time, the state has only the question: use state.get("error") and a default '
            'for "tries".'
        ),
        N_(
            "A key keeps its value until a node replaces it, so a query that works must clear "
            "error."
        ),
    ],
    solution="""
    def build_repair_loop(
        write_sql: Callable[[str], str], run: Callable[[str], str]
    ) -> CompiledStateGraph:
        def write(state: Attempt) -> dict:
            prompt = state["question"]
            if state.get("error"):
                prompt += f"\\nThis query failed: {state['sql']}\\nThe error: {state['error']}"
            return {"sql": write_sql(prompt), "tries": state.get("tries", 0) + 1}

        def execute(state: Attempt) -> dict:
            try:
                return {"rows": run(state["sql"]), "error": ""}
            except sqlite3.Error as error:
                return {"error": str(error)}

        def route(state: Attempt) -> str:
            return "write" if state["error"] and state["tries"] < 3 else END

        builder = StateGraph(Attempt).add_sequence([write, execute]).add_edge(START, "write")
        return builder.add_conditional_edges("execute", route, ["write", END]).compile()
    """,
)
def repair_loop(build: Callable[..., Any]) -> None:
    def try_with(failures: int) -> None:
        prompts: list[str] = []

        def write_sql(prompt: str) -> str:
            prompts.append(str(prompt))
            return f"SELECT guess_{len(prompts)} FROM bookings"

        def run(sql: str) -> str:
            if len(prompts) <= failures:
                raise sqlite3.OperationalError(f"no such column: guess_{len(prompts)}")
            return "2470"

        result = build(write_sql, run).invoke({"question": "What have I spent?"})
        when = _("I made {failures} of the queries fail.").format(failures=failures)
        if failures < 3:
            require(
                not result.get("error"),
                _("{when} The next worked, but error is still set.").format(when=when),
            )
            expect(result.get("rows"), "2470", _("{when} I read rows.").format(when=when))
        expect(
            len(prompts),
            min(failures + 1, 3),
            _("{when} I counted the queries written.").format(when=when),
        )
        if failures >= 3:
            require(
                "guess_3" in str(result.get("error")),
                _("{when} End with the last error.").format(when=when),
            )
        for number, prompt in enumerate(prompts):
            require("What have I spent?" in prompt, _("Every prompt needs the question."))
            if number:
                require(f"SELECT guess_{number}" in prompt, _("Show the model its failed query."))
                require(f"column: guess_{number}" in prompt, _("Show the model the error."))

    for failures in (0, 1, 2, 5):
        try_with(failures)


@exercise(
    hints=[
        N_("Who fills in the traveller argument? Take the user id from runtime.context instead."),
        N_("Put a ? in the statement for each value, and pass the values to execute in a list."),
    ],
    solution='''
    def make_finder(path: Path) -> BaseTool:
        @tool
        def find_bookings(city: str, runtime: ToolRuntime[Traveller]) -> str:
            """List the hotels that the traveller has booked in a city."""
            sql = (
                "SELECT hotel FROM bookings JOIN hotels ON hotel = name "
                "WHERE traveller = ? AND city = ?"
            )
            with closing(sqlite3.connect(path)) as db:
                rows = db.execute(sql, [runtime.context.user_id, city])
                return ", ".join(hotel for (hotel,) in rows) or "None."

        return find_bookings
    ''',
)
def own_rows_only(make_finder: Callable[..., Any], traveller: type) -> None:
    with _database() as path:
        finder = make_finder(path)
        expect(list(finder.args), ["city"], _("I looked at the arguments that the model fills in."))
        for user_id, city, hotels in (
            ("mei", "Kyoto", ["Cedar Rain"]),
            ("mei", "Kyoto' OR 'a' = 'a", []),
            ("mei", "Xi'an", ["Wild Goose"]),
            ("o'neill", "Kyoto", ["Heron Bridge"]),
        ):
            when = _("The traveller {user_id!r} asked about {city!r}.").format(
                user_id=user_id, city=city
            )
            try:
                reply = _agent_calling(finder, traveller, city=city)(user_id)["messages"][-1].text
            except sqlite3.Error as error:
                raise NotYet(
                    _("{when} SQLite said: {error}. Pass values as parameters.").format(
                        when=when, error=error
                    )
                ) from None
            named = [name for name in ("Wild Goose", "Cedar Rain", "Heron Bridge") if name in reply]
            expect(named, hotels, _("{when} I noted which hotels came back.").format(when=when))


@exercise(
    hints=[
        N_("Follow cancel_booking: read the row, ask, and only then write."),
        N_("check_in is a date. Store check_in.isoformat(), and remember to commit."),
    ],
    solution='''
    def make_mover(path: Path) -> BaseTool:
        @tool
        def move_booking(booking_id: int, check_in: date, runtime: ToolRuntime[Traveller]) -> str:
            """Move one of the traveller's bookings to another check-in date."""
            where = "WHERE id = ? AND traveller = ? AND status = 'confirmed'"
            values = [str(booking_id), runtime.context.user_id]
            with closing(sqlite3.connect(path)) as db:
                found = db.execute(f"SELECT hotel FROM bookings {where}", values).fetchone()
            if not found:
                return f"You have no confirmed booking {booking_id}."
            if interrupt(f"Move your stay at {found[0]} to {check_in}?") != "approve":
                return "The traveller said no. Nothing was changed."
            with closing(sqlite3.connect(path)) as db, db:
                update = f"UPDATE bookings SET check_in = ? {where}"
                changed = db.execute(update, [check_in.isoformat(), *values]).rowcount
            return "It is moved." if changed else "It has been cancelled, so it was not moved."

        return move_booking
    ''',
)
def approved_move(make_mover: Callable[..., Any], traveller: type) -> None:
    def moved(path: Path) -> list[int]:
        with closing(sqlite3.connect(path)) as db:
            rows = db.execute("SELECT id FROM bookings WHERE check_in = '2027-03-08'")
            return [number for (number,) in rows]

    for user_id, number, hotel, answer in (
        ("mei", 1, "Wild Goose Inn", "approve"),
        ("mei", 2, "Cedar Rain Hotel", "no"),
        ("o'neill", 4, "Heron Bridge Inn", "approve"),
    ):
        with _database() as path:
            run = _agent_calling(
                make_mover(path), traveller, booking_id=number, check_in="2027-03-08"
            )
            pauses = run(user_id).get("__interrupt__")
            require(
                pauses,
                _("{user_id} asked to move their booking {number}. It did not pause.").format(
                    user_id=user_id, number=number
                ),
            )
            require(not moved(path), _("The row was changed before the traveller had answered."))
            asked = str(pauses[0].value)
            require(
                hotel in asked and "2027-03-08" in asked,
                _("Name the hotel and date: {asked}").format(asked=asked),
            )
            run(user_id, Command(resume=answer))
            when = _(
                "The answer for booking {number} was {answer!r}. I noted which bookings moved."
            ).format(number=number, answer=answer)
            expect(moved(path), [number] if answer == "approve" else [], when)

    for number, why in (
        (4, _("Booking 4 is someone else's.")),
        (3, _("Booking 3 is cancelled.")),
        (99, _("Booking 99 is not in the table.")),
    ):
        with _database() as path:
            run = _agent_calling(
                make_mover(path), traveller, booking_id=number, check_in="2027-03-08"
            )
            refused = "__interrupt__" not in run("mei") and not moved(path)
            require(refused, _("{why} Refuse it, with no pause.").format(why=why))
