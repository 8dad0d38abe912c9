"""`course new` writes a project that stands alone."""

import os
import re
import sys

import pytest

from course_utils.cli import main
from course_utils.files import files_under
from course_utils.pins import CORE
from tests.install.conftest import INSTALL_ENV, program, run
from tests.mocks.provider import KEY, MockProvider


def test_it_names_nothing_of_the_course_and_refuses_a_folder_in_use(tmp_path, capsys):
    assert main(["new", str(tmp_path)]) == 0
    files = {path: path.read_text(encoding="utf-8") for path in files_under(tmp_path)}
    assert not [p for p, text in files.items() if re.search("course_utils|concierge", text, re.I)]
    assert '"langgraph>=1.' in files[tmp_path / "pyproject.toml"]
    assert ".env" in (tmp_path / ".gitignore").read_text(encoding="utf-8").split()
    assert main(["new", str(tmp_path)]) == 1
    assert "is not empty" in capsys.readouterr().err


@pytest.mark.full
def test_in_a_fresh_environment_its_tests_pass_and_its_service_holds(scratch):
    project = scratch / "我的 项目"
    main(["new", str(project)])
    uv = [sys.executable, "-m", "uv", "--system-certs"]
    run(*uv, "venv", "--python", sys.executable, cwd=project)
    run(*uv, "pip", "install", "--python=.venv", "-c", CORE, "-e", ".", "--group=dev", cwd=project)
    python = program(project / ".venv", "python")
    guarded = INSTALL_ENV | {"PYTHONPATH": os.environ["PYTHONPATH"].split(os.pathsep)[0]}
    assert "5 passed" in run(python, "-m", "pytest", cwd=project, env=guarded)
    assert "Set SERVICE_SECRET" in run(python, "-m", "assistant", cwd=project, status=1)
    with MockProvider("qwen") as mock:
        settings = (
            f"MODEL=qwen:qwen-plus\nMODEL_API_KEY={KEY}\nMODEL_BASE_URL={mock.origin}{mock.base}"
        )
        (project / ".env").write_text(settings, encoding="utf-8-sig")
        said = run(python, "checklist.py", cwd=project, env=guarded)
    assert said.count("ok     ") == 7
