"""A wheel and a git URL each give a whole course, far from any checkout."""

import os
import shutil
import sys

import pytest

from course_utils.lessons.catalogue import lesson_paths
from course_utils.paths import COURSE_ROOT
from tests.guards import FOLDER as GUARDS
from tests.install.conftest import INSTALL_ENV, program, run
from tests.labs import running_lab

pytestmark = pytest.mark.full
UV = [sys.executable, "-m", "uv", "--system-certs"]
PINS = COURSE_ROOT / "requirements.txt"
LESSONS = [path.name for path in lesson_paths()]


def assert_course_works(venv, home, lessons):
    home.mkdir()
    course, env = program(venv, "course"), os.environ | {"PYTHONPATH": GUARDS}
    with running_lab([course, "lab"], home, env) as (_info, client):
        listed = {entry["name"] for entry in client.get("api/contents").json()["content"]}
    assert {*LESSONS, "exercises", "concierge", "docs"} <= listed
    said = run(course, "refresh", *lessons, cwd=home / "my-course", env=env)
    assert said.count(".ipynb: saved") == len(lessons)


def test_a_wheel_runs_every_lesson_on_its_declared_dependencies(source, scratch):
    (source / "notebooks/.env").write_text("OPENAI_API_KEY=secret", encoding="utf-8")
    shutil.copy(COURSE_ROOT / ".gitignore", source)
    run(*UV, "build", "--wheel", "-b", "requirements-extras.txt", "-o", scratch, cwd=source)
    shutil.rmtree(source)
    [wheel] = scratch.glob("*.whl")
    venv = scratch / "venv"
    run(*UV, "venv", "--python", sys.executable, venv)
    run(*UV, "pip", "install", "--python", venv, "-c", PINS.name, wheel, cwd=PINS.parent)
    assert not list(venv.glob("**/course_utils/**/.env"))
    assert_course_works(venv, scratch / "home", LESSONS)


def test_pip_installs_from_a_git_url(source, scratch):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    env = INSTALL_ENV | {"GIT_CONFIG_GLOBAL": os.devnull}
    for arguments in (["init"], ["add", "."], ["commit", "-m", "The course"]):
        run(*git, *arguments, cwd=source, env=env)
    venv = scratch / "venv"
    run(sys.executable, "-m", "venv", venv)
    # uv fetches the dependencies, which pip would spend minutes on; pip checks them.
    run(*UV, "pip", "install", "--python", venv, "-r", PINS.name, cwd=PINS.parent)
    run(program(venv, "pip"), "install", f"git+{source.as_uri()}")
    source.rename(scratch / "gone")
    # Between them these need the exercises, data/ and concierge/.
    assert_course_works(venv, scratch / "home", [LESSONS[n] for n in (0, 16, 19)])
