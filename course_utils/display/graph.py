"""A graph as a diagram, drawn on this computer by the Graphviz inside pygraphviz."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.display import display
from langchain_core.runnables.graph import Edge, Node
from langgraph.constants import END, START
from langgraph.pregel import Pregel
from pygraphviz import AGraph

from course_utils.display.compiled import require_compiled

AnyGraph = Pregel[Any, Any, Any, Any]

WIDEST = 640  # points; a drawing that is wider from left to right runs downwards instead
LINE = "#7a8290"  # readable on a white page and on a black one
_FONT = {"fontname": "Helvetica", "fontsize": 10}
_NAMES = {START: "START", END: "END"}


def show_graph(graph: AnyGraph) -> None:
    """Draw a compiled graph: dashed arrows are conditional edges, and boxes are subgraphs."""
    require_compiled(graph, "show_graph")
    data, metadata = graph_bundle(graph)
    display(data, metadata=metadata, raw=True)


def graph_bundle(graph: AnyGraph) -> tuple[dict[str, str], dict[str, Any]]:
    """The drawing as SVG, as PNG (all that an untrusted notebook shows) and as a list of edges."""
    canvas = AGraph(directed=True, strict=False, bgcolor="transparent", pad=0.05)
    canvas.graph_attr.update(nodesep=0.2, ranksep=0.3, rankdir="LR", **_FONT)
    canvas.node_attr.update(shape="box", style="rounded,filled", fontcolor="#1e293b", **_FONT)
    canvas.node_attr.update(width=0.5, height=0.32, margin="0.12,0.05")
    canvas.edge_attr.update(_FONT, color=LINE, fontcolor=LINE, arrowsize=0.6, fontsize=9)
    text = "\n".join(_add_graph(canvas, canvas, graph, "n")[2])
    with _quiet_stderr():
        svg = _svg(canvas)
        if _width(svg) > WIDEST:
            canvas.graph_attr.update(rankdir="TB", nodesep=0.3, ranksep=0.22)
            svg = _svg(canvas)
        canvas.graph_attr["dpi"] = 144
        png = canvas.draw(format="png", prog="dot")
    data = {"image/svg+xml": svg, "image/png": b64encode(png).decode(), "text/plain": text}
    return data, {"image/png": {"width": round(_width(svg) * 96 / 72)}}


def _add_graph(
    canvas: AGraph, box: AGraph, graph: AnyGraph, prefix: str
) -> tuple[str, str, list[str]]:
    """Draw a graph inside a box; return the ids of its way in and way out, and its text form."""
    drawable = graph.get_graph()
    subgraphs = {name: sub for name, sub in graph.get_subgraphs() if isinstance(sub, Pregel)}
    way_in, way_out, inner_lines = {}, {}, []
    for number, (name, node) in enumerate(drawable.nodes.items()):
        node_id = f"{prefix}_{number}"  # never the name, which Graphviz would interpret
        if name in subgraphs:
            inner = box.add_subgraph(name=f"cluster_{node_id}", label=_label(name, *_notes(node)))
            inner.graph_attr.update(style="rounded,filled", color="#8b7fd6", fillcolor="#8b7fd61c")
            inner.graph_attr.update(fontcolor="#8072d0", labeljust="l", margin=8)
            way_in[name], way_out[name], lines = _add_graph(canvas, inner, subgraphs[name], node_id)
            inner_lines += [f"inside {name}:", *(f"  {line}" for line in lines)]
        else:
            box.add_node(node_id, **_look(node, nested=box is not canvas))
            way_in[name] = way_out[name] = node_id
    lines = []
    for edge in _in_reading_order(drawable.edges):
        label = _routes(graph, edge)
        style = "dashed" if edge.conditional else "solid"
        shown = _label(f" {label} ") if label else ""
        canvas.add_edge(way_out[edge.source], way_in[edge.target], style=style, label=shown)
        source, target = (_NAMES.get(name, name) for name in (edge.source, edge.target))
        arrow = "-?->" if edge.conditional else "-->"
        lines.append(f"{source} {arrow} {target}" + (f" [{label}]" if label else ""))
    linked = {name for edge in drawable.edges for name in (edge.source, edge.target)}
    lines += [f"{name} (no edges)" for name in drawable.nodes if name not in linked]
    return way_in[START], way_out.get(END, list(way_out.values())[-1]), lines + inner_lines


def _in_reading_order(edges: list[Edge]) -> list[Edge]:
    """Breadth first from START."""
    reached = [START]
    for name in reached:
        reached += sorted({e.target for e in edges if e.source == name} - {*reached, END})
    place = {name: number for number, name in enumerate(reached)}
    return sorted(edges, key=lambda e: [place.get(end, len(place)) for end in (e.source, e.target)])


def _routes(graph: AnyGraph, edge: Edge) -> str:
    """An edge's label. LangGraph keeps only one when several routes lead to the same node."""
    branches = getattr(getattr(graph, "builder", None), "branches", {}).get(edge.source, {})
    routes = [
        str(route)
        for branch in branches.values()
        for route, target in (branch.ends or {}).items()
        if target == edge.target and route != target
    ]
    return ", ".join(routes) or ("" if edge.data is None else str(edge.data))


def _look(node: Node, *, nested: bool) -> dict[str, Any]:
    if node.id in _NAMES and nested:
        return {"shape": "point", "width": 0.08, "height": 0.08, "color": LINE, "fillcolor": LINE}
    if node.id in _NAMES:
        grey = {"color": "#64748b", "fillcolor": "#64748b", "fontcolor": "white"}
        return {"label": _NAMES[node.id], "fontsize": 8, "height": 0.24, "margin": "0.08,0", **grey}
    # Middleware nodes have long names such as "SummarizationMiddleware.before_model".
    name = re.sub(r"(?<=.)\.(?=(before|after)_(agent|model)$)", "\n.", node.id)
    runs_tools = "__tools" in (node.metadata or {})
    line, fill = ("#d99a2b", "#fdeecb") if runs_tools else ("#5b8def", "#dfeafe")
    return {"label": _label(name, *_notes(node)), "color": line, "fillcolor": fill}


def _notes(node: Node) -> list[str]:
    metadata = node.metadata or {}
    notes = ["(deferred)"] if metadata.get("defer") else []
    return notes + ([f"(pauses {metadata['__interrupt']})"] if "__interrupt" in metadata else [])


def _label(*lines: str) -> str:
    """Text that Graphviz shows as it is, reading no escape, entity or markup in it."""
    text = "\n".join(lines).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def _svg(canvas: AGraph) -> str:
    svg: str = canvas.draw(format="svg", prog="dot").decode()
    # Titles would show our node ids as tooltips.
    return re.sub(r"(?s)<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :])


def _width(svg: str) -> int:
    return int(svg.split('"', 2)[1].removesuffix("pt"))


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
