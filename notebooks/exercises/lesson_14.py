"""Exercises of lesson 14, A memory agent."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from langchain.messages import HumanMessage
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@dataclass
class _Traveller:
    user_id: str

    def shelf(self, kind: str) -> tuple[str, ...]:
        return ("travellers", self.user_id, kind)


class _SystemPrompt(BaseCallbackHandler):
    """The system prompt of the latest call to a model."""

    text = ""

    def on_chat_model_start(self, serialized: Any, messages: Any, **kwargs: Any) -> None:
        self.text = "".join(message.text for message in messages[0] if message.type == "system")


def _wait_for_the_clock() -> None:
    """On Windows, two writes in a row can otherwise get the same time."""
    start = datetime.now(UTC)
    while datetime.now(UTC) == start:
        time.sleep(0.001)


@exercise(
    hints=[
        N_(
            "everything_under gives all the items, but not in order of age. Sort them by "
            "updated_at."
        ),
        N_("With the newest first, the ones to delete are items[count:]."),
    ],
    solution="""
    def keep_newest(store: BaseStore, namespace: tuple[str, ...], count: int) -> None:
        items = everything_under(store, namespace)
        items.sort(key=lambda item: item.updated_at, reverse=True)
        for item in items[count:]:
            store.delete(item.namespace, item.key)
    """,
)
def newest_episodes(keep_newest: Callable[..., Any]) -> None:
    store, namespace = InMemoryStore(), _Traveller("ana").shelf("episodes")
    for key in "abcdefghijklc":
        _wait_for_the_clock()
        store.put(namespace, key, {"text": key})
    for count, wanted in [(20, "abcdefghijkl"), (3, "ckl"), (0, "")]:
        keep_newest(store, namespace, count)
        expect(
            sorted(item.key for item in store.search(namespace, limit=100)),
            list(wanted),
            _("I wrote the keys a to l, updated c, and asked to keep {count}.").format(count=count),
            _("Go by updated_at, and look at every item."),
        )
    size, count = 1203, 1200
    for number in range(size):
        store.put(namespace, str(number), {"text": "Pack."})
    keep_newest(store, namespace, count)
    expect(
        len(store.search(namespace, limit=size)),
        count,
        _("I wrote {size} items, asked to keep {count}, and counted what is left.").format(
            size=size, count=count
        ),
        _("Any fixed limit can be too small. Read page by page, as everything_under does."),
    )


@exercise(
    hints=[
        N_("What does the second loop find, once the first has run?"),
        N_(
            "Delete the threads first. And search stops at ten: use everything_under in both loops."
        ),
    ],
    solution="""
    def erase(store: BaseStore, saver: InMemorySaver, user_id: str) -> None:
        for item in everything_under(store, ("travellers", user_id, "threads")):
            saver.delete_thread(item.key)
        for item in everything_under(store, ("travellers", user_id)):
            store.delete(item.namespace, item.key)
    """,
)
def full_erasure(erase: Callable[..., Any]) -> None:
    for size in (1, 15, 600):
        store, saver = InMemoryStore(), InMemorySaver()
        for user_id in ("ana", "omar"):
            for key in (f"{user_id}-{number}" for number in range(size)):
                store.put(_Traveller(user_id).shelf("todos"), key, {"text": "Pack."})
                store.put(_Traveller(user_id).shelf("threads"), key, {})
                thread = {"thread_id": key, "checkpoint_ns": ""}
                saver.put({"configurable": thread}, empty_checkpoint(), {}, {})
        erase(store, saver, "ana")
        threads = [saved.config["configurable"]["thread_id"] for saved in saver.list(None)]
        for user_id, left in [("ana", 0), ("omar", size)]:
            expect(
                {
                    "items": len(store.search(("travellers", user_id), limit=2 * size)),
                    "threads": sum(thread_id.startswith(user_id) for thread_id in threads),
                },
                {"items": 2 * left, "threads": left},
                _(
                    "I erased ana, who had {count} items, and counted what {user_id} has left."
                ).format(count=2 * size, user_id=user_id),
                _(
                    "Read the thread ids while they are still in the store, and get every item of "
                    "this traveller, and no other's."
                ),
            )


@exercise(
    hints=[
        N_("You need a tool like add_todo, and a @dynamic_prompt function like with_memories."),
        N_(
            "The model chooses a tool by its name and docstring, so use the words wish list in "
            "them."
        ),
        N_("Give create_agent the tool, the middleware, context_schema=Traveller and the store."),
    ],
    solution='''
    def build_wish_agent(model: BaseChatModel, store: BaseStore) -> CompiledStateGraph:
        @tool
        def add_wish(city: str, runtime: ToolRuntime[Traveller]) -> str:
            """Add a city to the traveller's wish list."""
            runtime.store.put(runtime.context.shelf("wishes"), city, {"text": city})
            return "Added."

        @dynamic_prompt
        def with_wishes(request: ModelRequest) -> str:
            wishes = everything_under(store, request.runtime.context.shelf("wishes"))
            return f"The traveller's wish list: {', '.join(item.key for item in wishes)}"

        return create_agent(
            model, [add_wish], middleware=[with_wishes], context_schema=Traveller, store=store
        )
    ''',
)
def place_memory(build: Callable[..., Any]) -> None:
    store, system = InMemoryStore(), _SystemPrompt()

    def say(user_id: str, text: str) -> None:
        # A new agent every time, so that only the store can carry the list.
        config = {"configurable": {"thread_id": user_id}, "callbacks": [system]}
        build(chat_model(), store).invoke(
            {"messages": [HumanMessage(text)]}, config, context=_Traveller(user_id)
        )

    many = ["Oslo", "Lima", "Rome", "Cairo", "Quito", "Accra", "Delhi", "Seoul", "Dakar", "Perth"]
    wishes = {"ana": [*many, "Tunis"], "omar": ["Hanoi"], "ingrid": []}
    for user_id, cities in wishes.items():
        for city in cities:
            say(user_id, f"Add {city} to my wish list.")
    require(
        store.search(()),
        _(
            "After twelve wishes the store is empty. Does the agent have your tool, and do its "
            "name and docstring say what it is for?"
        ),
    )
    for user_id, cities in wishes.items():
        say(user_id, "Hello!")
        expect(
            [city for city in (*wishes["ana"], "Hanoi") if city in system.text],
            cities,
            _(
                "{user_id} said hello on a new thread. I looked for cities in the system prompt."
            ).format(user_id=user_id),
            _(
                "It should name all of this traveller's cities, and only theirs. search returns "
                "ten items unless you ask for more."
            ),
        )
