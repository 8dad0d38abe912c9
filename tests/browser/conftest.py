"""A real `course lab`, and Chromium to open it in."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

PATIENCE_SECONDS = 180
# Chromium and JupyterLab both call home unless told not to.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
LAB_FLAGS = [
    "--no-browser",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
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
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    for plugin, settings in LAB_SETTINGS.items():
        path = home / "config/lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    token = secrets.token_hex()
    env = {**os.environ, "JUPYTER_TOKEN": token}
    env |= {
        f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")
    }
    command = [sys.executable, "-m", "course_utils.cli", "lab", *LAB_FLAGS]
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
    try:
        yield Lab(home / "my-course", address_of(server, home), token)
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


def address_of(server, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).rstrip().endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")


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
            page.get_by_text("| Idle").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
            last_prompt = page.locator(".jp-CodeCell .jp-InputPrompt").last
            last_prompt.filter(has_text=re.compile(r"\d")).wait_for()
            return page

        yield open_and_run
        browser.close()
    assert not outside
