import json

from course_utils.cli import bundle, main
from course_utils.errors import CourseError


def names(system, python):
    return [pin.partition("==")[0] for pin in bundle.pins_for(bundle.SYSTEMS[system], python)]


def test_pins_are_chosen_for_the_learners_computer():
    assert {"pywin32", "uv", "hatchling", "langgraph"} <= set(names("windows", "3.12"))
    assert {"pexpect", "appnope", "playwright"}.isdisjoint(names("windows", "3.12"))
    assert "appnope" in names("macos", "3.12")
    assert "overrides" in names("linux", "3.11")
    assert "overrides" not in names("linux", "3.12")


def test_bundle_has_the_course_and_none_of_the_instructors_files(tmp_path, monkeypatch, capsys):
    root, stick = tmp_path / "course", tmp_path / "stick"
    wanted = ["start.py", ".env.example", "notebooks/00_hello.ipynb"]
    for name in [*wanted, ".env", "notebooks/.env", "my-course/00_hello.ipynb", ".venv/x"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    monkeypatch.setattr(bundle, "COURSE_ROOT", root)
    monkeypatch.setattr(
        bundle, "download", lambda _, python, to, extras: (to / f"{python}.whl").touch()
    )
    assert main(["bundle", str(stick), "--system=windows", "--python=3.13", "--python=3.12"]) == 0
    made = {path.relative_to(stick).as_posix() for path in stick.rglob("*") if path.is_file()}
    assert made == {*wanted, "wheels/3.12.whl", "wheels/3.13.whl", "wheels/bundle.json"}
    label = json.loads((stick / "wheels/bundle.json").read_bytes())
    assert (label["platform"], label["pythons"]) == ("win32", ["3.12", "3.13"])
    assert "MB" in capsys.readouterr().out


def test_a_folder_in_use_is_refused(tmp_path, capsys):
    (tmp_path / "notes.txt").touch()
    assert main(["bundle", str(tmp_path), "--system=linux"]) == 1
    assert "new or empty folder" in capsys.readouterr().err


def test_a_failed_download_leaves_the_folder_ready_for_another_try(tmp_path, monkeypatch):
    def fail(_system, _python, wheels, _extras):
        (wheels / "half.whl").touch()
        raise CourseError("no network")

    monkeypatch.setattr(bundle, "download", fail)
    assert main(["bundle", str(tmp_path), "--system=linux"]) == 1
    assert not list(tmp_path.iterdir())


def test_the_site_goes_in_and_a_failed_build_leaves_nothing(tmp_path, monkeypatch, capsys):
    """The builder is a stand-in here; tests/site runs the real one."""
    root, stick = tmp_path / "course", tmp_path / "stick"
    for name in ["start.py", "tools/__init__.py", "tools/site.py"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("raise SystemExit(1)" * ("__" not in name), encoding="utf-8")
    monkeypatch.setattr(bundle, "COURSE_ROOT", root)
    monkeypatch.setattr(bundle, "download", lambda *arguments: None)
    assert main(["bundle", str(stick), "--system=linux", "--site"]) == 1
    assert "site could not be built" in capsys.readouterr().err and not list(stick.iterdir())

    builder = "import os, sys; os.makedirs(sys.argv[-1] + '/zh')"
    for name in ["start.py", "tools/site.py"]:
        (root / name).write_text(builder, encoding="utf-8")
    assert main(["bundle", str(stick), "--system=linux", "--site"]) == 0
    assert (stick / "site/zh").is_dir()
