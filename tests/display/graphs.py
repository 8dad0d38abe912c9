"""Small graphs to display, and ways to read what was displayed."""

import operator
from html.parser import HTMLParser
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph

THREAD = {"configurable": {"thread_id": "1"}}
AWKWARD = """<b>R&D</b> &lt; "x" \\N 'y' {z} 退款"""


class Trip(TypedDict, total=False):
    stops: Annotated[list, operator.add]
    note: object


def visit(stop):
    return lambda _: {"stops": [stop]}


def chain(state=Trip, /, **nodes):
    """A builder that runs the nodes in order."""
    return StateGraph(state).add_sequence(list(nodes.items())).add_edge(START, next(iter(nodes)))


def side_by_side(state=Trip, /, **nodes):
    """A builder that runs the nodes in one step."""
    builder = StateGraph(state)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder


def lines(bundle):
    """The text form, without the padding of its columns."""
    return [" ".join(line.split()) for line in bundle["text/plain"].splitlines()]


class Markup(HTMLParser):
    """The tags and the text of some HTML or SVG, as a browser would find them."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data.replace("\N{NO-BREAK SPACE}", " ")
