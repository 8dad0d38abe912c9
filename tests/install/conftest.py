import os
import shutil
import subprocess

import pytest

from conftest import USER_ENVIRONMENT
from course_utils.cli.bundle import copy_course
from course_utils.settings import OFFLINE_SETTINGS

# Installing needs the user's mirror and proxy, and none of this Python's packages.
INSTALL_ENV = {**USER_ENVIRONMENT, **OFFLINE_SETTINGS, "PYTHONPATH": "", "PYTHONUTF8": "1"}
INSTALL_ENV.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run compiles the libraries again


def run(*command, cwd=None, env=INSTALL_ENV, status=0):
    """Run a command to its end, check its exit status, and return all that it printed."""
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    result = subprocess.run(command, cwd=cwd, env=env, timeout=1200, errors="replace", **output)
    assert result.returncode == status, result.stdout[-5000:]
    return result.stdout


def program(venv, name):
    return shutil.which(name, path=venv / ("Scripts" if os.name == "nt" else "bin"))


@pytest.fixture
def scratch(tmp_path):
    """A folder that is deleted at once: pytest keeps its own, and an install is a gigabyte."""
    yield tmp_path
    shutil.rmtree(tmp_path, ignore_errors=True)


@pytest.fixture
def source(scratch):
    """A fresh copy of the course, at an awkward path."""
    copy_course(scratch / "我的 课程")
    return scratch / "我的 课程"
