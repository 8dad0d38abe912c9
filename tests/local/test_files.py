"""Finding and fetching a model's file. Nothing here runs one."""

import json
from types import SimpleNamespace

import pytest

from course_utils import CourseError, chat_model
from course_utils.cli import bundle, main
from course_utils.local import engine, models
from course_utils.local.download import download
from tests.local.conftest import NAME, WEIGHTS


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("local", r"Qwen3-4B-Q4_K_M.gguf is not downloaded yet.*`course model local`"),
        ("local:small", "`course model local:small`"),
        (f"local:{NAME}", f"`course model local:{NAME}`"),
        ("local:gone.gguf", "no model file at gone.gguf"),
        ("local:page.gguf", "not a GGUF model"),
        ("local:qwen3", "names no GGUF file"),
        ("local:a/../../b.gguf", "no model file"),
    ],
)
def test_a_cell_never_downloads_and_says_what_to_do(hub, env_file, setting, said):
    env_file.with_name("page.gguf").write_bytes(b"<html>")
    env_file.write_text(f"COURSE_MODEL={setting}", encoding="utf-8")
    with pytest.raises(CourseError, match=said):
        chat_model()
    assert not hub.requests


def test_too_little_memory_is_found_before_loading(env_file, monkeypatch):
    monkeypatch.setattr(engine.psutil, "virtual_memory", lambda: SimpleNamespace(available=1e8))
    with pytest.raises(CourseError, match=r"needs 0\.5 GB of memory, and 0\.1 GB is free"):
        engine.Engine(env_file, 512, 1).port()


@pytest.mark.parametrize("resumes", [True, False])
def test_a_download_states_its_size_and_carries_on_after_a_break(hub, store, resumes):
    said, hub.cut_at, hub.resumes = [], 1000, resumes
    with pytest.raises(CourseError, match="same command again"):
        download([NAME], said.append)
    assert not (store / NAME).exists()
    hub.cut_at = 0
    download([NAME], said.append)
    assert hub.requests[-1].headers["range"] == "bytes=1000-"
    assert (store / NAME).read_bytes() == WEIGHTS.encode()
    download([NAME], said.append)
    assert said == ["0 MB to download from 127.0.0.1."] * 2


def test_a_damaged_download_is_not_kept(hub, store):
    (store / NAME).parent.mkdir(parents=True)
    (store / f"{NAME}.part").write_bytes(b"an older file")
    with pytest.raises(CourseError, match="arrived damaged"):
        download([NAME])
    download([NAME])
    assert (store / NAME).read_bytes() == WEIGHTS.encode()


def test_a_full_disk_or_a_wrong_name_fetches_nothing(hub, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(CourseError, match="Make room"):
        download([NAME])
    with pytest.raises(CourseError, match=r"HTTP 404.*--mirror"):
        download(["lantern/none/none.gguf"])
    assert {request.method for request in hub.requests} == {"HEAD"}


def test_a_bundle_carries_the_models_and_their_packages(hub, store, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(bundle, "copy_course", lambda folder: None)
    monkeypatch.setattr(bundle, "download", lambda *_: None)
    (store / "a/b").mkdir(parents=True)
    (store / "a/b/model.onnx").touch()
    monkeypatch.setattr(bundle.install, "embedder_files", lambda name: ["a/b/model.onnx"])
    assert main(["bundle", "stick", "--system=linux", f"--model=local:{NAME}", "--embeddings"]) == 0
    assert f"start.py model local:{NAME} --embeddings local`" in capsys.readouterr().out
    assert json.loads((tmp_path / "stick/wheels/bundle.json").read_bytes())["extras"] == ["local"]
    pins = " ".join(bundle.pins_for(bundle.SYSTEMS["windows"], "3.12", ["local"]))
    assert "xllamacpp==" in pins and "fastembed==" in pins

    monkeypatch.setattr(models, "BUNDLED", tmp_path / "stick/models")
    assert models.chat_file(NAME) == tmp_path / "stick/models" / NAME
    assert models.stored("a/b/model.onnx") == tmp_path / "stick/models/a/b/model.onnx"
