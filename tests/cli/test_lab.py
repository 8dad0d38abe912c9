import os
import sys

import httpx
import pytest

from course_utils.cli.lab import jupyter_arguments
from tests.labs import running_lab


@pytest.mark.parametrize("given", [["--ip=::1"], ["--ip", "::1"], ["--ServerApp.ip=::1"]])
def test_the_learners_own_option_replaces_ours(given):
    arguments = jupyter_arguments("copy", given)
    assert arguments[-len(given) :] == given
    assert "--ServerApp.ip=127.0.0.1" not in arguments
    assert "--ServerApp.root_dir=copy" in arguments


@pytest.mark.full
def test_opens_the_first_lesson_on_loopback_behind_a_token(tmp_path):
    command = [sys.executable, "-m", "course_utils.cli", "lab"]
    with running_lab(command, tmp_path, dict(os.environ)) as (info, client):
        assert info["hostname"] == "127.0.0.1"
        assert httpx.get(f"{info['url']}api/contents").status_code == 403
        assert client.get("").headers["location"].startswith("/lab/tree/00_start_here.ipynb")
        assert client.get("api/contents/00_start_here.ipynb").json()["type"] == "notebook"
        assert info["root_dir"] == str(tmp_path.resolve() / "my-course")
