"""A thread's checkpoints as a tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from IPython.display import display
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.constants import START
from langgraph.types import StateSnapshot
from wcwidth import wcswidth, wrap

from course_utils.display.canvas import AMBER, BLUE, LINE, bundle, markup, new_canvas, printable
from course_utils.display.compiled import AnyGraph, require_compiled
from course_utils.display.messages import content, speaker
from course_utils.display.state import as_messages
from course_utils.display.values import clip, count, describe, fields_of
from course_utils.errors import CourseError
from course_utils.language import _

MOST_CHECKPOINTS = 40
MOST_CHANGES = 4  # lines in one checkpoint's box
MOST_ABREAST = 3  # branches; more of them stand in one column, joined by arrows at its side
# Every fixed-width font has about this width, so text fits its box whichever font a browser has.
FONT_SIZE, POINTS_A_COLUMN = 9, 5.5
_stored = JsonPlusSerializer(pickle_fallback=True).dumps_typed  # not every value has a usable ==


def show_history(graph: AnyGraph, config: RunnableConfig) -> None:
    """Draw a thread's checkpoints, oldest at the top, each with what changed. Forks branch off."""
    snapshots = _snapshots(graph, config)
    shown = snapshots[:MOST_CHECKPOINTS][::-1]
    by_id = {_id(snapshot.config): snapshot for snapshot in snapshots}
    place = {_id(snapshot.config): number for number, snapshot in enumerate(shown)}
    children: dict[int | None, list[int]] = defaultdict(list)
    for number, snapshot in enumerate(shown):
        children[place.get(_id(snapshot.parent_config))].append(number)
    tips = [number for number in range(len(shown)) if number not in children]
    abreast = len(tips) if len(tips) <= MOST_ABREAST else 1
    width = min(90, 124 // abreast)  # characters kept of a change
    columns = {1: 72, 2: 37, 3: 25}.get(len(tips), 56)  # in a line of a box

    canvas = new_canvas(nodesep=0.2, ranksep=0.17, ordering="out")
    boxes, rows = [], []
    for number, snapshot in enumerate(shown):
        parent = by_id.get(_id(snapshot.parent_config))
        latest = snapshot is snapshots[0]
        title = _title(snapshot, parent)
        status = _status(snapshot, tip=number in tips) + (" (latest)" if latest else "")
        changes = [clip(" ".join(line.split()), width) for line in _changes(snapshot, parent)]
        if len(changes) > MOST_CHANGES:
            changes[MOST_CHANGES - 1 :] = [f"and {len(changes) - MOST_CHANGES + 1} more"]
        boxes.append([f"{title} | {status}", *changes])
        rows.append(_rows(title, status, changes, columns))
        look = AMBER if (snapshot.metadata or {}).get("source") in ("update", "fork") else BLUE
        canvas.add_node(number, penwidth=2 if latest else 1, margin="0.1,0.06", **look)
    widest = max(used for box in rows for used, _ in box)  # boxes of one width line up
    for node, box in zip(canvas.nodes(), rows, strict=True):
        cells = "".join(f'<tr><td align="left">{text}</td></tr>' for _, text in box)
        table = (
            f'border="0" cellspacing="0" cellpadding="1" width="{widest * POINTS_A_COLUMN + 2:.0f}"'
        )
        node.attr.update(label=f"<<table {table}>{cells}</table>>")
        node.attr.update(fontname="monospace", fontsize=FONT_SIZE)
    edges = [(up, down) for up, below in children.items() if up is not None for down in below]
    if len(tips) > MOST_ABREAST:
        for up, down in pairwise(range(len(shown))):
            canvas.add_edge(up, down, weight=100, style="" if (up, down) in edges else "invis")
        forks = [(up, down) for up, down in edges if down != up + 1]
        canvas.add_edges_from(forks, tailport="e", headport="e", constraint=False)
    else:
        canvas.add_edges_from(edges)

    lines = list(_outline(children[None], children, boxes))
    if len(snapshots) > len(shown):
        note = f"the latest {len(shown)} checkpoints; older ones are not shown"
        canvas.graph_attr.update(label=note, labelloc="t", fontcolor=LINE)
        lines.insert(0, note)
    display(bundle(canvas, "\n".join(lines)), raw=True)


def _snapshots(graph: AnyGraph, config: RunnableConfig) -> list[StateSnapshot]:
    """The whole thread, newest first, even if the config names one checkpoint of it."""
    require_compiled(graph, "show_history")
    if not isinstance(graph.checkpointer, BaseCheckpointSaver):
        raise CourseError(
            _("This graph keeps no history. Compile it with checkpointer=InMemorySaver().")
        )
    named = config.get("configurable", {}) if isinstance(config, dict) else {}
    if "thread_id" not in named:
        raise CourseError(
            _('show_history needs a config such as {"configurable": {"thread_id": "1"}}.')
        )
    thread = {key: value for key, value in named.items() if key != "checkpoint_id"}
    snapshots = list(graph.get_state_history({"configurable": thread}, limit=2 * MOST_CHECKPOINTS))
    if not snapshots:
        raise CourseError(
            _(
                "Thread {thread_id!r} has no checkpoints. Run the graph with this config first, or "
                "check the thread_id."
            ).format(thread_id=named["thread_id"])
        )
    return snapshots


def _id(config: RunnableConfig | None) -> str | None:
    return config["configurable"].get("checkpoint_id") if config else None


def _title(snapshot: StateSnapshot, parent: StateSnapshot | None) -> str:
    metadata = snapshot.metadata or {}
    ran = _names(task.name for task in parent.tasks) if parent else ""
    causes = {"input": "input", "update": "update_state", "fork": "fork"}
    cause = causes.get(metadata.get("source", ""), ran and f"after {ran}")
    return f"step {metadata.get('step')}" + (f": {cause}" if cause else "")


def _status(snapshot: StateSnapshot, *, tip: bool) -> str:
    if not snapshot.tasks:
        return "finished"
    # A checkpoint keeps its pause or error on record after the run has moved on.
    if tip and (
        failed := _names(task.name for task in snapshot.tasks if task.error and task.result is None)
    ):
        return f"failed in {failed}"
    if tip and (
        paused := _names(
            task.name for task in snapshot.tasks if task.interrupts and task.result is None
        )
    ):
        return f"paused in {paused}"
    return f"next: {_names(task.name for task in snapshot.tasks)}"


def _names(nodes: Iterable[str]) -> str:
    times = Counter("START" if node == START else node for node in nodes)
    return ", ".join(name if n == 1 else f"{name} ×{n}" for name, n in sorted(times.items()))


def _changes(snapshot: StateSnapshot, parent: StateSnapshot | None) -> Iterator[str]:
    before = _record(parent.values) if parent else {}
    for key, value in _record(snapshot.values).items():
        old, new = as_messages(key, before.get(key, [])), as_messages(key, value)
        if old or new:
            kept = {message.id for message in new}
            if removed := sum(message.id not in kept for message in old):
                yield f"- {count(removed, 'message')}"
            earlier = {message.id for message in old} - {None}
            for message in new:
                if message not in old:
                    yield f"{'edited' if message.id in earlier else '+'} {_brief(message)}"
        elif key not in before:
            if value not in ([], {}):  # a key with a reducer starts out empty, which is no change
                yield f"{key}: {describe(value)}"
        elif describe(value) != describe(before[key]):
            yield f"{key}: {describe(value)}"
        elif _stored(value) != _stored(before[key]):  # in a part that is not shown, such as an id
            yield f"{key} (changed): {describe(value)}"


def _record(values: Any) -> dict[str, Any]:
    record = fields_of(values)
    return dict(record) if record is not None else {} if values is None else {"value": values}


def _brief(message: BaseMessage) -> str:
    words = " ".join(part.text for line in content(message) for part in line)
    return f"{speaker(message).text}: {words}"


def _rows(title: str, status: str, changes: list[str], columns: int) -> list[tuple[int, str]]:
    """The lines of a box, wrapped: the columns that each takes, and its markup."""
    bold, grey = "<b>{}</b>", '<font color="#55607a">{}</font>'

    def styled(style: str, text: str, indent: str = "") -> list[tuple[int, str]]:
        lines = wrap(printable(text), columns, subsequent_indent=indent)
        return [(wcswidth(line), style.format(markup(line))) for line in lines]

    head = styled(bold, title) + styled(grey, status)
    if (together := sum(used for used, _ in head) + 2) <= columns and len(head) == 2:
        head = [(together, f"{head[0][1]}  {head[1][1]}")]
    return head + [row for change in changes for row in styled("{}", change, "  ")]


def _outline(
    siblings: list[int], children: dict[int | None, list[int]], boxes: list[list[str]]
) -> Iterator[str]:
    """The tree as text, indented only where it forks."""
    for number in siblings:
        title, *changes = boxes[number]
        lines = [title, *(f"    {change}" for change in changes)]
        lines += _outline(children.get(number, []), children, boxes)
        if len(siblings) == 1:
            yield from lines
        else:
            first, rest = ("└─ ", "   ") if number == siblings[-1] else ("├─ ", "│  ")
            yield from (f"{rest if n else first}{line}" for n, line in enumerate(lines))
