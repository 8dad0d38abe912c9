"""The course as a learner meets it: in JupyterLab, in a browser."""

import nbformat
import pytest

from course_utils.lessons.outputs import METADATA
from tests.kernels import notebook_of

pytestmark = pytest.mark.full

SLOW_AND_FAULTY = """
import asyncio
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel
from course_utils import chat

go_on = asyncio.Event()

class Party(BaseModel):
    guests: int

async def reply(state):
    said = state["messages"][-1].text
    if said == "fail":
        raise ConnectionError("the line is down")
    if said == "ask":
        return {"messages": [("ai", repr(interrupt("How many?", response_schema=Party)))]}
    async for _ in GenericFakeChatModel(messages=iter(["still arriving"])).astream(said):
        pass
    await go_on.wait()
    return {"messages": [("ai", f"Heard {said}")]}

builder = StateGraph(MessagesState).add_node(reply).set_entry_point("reply")
chat(builder.compile(InMemorySaver()))
"""


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


def chat_box(page):
    return page.locator(".jp-OutputArea-output").filter(
        has=page.get_by_text("New thread", exact=True)
    )


def say(box, text):
    entry = box.get_by_placeholder("Type a message")
    entry.fill(text)
    entry.press("Enter")


def click(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def test_a_lesson_runs_and_shows_a_diagram(run_all, expect):
    page = run_all("01_first_agent.ipynb")
    diagram = page.locator(".jp-RenderedSVG img").first
    expect(diagram).to_be_visible()
    assert diagram.evaluate("image => image.naturalWidth") > 100
    assert "tools" in diagram.get_attribute("src")
    expect(page.locator(".jp-OutputArea table").first).to_contain_text("human")
    expect(page.locator('[data-mime-type$="stderr"], [data-mime-type$="error"]')).to_have_count(0)


def test_a_booking_is_edited_in_the_lessons_chat_box(run_all, expect):
    box = chat_box(run_all("15_human_in_the_loop.ipynb"))
    say(box, "Book a hotel in Kyoto for 4 nights.")
    expect(box).to_contain_text("to review book_hotel(city='Kyoto', nights=4)")
    expect(box.get_by_placeholder("Type a message")).to_be_disabled()
    click(box, "Answer")
    expect(box).to_contain_text("Give a decision first.")
    click(box, "edit")
    box.locator("textarea").fill('{"city": "Kyoto", "nights": 2}')
    click(box, "Answer")
    expect(box).to_contain_text("Booked 2 nights in Kyoto.")
    say(box, "What is the weather there?")
    expect(box).to_contain_text("Today in Kyoto")
    click(box, "New thread")
    expect(box).not_to_contain_text("Kyoto")


def test_the_chat_box_streams_shows_errors_and_never_blocks_a_cell(lab, run_all, expect):
    notebook = notebook_of(SLOW_AND_FAULTY, "go_on.set()", "go_on.clear()")
    notebook.metadata.update(METADATA)
    nbformat.write(notebook, lab.folder / "chat.ipynb")
    page = run_all("chat.ipynb")
    box = chat_box(page)

    say(box, "<u>你好</u> $1 $2")
    expect(box).to_contain_text("still arriving")
    page.locator(".jp-CodeCell .cm-content").nth(1).press("Control+Enter")
    expect(box).to_contain_text("Heard <u>你好</u> $1 $2")
    expect(box).not_to_contain_text("still arriving")

    box.get_by_placeholder("Type a message").fill("fail")
    click(box, "Send")
    expect(box).to_contain_text("ConnectionError: the line is down")

    say(box, "ask")
    box.get_by_placeholder("integer").fill("many")
    click(box, "Answer")
    expect(box).to_contain_text("That answer was refused.")
    expect(box.get_by_placeholder("integer")).to_have_value("many")
    box.get_by_placeholder("integer").fill("3")
    click(box, "Answer")
    expect(box).to_contain_text("Party(guests=3)")
