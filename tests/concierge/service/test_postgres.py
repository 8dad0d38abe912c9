"""The service on a real PostgreSQL."""

import asyncio
from contextlib import asynccontextmanager

import psycopg
import pytest

from benchmarks import crash
from benchmarks.service_client import SECRET, client_for, events, outcome, running_service
from concierge.loopback import serve
from concierge.service.app import create_app
from concierge.service.postgres import open_postgres
from course_utils import CourseError
from tests.concierge.service.conftest import Gate
from tests.concierge.service.test_routes import said, say

pytestmark = pytest.mark.full


def in_selector_loop(coroutine):
    """psycopg cannot use the default event loop of Windows."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(coroutine)


@asynccontextmanager
async def mei_on(model, database):
    app = create_app(model, open_postgres(database.url), SECRET)
    async with serve(app) as url, client_for(url, "mei") as mei:
        yield mei


def test_a_thread_held_by_one_process_is_refused_by_another(model, database):
    async def scenario(other_url):
        model.before_chunk = gate = Gate()
        async with mei_on(model, database) as here, client_for(other_url, "mei") as there:
            first = asyncio.create_task(say(here, "Hello"))
            await gate.reached.wait()
            assert (await say(there, "Thanks")).status_code == 409
            gate.opened.set()
            assert outcome(await first)
            assert outcome(await say(there, "Thanks"))
            assert await said(here) == ["Hello", "Thanks"]

    with running_service(postgres_url=database.url) as other:
        in_selector_loop(scenario(other.url))


def test_a_turn_that_lost_its_lock_in_a_restart_cannot_overwrite_the_next(model, database):
    async def scenario():
        model.before_chunk = gate = Gate()
        async with mei_on(model, database) as mei:
            stale = asyncio.create_task(say(mei, "Hello"))
            await gate.reached.wait()
            await asyncio.to_thread(database.restart)
            model.before_chunk = None
            assert outcome(await say(mei, "Thanks"))
            gate.opened.set()
            assert events(await stale)[-1][1]["status"] == 503
            assert await said(mei) == ["Thanks"]  # "Hello" was never acknowledged
            assert len((await mei.get("/threads/trip")).json()["messages"]) == 2

    in_selector_loop(scenario())


def test_health_follows_the_database(model, database):
    async def scenario():
        async with mei_on(model, database) as mei:
            assert (await mei.get("/health")).status_code == 200
            await asyncio.to_thread(database.close)
            assert (await mei.get("/health")).status_code == 503

    in_selector_loop(scenario())


def test_workers_that_start_together_set_up_one_schema(database):
    async def start(url):
        async with open_postgres(url):
            pass

    async def scenario():
        await asyncio.gather(*(start(database.url) for _ in range(4)))
        with pytest.raises(CourseError, match="Check COURSE_POSTGRES_URL"):
            await start(database.url.replace("dbname=postgres", "dbname=missing"))

    in_selector_loop(scenario())
    with psycopg.connect(database.url) as connection:
        where = "SELECT schemaname FROM pg_tables WHERE tablename IN ('checkpoints', 'store')"
        assert connection.execute(where).fetchall() == [("concierge",), ("concierge",)]


def test_two_workers_lose_and_double_nothing_through_a_kill_and_a_restart(database):
    run = in_selector_loop(crash.through_the_service(database, users=6, turns=8, faults=True))
    assert len(run.seconds) == 48
    assert run.resent > 0
    assert run.wrong == crash.Wrong(0, 0, 0, 0)


def test_a_worker_that_is_replaced_while_the_database_is_away_does_not_end_the_service(database):
    async def scenario():
        async with client_for(service.url, "mei") as mei:
            assert outcome(await say(mei, "Hello"))

    other = psycopg.connect(database.url, dbname="template1", autocommit=True)
    with other, running_service("--workers", "2", postgres_url=database.url) as service:
        service.wait_for_workers(2)
        other.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS false")
        service.kill_busiest_worker()
        service.wait_for_log(b"Application startup failed")
        other.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS true")
        service.wait_for_workers(3)
        in_selector_loop(scenario())


def test_the_benchmarks_audit_notices_a_lost_and_a_doubled_turn(model, database):
    async def scenario():
        (chat, _), (booking, _) = crash.script(2)
        async with mei_on(model, database) as mei:
            for text in (chat, chat, booking.replace("2027-03", "2027-04")):
                await say(mei, text)
        return await crash.audit(database, ["mei"], turns=2)

    assert in_selector_loop(scenario()) == crash.Wrong(1, 2, 1, 1)
