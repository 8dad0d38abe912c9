"""A run of a graph, step by step."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from course_utils.display.compiled import AnyGraph, require_compiled
from course_utils.display.state import pause_line, state_lines, update_lines
from course_utils.display.table import Cell, Line, Row, Text, show_table
from course_utils.display.values import clip, count, describe, describe_error, fields_of

MOST_ROWS = 60


def show_run(
    graph: AnyGraph,
    input: Any,
    config: RunnableConfig | None = None,
    *,
    context: Any = None,
) -> None:
    """Run a graph, and show which nodes ran in each step and the update that each returned.

    If the run raises, the steps so far are shown and the error is raised as usual.
    """
    require_compiled(graph, "show_run")
    rows = [Row([[], [[Text("input", "note")]], _input_lines(input)])]
    run = _Run()
    try:
        for part in graph.stream(
            input,
            config,
            context=context,
            stream_mode=["debug", "updates", "values"],
            subgraphs=True,
            version="v2",
        ):
            run.record(part)
    except Exception:
        show_table(rows + run.rows(), ["step", "node", "update"])
        raise
    rows += run.rows()
    if run.at_breakpoint:
        rows.append(Row([[], [], [pause_line("at a breakpoint")]]))
    if state := state_lines(run.state):
        rows.append(Row([[], [[Text("state", "note")]], state]))
    show_table(rows, ["step", "node", "update"])


@dataclass
class _Task:
    """One run of one node."""

    id: str
    namespace: tuple[str, ...]
    name: str
    step: int
    sent: bool
    given: str  # what a Send handed to it
    outcome: list[Line] = field(default_factory=list)
    stopped: bool = False  # by a pause or an error
    fallback: str = "did not finish"  # shown if no outcome is reported


class _Run:
    """Gathers stream events, which come as tasks finish, into an order that never varies."""

    def __init__(self) -> None:
        self.state: Any = {}
        self.at_breakpoint = False
        self._reused: dict[tuple[tuple[str, ...], int, str], list[Any]] = defaultdict(list)
        self._tasks: dict[str, _Task] = {}
        # Parent task's id ("" for the graph itself) -> the subgraph call within it -> its tasks.
        self._inside: dict[str, dict[tuple[str, ...], list[_Task]]] = defaultdict(dict)

    def record(self, part: Mapping[str, Any]) -> None:
        data, namespace = part["data"], part["ns"]
        parent = next((name.partition(":")[2] for name in reversed(namespace) if ":" in name), "")
        if part["type"] == "values":
            self.state = self.state if namespace else data
        elif part["type"] == "updates":
            self._record_update(data, self._inside[parent].get(namespace, []), namespace)
        elif data["type"] == "task" and data["payload"]["id"] not in self._tasks:
            started = data["payload"]
            sent = "__pregel_push" in started["triggers"]
            given = _given(started["input"]) if sent else ""
            task = _Task(started["id"], namespace, started["name"], data["step"], sent, given)
            self._tasks[task.id] = task
            self._inside[parent].setdefault(namespace, []).append(task)
        elif data["type"] == "task_result" and data["payload"]["id"] in self._tasks:
            result = data["payload"]
            task = self._tasks[result["id"]]
            task.outcome, task.stopped = (
                _outcome(result),
                bool(result["error"] or result["interrupts"]),
            )

    def _record_update(
        self, update: Mapping[str, Any], tasks: list[_Task], namespace: tuple[str, ...]
    ) -> None:
        if update.get("__interrupt__") == () and not namespace:
            self.at_breakpoint = True
        elif update.get("__metadata__", {}).get("cached") and tasks:  # it will report no result
            name = next(iter(update))
            self._reused[namespace, tasks[-1].step, name].append(update[name] or {})

    def rows(self) -> list[Row]:
        rows = []
        for step, group in groupby(self._children(""), key=lambda task: task.step):
            tasks = list(group)
            label: Cell = [[Text(str(step), "name")]]
            for task in tasks:
                for node, outcome in self._task_cells(task, ""):
                    rows.append(Row([label, node, outcome], joined=not label))
                    label = []
        if len(rows) > MOST_ROWS:
            gap = Row([[], [], [[Text(f"{count(len(rows) - 40, 'row')} not shown", "note")]]])
            rows[30:-10] = [gap]
        return rows

    def _children(self, parent: str) -> Iterator[_Task]:
        """In the order in which LangGraph applies updates: nodes by name, then Sends as sent."""
        for _, tasks in sorted(self._inside[parent].items()):
            yield from sorted(tasks, key=lambda t: (t.step, t.sent, "" if t.sent else t.name))

    def _task_cells(self, task: _Task, path: str) -> Iterator[tuple[Cell, Cell]]:
        children = list(self._children(task.id))
        for child in children:
            if not child.outcome and task.outcome and not task.stopped:  # Command.PARENT
                child.fallback = "hands over to the parent graph"
            yield from self._task_cells(child, f"{path}{task.name} › ")
        outcome = task.outcome
        if not outcome and (reused := self._reused[task.namespace, task.step, task.name]):
            note = Text("not run again: its saved update is reused", "note")
            outcome = [[note], *update_lines(reused.pop(0))]
        name = [Text(path.strip(), "note"), Text(task.name)] if path else [Text(task.name, "name")]
        given: list[Line] = (
            [[Text("given", "note"), Text(task.given, "code")]] if task.given else []
        )
        if not (task.stopped and any(child.stopped for child in children)):  # said once is enough
            yield [name], given + (outcome or [[Text(task.fallback, "note")]])


def _input_lines(input: Any) -> list[Line]:
    if input is None:
        return [[Text("None", "code"), Text("carry on from the checkpoint", "note")]]
    if not isinstance(input, Command):
        return update_lines(input)
    lines = update_lines(dict(input.update or {}))
    if input.resume is not None:
        answers = input.resume
        if isinstance(answers, dict) and answers and all(map(_is_interrupt_id, answers)):
            return [
                [Text("resume", "blue"), Text(describe(a), "code")] for a in answers.values()
            ] + lines
        lines.insert(0, [Text("resume", "blue"), Text(describe(answers), "code")])
    return lines


def _is_interrupt_id(key: Any) -> bool:
    return isinstance(key, str) and len(key) == 32 and set(key) <= set("0123456789abcdef")


def _given(payload: Any) -> str:
    """A Send's payload in brief; nothing for an agent's tool call, which is already on show."""
    record = fields_of(payload)
    if isinstance(payload, list | tuple) or (record and "tool_call" in record):
        return ""
    return clip(describe(payload), 100)


def _outcome(result: Mapping[str, Any]) -> list[Line]:
    error = result["error"]
    if error is not None and not isinstance(error, GraphBubbleUp):
        return [[Text("raised", "red"), Text(describe_error(error).partition("\n")[0])]]
    for key in ("__return__", "__end__"):  # a task or an entrypoint of the functional API
        if key in result["result"]:
            return [[Text("returns", "note"), Text(describe(result["result"][key]), "code")]]
    pauses = [pause_line(pause["value"]) for pause in result["interrupts"]]
    return pauses or update_lines(result["result"]) or [[Text("no update", "note")]]
