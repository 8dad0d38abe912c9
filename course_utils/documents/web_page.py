"""The text of HTML, a paragraph to a block and a table row to a line. Nothing is fetched."""

from collections.abc import Iterator

from bs4 import BeautifulSoup, NavigableString, Tag

from course_utils.documents.tables import one_line, table_text

UNSEEN = {"head", "script", "style", "template", "noscript", "svg"}
BLOCKS = {"p", "div", "li", "dt", "dd", "blockquote", "section", "article", "header", "footer"}
BLOCKS |= {"nav", "aside", "main", "figure", "address", "ul", "ol", "hr", "tr", "td", "th"}
BLOCKS |= {f"h{level}" for level in range(1, 7)}
WIDEST_SPAN = 100


def html_text(html: str) -> str:
    return "\n\n".join(_blocks(BeautifulSoup(html, "lxml")))


def _blocks(parent: Tag) -> Iterator[str]:
    lines: list[list[str]] = [[]]
    for piece, is_whole in [*_pieces(parent), ("", True)]:
        if is_whole:
            paragraph = "\n".join(filter(None, (one_line("".join(line)) for line in lines)))
            yield from filter(None, (paragraph, piece))
            lines = [[]]
        elif piece:
            lines[-1].append(piece)
        else:
            lines.append([])


def _pieces(parent: Tag) -> Iterator[tuple[str, bool]]:
    """Yield running text, and blocks that are whole. An empty piece is a break of that size."""
    number = 0
    for child in parent.children:
        if not isinstance(child, Tag):
            if type(child) is NavigableString:  # not a comment
                yield str(child), False
        elif child.name in UNSEEN or child.has_attr("hidden"):
            continue
        elif child.name == "br":
            yield "", False
        elif child.name == "pre":
            yield child.get_text().strip("\n"), True
        elif child.name == "table" and not child.find("table"):  # an outer one is page layout
            yield one_line(child.caption.get_text()) if child.caption else "", True
            yield table_text(_rows(child)), True
        elif child.name in BLOCKS:
            yield "", True
            if child.name == "li" and parent.name == "ol":
                yield f"{(number := number + 1)}. ", False
            yield from _pieces(child)
            yield "", True
        else:
            if child.name == "sup" and child.get_text()[:1].isdigit():
                yield "^", False
            yield from _pieces(child)


def _rows(table: Tag) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each, so that every row stands alone."""
    above: dict[int, tuple[str, int]] = {}  # by column: the text, and the last row that it covers
    for number, row in enumerate(table.find_all("tr")):
        cells = {column: text for column, (text, last) in above.items() if last >= number}
        column = 0
        for cell in row.find_all(["td", "th"]):
            while column in cells:
                column += 1
            text = " ".join(_blocks(cell))
            for offset in range(min(_span(cell, "colspan"), WIDEST_SPAN)):
                cells[column + offset] = "" if offset else text
                above[column + offset] = (
                    cells[column + offset],
                    number + _span(cell, "rowspan") - 1,
                )
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, ""))[:6]
    return max(int(value), 1) if value.isdecimal() else 1
