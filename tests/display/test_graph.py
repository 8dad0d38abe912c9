import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from langgraph.graph import END, START, StateGraph

from course_utils import CourseError, show_graph
from course_utils.display.canvas import WIDEST, width_of
from tests.display.graphs import AWKWARD, Markup, Trip, chain, lines, visit
from tests.kernels import notebook_of, run_notebook


def test_conditional_edges_are_dashed_and_carry_every_route(shown):
    builder = chain(sort=visit(1)).add_node("refund", visit(2))
    builder.add_conditional_edges("sort", repr, {"late": "refund", "lost": "refund", False: END})
    bundle = shown(show_graph, builder.compile())
    assert lines(bundle) == [
        "START --> sort",
        "sort -?-> refund [late, lost]",
        "sort -?-> END [False]",
        "refund --> END",
    ]
    assert bundle["image/svg+xml"].count("stroke-dasharray") == 2
    assert "late, lost" in Markup(bundle["image/svg+xml"]).text
    assert b64decode(bundle["image/png"]).startswith(b"\x89PNG")


def test_subgraphs_are_boxes_to_any_depth(shown):
    inner = chain(pay=visit(1)).compile()
    bundle = shown(show_graph, chain(trip=chain(hotel=inner).compile()).compile())
    assert bundle["image/svg+xml"].count('class="cluster"') == 2
    assert bundle["text/plain"].endswith("  inside hotel:\n    START --> pay\n    pay --> END")


def test_names_and_labels_stay_text(shown):
    builder = StateGraph(Trip).add_node(AWKWARD, visit(1)).add_node("ends in \\", visit(2))
    builder.add_conditional_edges(START, repr, {"<i>a</i>": AWKWARD, "b\x00": "ends in \\"})
    svg = shown(show_graph, builder.compile())["image/svg+xml"]
    texts = {text.strip() for text in ElementTree.fromstring(svg).itertext()}
    assert {AWKWARD, "<i>a</i>", "ends in \\"} <= texts


@pytest.mark.parametrize("nodes", [5, 15])
def test_a_drawing_fits_the_page(shown, nodes):
    graph = chain(**{f"stop_{n}": visit(n) for n in range(nodes)}).compile()
    svg = shown(show_graph, graph)["image/svg+xml"]
    assert width_of(svg) <= WIDEST
    assert int(ElementTree.fromstring(svg).get("height").removesuffix("pt")) < 50 * nodes


def test_a_drawing_that_is_wide_either_way_is_shrunk(shown):
    svg = shown(show_graph, chain(**{"long_name_" * 20: visit(1)}).compile())["image/svg+xml"]
    assert WIDEST - 4 <= width_of(svg) <= WIDEST


def test_a_graph_past_the_limits_is_not_drawn_and_says_so(shown):
    inner = chain(**{f"stop_{n}": visit(n) for n in range(100)}).compile()
    dense = chain(**{f"stop_{n}": visit(n) for n in range(15)})
    for name in dense.nodes:
        dense.add_conditional_edges(name, repr, list(dense.nodes))
    for builder, size in [(chain(trip=inner), "101 nodes"), (dense, "240 edges")]:
        [text] = shown(show_graph, builder.compile()).values()
        assert size in text
        assert "limit is 100 nodes and 200 edges" in text


def test_a_node_that_nothing_leads_to_is_listed(shown):
    graph = chain(a=visit(1)).add_node("stray", visit(2)).compile()
    assert "stray (no edges)" in lines(shown(show_graph, graph))


@pytest.mark.parametrize(("given", "fix"), [(StateGraph(Trip), "builder.compile"), (3, "compiled")])
def test_something_else_is_refused(given, fix):
    with pytest.raises(CourseError, match=fix):
        show_graph(given)


def test_a_bare_graph_is_drawn_locally_and_quietly(shown):
    notebook = notebook_of(
        "import course_utils",
        # Should our drawing not take over, the test fails here and not at the web service.
        "from langgraph.pregel import Pregel\nPregel._repr_mimebundle_ = lambda *a, **k: {}",
        "from langgraph.graph import MessagesState, StateGraph\n"
        "StateGraph(MessagesState).add_node('a', id).set_entry_point('a').compile()",
    )
    [output] = run_notebook(notebook).cells[-1].outputs
    assert output.data["text/plain"] == "START --> a\na --> END"
    here = shown(show_graph, chain(a=visit(1)).compile())
    assert output.data["image/svg+xml"] == here["image/svg+xml"]


def test_importing_the_package_loads_no_library():
    code = "import sys, course_utils; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"IPython", "langchain_core", "langgraph", "pydantic", "pygraphviz"} & set(loaded)


def test_a_hub_is_drawn_before_the_subgraphs_that_report_back_to_it(shown):
    builder = chain(hub=chain(a=visit(1)).compile())
    builder.add_node("spoke", chain(b=visit(2)).compile()).add_edge("spoke", "hub")
    builder.add_conditional_edges("hub", repr, ["spoke", END])
    svg = ElementTree.fromstring(shown(show_graph, builder.compile())["image/svg+xml"])
    left = {text.text: float(text.get("x")) for text in svg.findall(".//{*}text")}
    assert left["START"] < left["hub"] < left["spoke"]


def test_a_plain_edge_beside_a_choice_is_drawn_as_always_followed(shown):
    builder = StateGraph(Trip).add_node("confirm", lambda state: {})
    builder.add_node("hold", lambda state: {}, destinations=("confirm",))
    graph = builder.add_edge(START, "hold").add_edge("hold", "confirm").compile()
    assert "hold --> confirm" in lines(shown(show_graph, graph))
