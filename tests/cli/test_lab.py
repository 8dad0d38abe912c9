import os
import subprocess
import sys
import sysconfig

import httpx
import pytest

from course_utils.cli.lab import jupyter_arguments
from course_utils.lessons.terminal import shell_command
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
        news = client.get("lab/api/settings/@jupyterlab/apputils-extension:notification").json()
        assert news["schema"]["properties"]["fetchNews"]["default"] == "false"


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_the_terminals_python_is_ours_whatever_the_start_up_file_does(tmp_path, monkeypatch):
    (tmp_path / "python").touch(0o755)
    (tmp_path / ".bashrc").write_text('PATH="$HOME:$PATH"; MINE=kept', encoding="utf-8")
    monkeypatch.setattr(os, "environ", {**os.environ, "HOME": str(tmp_path), "SHELL": "/bin/bash"})
    command = [*shell_command(tmp_path), "-ic", "echo $MINE; command -v python"]
    said = subprocess.run(
        command, env=os.environ, capture_output=True, text=True, start_new_session=True
    ).stdout
    assert said.split() == ["kept", os.path.join(sysconfig.get_path("scripts"), "python")]
