import os
import re

import pytest
from langsmith.utils import tracing_is_enabled

from course_utils import CourseError, chat_model, embeddings, settings, web_search
from course_utils.offline.model import OfflineChatModel
from course_utils.paths import COURSE_ROOT
from course_utils.providers import tracing
from course_utils.settings import choice, lookup, redact, setting
from tests.mocks.provider import KEY

MODEL = "COURSE_MODEL=qwen:qwen-plus"


def chosen():
    return choice("COURSE_MODEL", ["offline"], ["qwen"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk", "big5"]
)
def test_any_encoding_and_line_end(env_file, encoding, line_end):
    lines = [MODEL, "# 上面是模型，下面是金卡", f"DASHSCOPE_API_KEY={KEY}"]
    env_file.write_bytes(line_end.join(lines).encode(encoding))
    assert chosen() == ("qwen", "qwen-plus")
    assert setting("DASHSCOPE_API_KEY") == KEY


def test_a_line_appended_by_powershell(env_file):
    env_file.write_bytes(b"COURSE_MODEL=offline\n" + f"{MODEL}\r\n".encode("utf-16-le"))
    assert chosen() == ("qwen", "qwen-plus")


@pytest.mark.parametrize(
    "line",
    [
        "  COURSE_MODEL = Qwen : qwen-plus  ",
        'COURSE_MODEL="QWEN:qwen-plus" # mine',
        "COURSE_MODEL='qwen:qwen-plus'",
        "COURSE_MODEL=“qwen:qwen-plus”",
        "COURSE_MODEL＝qwen：qwen-plus",
        "COURSE_MODEL=\u00a0qwen:qwen-plus\u200b",
        "course_model=qwen:qwen-plus\t# 模型",
        f"export {MODEL}",
        f"set {MODEL}",
        '$env:COURSE_MODEL = "qwen:qwen-plus"',
        f'OTHER="never closed\n{MODEL}\nANOTHER="x"',
        f"COURSE_MODEL=offline\n{MODEL}\nCOURSE_MODEL= # none",
    ],
)
def test_a_line_as_people_type_it(env_file, line):
    env_file.write_text(line, encoding="utf-8")
    assert chosen() == ("qwen", "qwen-plus")


def test_a_model_keeps_its_case_and_a_value_its_dollar_sign(env_file):
    env_file.write_text("COURSE_MODEL=qwen:Qwen/Q3:8B\nCOURSE_API_KEY=a${HOME}#b", encoding="utf-8")
    assert chosen() == ("qwen", "Qwen/Q3:8B")
    assert setting("COURSE_API_KEY") == "a${HOME}#b"


def test_the_nearest_file_counts_and_the_environment_beats_it(env_file, monkeypatch):
    env_file.write_text(MODEL, encoding="utf-8")
    lessons = env_file.parent / "我的 课程"
    (lessons / ".env").mkdir(parents=True)  # a virtual environment, not a file
    monkeypatch.chdir(lessons)
    assert lookup("COURSE_MODEL") == ("qwen:qwen-plus", f"{env_file}, line 1")
    (lessons / ".env.txt").write_text("COURSE_MODEL=qwen:nearer", encoding="utf-8")
    assert chosen() == ("qwen", "nearer")
    assert "COURSE_MODEL" not in os.environ
    monkeypatch.setenv("COURSE_MODEL", '"qwen:exported" ')
    assert chosen() == ("qwen", "exported")
    monkeypatch.setenv("COURSE_MODEL", "")
    assert chosen() == ("offline", "")


def test_an_edit_counts_at_the_next_call(env_file):
    assert isinstance(chat_model(), OfflineChatModel)
    env_file.write_text(f"{MODEL}\nDASHSCOPE_API_KEY=...\nBAILIAN_API_KEY={KEY}", encoding="utf-8")
    assert chat_model().endpoint.key_setting == "BAILIAN_API_KEY"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("COURSE_MODEL=qwne:qwen-plus", r"COURSE_MODEL .*line 1.*Did you mean qwen:qwen-plus\?"),
        ("COURSE_MODEL=qwen", r"Did you mean qwen:NAME\?"),
        ("COURSE_MODEL=qwen-plus", "Use one of: offline, local, .*qwen:NAME"),
        (f"COURSE_MODEL={KEY}", "COURSE_MODEL is '.hidden.'"),
        ("COURSE_MODLE=qwen:qwen-plus", r"no setting COURSE_MODLE.*Did you mean COURSE_MODEL\?"),
        ("COURSE-MODEL=qwen", r"no setting COURSE-MODEL.*Did you mean COURSE_MODEL\?"),
        ("course model=qwen", "Write it as COURSE_MODEL=value"),
        (f"DASHSCOPE-API-KEY={KEY}", "Write it as DASHSCOPE_API_KEY=value"),
        ("COURSE_MODEL: qwen:qwen-plus", "line 1. Write it as COURSE_MODEL=value"),
        (f'\nDASHSCOPE_API_KEY="{KEY}', "line 2. Write it as DASHSCOPE_API_KEY=value"),
        ("{\\rtf1\\ansi " + MODEL, "plain text"),
        (MODEL, "DASHSCOPE_API_KEY or BAILIAN_API_KEY is not set"),
        (f"{MODEL}\nDASHSCOPE_API_KEY=sk-xxxxxxxx", "DASHSCOPE_API_KEY .* is a placeholder"),
        (f"{MODEL}\nDASHSCOPE_API_KEY=your-api-key", "is a placeholder"),
        (f"{MODEL}\nDASHSCOPE_API_KEY=<key>", "is a placeholder"),
        (f"{MODEL}\nDASHSCOPE_API_KEY={KEY}。", "a character that no key has"),
        (f"{MODEL}\nCOURSE_BASE_URL=localhost:8000", "COURSE_BASE_URL .* is not a base URL"),
        (f"{MODEL}\nCOURSE_BASE_URL=http://host:port/v1", "is not a base URL"),
        (MODEL + "\nCOURSE_BASE_URL=https://{workspace}.example.com", "is not a base URL"),
        ("COURSE_MODEL=compatible:llama", "COURSE_BASE_URL is not set"),
        (f"{MODEL}\nDASHSCOPE_API_KEY={KEY}\nCOURSE_TIMEOUT=soon", "COURSE_TIMEOUT must be"),
        ("COURSE_EMBEDDINGS=deepseek:any", "COURSE_EMBEDDINGS .* Use one of: offline, local"),
        ("COURSE_SEARCH=online", "COURSE_SEARCH .* Use one of: offline, live"),
        ("COURSE_SEARCH=live", "TAVILY_API_KEY is not set"),
        ("LANGSMITH_TRACING=true", "LANGSMITH_API_KEY is not set"),
    ],
)
def test_a_mistake_names_the_setting_and_the_fix(env_file, text, message):
    env_file.write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=message) as caught:
        chat_model(), embeddings(), web_search()
    assert KEY not in str(caught.value)


def test_redact(env_file):
    env_file.write_text("COURSE_API_KEY=0123456789", encoding="utf-8")
    text = "0123456789 密钥sk-abcd**ef postgresql://mei:p@ss@db/x task-list"
    assert redact(text) == "[hidden] 密钥[hidden] postgresql://[hidden]@db/x task-list"


def test_the_example_file_lists_the_settings_and_changes_nothing(env_file):
    example = (COURSE_ROOT / ".env.example").read_text(encoding="ascii")
    listed = set(re.findall(r"^(?:# )?(\w+)=", example, re.MULTILINE))
    assert listed == set(settings.NAMES) - {"BAILIAN_API_KEY"}
    env_file.write_text(example, encoding="utf-8")
    assert settings.file_entries() == {}


def test_tracing_follows_the_file(env_file, monkeypatch):
    monkeypatch.setattr(tracing, "_client", lambda key, url: None)  # a real one calls its server
    for text, on in [("", False), ("LANGSMITH_TRACING=true", True), ("", False)]:
        env_file.write_text(f"LANGSMITH_API_KEY={KEY}\n{text}", encoding="utf-8")
        chat_model()
        assert tracing_is_enabled() == on
