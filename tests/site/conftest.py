"""One build of the whole site, and a browser that opens it from the disk."""

import shutil
import subprocess
import sys

import pytest

from course_utils.paths import COURSE_ROOT
from tests.browser.conftest import CHROMIUM_FLAGS

# On one worker, so that the site is built once.
BUILT_SITE = [pytest.mark.full, pytest.mark.xdist_group("site")]
SOURCE_URL = "https://example.org/course?a=1&b=2"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "U 盘"
    command = [sys.executable, "-m", "tools.site", folder, "--source-url", SOURCE_URL]
    subprocess.run(command, cwd=COURSE_ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    chromium = next(found, None) or pytest.skip("Chromium is not on PATH.")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, site):
    """A window of 1280 by 720. A script's error, or a request from elsewhere, fails the test."""
    faults = []

    def requested(request):
        if not request.url.startswith((site.as_uri(), "data:")):
            faults.append(request.url)

    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    context.on("request", requested)
    context.on("weberror", lambda error: faults.append(error.error))
    page = context.new_page()
    page.set_default_timeout(60_000)
    yield page
    context.close()
    assert not faults
