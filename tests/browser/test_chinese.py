"""`course lab --lang zh` in a real JupyterLab, in a window 1024 px wide."""

import pytest

pytestmark = pytest.mark.full
LAB_OPTIONS = ("--lang", "zh")


def test_menus_prose_checks_and_links_are_chinese(lab, run_all):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = run_all("05_streaming.ipynb")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.get_by_role("menuitem", name="文件", exact=True)).to_be_visible()
    expect(page.locator(".jp-Notebook h1")).to_contain_text("流式输出")
    expect(page.get_by_text("尚未开始。").first).to_be_attached()
    assert not [
        text for text in page.locator(".jp-RenderedMarkdown").all_inner_texts() if "**" in text
    ]

    page.get_by_role("link", name="预备知识").first.click()  # to a translated heading
    expect(page.get_by_role("heading", name="异步与等待")).to_be_in_viewport()

    page.goto(f"{lab.url}lab/tree/docs/troubleshooting.md?reset&token={lab.token}")
    page.locator(".jp-MarkdownViewer a[href$='#qwen']").first.click()
    expect(page.get_by_role("heading", name="Qwen")).to_be_in_viewport()


def test_a_decision_is_made_with_chinese_buttons(run_all):
    expect = pytest.importorskip("playwright.sync_api").expect
    box = run_all("15_human_in_the_loop.ipynb").locator(".course-chat")
    box.get_by_label("消息").fill("Book a hotel in Kyoto for 4 nights.")
    box.get_by_role("button", name="发送").click()
    box.get_by_role("button", name="修改").click()
    expect(box.get_by_role("button", name="修改")).to_have_attribute("aria-pressed", "true")
    box.get_by_label("nights").fill("2")
    box.get_by_role("button", name="回答").click()
    expect(box).to_contain_text("Booked 2 nights in Kyoto.")
