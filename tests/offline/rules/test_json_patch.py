import pytest
from pydantic import BaseModel
from trustcall import create_extractor

from course_utils.offline.model import OfflineChatModel


class Member(BaseModel):
    """A member of the club."""

    name: str | None = None
    home: str | None = None
    age: int | None = None
    hobbies: list[str] = []
    allergies: list[str] = []


class Note(BaseModel):
    """One fact about a member."""

    content: str


MEMBER = Member(name="Siobhán O'Neill", home="Cork", hobbies=["chess"], allergies=["eggs"])
NOTES = {"note 1": "I prefer a firm pillow.", "2": "I live in Cork. I like chess."}


def extract(text, existing, **options):
    extractor = create_extractor(OfflineChatModel(), **options)
    return extractor.invoke(
        {"messages": [("user", text)], "existing": existing}, {"recursion_limit": 12}
    )


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("I have moved to Tromsø.", {"home": "Tromsø"}),
        ("I am 41 years old.", {"age": 41}),
        ("I like rowing and chess.", {"hobbies": ["chess", "rowing"]}),
        ("I no longer like chess.", {"hobbies": []}),
        ("I am allergic to latex.", {"allergies": ["eggs", "latex"]}),
        ("我搬到了昆明。", {"home": "昆明"}),
        ("I am not allergic to eggs after all", {"allergies": []}),
        ("I am not allergic to peanuts after all", {}),
        ("I'm allergic to latex but not to nuts.", {"allergies": ["eggs", "latex"]}),
        ("I like eggs.", {"hobbies": ["chess", "eggs"]}),
        ("I don't live in Cork any more.", {"home": None}),
        ("I don't live in Oslo.", {}),
        ("I might move to Oslo. I used to live in Graz.", {}),
        ("My sister lives in Paris. My son is allergic to nuts. My dog's name is Rex.", {}),
        ("我妹妹住在巴黎，我对花生不过敏。", {}),
        ("请记住我对海鲜过敏", {"allergies": ["eggs", "海鲜"]}),
        ("Is it raining?", {}),
    ],
)
def test_a_profile_changes_only_where_the_message_says(text, changes):
    result = extract(text, {"Member": MEMBER.model_dump()}, tools=[Member])
    assert result["responses"] == [MEMBER.model_copy(update=changes)]


def test_a_profile_can_be_given_in_a_list():
    result = extract("I live in Oslo.", [("m7", "Member", MEMBER.model_dump())], tools=[Member])
    assert result["responses"] == [MEMBER.model_copy(update={"home": "Oslo"})]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("I prefer a soft pillow.", [("note 1", "I prefer a soft pillow.")]),
        ("I live in Oslo.", [("2", "I live in Oslo. I like chess.")]),
        ("I keep bees. I like figs.", [(None, "I keep bees."), (None, "I like figs.")]),
        (
            "I keep bees. I prefer a soft pillow.",
            [("note 1", "I prefer a soft pillow."), (None, "I keep bees.")],
        ),
        ("I prefer a firm pillow.", []),
        ("Is it raining?", []),
    ],
)
def test_a_collection_patches_what_is_outdated_and_inserts_the_rest(text, written):
    existing = [(key, "Note", {"content": content}) for key, content in NOTES.items()]
    result = extract(text, existing, tools=[Note], enable_inserts=True)
    keys = [about.get("json_doc_id") for about in result["response_metadata"]]
    assert list(zip(keys, [note.content for note in result["responses"]], strict=True)) == written
