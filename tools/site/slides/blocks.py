"""A slide, and the blocks of HTML on it. player/fit.js lays them out."""

import re
from dataclasses import dataclass, field

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools.site.outputs import lines, markdown


@dataclass
class Block:
    kind: str  # its CSS classes: text, code, output, picture, point, ...
    html: str
    on_click: bool = False


@dataclass
class Slide:
    kind: str
    heading: str  # Markdown, like the lead and the notes
    blocks: list[Block] = field(default_factory=list)
    lead: str = ""
    notes: str = ""


def text_block(source: str, kind: str = "text", on_click: bool = False) -> Block:
    return Block(kind, markdown.render(source.strip()), on_click)


def code_block(source: str, starts_cell: bool) -> Block:
    html = lines(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))
    marks = {"cell-start": starts_cell, "definition": re.match("(def|async def|class) |@", source)}
    return Block(" ".join(["code", *filter(marks.get, marks)]), html)
