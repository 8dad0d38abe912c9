"""Exercises of lesson 13, Profiles and collections."""

from collections.abc import Callable
from copy import deepcopy
from inspect import signature
from typing import Any
from uuid import uuid4

from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


class _Memory(BaseModel):
    text: str


@exercise(
    hints=[
        N_('Only a patched record has a "json_doc_id". Treat patches and new records separately.'),
        N_(
            "Before you save a new record, search the namespace and compare the texts. The same "
            "fact can also come twice in one result."
        ),
    ],
    solution="""
    def save_results(
        store: BaseStore, namespace: tuple[str, ...], result: dict, locked: set[str]
    ) -> None:
        for memory, about in zip(result["responses"], result["response_metadata"], strict=True):
            if key := about.get("json_doc_id"):
                if key not in locked:
                    store.put(namespace, key, memory.model_dump())
            elif not store.search(namespace, filter={"text": memory.text}):
                store.put(namespace, str(uuid4()), memory.model_dump())
    """,
)
def one_record(save_results: Callable[..., Any]) -> None:
    store, namespace = InMemoryStore(), ("travellers", "ana", "memories")
    held = {"seat": "I prefer a window seat.", "home": "I live in Porto."}
    for key, text in held.items():
        store.put(namespace, key, {"text": text})
    # An answer in a learner's older notebook has no `locked`, and was asked only for the keys.
    takes_locked = len(signature(save_results).parameters) > 3

    def save(records: list[tuple[str | None, str]], locked: set[str]) -> list[str]:
        """Hand over (patched key or None, text) pairs as trustcall does; return the texts held."""
        result = {
            "responses": [_Memory(text=text) for _key, text in records],
            "response_metadata": [
                {"id": f"call_{uuid4().hex}"} | ({"json_doc_id": key} if key else {})
                for key, _text in records
            ],
        }
        save_results(store, namespace, result, *([locked] if takes_locked else []))
        return sorted(item.value["text"] for item in store.search(namespace, limit=100))

    for key, patched, new in [
        ("seat", "I prefer an aisle seat.", ["I like tea.", "I like jazz."]),
        ("home", "I live in Faro.", ["I like figs."]),
    ]:
        held |= {key: patched} | {text: text for text in new}
        expect(
            save([*((None, text) for text in new), (key, patched)], set()),
            sorted(held.values()),
            _("I saved a patch to the record {key!r}, and {count} new.").format(
                key=key, count=len(new)
            ),
            _("A patched record goes under its old key, and each new one under a key of its own."),
        )
    if not takes_locked:
        return
    for new in (["I like tea."], ["I like art.", "I like art."]):
        held[new[0]] = new[0]
        expect(
            save([(None, text) for text in new], set()),
            sorted(held.values()),
            _("The model's new records were {texts}.").format(texts=new),
            _("Each text should be in the store once."),
        )
    held["seat"] = "I prefer a front seat."
    expect(
        save([("home", "I live in Oslo."), ("seat", held["seat"])], {"home"}),
        sorted(held.values()),
        _("I locked 'home', and the model patched both 'home' and 'seat'."),
        _("Ignore the patch to a locked record, and still save the rest."),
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
