"""Everyday jobs that a learner does without leaving JupyterLab, in a window 1024 px wide."""

import json

import nbformat
import pytest

from course_utils.lessons.notebooks import read_notebook
from course_utils.lessons.outputs import METADATA
from tests.kernels import notebook_of

pytestmark = pytest.mark.full


def test_finding_the_way(lab, run_all):
    expect = pytest.importorskip("playwright.sync_api").expect
    notebook = notebook_of(
        "from exercises.lesson_00 import stay_price\nstay_price.check(lambda n: 600 * n + 50)",
        f"from course_utils import show_progress\nshow_progress()  # {'a long line ' * 12}",
    )
    notebook.metadata.update(METADATA)
    nbformat.write(notebook, lab.folder / "home.ipynb")
    page = run_all("home.ipynb")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.get_by_text("Passed. 1 of")).to_be_attached()
    code = page.locator(".jp-CodeCell .cm-scroller").last
    assert code.evaluate("box => box.scrollWidth <= box.clientWidth")

    page.get_by_role("link", name="lesson 0, “2.").last.click()
    expect(page.get_by_role("heading", name="Make the model know a name")).to_be_in_viewport()

    page.get_by_role("link", name="troubleshooting", exact=True).first.click()
    expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Troubleshooting")
    page.get_by_role("link", name="its region").click()
    expect(page.get_by_role("heading", name="Qwen")).to_be_in_viewport()

    files = page.locator(".jp-DirListing-content")
    expect(files).not_to_contain_text(".course.json")
    files.get_by_text(".env.example").click()
    page.keyboard.press("F2")
    page.locator(".jp-DirListing-editor").fill(".env")
    page.keyboard.press("Enter")
    files.get_by_text(".env", exact=True).dblclick()
    page.locator(".jp-FileEditor .cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("COURSE_TIMEOUT=99")
    with page.expect_response(lambda reply: reply.request.method == "PUT" and ".env" in reply.url):
        page.keyboard.press("Control+s")
    assert (lab.folder / ".env").read_text(encoding="utf-8").endswith("COURSE_TIMEOUT=99")

    page.get_by_role("menuitem", name="File", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("New", exact=True).click()
    page.locator('.lm-Menu [data-command="terminal:create-new"]').click()
    page.locator(".jp-Terminal .xterm").click()
    page.keyboard.type("python start.py progress > said.tmp; course progress >> said.tmp; ")
    page.keyboard.type("python -m concierge.service --help >> said.tmp; mv said.tmp 0-said\n")
    expect(files).to_contain_text("0-said")
    said = (lab.folder / "0-said").read_text(encoding="utf-8")
    assert said.count("1 of") == 2
    assert "usage: python -m concierge.service" in said


def test_a_stuck_learner_chats_and_hands_in_in_chinese(lab, run_all, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    cells = read_notebook(lab.folder / "00_start_here.ipynb").cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    at = next(at for at, source in enumerate(code) if source.startswith("introduce_yourself.check"))
    wrong = "def ask_for_name(name):\n    return 'Hello'"
    notebook = notebook_of(
        "%env COURSE_LANG=zh\nfrom exercises import todo\nfrom exercises.lesson_00 import *",
        *code[at - 3 : at + 1],  # both starters, as Run All meets them
        *(wrong, code[at]) * 2,
        "introduce_yourself.hint()",
        "from langchain.agents import create_agent\nfrom course_utils import *",
        "chat(create_agent(chat_model()))",
        "show_progress(hand_in='李梅')",
    )
    notebook.metadata.update(METADATA)
    nbformat.write(notebook, lab.folder / "class.ipynb")
    page = run_all("class.ipynb")
    expect(page.get_by_text("还不对。")).to_have_count(3)
    page.get_by_placeholder("输入消息，按 Enter 发送").fill("你好")
    page.get_by_role("button", name="发送").click()
    expect(page.locator(".course-chat .transcript tr")).to_have_count(2)
    expect(page.locator(".course-chat .footer")).to_contain_text("离线模型")
    with page.expect_download() as download:
        page.get_by_role("link", name="hand-in-李梅.json").click()
    page.screenshot(path=tmp_path / "hand-in.png")
    handed_in = json.loads(download.value.path().read_bytes())
    assert handed_in["name"] == "李梅"
    assert handed_in["effort"] == {"lesson_00": {"introduce_yourself": {"tries": 1, "hints": 1}}}
