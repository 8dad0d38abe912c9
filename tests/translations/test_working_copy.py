"""A working copy in Chinese: choosing it, keeping it, and switching with nothing lost."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from course_utils import language
from course_utils.cli import main
from course_utils.cli.lab import write_lab_settings
from course_utils.language import _
from course_utils.lessons.edition import Edition
from course_utils.lessons.merging import source_of
from course_utils.passes import read_passes, record_pass
from course_utils.paths import COURSE_ROOT, NOTEBOOKS

LESSON = Path("my-course/04_state_and_reducers.ipynb")
CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("COURSE_LANG", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C")


def sources(path, kind):
    return [source_of(c) for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == kind]


def title():
    return sources(LESSON, "markdown")[0].splitlines()[0]


def test_prose_pictures_and_docs_are_chinese_and_code_is_the_same(capsys):
    assert main(["init", "--lang", "zh"]) == 0
    assert CHINESE.search(capsys.readouterr().out)
    for original in NOTEBOOKS.glob("*.ipynb"):
        ours = Path("my-course", original.name)
        assert sources(ours, "code") == sources(original, "code")
        assert all(map(CHINESE.search, sources(ours, "markdown")))
    for name in ("README.md", "docs/install.md", "docs/images/mcp.svg"):
        assert CHINESE.search(Path("my-course", name).read_text(encoding="utf-8")[:400])
    readme = unquote(Path("my-course/docs/install.md").read_text(encoding="utf-8"))
    assert "(#updates)" in readme and '<div id="updates"></div>\n\n### 更新' in readme
    assert "<!--" not in readme


def test_the_copy_remembers_and_speaks_its_language(monkeypatch, capsys):
    main(["init", "--lang", "zh-CN"])
    main(["init"])
    assert title() == "# 4. 状态与归约函数"
    capsys.readouterr()
    main(["progress"])
    assert CHINESE.search(capsys.readouterr().out)
    assert _("Added") == "Added"  # a program beside the copy, such as the tests, is not in it
    monkeypatch.chdir("my-course/docs")
    assert _("Added") == "已添加"


def test_switching_there_and_back_keeps_answers_notes_and_progress(monkeypatch):
    main(["init"])
    notebook = json.loads(LESSON.read_bytes())
    next(c for c in reversed(notebook["cells"]) if c["cell_type"] == "code")["source"] = "mine = 1"
    notebook["cells"].append({"id": "n", "cell_type": "markdown", "metadata": {}, "source": "Mine"})
    LESSON.write_text(json.dumps(notebook), encoding="utf-8")
    code, prose = sources(LESSON, "code"), sources(LESSON, "markdown")
    with monkeypatch.context() as inside:
        inside.chdir("my-course")
        record_pass("lesson_04", "packed_bag")

    main(["init", "--lang", "zh"])
    assert title() == "# 4. 状态与归约函数"
    assert (sources(LESSON, "code"), sources(LESSON, "markdown")[-1]) == (code, "Mine")
    main(["init", "--lang", "en"])
    assert (sources(LESSON, "code"), sources(LESSON, "markdown")) == (code, prose)
    assert read_passes(LESSON.parent) == {"lesson_04": ["packed_bag"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_setting_counts_as_soon_as_it_is_saved(encoding):
    assert _("Added") == "Added"
    Path(".env").write_text("COURSE_LANG=zh\n", encoding=encoding)
    assert _("Added") == "已添加"


def test_the_flag_beats_the_setting_and_says_so(monkeypatch, capsys):
    monkeypatch.setenv("COURSE_LANG", "zh")
    main(["init"])
    assert CHINESE.search(title())
    main(["init", "--lang", "en"])
    assert title() == "# 4. State and reducers"
    assert "COURSE_LANG is zh in the environment" in capsys.readouterr().out


def test_an_unknown_language_is_refused_before_anything_is_written(capsys):
    assert main(["init", "--lang", "cn"]) == 1
    assert "no language 'cn' (from --lang). Use one of: en, zh." in capsys.readouterr().err
    assert not LESSON.parent.exists()


def test_a_chinese_system_is_told_once_how_to_switch(monkeypatch, capsys):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    main(["init"])
    assert "--lang zh" in capsys.readouterr().out and title() == "# 4. State and reducers"
    main(["init"])
    assert "--lang zh" not in capsys.readouterr().out


def test_jupyterlab_has_menus_in_every_language(tmp_path):
    from jupyterlab_server.translation_utils import get_language_packs

    write_lab_settings(tmp_path, "zh")
    settings = json.loads((tmp_path / "overrides.json").read_bytes())
    assert settings["@jupyterlab/translation-extension:plugin"] == {"locale": "zh_CN"}
    locales = {language.language_facts(code)["locale"] for code in language.languages()[1:]}
    assert locales <= set(get_language_packs()[0])


@pytest.mark.parametrize("kept", [0, 3, 20, 5000, -10, None])
def test_a_damaged_or_missing_catalogue_gives_english(tmp_path, monkeypatch, kept):
    whole = (language.TRANSLATIONS / "zh/messages.mo").read_bytes()
    (tmp_path / "zh").mkdir()
    if kept is not None:
        (tmp_path / "zh/messages.mo").write_bytes(whole[:kept])
    monkeypatch.setattr(language, "TRANSLATIONS", tmp_path)
    assert language.catalogue.__wrapped__("zh").gettext("Added") == "Added"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030"])
def test_an_overlay_from_notepad_reads_the_same_or_gives_english(tmp_path, encoding):
    name, ours, theirs = f"notebooks/{LESSON.name}", Edition("zh"), Edition("zh", tmp_path)
    (tmp_path / "notebooks").mkdir()
    shutil.copy(COURSE_ROOT / name, tmp_path / name)
    overlay = tmp_path / ours.overlay(name)
    overlay.parent.mkdir(parents=True)
    text = (COURSE_ROOT / ours.overlay(name)).read_text(encoding="utf-8")
    overlay.write_text(text, encoding=encoding, newline="\r\n")
    expected = ours if encoding == "utf-8-sig" else Edition("en")
    assert theirs.notebook(name) == expected.notebook(name)


@pytest.mark.slow
def test_start_speaks_chinese_before_anything_is_installed(monkeypatch):
    monkeypatch.setenv("COURSE_LANG", "zh")
    command = [sys.executable, "-S", "-X", "utf8", COURSE_ROOT / "start.py", "--help"]
    assert CHINESE.search(subprocess.check_output(command, encoding="utf-8"))
