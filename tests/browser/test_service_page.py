"""The chat page of a new project, on a phone's screen, by keyboard, in both languages."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from agent_service.identity import issue_token
from agent_service.spec import Caller
from benchmarks.service_client import SECRET
from course_utils.cli import main
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.mocks.provider import KEY, MockProvider

pytestmark = pytest.mark.full
MARKUP = "<img src=x onerror=alert(1)> 你好"


@contextmanager
def service(project, mock, port=0, **more):
    settings = {"MODEL": "qwen:qwen-plus", "MODEL_API_KEY": KEY, "SERVICE_SECRET": SECRET}
    env = os.environ | settings | {"MODEL_BASE_URL": mock.origin + mock.base} | more
    command = [sys.executable, "-m", "assistant", f"--port={port}"]
    with (
        (project / "log").open("ab") as log,
        subprocess.Popen(
            command, cwd=project, env=env, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        try:
            yield process.stdout.readline().decode().split()[-1]
        finally:
            process.kill()


def test_an_employee_asks_and_a_manager_approves_after_a_restart(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    expect, project, requests = playwright.expect, tmp_path / "project", []
    expect.set_options(timeout=120_000)
    main(["new", str(project)])
    tokens = [
        issue_token(Caller(*who), SECRET) for who in (("mei", "employee"), ("ana", "manager"))
    ]

    def enter(page, text):
        page.keyboard.type(text)
        page.keyboard.press("Enter")

    def visit(locale):
        page = browser.new_page(viewport={"width": 360, "height": 640}, locale=locale)
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        expect(page.locator("#language option")).not_to_have_count(0)
        return page

    def sign_in(token):
        page = visit("en-GB")
        if page.locator("#language").input_value() != "en":  # the switch beats COURSE_LANG
            with page.expect_navigation():
                page.locator("#language").select_option("en")
            expect(page.locator("#language")).to_have_value("en")
        page.keyboard.press("Tab")
        enter(page, token)
        expect(page.get_by_label("Message", exact=True).last).to_be_focused()
        return page

    with playwright.sync_playwright() as driver, MockProvider("qwen") as mock:
        chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])))
        browser = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        with service(project, mock) as url:
            mei = sign_in(tokens[0])
            with mei.expect_response(lambda reply: reply.request.method == "GET" and reply.ok):
                enter(mei, MARKUP + "w" * 80)
            expect(mei.locator("#messages .assistant")).to_contain_text("offline model")
            expect(mei.locator("#messages .user")).to_contain_text(MARKUP)
            enter(mei, "Request leave from 2027-05-03 to 2027-05-07.")
            expect(mei.locator("#pause")).to_contain_text("Waiting for: manager")
            expect(mei.locator("#pause button, img, #inbox:visible")).to_have_count(0)
            assert mei.evaluate("document.documentElement.scrollWidth <= innerWidth")
            mei.screenshot(path=tmp_path / "employee.png")

            chinese = visit("zh-CN")  # chosen by the browser, errors included
            for token, shown in (("wrong", "令牌不对"), (tokens[0], "正在等待：manager")):
                chinese.get_by_label("你的令牌").fill(token)
                chinese.get_by_role("button", name="登录", exact=True).click()
                expect(chinese.locator("body")).to_contain_text(shown)
            expect(chinese.get_by_placeholder("输入消息")).to_be_focused()
            enter(chinese, "你好")
            expect(chinese.get_by_role("alert")).to_contain_text("这个会话线程已暂停。")
            with_a_value = (
                "(await import('./language.js')).sayError('The limit is 5 turns at once.')"
            )
            assert chinese.evaluate(f"async () => {with_a_value}") == "最多同时进行 5 轮对话。"
            assert chinese.evaluate("document.documentElement.scrollWidth <= innerWidth")
            chinese.screenshot(path=tmp_path / "chinese.png")
            chinese.close()

        with service(project, mock, url.rpartition(":")[2], COURSE_LANG="zh"):
            chinese = visit("en-GB")  # chosen by COURSE_LANG
            chinese.get_by_label("你的令牌").fill(tokens[1])
            chinese.keyboard.press("Enter")
            expect(chinese.locator("summary")).to_have_text("等你处理（1）")
            chinese.get_by_label("如何处理 request_leave").select_option(label="修改")
            expect(chinese.get_by_label("参数")).to_be_visible()
            chinese.screenshot(path=tmp_path / "chinese-manager.png")
            chinese.close()

            ana = sign_in(tokens[1])
            expect(ana.locator("#approvals")).to_contain_text("first_day: 2027-05-03")
            ana.get_by_label("Decision on request_leave").focus()
            ana.keyboard.type("e")
            ana.get_by_label("Arguments").fill(
                '{"first_day": "2027-05-03", "last_day": "2027-05-04"}'
            )
            ana.screenshot(path=tmp_path / "manager.png")
            ana.keyboard.press("Tab")
            ana.keyboard.press("Enter")
            expect(ana.locator("#count")).to_have_text("0")
            expect(mei.locator("#messages")).to_contain_text(
                "granted from 2027-05-03 to 2027-05-04"
            )
            mei.reload()
            expect(mei.locator("#messages .user")).to_have_count(2)
            mei.on("dialog", lambda dialog: dialog.accept())
            mei.get_by_role("button", name="删除").click()  # reloaded under COURSE_LANG
            expect(mei.locator("#messages p")).to_have_count(0)
        browser.close()
    assert all(address.startswith(url) for address in requests)
    logged = (project / "log").read_text(encoding="utf-8") + " ".join(requests)
    assert not any(secret in logged for secret in (*tokens, KEY))
