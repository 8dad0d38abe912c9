"""A graph as a diagram."""

import re
from typing import Any

from IPython.display import display
from langchain_core.runnables.graph import Edge, Node
from langgraph.constants import END, START
from langgraph.pregel import Pregel
from pygraphviz import AGraph

from course_utils.display.canvas import (
    AMBER,
    BLUE,
    LINE,
    WIDEST,
    as_svg,
    bundle,
    label,
    new_canvas,
    width_of,
)
from course_utils.display.compiled import AnyGraph, require_compiled
from course_utils.language import _

MOST_NODES = 100  # with those of subgraphs; a larger drawing is slow and unreadable
MOST_EDGES = 200
SMALLEST_SCALE = 0.85  # a drawing that would have to shrink more runs downwards instead
_NAMES = {START: "START", END: "END"}


def show_graph(graph: AnyGraph) -> None:
    """Draw a compiled graph: dashed arrows are conditional edges, and boxes are subgraphs."""
    require_compiled(graph, "show_graph")
    display(graph_bundle(graph), raw=True)


def graph_bundle(graph: AnyGraph) -> dict[str, str]:
    """The drawing by MIME type. Its text form lists the edges, a conditional one as `-?->`."""
    nodes, edges = _size(graph)
    if nodes > MOST_NODES or edges > MOST_EDGES:
        return {
            "text/plain": _(
                "Not drawn: this graph has {nodes:,} nodes and {edges:,} edges, and the limit "
                "is {most_nodes} nodes and {most_edges} edges. Draw one subgraph at a time, or "
                "print graph.get_graph().draw_mermaid()."
            ).format(nodes=nodes, edges=edges, most_nodes=MOST_NODES, most_edges=MOST_EDGES)
        }
    canvas = new_canvas(compound=True, rankdir="LR", nodesep=0.2, ranksep=0.38)
    lines = _add_graph(canvas, canvas, graph, "n")[2]
    if (across := width_of(as_svg(canvas))) * SMALLEST_SCALE > WIDEST:
        downwards = new_canvas(compound=True, rankdir="TB", nodesep=0.3, ranksep=0.3)
        _add_graph(downwards, downwards, graph, "n")
        if width_of(as_svg(downwards)) < across:
            canvas = downwards
    return bundle(canvas, "\n".join(lines))


def _size(graph: AnyGraph) -> tuple[int, int]:
    """Nodes and edges, counted from the builders: `get_graph` is itself slow on a large graph."""
    nodes = edges = 0
    for _name, each in [("", graph), *graph.get_subgraphs(recurse=True)]:
        nodes += len(getattr(each, "nodes", {}).keys() - {START})
        if builder := getattr(each, "builder", None):
            routers = [router for named in builder.branches.values() for router in named.values()]
            edges += len(builder.edges) + sum(len(starts) for starts, _ in builder.waiting_edges)
            edges += sum(len(part.ends or ()) for part in [*routers, *builder.nodes.values()])
    return nodes, edges


def _add_graph(
    canvas: AGraph, box: AGraph, graph: AnyGraph, prefix: str
) -> tuple[str, str, list[str]]:
    """Draw a graph inside a box; return the ids of its way in and way out, and its text form."""
    drawable = graph.get_graph()
    subgraphs = {name: sub for name, sub in graph.get_subgraphs() if isinstance(sub, Pregel)}
    way_in, way_out, boxes, inner_lines = {}, {}, {}, []
    for number, (name, node) in enumerate(drawable.nodes.items()):
        node_id = f"{prefix}_{number}"  # never the name, which Graphviz would interpret
        if name in subgraphs:
            boxes[name] = f"cluster_{node_id}"
            inner = box.add_subgraph(name=boxes[name], label=label(name, *_notes(node)))
            inner.graph_attr.update(style="rounded,filled", color="#8b7fd6", fillcolor="#8b7fd61c")
            inner.graph_attr.update(fontcolor="#8072d0", labeljust="l", margin=8)
            way_in[name], way_out[name], lines = _add_graph(canvas, inner, subgraphs[name], node_id)
            inner_lines += [f"inside {name}:", *(f"  {line}" for line in lines)]
        else:
            box.add_node(node_id, **_look(node, nested=box is not canvas))
            way_in[name] = way_out[name] = node_id
    place = {name: number for number, name in enumerate(_reached(drawable.edges, START))}
    plain_edges = getattr(getattr(graph, "builder", None), "edges", ())
    lines = []
    for edge in sorted(drawable.edges, key=lambda e: [place.get(end, len(place)) for end in e[:2]]):
        routes = _routes(graph, edge)
        # A plain edge is followed whatever a Command or a router beside it chooses.
        is_choice = edge.conditional and edge[:2] not in plain_edges
        is_only_way_in = sum(other.target == edge.target for other in drawable.edges) == 1
        # An edge that closes a loop is laid out forwards, so that the drawing keeps its direction.
        to_earlier = place.get(edge.target, len(place)) < place.get(edge.source, 0)
        loops_back = to_earlier and edge.source in _reached(drawable.edges, edge.target)
        tail, head = (edge.target, edge.source) if loops_back else (edge.source, edge.target)
        # A box's border, or running downwards its title, would leave room for an arrowhead only.
        is_cramped = tail in boxes or edge.conditional or canvas.graph_attr["rankdir"] == "TB"
        canvas.add_edge(
            way_out[tail],
            way_in[head],
            dir="back" if loops_back else "forward",
            style="dashed" if is_choice else "solid",
            label=label(f" {routes} ") if routes else "",
            minlen=2 if head in boxes and is_cramped else 1,
            weight=2 if is_only_way_in else 1,  # draws a node in the first step that can run it
            ltail=boxes.get(tail, "") if tail != head else "",
            lhead=boxes.get(head, "") if tail != head else "",
        )
        source, target = (_NAMES.get(name, name) for name in (edge.source, edge.target))
        arrow = "-?->" if is_choice else "-->"
        lines.append(f"{source} {arrow} {target}" + (f" [{routes}]" if routes else ""))
    linked = {name for edge in drawable.edges for name in (edge.source, edge.target)}
    lines += [f"{name} (no edges)" for name in drawable.nodes if name not in linked]
    return way_in[START], way_out.get(END, list(way_out.values())[-1]), lines + inner_lines


def _reached(edges: list[Edge], start: str) -> list[str]:
    """The nodes that `start` leads to, nearest first, without END."""
    reached = [start]
    for name in reached:
        reached += sorted({e.target for e in edges if e.source == name} - {*reached, END})
    return reached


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
    name = re.split(r"(?<=.)(?=\.(?:before|after)_(?:agent|model)$)", node.id)
    runs_tools = "__tools" in (node.metadata or {})
    return {"label": label(*name, *_notes(node)), **(AMBER if runs_tools else BLUE)}


def _notes(node: Node) -> list[str]:
    metadata = node.metadata or {}
    notes = ["(deferred)"] if metadata.get("defer") else []
    return notes + ([f"(pauses {metadata['__interrupt']})"] if "__interrupt" in metadata else [])
