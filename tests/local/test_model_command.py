import io
import os

import pytest

from course_utils.cli import doctor, main
from course_utils.dotenv_file import write_settings
from course_utils.settings import setting
from tests.local.conftest import NAME
from tests.mocks.provider import KEY, MockProvider


@pytest.fixture
def course_model(env_file, monkeypatch, capsys):
    def run(*words, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        code, said = main(["model", *words]), "".join(capsys.readouterr())
        assert code == status, said
        assert KEY not in said
        return said

    return run


def test_the_choices_are_offered_with_their_costs(course_model, env_file):
    assert "2.5 GB" in course_model()
    assert env_file.read_bytes() == b""
    course_model(typed="1\n")
    assert env_file.read_bytes() == b"COURSE_MODEL=offline\n"


def test_a_key_is_asked_for_saved_and_tried_and_other_lines_stay(course_model, env_file):
    env_file.write_bytes("# 我的设置\r\nexport course_model=offline\r\nOTHER='a b'".encode("gbk"))
    with MockProvider("qwen") as mock:
        address = mock.origin + mock.base
        said = course_model("qwen:qwen-plus", "--base-url", address, typed=f" {KEY}\n")
        assert "calls get_weather" in said
        assert "Using DASHSCOPE_API_KEY" in course_model("qwen:qwen-plus")
    assert env_file.read_bytes().decode().split("\r\n") == [
        "# 我的设置",
        "COURSE_MODEL=qwen:qwen-plus",
        "OTHER='a b'",
        f"COURSE_BASE_URL={address}",
        f"DASHSCOPE_API_KEY={KEY}",
        "",
    ]
    assert os.name == "nt" or env_file.stat().st_mode & 0o077 == 0


def test_on_a_terminal_the_key_is_not_echoed(serve, monkeypatch):
    serve("deepseek")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda question: "sk-a-wrong-one")
    assert main(["model", "deepseek:deepseek-flash", "--new-key"]) == 1
    assert setting("DEEPSEEK_API_KEY") == "sk-a-wrong-one"


def test_one_providers_key_never_goes_to_anothers_address(serve, course_model, monkeypatch):
    mock = serve("compatible")
    monkeypatch.setattr(doctor, "check_models", lambda **_: [True])
    assert "Server: https://api.deepseek.com" in course_model("deepseek:any", typed=KEY)
    assert setting("COURSE_BASE_URL") == ""
    assert not mock.requests


@pytest.mark.parametrize(
    ("words", "typed", "said"),
    [
        (["qwne:qwen-plus"], "", "Did you mean qwen:qwen-plus"),
        (["qwen:qwen-plus"], "", "No key was given"),
        (["qwen:qwen-plus"], "your-key", "placeholder"),
        (["compatible:llama"], "localhost", "not a base URL"),
        (["local:gone.gguf"], "", "no model file"),
    ],
)
def test_a_mistake_saves_nothing(course_model, env_file, words, typed, said):
    assert said in course_model(*words, typed=typed, status=1)
    assert env_file.read_bytes() == b""


def test_a_local_model_comes_from_the_mirror(course_model, hub, store, monkeypatch):
    monkeypatch.delenv("HF_ENDPOINT")
    monkeypatch.setattr(doctor, "check_models", lambda **_: [True])
    assert "MB to download" in course_model(f"local:{NAME}", "--mirror", hub.origin)
    assert (store / NAME).is_file()
    assert (setting("COURSE_MODEL"), setting("HF_ENDPOINT")) == (f"local:{NAME}", hub.origin)


def test_a_setting_in_the_shell_is_pointed_out(course_model, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "qwen:old")
    assert "COURSE_MODEL is set in your shell" in course_model("offline")


@pytest.mark.parametrize("path", [r"C:\new models\梅's #1.gguf", r"D:\new\a.gguf", "/a b/c.gguf"])
def test_any_path_reads_back_as_it_was_written(env_file, path):
    write_settings({"COURSE_MODEL": f"local:{path}"})
    assert setting("COURSE_MODEL") == f"local:{path}"
