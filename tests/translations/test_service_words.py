"""Each language of the service's page has every sentence that the page shows, and no other."""

import ast
import json
import re

import pytest
from bs4 import BeautifulSoup

from course_utils.language import languages
from course_utils.paths import NOTEBOOKS

SERVICE = NOTEBOOKS / "agent_service"
LANGUAGES = json.loads((SERVICE / "page/languages.json").read_bytes())
SLOT = re.compile(r"\{[\w-]+\}")
FROM_FASTAPI = {"Not authenticated"}


def page_sentences():
    page = BeautifulSoup((SERVICE / "page/index.html").read_bytes(), "html.parser")
    for tag in page.find_all():
        yield from filter(None, map(tag.get, ("aria-label", "placeholder")))
        own_text = "".join(tag.find_all(string=True, recursive=False))
        if re.search("[A-Za-z]", own_text) and tag.name != "code":
            yield "".join(f"{{{part['id']}}}" if part.name else part for part in tag.children)
    for script in SERVICE.glob("page/*.js"):
        yield from re.findall(r'\bsay\("([^"]+)"', script.read_text(encoding="utf-8"))


def error_details():
    """What the routes can answer, with 7 for any value."""
    for path in SERVICE.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        constants = {
            ast.unparse(node.targets[0]): node.value.value
            for node in nodes
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        }
        for node in nodes:
            match node:
                case ast.Call(ast.Name("HTTPException"), [_, text, *_]) | ast.Call(
                    ast.Name("Conflict"), [text]
                ):
                    yield "".join(
                        part.value
                        if isinstance(part, ast.Constant)
                        else str(constants.get(ast.unparse(part.value), 7))
                        for part in getattr(text, "values", [text])
                    )


def key_for(detail, words):
    """As sayError in language.js finds it."""
    patterns = {key: ".*".join(map(re.escape, SLOT.split(key))) for key in words}
    fitting = (key for key, pattern in patterns.items() if re.fullmatch(pattern, detail))
    return detail if detail in words else next(fitting, detail)


def test_the_page_speaks_the_courses_languages():
    assert ["en", *sorted(LANGUAGES)] == languages()


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_sentence_is_missing_or_orphaned(code):
    words = LANGUAGES[code]["words"]
    errors = {key_for(detail, words) for detail in error_details()}
    assert set(words) == {*page_sentences(), *errors, *FROM_FASTAPI}
    for english, translation in words.items():
        assert sorted(SLOT.findall(english)) == sorted(SLOT.findall(translation))


def test_the_scripts_show_no_sentence_without_say():
    for script in SERVICE.glob("page/*.js"):
        code = re.sub(r'//.*|say\("[^"]+"|=== "[^"]+"', "", script.read_text(encoding="utf-8"))
        texts = re.findall(r'"[^"\n]*"|`[^`\n]*`', code)
        assert not [text for text in texts if re.search(r"[A-Z][a-z]+ [a-z]", text)]
