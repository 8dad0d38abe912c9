"""A real `course lab`, and Chromium to open it in."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.labs import PATIENCE_SECONDS, running_lab

# Chromium and JupyterLab both call home unless told not to.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
LAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    # Keep every cell in the page, so that a test can find it without scrolling.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


@dataclass
class Lab:
    folder: Path  # the working copy
    url: str
    token: str


@pytest.fixture(scope="module")
def lab(tmp_path_factory, request):
    home = tmp_path_factory.mktemp("lab")
    for plugin, settings in LAB_SETTINGS.items():
        path = home / "config/lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "course_utils.cli",
        "lab",
        "--LabApp.extension_manager=readonly",
        *getattr(request.module, "LAB_OPTIONS", ()),
    ]
    with running_lab(command, home, dict(os.environ)) as (info, _client):
        yield Lab(home / "my-course", info["url"], info["token"])


@pytest.fixture
def run_all(lab):
    """Open a notebook of the working copy, choose Run All Cells, and return the page once done."""
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if chromium is None:
        pytest.skip("Chromium is not on PATH.")
    playwright.expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(lambda url: not url.startswith(lab.url), refuse)

        def open_and_run(name):
            page.goto(f"{lab.url}lab/tree/{name}?reset&token={lab.token}")
            page.get_by_text(re.compile(r"\| (Idle|空闲)")).wait_for()
            page.get_by_role("menuitem", name=re.compile("^(Run|运行)$")).click()
            page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
            last_prompt = page.locator(".jp-CodeCell .jp-InputPrompt").last
            last_prompt.filter(has_text=re.compile(r"\d")).wait_for()
            return page

        yield open_and_run
        browser.close()
    assert not outside
