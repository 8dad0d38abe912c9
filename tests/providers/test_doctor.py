import sys
from pathlib import Path

import pytest

from course_utils.cli import doctor, main
from tests.mocks.minds import PROSE, saying
from tests.mocks.provider import KEY


@pytest.fixture
def examine(env_file, monkeypatch, capsys):
    """Run the doctor, less the slow kernel check; give its exit code, faults and report."""
    monkeypatch.setattr(doctor, "kernel", lambda: "not started")

    def run():
        code, report = main(["doctor"]), capsys.readouterr().out
        faults = [line.split()[1] for line in report.splitlines() if line.startswith("FAULT")]
        assert code == bool(faults)
        assert KEY not in report
        return faults, report

    return run


def test_a_fresh_install_is_well(env_file, capsys):
    assert main(["doctor"]) == 0, capsys.readouterr().out
    report = capsys.readouterr().out
    assert "COURSE_MODEL=offline (from the default)" in report
    assert "starts, and imports course_utils" in report


@pytest.mark.parametrize("provider", ["qwen", "tongyi"])
def test_a_real_provider_gets_four_calls(serve, examine, provider):
    mock = serve(provider)
    faults, report = examine()
    assert faults == []
    assert len(mock.requests) == 4
    assert f"COURSE_MODEL={provider}:qwen-plus (from" in report


def test_a_wrong_key_is_traced_to_the_environment(serve, examine, monkeypatch):
    serve("tongyi")
    monkeypatch.setenv("DASHSCOPE_API_KEY", "stale-0123456789")
    faults, report = examine()
    assert faults == ["Chat", "Embeddings"]
    assert "DASHSCOPE_API_KEY=[hidden] (from the environment, which beats .env)" in report
    assert "stale-" not in report


def test_a_model_that_only_talks(serve, examine):
    serve("compatible", saying(PROSE))
    assert examine()[0] == ["Tools", "Structure"]


def test_the_report_hides_passwords_and_the_home_folder(env_file, examine, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: env_file.parent)
    lines = [
        "COURSE_POSTGRES_URL=host=db password=hunter2",
        "COURSE_BASE_URL=https://mei:hunter2@example.com/v1?key=hunter2",
    ]
    env_file.write_text("\n".join(lines), encoding="utf-8")
    report = examine()[1]
    assert "example.com/v1" in report
    assert "hunter2" not in report
    assert str(env_file.parent) not in report


def test_a_broken_install_is_reported_in_full(env_file, examine, monkeypatch):
    pins = env_file.with_name("pins.txt")
    lines = ["# pins", "langgraph==0.0.1", "absent==1", "elsewhere==1 ; sys_platform == 'none'"]
    pins.write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.setattr("course_utils.pins.CORE", pins)
    monkeypatch.setitem(sys.modules, "course_utils.display.graph", None)
    env_file.write_text("COURSE_MODEL: qwen", encoding="utf-8")
    faults, report = examine()
    assert faults == ["Packages", "Drawing", "Settings"]
    assert "not 0.0.1; absent is missing." in report


def test_a_missing_windows_runtime_is_named(examine, monkeypatch):
    def fail(name):
        raise ImportError("DLL load failed while importing _extra")

    monkeypatch.setattr(doctor, "import_module", fail)
    faults, report = examine()
    assert faults == ["Libraries"]
    assert "pymupdf is installed, but needs Microsoft's Visual C++ runtime" in report
