"""Exercises of lesson 13, Profiles and collections."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


class _Memory(BaseModel):
    text: str


@exercise(
    hints=[
        N_('result["response_metadata"] has one dictionary for each response, in the same order.'),
        N_('Only a patched record has a "json_doc_id" there. It is the key to write it under.'),
    ],
    solution="""
    def save_results(store: BaseStore, namespace: tuple[str, ...], result: dict) -> None:
        for memory, about in zip(result["responses"], result["response_metadata"], strict=True):
            store.put(namespace, about.get("json_doc_id", str(uuid4())), memory.model_dump())
    """,
)
def one_record(save_results: Callable[..., Any]) -> None:
    store, namespace = InMemoryStore(), ("travellers", "ana", "memories")
    held = {"seat": "I prefer a window seat.", "home": "I live in Porto."}
    for key, text in held.items():
        store.put(namespace, key, {"text": text})
    inserted: list[str] = []
    for key, patched, new in [
        ("seat", "I prefer an aisle seat.", ["I like tea.", "I like jazz."]),
        ("home", "I live in Faro.", ["I like figs."]),
    ]:
        about = [{"id": f"call_{key}_{number}"} for number in range(len(new) + 1)]
        about[-1]["json_doc_id"] = key
        responses = [_Memory(text=text) for text in [*new, patched]]
        save_results(store, namespace, {"responses": responses, "response_metadata": about})
        held[key] = patched
        inserted += new
        expect(
            sorted(item.value["text"] for item in store.search(namespace, limit=100)),
            sorted([*held.values(), *inserted]),
            _("I saved a patch to the record {key!r}, and {count} new.").format(
                key=key, count=len(new)
            ),
            _("A patched record goes under its old key, and each new one under a key of its own."),
        )


@exercise(
    hints=[
        N_("Start from dict(old), and go through new.items(). There are three cases."),
        N_(
            "Test with `is None`: 0 and False are real values. For lists, + makes a new one; += "
            "changes the old."
        ),
    ],
    solution="""
    def merge(old: dict, new: dict) -> dict:
        # Unlike a patch, this can never take anything out: "I no longer like hiking" is lost.
        merged = dict(old)
        for field, value in new.items():
            if isinstance(value, list):
                merged[field] = list(dict.fromkeys(old[field] + value))
            elif value is not None:
                merged[field] = value
        return merged
    """,
)
def merged_profile(merge: Callable[..., Any]) -> None:
    cases: list[tuple[dict[str, Any], ...]] = [
        (
            {"name": "Ana", "home": "Porto"},
            {"name": None, "home": "Faro"},
            {"name": "Ana", "home": "Faro"},
        ),
        ({"likes": ["tea", "jazz"]}, {"likes": ["art", "tea"]}, {"likes": ["tea", "jazz", "art"]}),
        ({"allergies": ["eggs"]}, {"allergies": []}, {"allergies": ["eggs"]}),
        ({"pets": 2}, {"pets": 0}, {"pets": 0}),
    ]
    for old, new, wanted in cases:
        given = deepcopy((old, new))
        expect(merge(*given), wanted, _("I merged {new} into {old}.").format(new=new, old=old))
        require(given == (old, new), _("The result is right, but an argument was changed."))


@exercise(
    hints=[
        N_(
            "Define a class like Profile. Load the stored value, or an empty profile if there is "
            "none."
        ),
        N_('Follow patch_profile. The key in "existing" must be the name of your class.'),
    ],
    solution='''
    class HotelProfile(BaseModel):
        """What the hotel desk knows about a traveller."""

        home: str | None = Field(None, description="The city where they live")
        budget: int | None = Field(None, description="Yuan a night")


    def update_hotel_profile(
        model: BaseChatModel, store: BaseStore, user_id: str, text: str
    ) -> None:
        item = store.get(("travellers", user_id), "hotel")
        old = item.value if item else HotelProfile().model_dump()
        extractor = create_extractor(model, tools=[HotelProfile], tool_choice="HotelProfile")
        request = {"messages": [HumanMessage(text)], "existing": {"HotelProfile": old}}
        for profile in extractor.invoke(request, FEW_TRIES)["responses"]:
            store.put(("travellers", user_id), "hotel", profile.model_dump())
    ''',
)
def budget_profile(update: Callable[..., Any]) -> None:
    store = InMemoryStore()
    for user_id, text, home, budget in [
        ("ana", "I live in Porto.", "Porto", None),
        ("ana", "My budget is 450 yuan.", "Porto", 450),
        ("omar", "My budget is 900 yuan.", None, 900),
        ("ana", "I have moved to Faro.", "Faro", 450),
    ]:
        update(chat_model(), store, user_id, text)
        item = store.get(("travellers", user_id), "hotel")
        namespace = ("travellers", user_id)
        require(
            item,
            _("There is nothing under {namespace} and the key 'hotel'.").format(
                namespace=namespace
            ),
        )
        expect(
            {field: item and item.value.get(field) for field in ("home", "budget")},
            {"home": home, "budget": budget},
            _("Next, {user_id} said {text!r}").format(user_id=user_id, text=text),
            _("A message should change only the fields that it mentions."),
        )
