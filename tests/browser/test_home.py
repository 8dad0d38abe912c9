"""Everyday jobs that a learner does without leaving JupyterLab, in a window 1024 px wide."""

import nbformat
import pytest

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
