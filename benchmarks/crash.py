"""Does the service lose or double anything when a worker and the database go down?

    python -m benchmarks.crash [--users 30] [--turns 20]

Needs PostgreSQL's programs and pgvector. It starts its own server, and uses loopback only.
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import httpx

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "notebooks"))

from benchmarks.service_client import Service, client_for, outcome, running_service
from concierge.assistant import build_concierge
from concierge.bookings import list_bookings
from concierge.context import Context
from concierge.search_tools import search_tools
from concierge.service.postgres import open_postgres
from course_utils.offline.model import OfflineChatModel
from course_utils.postgres import ScratchDatabase

PATIENCE = 180  # seconds for which a user keeps sending one message


class Wrong(NamedTuple):
    turns_lost: int
    turns_doubled: int
    bookings_lost: int
    bookings_doubled: int


@dataclass
class Run:
    name: str
    seconds: list[float] = field(default_factory=list)  # of each turn, resending included
    elapsed: float = 0
    resent: int = 0
    wrong: Wrong | None = None

    def row(self) -> str:
        cuts = statistics.quantiles(self.seconds, n=20, method="inclusive")
        timings = f"{len(self.seconds) / self.elapsed:.1f} | {cuts[9]:.2f} | {cuts[18]:.2f}"
        wrong = " | ".join(map(str, self.wrong or ()))
        return f"| {self.name} | {len(self.seconds)} | {timings} | {self.resent} | {wrong} |"


def script(turns: int) -> list[tuple[str, str | None]]:
    """Each message, and the check-in day that it books. One turn in four books; the rest chat."""
    lines: list[tuple[str, str | None]] = []
    for turn in range(turns):
        if turn % 4 == 1:
            day = date(2027, 3, 1) + timedelta(days=turn)
            stay = f"from {day} to {day + timedelta(days=1)} for 2 guests"
            lines.append((f"Book Wild Goose Inn {stay}.", day.isoformat()))
        else:
            lines.append((f"My budget is {500 + turn} yuan.", None))
    return lines


async def converse(
    run: Run, users: list[str], turns: int, say: Callable[[str, str, str], Awaitable[None]]
) -> None:
    async def one(user: str) -> None:
        for turn, (text, _) in enumerate(script(turns)):
            sent = time.perf_counter()
            async with asyncio.timeout(PATIENCE):
                await say(user, text, f"turn-{turn}")
            run.seconds.append(time.perf_counter() - sent)

    began = time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for user in users:
            group.create_task(one(user))
    run.elapsed = time.perf_counter() - began


async def audit(database: ScratchDatabase, users: list[str], turns: int) -> Wrong:
    """Compare what was acknowledged with what the database holds, without asking the service."""
    sent = Counter((user, text) for user in users for text, _ in script(turns))
    booked = Counter((user, day) for user in users for _, day in script(turns) if day)
    answered: Counter[tuple[str, str]] = Counter()
    asked: Counter[tuple[str, str]] = Counter()
    kept: Counter[tuple[str, str]] = Counter()
    async with open_postgres(database.url) as storage:
        for user in users:
            saved = await storage.reader.aget({"configurable": {"thread_id": f"{user}/trip"}})
            question = ""
            for message in saved["channel_values"]["messages"] if saved else []:
                if message.type == "human":
                    question = str(message.text)
                    asked[user, question] += 1
                elif message.type == "ai" and not message.tool_calls:
                    answered[user, question] += 1
            kept.update((user, b["check_in"]) for b in await list_bookings(storage.store, user))
    differences = (sent - answered, (asked | answered) - sent, booked - kept, kept - booked)
    return Wrong(*(difference.total() for difference in differences))


async def bare_graph(database: ScratchDatabase, users: int, turns: int) -> Run:
    """The same graph, database and durability in this one process, with no HTTP and no lock."""
    run, names = Run("Bare graph, one process"), [f"bare-{n}" for n in range(users)]
    async with open_postgres(database.url) as storage, search_tools() as tools:
        graph = build_concierge(
            OfflineChatModel(), tools, checkpointer=storage.reader, store=storage.store
        )

        async def say(user: str, text: str, _: str) -> None:
            await graph.ainvoke(
                {"messages": [("user", text)]},
                {"configurable": {"thread_id": f"{user}/trip"}},
                context=Context(user),
                durability="exit",
            )

        await converse(run, names, turns, say)
    run.wrong = await audit(database, names, turns)
    return run


async def through_the_service(
    database: ScratchDatabase, users: int, turns: int, *, faults: bool, checkout: Path | None = None
) -> Run:
    run = Run("Two workers, one killed, database restarted" if faults else "Two workers")
    run.name += f", {checkout.name}" if checkout else ""
    names = [f"{'crash' if faults else 'calm'}-{n}" for n in range(users)]

    async def say(user: str, text: str, message_id: str) -> None:
        while True:
            with suppress(httpx.TransportError):
                body = {"text": text, "id": message_id}
                if outcome(await clients[user].post("/threads/trip/messages", json=body)):
                    return
            run.resent += 1
            await asyncio.sleep(0.5)

    async def break_things(service: Service) -> None:
        for thirds, fault in ((1, service.kill_busiest_worker), (2, database.restart)):
            while len(run.seconds) < users * turns * thirds / 3:
                await asyncio.sleep(0.01)
            await asyncio.to_thread(fault)

    with running_service("--workers", "2", postgres_url=database.url, checkout=checkout) as service:
        await asyncio.to_thread(service.wait_for_workers, 2)
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            clients = {
                n: await stack.enter_async_context(client_for(service.url, n)) for n in names
            }
            if faults:
                group.create_task(break_things(service))
            await converse(run, names, turns, say)
    run.wrong = await audit(database, names, turns)
    return run


async def compare(users: int, turns: int, checkout: Path) -> list[Run]:
    """Three runs of each service in turn, each on a new database, so that drift falls on both."""
    runs = []
    for code in (checkout, None) * 3:
        with ScratchDatabase(throw_away=True) as database:
            runs.append(
                await through_the_service(database, users, turns, faults=False, checkout=code)
            )
    return runs


async def main(users: int, turns: int, against: Path | None = None) -> bool:
    print(
        "| Run | Turns | Turns a second | Median (s) | 95th percentile (s) | Sent again "
        "| Turns lost | Turns doubled | Bookings lost | Bookings doubled |"
    )
    print("|---" * 10 + "|")
    if against:
        runs = await compare(users, turns, against.resolve())
    else:
        with ScratchDatabase(throw_away=True) as database:
            runs = [
                await bare_graph(database, users, turns),
                await through_the_service(database, users, turns, faults=False),
                await through_the_service(database, users, turns, faults=True),
            ]
    print("\n".join(run.row() for run in runs))
    return all(run.wrong == Wrong(0, 0, 0, 0) for run in runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--users", type=int, default=30, choices=range(2, 101), metavar="2-100")
    parser.add_argument("--turns", type=int, default=20, choices=range(3, 101), metavar="3-100")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="compare with its service")
    options = parser.parse_args()
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # psycopg, on Windows
        if not runner.run(main(options.users, options.turns, options.against)):
            sys.exit("Something that was acknowledged is lost or doubled.")
