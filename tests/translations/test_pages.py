"""What the Chinese pages repeat from the message catalogues stays true."""

import re
from io import StringIO

from babel.messages.pofile import read_po

from course_utils.language import TRANSLATIONS, catalogue
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.edition import Edition


def symptoms():
    """Each troubleshooting row's English spans, and the Chinese words given beside them."""
    page = Edition("zh").page("docs/troubleshooting.md")
    cells = re.findall(r"^\| (.*?) \|", page, re.MULTILINE)
    return [(re.findall("`(.*?)`", cell), re.findall("「(.*?)」", cell)) for cell in cells]


def messages():
    """The course's own messages, without those of the exercises and the pictures."""
    return {
        message.id: message.string
        for path in TRANSLATIONS.glob("zh/messages/*.po")
        if not path.stem.startswith(("lesson_", "notes", "pictures"))
        for message in read_po(StringIO(path.read_text(encoding="utf-8")))
        if message.id and not message.pluralizable
    }


def test_troubleshooting_quotes_words_that_the_errors_have():
    said = "\n".join(messages().values())
    quoted = [words for _english, chinese in symptoms() for words in chinese]
    assert quoted
    assert [words for words in quoted if words not in said] == []


def test_troubleshooting_gives_the_chinese_of_each_translated_error():
    known, lacking = messages(), []
    for english, chinese in symptoms():
        for phrase in (span for span in english if " " in span):
            said = "\n".join(ours for theirs, ours in known.items() if phrase in theirs)
            if said and not any(words in said for words in chinese):
                lacking.append(phrase)
    assert lacking == []


def test_the_readmes_table_follows_the_catalogue():
    readme, chinese = Edition("zh").page("README.md"), catalogue("zh").gettext
    for lesson in lessons():
        link = f"[{lesson.number}. {chinese(lesson.title)}](notebooks/{lesson.path.name})"
        assert f"| {link} | {chinese(lesson.covers)} | {lesson.minutes} |" in readme
        assert f"| **{chinese(lesson.part)}** |" in readme
