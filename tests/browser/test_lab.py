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


PICTURES = """
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from course_utils import CourseError, show_graph, show_history, show_messages, show_run

def chain(node, names):
    builder = StateGraph(dict).add_sequence([(name, node) for name in names])
    return builder.set_entry_point(names[0]).compile(InMemorySaver())

wide = {"wide": "W" * 100, "chinese": "我想在京都订一家酒店" * 9}
thread = {"configurable": {"thread_id": "1"}}
graph = chain(lambda state: wide, ["a_long_name_" * 9, "b"])
show_graph(graph)
show_graph(chain(id, [f"the_stop_number_{n}" for n in range(4)]))
show_messages(["x" * 300])
show_run(graph, {}, thread)
start = list(graph.get_state_history(thread))[-2].config
for _ in range(4):
    show_history(graph, thread)
    graph.invoke(None, start)

def fail(state):
    raise CourseError("Fix <b>this</b>.")

chain(fail, ["fail"]).invoke({}, thread)
"""
# The least room, in points, between a line of a history and the sides of its box.
LEAST_MARGIN = """images => Math.min(...images.flatMap(image => {
    const holder = document.body.appendChild(document.createElement("div"));
    holder.innerHTML = decodeURIComponent(image.src.slice(image.src.indexOf(",") + 1));
    return [...holder.querySelectorAll(".node text")].flatMap(text => {
        const [line, box] = [text.getBBox(), text.parentNode.querySelector("path").getBBox()];
        return [line.x - box.x, box.x + box.width - line.x - line.width];
    });
}))"""


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def run_cells(lab, run_all, request):
    def run(*sources):
        notebook = notebook_of(*sources)
        notebook.metadata.update(METADATA)
        nbformat.write(notebook, lab.folder / f"{request.node.name}.ipynb")
        page = run_all(f"{request.node.name}.ipynb")
        page.set_viewport_size({"width": 1024, "height": 900})
        return page

    return run


def chat_box(page):
    box = page.locator(".course-chat")
    return box, box.get_by_placeholder("Type a message")


def say(entry, text):
    entry.fill(text)
    entry.press("Enter")


def button(box, name):
    return box.get_by_role("button", name=name, exact=True)


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f'.lm-Menu [data-command="{command}"]').click()


def overflows(elements):
    return elements.evaluate_all("all => all.some(each => each.scrollWidth > each.clientWidth)")


def test_a_lesson_runs_and_shows_a_diagram(run_all, expect):
    page = run_all("01_first_agent.ipynb")
    diagram = page.locator(".jp-RenderedSVG img").first
    expect(diagram).to_be_visible()
    assert diagram.evaluate("image => image.naturalWidth") > 100
    assert "tools" in diagram.get_attribute("src")
    expect(page.locator(".jp-OutputArea table").first).to_contain_text("human")
    expect(page.locator('[data-mime-type$="stderr"], [data-mime-type$="error"]')).to_have_count(0)


def test_a_booking_is_edited_in_the_lessons_chat_box_and_no_key_is_a_shortcut(run_all, expect):
    page = run_all("15_human_in_the_loop.ipynb")
    box, entry = chat_box(page)
    cells = page.locator(".jp-CodeCell").count()
    expect(box).to_contain_text("Offline model")
    expect(page.get_by_text("No chat box?")).to_be_hidden()
    say(entry, "Book a hotel in Kyoto for 4 nights.")
    expect(box).to_contain_text("to review book_hotel(city='Kyoto', nights=4)")
    for target, how in [
        (button(box, "Send"), {}),
        (box.locator(".transcript"), {"modifiers": ["Shift"]}),
        (box.locator(".footer"), {"button": "right"}),
    ]:
        page.locator(".jp-CodeCell .cm-content").last.focus()
        target.click(**how)
        page.keyboard.type("mddxa")
    say(entry, "dd")
    expect(box).to_contain_text("Not sent: answer the question above first")
    assert page.locator(".jp-CodeCell").count() == cells

    button(box, "Answer").click()
    expect(box).to_contain_text("Give a decision first.")
    button(box, "edit").click()
    colours = [
        button(box, name).evaluate("button => getComputedStyle(button).backgroundColor")
        for name in ("edit", "approve", "reject")
    ]
    assert colours[0] != colours[1] == colours[2]
    say(box.get_by_label("nights"), "2")
    expect(box).to_contain_text("book_hotel → Booked 2 nights in Kyoto.")
    expect(box).not_to_contain_text("{")
    expect(entry).to_be_focused()

    expect(box).to_have_attribute("data-phase", "ready")
    say(entry, "Book a hotel in Oslo for 3 nights.")
    button(box, "reject").click()
    page.keyboard.press("Enter")
    expect(box).to_contain_text("book_hotel was rejected")
    button(box, "New thread").click()
    expect(box).not_to_contain_text("Kyoto")


def test_the_chat_box_keeps_what_is_typed_and_says_what_is_wrong(run_cells, expect):
    page = run_cells(SLOW_AND_FAULTY, "go_on.set()", "go_on.clear()")
    box, entry = chat_box(page)

    entry.click()
    browser = page.context.new_cdp_session(page)
    browser.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    browser.send("Input.insertText", {"text": "你好"})
    page.keyboard.type(" <u>$1 $2</u>\nWhere do I live?\n")
    expect(box).to_contain_text("still arriving")
    expect(box).to_contain_text("Not sent: it is still working.")
    page.locator(".jp-CodeCell .cm-content").nth(1).press("Control+Enter")
    expect(box).to_contain_text("Heard 你好 <u>$1 $2</u>")
    expect(box).not_to_contain_text("still")
    expect(entry).to_have_value("Where do I live?")

    say(entry, "x" * 300)
    expect(box).to_contain_text("Heard xxx")
    assert not overflows(box.locator(".scroller"))
    expect(box).to_have_attribute("data-phase", "ready")
    entry.fill("fail")
    button(box, "Send").click()
    expect(box).to_contain_text("ConnectionError: the line is down")

    expect(button(box, "Carry on")).to_be_visible()
    say(entry, "ask")
    guests = box.get_by_placeholder("A whole number")
    say(guests, "many")
    expect(box).to_contain_text("That answer was refused.")
    expect(guests).to_have_value("many")
    say(guests, "3")
    expect(box).to_contain_text("Party(guests=3)")

    choose(page, "File", "docmanager:save")
    choose(page, "Kernel", "kernelmenu:restart")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(box.get_by_text("choose Run > Run All Above")).to_be_visible()
    expect(entry).to_be_hidden()
    page.reload()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(page.get_by_text("No chat box?")).to_be_visible()


def test_pictures_fit_a_narrow_window_and_an_error_is_one_sentence(run_cells, expect):
    page = run_cells(PICTURES)
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs).to_have_count(10)
    page.wait_for_function("document.querySelector('.jp-OutputArea-output').clientWidth < 600")
    expect(outputs.nth(-2)).to_have_text("Fix <b>this</b>.")
    expect(outputs.last.locator("pre")).to_be_hidden()
    page.get_by_text("Show the traceback").click()
    expect(outputs.last.get_by_text("in fail")).to_be_visible()
    assert not overflows(outputs)
    assert page.locator('.jp-RenderedSVG img[src*="monospace"]').evaluate_all(LEAST_MARGIN) > 4
