"""What docs/databases.md says of each back end, tried on real servers that the tests start."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from typing import TypedDict

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore
from langgraph.types import CachePolicy, Command, interrupt

from course_utils.postgres import ScratchDatabase

pytestmark = pytest.mark.full


@contextmanager
def server(program, arguments, folder, *, ready):
    """Yield the port once the server's own log says that it is listening there."""
    assert shutil.which(program), f"{program} is not on PATH; .ci/run installs it"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = folder / "log"
    command = [program, "--port", str(port), *arguments]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, cwd=folder) as process:
        try:
            deadline = time.monotonic() + 120
            while ready not in (said := log.read_text(encoding="utf-8")):
                assert process.poll() is None and time.monotonic() < deadline, said
                time.sleep(0.05)
            yield port
        finally:
            process.kill()


@pytest.fixture
def sqlite(tmp_path):
    @contextmanager
    def connect():
        with (
            SqliteSaver.from_conn_string(str(tmp_path / "threads.sqlite")) as saver,
            SqliteStore.from_conn_string(str(tmp_path / "store.sqlite")) as store,
        ):
            store.setup()
            yield saver, store

    return connect


@pytest.fixture
def postgres():
    @contextmanager
    def connect():
        with (
            PostgresSaver.from_conn_string(database.url) as saver,
            PostgresStore.from_conn_string(database.url) as store,
        ):
            saver.setup()
            store.setup()
            yield saver, store

    with ScratchDatabase(throw_away=True) as database:
        yield connect


@pytest.fixture
def mongodb(tmp_path):
    from langgraph.checkpoint.mongodb import MongoDBSaver
    from langgraph.store.mongodb import MongoDBStore

    @contextmanager
    def connect():
        url = f"mongodb://127.0.0.1:{port}"
        with (
            MongoDBSaver.from_conn_string(url) as saver,
            MongoDBStore.from_conn_string(url) as store,
        ):
            yield saver, store

    arguments = ["--dbpath", ".", "--bind_ip", "127.0.0.1", "--nounixsocket"]
    with server("mongod", arguments, tmp_path, ready="Waiting for connections") as port:
        yield connect


def remember(state: MessagesState, runtime):
    wish = state["messages"][-1].text
    if interrupt(f"Remember {wish}?") == "yes":
        runtime.store.put(("wishes", "mei"), wish, {"text": wish})
    known = sorted(item.value["text"] for item in runtime.store.search(("wishes", "mei")))
    return {"messages": [("ai", ", ".join(known))]}


@pytest.mark.parametrize("back_end", ["sqlite", "postgres", "mongodb"])
def test_one_graph_pauses_remembers_and_forgets_on_each(back_end, request):
    connect = request.getfixturevalue(back_end)
    builder = StateGraph(MessagesState).add_node(remember).add_edge(START, "remember")
    first, second = ({"configurable": {"thread_id": name}} for name in ("first", "second"))

    def run(request, config):  # on new connections each time
        with connect() as (saver, store):
            return builder.compile(saver, store=store).invoke(request, config, version="v2")

    assert run({"messages": [("user", "靠窗")]}, first).interrupts[0].value == "Remember 靠窗?"
    assert run(Command(resume="yes"), first).value["messages"][-1].text == "靠窗"
    run({"messages": [("user", "tea")]}, second)
    messages = run(Command(resume="yes"), second).value["messages"]
    assert [message.text for message in messages] == ["tea", "tea, 靠窗"]

    with connect() as (saver, store):
        graph = builder.compile(saver, store=store)
        assert [past.metadata["step"] for past in graph.get_state_history(first)] == [1, 0, -1]
        saver.delete_thread("first")
        assert not graph.get_state(first).values
        assert graph.get_state(second).values
        assert store.search(("wishes", "omar")) == []


def test_the_node_cache_is_shared_through_redis(tmp_path):
    from langgraph.cache.redis import RedisCache
    from redis import Redis

    class Fare(TypedDict, total=False):
        city: str
        fare: int

    asked = []

    def look_up(state):
        asked.append(state["city"])
        return {"fare": len(state["city"])}

    builder = StateGraph(Fare).add_node(look_up, cache_policy=CachePolicy(ttl=600))
    builder.add_edge(START, "look_up")
    arguments = ["--bind", "127.0.0.1", "--save", ""]
    with server("redis-server", arguments, tmp_path, ready="Ready to accept") as port:
        for city in ("Kyoto", "Lisbon", "Kyoto"):
            with Redis(host="127.0.0.1", port=port) as redis:
                graph = builder.compile(cache=RedisCache(redis))
                assert graph.invoke({"city": city})["fare"] == len(city)
                assert all(0 < redis.ttl(key) <= 600 for key in redis.scan_iter())
    assert asked == ["Kyoto", "Lisbon"]
