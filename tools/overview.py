"""Rewrite the README's table of lessons and the course map: python -m tools.overview"""

import re
from html import escape
from itertools import groupby
from pathlib import Path

from course_utils.lessons.catalogue import Lesson, lessons
from course_utils.paths import COURSE_ROOT

COLOURS = ["#2f6fab", "#7a52c2", "#23804a", "#a85f14", "#b83d6b", "#1b7c86"]
WIDTH, GAP, LINE = 282, 12, 21  # of a part's box; two of them fit a cell at 1024 px


def parts() -> dict[str, list[Lesson]]:
    return {name: list(part) for name, part in groupby(lessons(), lambda lesson: lesson.part)}


def table() -> str:
    rows = ["| Part | Lesson | Covers | Minutes |", "|---|---|---|---:|"]
    for name, part in parts().items():
        for lesson in part:
            heading = f"**{name}**" if lesson is part[0] else ""
            link = f"[{lesson.number}. {lesson.title}](notebooks/{lesson.path.name})"
            rows.append(f"| {heading} | {link} | {lesson.covers} | {lesson.minutes} |")
    return "\n".join(rows) + "\n"


def box(name: str, part: list[Lesson], colour: str, height: int) -> list[str]:
    shapes = [
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#fbfcfd" stroke="{colour}"/>',
        f'<text x="14" y="25" font-weight="700" fill="{colour}">{escape(name)}</text>',
    ]
    for row, lesson in enumerate(part):
        y = 50 + row * LINE
        shapes.append(
            f'<text x="30" y="{y}" text-anchor="end" fill="{colour}">{lesson.number}</text>'
        )
        shapes.append(f'<text x="38" y="{y}">{escape(lesson.title)}</text>')
    return shapes


def course_map() -> str:
    named, shapes, top = list(parts().items()), [], 2
    for first in range(0, len(named), 2):
        pair = named[first : first + 2]
        height = 44 + LINE * max(len(part) for _, part in pair)
        for column, (name, part) in enumerate(pair):
            shapes.append(f'<g transform="translate({2 + column * (WIDTH + GAP)} {top})">')
            shapes += [*box(name, part, COLOURS[(first + column) % len(COLOURS)], height), "</g>"]
        top += height + GAP
    width, height = 2 * WIDTH + GAP + 4, top - GAP + 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="13" fill="#24292f" stroke-width="2" '
            'font-family="system-ui, Segoe UI, Helvetica, Arial, sans-serif">',
            "<title>The parts of the course and their lessons</title>",
            *shapes,
            "</svg>\n",
        ]
    )


def pages() -> dict[Path, str]:
    readme = COURSE_ROOT / "README.md"
    old_table = re.compile(r"^\| Part \| Lesson .*\n(\|.*\n)+", re.MULTILINE)
    return {
        readme: old_table.sub(lambda _: table(), readme.read_text(encoding="utf-8")),
        COURSE_ROOT / "docs/images/course_map.svg": course_map(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
