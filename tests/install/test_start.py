"""start.py's decisions, with nothing really installed."""

import ast
import json
import sys

import pytest

import start
from tests.install.conftest import run


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Point start.py at an empty project, and record the installs that it asks for."""
    for name in (start.PINS, start.EXTRA_PINS, "pyproject.toml", "python"):
        (tmp_path / name).touch()
    for name in ("ROOT", "VENV", "WHEELS"):
        monkeypatch.setattr(start, name, tmp_path)
    monkeypatch.setattr(start, "PYTHON", tmp_path / "python")
    asked = []
    monkeypatch.setattr(start, "install", asked.append)
    return asked


def test_installs_once_and_again_only_for_an_extra_or_new_pins(installs, tmp_path):
    for extras in ([], [], ["local"], ["local"], []):
        start.set_up(extras)
    assert installs == [[], ["local"]]
    (tmp_path / start.PINS).write_bytes(b"langgraph==2")
    start.set_up([])
    assert installs == [[], ["local"], []]


def test_a_failed_extra_leaves_the_course_usable(installs, monkeypatch):
    start.set_up([])
    monkeypatch.setattr(start, "install", sys.exit)
    start.set_up([])
    for _attempt in range(2):
        with pytest.raises(SystemExit):
            start.set_up(["local"])
        start.set_up([])


def test_a_bundle_for_another_python_says_so(installs, tmp_path):
    label = {"format": 1, "system": "windows", "platform": sys.platform, "pythons": ["3.1"]}
    (tmp_path / "bundle.json").write_text(json.dumps(label), encoding="utf-8")
    with pytest.raises(SystemExit, match=r"for Python 3\.1 on windows"):
        start.bundled_wheels([])


def test_pip_settings_reach_uv_in_pips_order():
    settings = start.uv_settings(
        ":env:.trusted-host='env.example'\n"
        "install.index-url='https://install.example/simple'\n"
        "global.index-url='https://global.example/simple'\n"
        "global.extra-index-url='\\nhttps://a.example/?x=1\\nhttps://b.example'\n"
        "global.trusted-host='global.example'\n"
    )
    assert settings["UV_DEFAULT_INDEX"] == "https://install.example/simple"
    assert settings["UV_INDEX"] == "https://a.example/?x=1 https://b.example"
    assert settings["UV_INSECURE_HOST"] == "env.example"
    # An extra index may hold a pinned version for another Python only.
    assert settings["UV_INDEX_STRATEGY"] == "unsafe-best-match"


@pytest.mark.parametrize("version", [(3, 8), (3, 10), (3, 15)])
def test_an_unsupported_python_gets_one_sentence(version):
    code = f"import runpy, sys; sys.version_info = {version}; runpy.run_path({start.__file__!r})"
    said = run(sys.executable, "-c", code, status=1)
    assert said == "The course needs Python 3.11 to 3.14, and this is Python {}.{}.\n".format(
        *version
    )


def test_an_old_python_can_parse_it():
    ast.parse((start.ROOT / "start.py").read_bytes(), feature_version=(3, 6))


def test_words_go_to_course_in_utf8_mode_with_bytecode_saved(installs, monkeypatch):
    monkeypatch.setattr(start.os, "environ", {"PYTHONDONTWRITEBYTECODE": "1"})
    monkeypatch.setattr(start, "hand_over", lambda *words: (words, dict(start.os.environ)))
    words, env = start.main(["progress", "--csv"])
    assert words == ("course_utils.cli", "progress", "--csv")
    assert env["PYTHONUTF8"] == "1"
    assert "PYTHONDONTWRITEBYTECODE" not in env
