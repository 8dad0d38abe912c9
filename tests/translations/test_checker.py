"""The translations are whole and current, and the check that says so can fail."""

import json
import shutil

import pytest

from course_utils.language import TRANSLATIONS, languages
from course_utils.lessons.edition import Edition, hash_of
from tools.translate import messages, prose
from tools.translate.__main__ import faults
from tools.translate.terms import Glossary

NAME = "notebooks/demo.ipynb"
ENGLISH = "## Keep it\n\nA **reducer** joins 2 lists with `add`, in a subgraph. See [more](a.md#b)."
CHINESE = "## 留住它\n\n**归约函数**（reducer）在子图中用 `add` 连接 2 个列表。[详见](a.md#b)。"


@pytest.mark.slow
@pytest.mark.parametrize("code", languages()[1:])
def test_nothing_needs_translating(code):
    assert list(faults(code)) == []


@pytest.fixture
def edition(tmp_path):
    (tmp_path / "notebooks").mkdir()
    cells = [{"id": "one", "cell_type": "markdown", "source": ENGLISH}]
    (tmp_path / NAME).write_text(json.dumps({"cells": cells}), encoding="utf-8")
    (tmp_path / "translations/zh/lessons").mkdir(parents=True)
    return Edition("zh", tmp_path)


def faults_in(edition, old="", new=""):
    text = f"<!-- one {hash_of(ENGLISH)} -->\n{CHINESE}\n".replace(old, new)
    (edition.root / edition.overlay(NAME)).write_text(text, encoding="utf-8")
    return "\n".join(prose.faults(edition, NAME, Glossary.of("zh")))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("<!-- one", "<!-- two", "missing: <!-- one"),
        ("<!-- one", "<!-- two", "two: orphaned"),
        (hash_of(ENGLISH), "00000000", "stale"),
        (CHINESE, ENGLISH, "not translated"),
        ("`add`", "`sum`", "code added: sum"),
        ("`add`", "加法", "code lost: add"),
        ("2 个", "3 个", "number lost: 2"),
        ("a.md#b", "a.md#c", "link added: a.md#c"),
        ("## 留", "### 留", "headings"),
        ("**归约函数**（reducer）", "**归约函数（reducer）**", "stars show"),
        ("**归约函数**", "归约函数也叫**减速器**", "not 减速器"),
        ("归约函数", "合并函数", "reducer is 归约函数"),
        ("子图", "小图", "subgraph is 子图"),
    ],
)
def test_a_fault_in_prose_is_named(edition, old, new, fault):
    assert faults_in(edition) == ""
    assert fault in faults_in(edition, old, new)


def test_an_editions_own_words_are_shown_and_not_compared(edition):
    assert faults_in(edition, "。\n", "。\n<!-- own -->\n试试 `你好`。\n") == ""
    assert "".join(edition.notebook(NAME)["cells"][0]["source"]) == f"{CHINESE}\n\n试试 `你好`。"


def test_a_stale_block_shows_in_english_until_it_is_accepted(edition):
    faults_in(edition, hash_of(ENGLISH), "00000000")
    assert edition.headings(NAME) == {"Keep it": "Keep it"}
    prose.accept(edition, NAME)
    assert edition.headings(NAME) == {"Keep it": "留住它"}


def test_an_overlay_of_no_lesson_is_an_orphan(edition):
    (edition.root / "translations/zh/lessons/gone.md").touch()
    assert [name for name, _ in prose.orphaned_files(edition)] == ["gone"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("第 {number} 课", "第 {n} 课", "placeholders differ"),
        ('msgstr "已添加"', 'msgstr ""', "missing: 'Added'"),
        ('msgid "Added"', 'msgid "Put in"', "orphaned: 'Put in'"),
        ('msgid "Added"', '#, fuzzy\nmsgid "Added"', "missing: 'Added'"),
        ('msgstr "已添加"', 'msgstr "已添加 2 个"', "number added: 2"),
    ],
)
def test_a_fault_in_a_message_is_named(tmp_path, old, new, fault):
    path = tmp_path / "zh/messages/lessons.po"
    path.parent.mkdir(parents=True)
    shutil.copy(TRANSLATIONS / "zh/messages/lessons.po", path)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    found = messages.faults(tmp_path / "zh", Glossary.of("zh"))
    assert any(area == "lessons" and fault in text for area, text in found)
