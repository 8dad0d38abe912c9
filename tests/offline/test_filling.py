from typing import Literal

import pytest
from langchain.agents import create_agent
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from course_utils import CourseError
from course_utils.offline.model import OfflineChatModel

model = OfflineChatModel()


class Member(BaseModel):
    name: str | None = None
    home_city: str | None = None
    age: int | None = None
    hobbies: list[str] = []


def test_fills_a_pydantic_class_and_invents_nothing():
    extract = model.with_structured_output(Member).invoke
    assert extract(
        "I'm Bea. I live in Graz, I am 41 years old. I love chess and rowing."
    ) == Member(name="Bea", home_city="Graz", age=41, hobbies=["chess", "rowing"])
    assert extract("我叫欧阳靖，我住在洛阳，今年30岁。") == Member(
        name="欧阳靖", home_city="洛阳", age=30
    )
    assert extract("Lovely day.") == Member()


def test_fills_a_typed_dict_and_a_json_schema():
    class Ferry(TypedDict):
        origin: str
        destination: str
        cars: int

    text = "A ferry to Visby from Kalmar, with two cars."
    expected = {"origin": "Kalmar", "destination": "Visby", "cars": 2}
    assert model.with_structured_output(Ferry).invoke(text) == expected
    schema = {"title": "Cars", "type": "object", "properties": {"cars": {"type": "integer"}}}
    assert model.with_structured_output(schema).invoke(text) == {"cars": 2}


def test_classifies_by_the_explanation_of_each_option():
    class Route(BaseModel):
        desk: Literal["plumber", "electrician", "other"] = Field(
            description="plumber: leaks and taps; electrician: sockets and lamps"
        )

    route = model.with_structured_output(Route).invoke
    texts = ("The tap leaks.", "A lamp is out.", "It is noisy.")
    assert [route(text).desk for text in texts] == ["plumber", "electrician", "other"]


def test_grades_a_passage_by_reading_it():
    class Grade(BaseModel):
        answers_question: bool

    grade = model.with_structured_output(Grade).invoke
    passage = "[1] Parking costs four crowns.\n\nQuestion: "
    assert grade(passage + "What does parking cost?").answers_question
    assert not grade(passage + "Is there a gift shop?").answers_question


def test_an_agent_whose_answer_is_refused_stops_instead_of_looping():
    class Code(BaseModel):
        code: str = Field(pattern="^[0-9]{9}$")

    with pytest.raises(CourseError, match="cannot fill Code"):
        create_agent(model, response_format=Code).invoke({"messages": "Hello"})


def test_fields_that_the_request_leaves_alone_are_carried_over():
    known = ("system", 'Update this profile: {"home_city": "Graz", "age": 41}')
    updated = model.with_structured_output(Member).invoke([known, ("user", "I moved to Turku.")])
    assert (updated.home_city, updated.age) == ("Turku", 41)


def test_what_the_text_denies_is_not_extracted():
    class Trip(BaseModel):
        city: str
        nights: int

    trip = model.with_structured_output(Trip).invoke("Not in Oslo but in Lima, for 3 nights.")
    assert trip == Trip(city="Lima", nights=3)


def test_each_level_of_a_schema_is_filled_once():
    schema, expected = {"type": "string"}, "unknown"
    for _ in range(40):  # Twice a level would never end.
        schema = {"type": "object", "properties": {"city": schema}, "required": ["city"]}
        expected = {"city": expected}
    assert model.with_structured_output({"title": "Deep", **schema}).invoke("hm") == expected
