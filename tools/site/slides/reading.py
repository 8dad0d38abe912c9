"""A lesson as sections of prose and code. What a part is for is read from its English cell."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from course_utils.language import ENGLISH
from course_utils.lessons.edition import Edition
from tools.site.addresses import Links, deck_of
from tools.site.outputs import Output, markdown, plain, text
from tools.site.slides.sentences import sentences

BANNER = re.compile(r"(\w+: offline \(.*\)\s*)+")  # names the model, and is no result


@dataclass(eq=False)
class Prose:
    kind: str  # heading, paragraph, picture, table, bullet_list, ...
    text: str
    asks: bool = False  # for a prediction about the code that follows


@dataclass
class Cell:
    source: str
    outputs: list[Output]

    def paragraphs(self) -> list[str]:
        """The code between top-level blank lines, without imports and `note_unless`."""
        lines = dict(enumerate(self.source.split("\n"), 1))
        starts = set()
        for statement in ast.parse(self.source).body:
            span = range(statement.lineno, (statement.end_lineno or 0) + 1)
            if re.match(r"(import|from) |note_unless\(", lines.get(span[0], "")):
                lines = {number: line for number, line in lines.items() if number not in span}
            starts |= set(span)
        kept = "\n".join(
            line if line or number in starts else "\0" for number, line in lines.items()
        )
        return [part.strip("\n") for part in kept.split("\0") if part.strip()]


@dataclass(eq=False)
class Step:
    """Code cells with no prose between them."""

    cells: list[Cell] = field(default_factory=list)
    is_main_result: bool = False

    @property
    def outputs(self) -> list[Output]:
        return [output for cell in self.cells for output in cell.outputs]

    @property
    def length(self) -> int:
        return sum(part.count("\n") + 1 for cell in self.cells for part in cell.paragraphs())


@dataclass
class Section:
    heading: str
    english_heading: str
    items: list[Prose | Step] = field(default_factory=list)

    def prose(self, *kinds: str) -> list[Prose]:
        return [i for i in self.items if isinstance(i, Prose) and (not kinds or i.kind in kinds)]


def read(name: str, code: str) -> list[Section]:
    """Return a lesson's opening, and then a section for each second-level heading."""
    english = {cell["id"]: cell for cell in Edition(ENGLISH).notebook(name)["cells"]}
    sections: list[Section] = []
    links = Links(code)
    for cell in Edition(code).notebook(name)["cells"]:
        if cell["cell_type"] == "code":
            _add_code(sections[-1].items, cell)
            continue
        originals = list(_blocks(text(english[cell["id"]]["source"])))
        blocks = list(_blocks(links.rewrite(text(cell["source"]), name, deck_of(name))))
        if [b.kind for b in blocks[: len(originals)]] == [b.kind for b in originals]:
            blocks = blocks[: len(originals)]  # the rest is advice for this edition's readers
        blocks[-1].asks = _asks(originals[-1])
        headings = (block.text for block in originals if block.kind == "heading")
        for block in blocks:
            original = next(headings, block.text) if block.kind == "heading" else ""
            if re.match("##? ", original):
                sections.append(Section(block.text.lstrip("# "), original.lstrip("# ")))
            else:
                sections[-1].items.append(block)
    return sections


def _add_code(items: list[Prose | Step], cell: Mapping[str, Any]) -> None:
    step = items[-1] if items and isinstance(items[-1], Step) else Step()
    if not step.cells:
        items.append(step)
    outputs = [output for output in cell["outputs"] if not BANNER.fullmatch(plain(output))]
    step.cells.append(Cell(text(cell["source"]), outputs))
    step.is_main_result |= "main-result" in cell["metadata"].get("tags", [])


def _blocks(source: str) -> Iterator[Prose]:
    lines = source.split("\n")
    for token in markdown.parse(source):
        if token.level == 0 and token.map:
            block = "\n".join(lines[slice(*token.map)]).strip()
            yield Prose(
                "picture" if block.startswith("![") else token.type.removesuffix("_open"), block
            )


def _asks(block: Prose) -> bool:
    """Whether a paragraph ends by asking what will happen. One that asks why answers itself."""
    return block.kind == "paragraph" and any(
        sentence.endswith("?") and not sentence.strip().startswith("Why")
        for sentence in sentences(block.text)[-2:]
    )
