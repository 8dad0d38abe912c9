"""A lesson as sections of prose and code. What a part is for is read from its English cell."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from course_utils.language import ENGLISH
from course_utils.lessons.edition import Edition
from tools.site.addresses import Links, deck_of
from tools.site.outputs import Output, listing, markdown, plain, text
from tools.site.slides.sentences import sentences

LEFT_OUT = re.compile(r"(import|from) |note_unless\(")
NOT_TO_BE_READ = re.compile(r"can skip(?! how)|need not study|without reading")
MOVING_ON = re.compile(r"(Now|Next|Here (is|are)|Let|Suppose|The next|Before you)\b")
BANNER = re.compile(r"(?m)^\w+: offline \(.*\)\n")  # names the model, and is no result


@dataclass(eq=False)
class Prose:
    kind: str  # heading, paragraph, picture, table, bullet_list, ...
    text: str
    asks: bool = False  # for a prediction about the code that follows
    has_bold: bool = False  # a new term or a rule
    moves_on: bool = False  # from its first word, so it does not explain the result before it


@dataclass
class Cell:
    source: str
    outputs: list[Output]

    def paragraphs(self) -> list[str]:
        """The code between top-level blank lines, without imports and `note_unless`."""
        lines, statements = self.source.split("\n"), ast.parse(self.source).body
        kept = [s for s in statements if not LEFT_OUT.match(lines[s.lineno - 1])]
        if "note_unless(" in self.source and any(isinstance(s, ast.Expr) for s in kept):
            while isinstance(kept[-1], ast.Assign):  # worked out for the note alone
                kept.pop()
        for statement in statements:
            for at in range(statement.lineno - 1, statement.end_lineno or 0):
                # Marked, so that only a blank line between statements ends a paragraph.
                lines[at] = (lines[at] or "\0") if statement in kept else ""
        parts = re.split(r"\n{2,}", "\n".join(lines).strip("\n"))
        return [part.replace("\0", "") for part in parts if part]

    @property
    def is_recording(self) -> bool:
        return self.source.startswith("show_recording(")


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
    links, skipping = Links(code), False
    for cell in Edition(code).notebook(name)["cells"]:
        if cell["cell_type"] == "code":
            skipping = skipping and not cell["outputs"]
            items = sections[-1].items
            if not (items and isinstance(step := items[-1], Step)):
                items.append(step := Step())
            step.cells += [] if skipping else _cells(cell)
            step.is_main_result |= "main-result" in cell["metadata"].get("tags", [])
            continue
        originals = list(_blocks(text(english[cell["id"]]["source"])))
        blocks = list(_blocks(links.rewrite(text(cell["source"]), name, deck_of(name))))
        if [b.kind for b in blocks[: len(originals)]] == [b.kind for b in originals]:
            blocks = blocks[: len(originals)]  # the rest is advice for this edition's readers
        blocks[-1].asks = _asks(originals[-1])
        blocks[-1].has_bold = "**" in originals[-1].text
        blocks[-1].moves_on = bool(MOVING_ON.match(originals[-1].text))
        if any(block.kind == "heading" for block in originals) or not skipping:
            skipping = any(NOT_TO_BE_READ.search(block.text) for block in originals[-2:])
        headings = (block.text for block in originals if block.kind == "heading")
        for block in blocks:
            original = next(headings, block.text) if block.kind == "heading" else ""
            if re.match("##? ", original):
                sections.append(Section(block.text.lstrip("# "), original.lstrip("# ")))
            else:
                sections[-1].items.append(block)
    return sections


def _cells(cell: Mapping[str, Any]) -> list[Cell]:
    outputs = [{"text": BANNER.sub("", plain(o))} if "text" in o else o for o in cell["outputs"]]
    outputs = [output for output in outputs if plain(output).strip()]
    if outputs and all(map(listing, outputs)):  # the file matters, not the code that shows it
        return [Cell(listing(output), []) for output in outputs]
    return [Cell(text(cell["source"]), outputs)]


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
