"""A wheel and a git URL each give a whole course, far from any checkout."""

import ast
import os
import shutil
import sys

import pytest

from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.paths import COURSE_ROOT
from tests.guards import FOLDER as GUARDS
from tests.install.conftest import INSTALL_ENV, program, run
from tests.labs import running_lab

pytestmark = pytest.mark.full
UV = [sys.executable, "-m", "uv", "--system-certs"]
PINS = COURSE_ROOT / "requirements.txt"
LESSONS = [path.name for path in lesson_paths()]


def every_import():
    """Each import in a lesson, in the code beside them and in the helpers, bar the extras'."""
    notebooks = map(read_notebook, lesson_paths())
    sources = [cell.source for each in notebooks for cell in each.cells if cell.cell_type == "code"]
    for folder in ("notebooks", "course_utils"):
        sources += [path.read_text("utf-8") for path in (COURSE_ROOT / folder).rglob("*.py")]
    modules = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    optional = ("fastembed", "huggingface_hub", "xllamacpp")
    left_out = (*optional, "assistant", "checklist")  # these two come from `course new`
    return "import " + ", ".join(sorted(name for name in modules if not name.startswith(left_out)))


def assert_course_works(venv, home, lessons):
    home.mkdir()
    course, env = program(venv, "course"), os.environ | {"PYTHONPATH": GUARDS}
    with running_lab([course, "lab"], home, env) as (_info, client):
        listed = {entry["name"] for entry in client.get("api/contents").json()["content"]}
    assert {*LESSONS, "exercises", "concierge", "docs", "README.md", ".env.example"} <= listed
    said = run(course, "refresh", *(LESSONS[n] for n in lessons), cwd=home / "my-course", env=env)
    assert said.count(".ipynb: saved") == len(lessons)

    run(course, "init", "--lang", "zh", "中文", cwd=home, env=env)
    del env["COURSE_LANG"]
    run(course, "refresh", LESSONS[0], cwd=home / "中文", env=env)
    lesson = (home / "中文" / LESSONS[0]).read_text(encoding="utf-8")
    assert "从这里开始" in lesson
    run(course, "new", "project", cwd=home, env=env)
    assert (home / "project/agent_service/page/languages.json").is_file()
    del env["COURSE_MODEL"]
    run(course, "model", "offline", cwd=home / "中文", env=env)
    assert "COURSE_MODEL=offline" in (home / "中文/.env").read_text(encoding="utf-8")


def test_a_wheel_and_then_a_git_url_work_on_the_declared_dependencies(source, scratch):
    (source / "notebooks/.env").write_text("OPENAI_API_KEY=secret", encoding="utf-8")
    shutil.copy(COURSE_ROOT / ".gitignore", source)
    run(*UV, "build", "--wheel", "-b", "requirements-extras.txt", "-o", scratch, cwd=source)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "The course"]):
        run(*git, *arguments, cwd=source, env=INSTALL_ENV | {"GIT_CONFIG_GLOBAL": os.devnull})
    repository = source.rename(scratch / "repository")
    [wheel] = scratch.glob("*.whl")
    venv = scratch / "venv"
    run(sys.executable, "-m", "venv", venv)
    run(*UV, "pip", "install", "--python", venv, "-c", PINS.name, wheel, cwd=PINS.parent)
    assert not list(venv.glob("**/course_utils/**/.env"))
    # Between them these need the exercises, data/ and concierge/.
    assert_course_works(venv, scratch / "wheel", [1, 16, 19])
    run(program(venv, "python"), "-c", every_import(), cwd=scratch / "wheel/my-course")

    run(*UV, "pip", "uninstall", "--python", venv, "langgraph-course")
    run(program(venv, "pip"), "install", f"git+{repository.as_uri()}")
    repository.rename(scratch / "gone")
    assert_course_works(venv, scratch / "git", [16])
