"""Diagrams, drawn on this computer by the Graphviz inside pygraphviz."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from pygraphviz import AGraph

WIDEST = 568  # pixels: what JupyterLab leaves for a picture in a window 1024 wide
# The page shows through, so nodes are filled, and lines are a grey that reads on white and black.
LINE = "#7a8290"
BLUE = {"color": "#5b8def", "fillcolor": "#dfeafe"}
AMBER = {"color": "#d99a2b", "fillcolor": "#fdeecb"}


def new_canvas(**layout: Any) -> AGraph:
    font = {"fontname": "Helvetica", "fontsize": 10}
    canvas = AGraph(directed=True, strict=False)
    canvas.graph_attr.update(font, bgcolor="transparent", pad=0.08, **layout)
    canvas.node_attr.update(font, shape="box", style="rounded,filled", fontcolor="#1e293b")
    canvas.node_attr.update(width=0.5, height=0.32, margin="0.12,0.05")
    canvas.edge_attr.update(font, color=LINE, fontcolor=LINE, arrowsize=0.6, fontsize=9)
    return canvas


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def markup(text: str) -> str:
    """Text for a label, in which Graphviz will find no tag, entity or escape."""
    return escape(printable(text)).replace("\\", "\\\\")


def label(*lines: str) -> str:
    return "\\n".join(map(markup, lines))


def as_svg(canvas: AGraph) -> str:
    svg = _draw(canvas, "svg").decode()
    # Titles would show our node ids as tooltips.
    return re.sub(r"(?s)<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :])


def width_of(svg: str) -> int:
    """In CSS pixels."""
    return int(svg.split('"', 2)[1].removesuffix("pt")) * 96 // 72


def bundle(canvas: AGraph, text: str) -> dict[str, str]:
    """The drawing as SVG, as PNG (which is all that an untrusted notebook shows) and as text."""
    canvas.graph_attr["size"] = f"{WIDEST / 96},10000"  # inches; a wider one is shrunk
    svg = as_svg(canvas)
    canvas.graph_attr["dpi"] = 96
    png = b64encode(_draw(canvas, "png")).decode()
    return {"image/svg+xml": svg, "image/png": png, "text/plain": text}


def _draw(canvas: AGraph, format: str) -> bytes:
    with _quiet_stderr():
        return bytes(canvas.draw(format=format, prog="dot"))


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """Graphviz's font library grumbles about system files, from C, straight into the cell."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
