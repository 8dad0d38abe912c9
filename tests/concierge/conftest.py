import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite.aio import AsyncSqliteStore


@pytest.fixture(params=["memory", "sqlite"])
async def memory(request, tmp_path):
    """A saver and a store, as keyword arguments for `compile` or `build_concierge`."""
    if request.param == "memory":
        yield {"checkpointer": InMemorySaver(), "store": InMemoryStore()}
        return
    async with (
        AsyncSqliteSaver.from_conn_string(str(tmp_path / "threads.db")) as saver,
        AsyncSqliteStore.from_conn_string(str(tmp_path / "store.db")) as store,
    ):
        await store.setup()
        yield {"checkpointer": saver, "store": store}
