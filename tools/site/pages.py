"""Lessons, docs and source files as the Markdown that Sphinx reads."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any

from course_utils.language import _
from course_utils.lessons.edition import Edition
from course_utils.lessons.standing import CHECK
from course_utils.paths import COURSE_ROOT
from tools.site.addresses import Links
from tools.site.outputs import listing, output_html, text


def page(name: str, edition: Edition, links: Links) -> str:
    if name.endswith(".ipynb"):
        cells = edition.notebook(name)["cells"]
        return "\n\n".join(part for cell in cells for part in _cell(cell, name, links))
    if name.endswith(".md"):
        return links.rewrite(edition.page(name), name)
    source = (COURSE_ROOT / name).read_text(encoding="utf-8")
    return f"# `{name}`\n\n{fenced('python' if name.endswith('.py') else 'text', source)}"


def fenced(kind: str, content: str) -> str:
    fence = "```" + max(re.findall("`+", content), key=len, default="")
    return f"{fence}{kind}\n{content}\n{fence}"


def raw(html: str) -> str:
    return fenced("{raw} html", html)


def code_cell(cell: Mapping[str, Any]) -> Iterator[str]:
    source = text(cell["source"])
    yield fenced("python", source)
    if cell["outputs"]:
        label = escape(_("Output"))
        yield raw(f'<div class="output" role="group" aria-label="{label}">')
        for output in cell["outputs"]:
            if shown := listing(output):
                yield fenced("python", shown)
            elif shown := output_html(output, source):
                yield raw(shown)
        yield raw("</div>")


def _cell(cell: Mapping[str, Any], name: str, links: Links) -> Iterator[str]:
    if cell["cell_type"] != "code":
        yield links.rewrite(text(cell["source"]), name)
        return
    yield from code_cell(cell)
    for checked in CHECK.findall(text(cell["source"])):
        module = import_module(f"exercises.lesson_{PurePosixPath(name).name[:2]}")
        exercise = getattr(module, checked)
        for number, hint in enumerate(exercise.hints, 1):
            title = _("Hint {number}").format(number=number)
            yield _folded("hint", title, raw(f"<p>{escape(_(hint), quote=False)}</p>"))
        yield _folded("solution", _("Solution"), fenced("python", exercise.solution_source))


def _folded(kind: str, title: str, content: str) -> str:
    return f'<details class="{kind}"><summary>{escape(title)}</summary>\n\n{content}\n\n</details>'
