"""The slides of one section: its claim, its drawings and tables, and its chosen code."""

from collections.abc import Callable, Iterator

from tools.site.outputs import is_chat_box, is_graph, is_picture, output_html
from tools.site.slides.blocks import Block, Slide, code_block, text_block
from tools.site.slides.choosing import SMALL, chosen_steps, predictions
from tools.site.slides.reading import Prose, Section, Step
from tools.site.slides.sentences import first, last, sentences, width

# In columns, of which a line of a slide has about 100.
LEAD, POINT, OPENING = 260, 260, 480
EXHIBITS = ("picture", "table", "bullet_list", "ordered_list", "fence")


def _is_rule(sentence: str) -> bool:
    """Whether most of a statement is in bold, and not just a term."""
    return width(sentence.split("**")[1::2]) >= 28


def _spread(parts: list[str]) -> Block:
    """Start each sentence on a new line, which is easier to read from across a room."""
    return text_block("\n\n".join(map(str.strip, parts)))


class Claim:
    """Shares a section's sentences among its slides, so that none is shown twice."""

    def __init__(self, section: Section, draw: Callable[[str], Block]) -> None:
        self.section, self.draw = section, draw
        self.unused = {
            at: sentences(item.text)
            for at, item in enumerate(section.items)
            if isinstance(item, Prose) and item.kind == "paragraph"
        }
        self.chosen, self.predictions = chosen_steps(section), predictions(section)
        self.shown = [at for at, item in enumerate(section.items) if self._is_shown(item)]

    def slides(self) -> list[Slide]:
        leads = {at: self._lead(at) for at in self.shown}
        placed = {at: self._slide(at, leads[at]) for at in self.shown}
        if opening := self._opening():
            placed[0] = Slide("claim", self.section.heading, opening)
        for at in self.unused:
            if rule := self._rule(at):
                placed[at] = Slide("rule", self.section.heading, [_spread(rule)])
        slides = [placed[at] for at in sorted(placed)]
        for slide in slides:
            slide.notes = "\n\n".join(
                block.text for block in self.section.prose("paragraph", "blockquote")
            )
        return slides

    def _is_shown(self, item: Prose | Step) -> bool:
        if isinstance(item, Prose):
            return item.kind in EXHIBITS
        return item in self.chosen or any(is_picture(o) or is_chat_box(o) for o in item.outputs)

    def _lead(self, at: int) -> str:
        """Take the sentences that introduce an item, from the end of the paragraph before it."""
        parts = self.unused.get(at - 1, [])
        spare = 0
        if self._explains_a_result(at - 1):
            # The paragraph begins by explaining that result.
            spare = (len(parts) + 1) // 2 if len(parts) > 1 else 0
            if self.section.items[at] in self.predictions:
                spare = min(spare, max(len(parts) - 2, 0))  # a question needs its setting
        elif at == 1 and width(parts) <= LEAD * 1.3:
            return "".join(self.unused.pop(0, []))  # too little would be left for a slide
        taken = last(parts[spare:], LEAD)
        del parts[len(parts) - len(taken) :]
        return "".join(taken)

    def _explains_a_result(self, at: int) -> bool:
        match self.section.items[max(at - 1, 0) : at + 1]:
            case Step(outputs=outputs), Prose(moves_on=False):
                return not all(map(is_graph, outputs))
        return False

    def _introduces_hidden_code(self, at: int) -> bool:
        following = self.section.items[at + 1 : at + 2]
        return at + 1 not in self.shown and any(isinstance(item, Step) for item in following)

    def _point(self, at: int) -> str:
        """Take the sentences that explain an item, and any rule in bold that follows them."""
        parts = self.unused.get(at + 1, [])
        if self._introduces_hidden_code(at + 1):
            parts = parts[:-1] if self._explains_a_result(at + 1) else []
        taken = first(parts, POINT)
        taken += list(filter(_is_rule, parts[len(taken) :]))[:1]
        self.unused.pop(at + 1, None)
        return "".join(taken)

    def _rule(self, at: int) -> list[str]:
        """What a paragraph that no slide has used puts in bold: a rule, or a new term."""
        parts = self.unused[at]
        if self._explains_a_result(at) or at + 1 in self.shown:
            return list(filter(_is_rule, parts))  # the rest is about something else
        return first(parts, OPENING) if "**" in "".join(parts) else []

    def _opening(self) -> list[Block]:
        """What is left of the paragraphs that the section starts with."""
        blocks, room = [], OPENING
        for at in range(len(self.section.items)):
            if at not in self.unused or room < 100:
                break
            parts = self.unused.pop(at)
            if len(parts) > 1 and self._introduces_hidden_code(at):
                parts.pop()
            if parts:
                blocks.append(_spread(first(parts, room)))
                room -= width(parts)
        return blocks

    def _slide(self, at: int, lead: str) -> Slide:
        item, heading = self.section.items[at], self.section.heading
        if isinstance(item, Step):
            asks = item in self.predictions
            blocks = list(self._step(item, asks))
            if item.outputs and (point := self._point(at)):
                blocks.append(text_block(point, "point", asks))
            return Slide("prediction" if asks else "cell", heading, blocks, lead)
        if item.kind != "picture":
            return Slide("exhibit", heading, [text_block(item.text)], lead)
        captions = [text_block(caption) for caption in [lead or self._point(at)] if caption]
        return Slide("drawing", heading, [*captions, self.draw(item.text)])

    def _step(self, step: Step, asks: bool) -> Iterator[Block]:
        only_graphs = all(map(is_graph, step.outputs))
        for cell in step.cells:
            draws_chart = any(is_picture(o) and not is_graph(o) for o in cell.outputs)
            wanted = step in self.chosen or step.length <= SMALL // 2
            if wanted and not draws_chart and not cell.is_recording:
                for number, paragraph in enumerate(cell.paragraphs()):
                    yield code_block(paragraph, starts_cell=number == 0)
            for output in cell.outputs:
                if html := output_html(output, cell.source):
                    kind = "picture" if is_picture(output) or is_chat_box(output) else "output"
                    # A drawing of the graph is part of the question, unless it is all there is.
                    # So is a recording, up to its note of what the model did wrong.
                    given = is_graph(output) and not only_graphs
                    given |= cell.is_recording and output is not cell.outputs[-1]
                    yield Block(kind, html, asks and not given)
