import json
import subprocess
import sys
from pathlib import Path

import pytest

from course_utils.cli import main
from course_utils.files import files_under
from course_utils.lessons import working_copy
from course_utils.lessons.links import relink
from course_utils.lessons.notebooks import read_notebook
from course_utils.passes import read_passes, record_pass

COPY = Path("my-course")
CHECKS = "exercises/lesson_00.py"


def test_copy_has_lessons_on_top_with_outputs_cleared_and_no_keys(course):
    assert main(["init"]) == 0
    assert {path.relative_to(COPY).as_posix() for path in files_under(COPY)} == {
        "00_hello.ipynb",
        "01_bye.ipynb",
        "README.md",
        "catalogue.toml",
        "start.py",
        "docs/models.md",
        CHECKS,
    }
    assert not (COPY / ".env").exists()
    cell = read_notebook(COPY / "00_hello.ipynb").cells[1]
    assert (cell.source, cell.outputs, cell.execution_count) == ("print(1)", [], None)


def test_links_follow_the_files(course):
    main(["init"])
    prose = read_notebook(COPY / "00_hello.ipynb").cells[0].source
    assert prose == "你好: [models](docs/models.md#Qwen), [next](01_bye.ipynb)"
    assert (COPY / "docs/models.md").read_bytes() == b"## Qwen\n[Bye](../01_bye.ipynb), code"
    assert (COPY / "README.md").read_bytes() == b"[Start](00_hello.ipynb)"


@pytest.mark.parametrize(
    "text", ["`tools[name](query)`", "```\nf[0](x)\n```", "[a](https://example.com)"]
)
def test_code_and_absolute_links_are_left_alone(text):
    assert relink(text, "docs/a.md", {"docs/a.md": "docs/a.md"}, Path()) == text


def test_second_run_has_nothing_to_do(course):
    working_copy.update(COPY)
    assert working_copy.update(COPY) == {}


def test_update_refreshes_untouched_files_and_names_the_changed_ones(course, capsys):
    main(["init"])
    (COPY / "00_hello.ipynb").write_bytes(b"my answers")
    (COPY / "README.md").write_bytes(b"my notes")
    (COPY / "01_bye.ipynb").unlink()
    (course / "README.md").write_bytes(b"new readme")
    (course / "notebooks" / CHECKS).write_bytes(b"CHECKS = 2")
    main(["init"])
    assert (COPY / CHECKS).read_bytes() == b"CHECKS = 2"
    said = capsys.readouterr().out
    assert f"{working_copy.UPDATED}:\n  {CHECKS}" in said
    assert f"{working_copy.ADDED}:\n  01_bye.ipynb" in said
    assert f"{working_copy.KEPT}:\n  00_hello.ipynb" in said
    assert f"{working_copy.KEPT_BEHIND}:\n  README.md" in said
    main(["init"])
    assert (COPY / "00_hello.ipynb").read_bytes() == b"my answers"
    assert (COPY / "README.md").read_bytes() == b"my notes"


def test_a_withdrawn_file_goes_only_if_untouched(course):
    working_copy.update(COPY)
    (COPY / "01_bye.ipynb").write_bytes(b"my answers")
    (course / "notebooks/01_bye.ipynb").unlink()
    (course / "notebooks" / CHECKS).unlink()
    assert working_copy.update(COPY)[working_copy.REMOVED] == [CHECKS]
    assert not (COPY / CHECKS).exists()
    assert (COPY / "01_bye.ipynb").read_bytes() == b"my answers"


def test_a_changed_module_holds_back_its_package_and_its_users_until_it_is_renamed(course):
    def publish(version, *names):
        for name in names:
            path = course / "notebooks" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            imports = "from shop.web import app" if name == "user.py" else ""
            path.write_text(f"{imports}\nVERSION = {version}", encoding="utf-8")

    lasting = ["shop/prices.py", "shop/web/app.py", "shop/web/routes.py", "user.py"]
    publish(1, *lasting, "shop/web/old.py")
    working_copy.update(COPY)
    (COPY / "shop/web/app.py").write_bytes(b"mine")
    assert working_copy.update(COPY) == {working_copy.KEPT: ["shop/web/app.py"]}

    publish(2, *lasting, "shop/web/new.py")
    (course / "notebooks/shop/web/old.py").unlink()
    kept = {
        working_copy.KEPT_BEHIND: ["shop/web/app.py"],
        working_copy.HELD: ["shop/web/old.py", "shop/web/routes.py", "user.py"],
    }
    assert working_copy.update(COPY) == kept | {
        working_copy.UPDATED: ["shop/prices.py"],
        working_copy.ADDED: ["shop/web/new.py"],
    }
    assert working_copy.update(COPY) == kept
    assert (COPY / "shop/web/routes.py").read_bytes().endswith(b"1")

    (COPY / "shop/web/app.py").rename(COPY / "shop/web/my_app.py")
    assert working_copy.update(COPY) == {
        working_copy.ADDED: ["shop/web/app.py"],
        working_copy.REMOVED: ["shop/web/old.py"],
        working_copy.UPDATED: ["shop/web/routes.py", "user.py"],
    }


@pytest.mark.parametrize("manifest", [b"", b"\xff\xfe{", b"[]", b'{"format": 1, "files": 3}'])
def test_a_damaged_manifest_costs_no_work(course, manifest):
    working_copy.update(COPY)
    (COPY / ".course.json").write_bytes(manifest)
    (COPY / CHECKS).write_bytes(b"mine")
    assert working_copy.update(COPY) == {working_copy.KEPT_BEHIND: [CHECKS]}
    assert (COPY / CHECKS).read_bytes() == b"mine"


def test_a_manifest_cannot_name_files_outside_the_copy(course):
    working_copy.update(COPY)
    Path("notes").write_bytes(b"mine")
    manifest = {"format": 1, "files": {"../notes": working_copy.digest(b"mine")}}
    (COPY / ".course.json").write_text(json.dumps(manifest), encoding="utf-8")
    working_copy.update(COPY)
    assert Path("notes").exists()


def test_a_newer_manifest_is_refused(course, capsys):
    working_copy.update(COPY)
    (COPY / ".course.json").write_bytes(b'{"format": 2}')
    assert main(["init"]) == 1
    assert "Update the course" in capsys.readouterr().err


def test_inside_a_copy_it_updates_that_copy(course, monkeypatch):
    main(["init", "我的 课程"])
    monkeypatch.chdir("我的 课程/docs")
    Path("models.md").unlink()
    main(["init"])
    assert [path.name for path in Path().iterdir()] == ["models.md"]


@pytest.mark.parametrize("place", [".", "notebooks", "notebooks/mine", "docs/mine", "README.md"])
def test_the_originals_are_never_a_target(course, place, capsys):
    before = {path: path.read_bytes() for path in files_under(course)}
    assert main(["init", str(course / place)]) == 1
    assert "folder" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in files_under(course)} == before


def test_a_copy_that_lost_its_hidden_files_is_still_one(course, monkeypatch):
    main(["init"])
    (COPY / ".course.json").unlink()
    monkeypatch.chdir(COPY)
    assert record_pass("lesson_00", "greet") == ""
    main(["init"])
    assert not COPY.exists()
    assert read_passes(Path()) == {"lesson_00": ["greet"]}


def test_start_py_works_inside_a_copy(tmp_path):
    working_copy.update(tmp_path / "copy")
    command = [sys.executable, "../start.py", "progress"]
    assert b"exercises passed" in subprocess.check_output(command, cwd=tmp_path / "copy/docs")
