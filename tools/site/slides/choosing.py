"""Which of a section's code earns a slide."""

import ast
from itertools import pairwise

from tools.site.outputs import is_graph
from tools.site.slides.reading import Prose, Section, Step

SMALL = 20  # lines of code that fit on a slide with their result
MOST_SET_UP = 26  # lines of earlier code shown so that a chosen cell can be understood


def predictions(section: Section) -> list[Step]:
    return [
        step
        for before, step in pairwise(section.items)
        if isinstance(before, Prose) and before.asks and isinstance(step, Step) and step.outputs
    ]


def chosen_steps(section: Section) -> list[Step]:
    """The predictions, the main result, the smallest cell, and what those build on."""
    steps = [item for item in section.items if isinstance(item, Step) and item.length]
    chosen = predictions(section)
    results = [s for s in steps if s not in chosen and not all(map(is_graph, s.outputs))]
    chosen += sorted(results, key=lambda step: step.length)[:1]
    # The smallest cell is often a follow-up, which makes no sense without the first small one.
    chosen += sorted(results, key=lambda step: max(step.length, SMALL))[:1]
    chosen += [step for step in steps if step.is_main_result]
    chosen += [step for step in _new_ideas(section) if 0 < step.length <= SMALL]
    chosen = chosen or sorted(steps, key=lambda step: step.length)[:1]
    needed: set[str] = set()
    room = MOST_SET_UP
    for step in reversed(steps):
        defined, used = _names(step)
        if step not in chosen and defined & needed and step.length <= room:
            chosen.append(step)
            room -= step.length
        needed -= defined
        if step in chosen:
            needed |= used - defined
    return [step for step in steps if step in chosen]


def _new_ideas(section: Section) -> list[Step]:
    """Definitions that the text introduces with something in bold."""
    return [
        step
        for before, step in pairwise(section.items)
        if isinstance(before, Prose) and before.has_bold and isinstance(step, Step)
        if not step.outputs
    ]


def _names(step: Step) -> tuple[set[str], set[str]]:
    """The names that a step defines at its top level, and all those that it mentions."""
    tree = ast.parse("\n".join(cell.source for cell in step.cells))
    defined = set()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            defined.add(statement.name)
        elif isinstance(statement, ast.Assign):
            defined |= {name.id for name in statement.targets if isinstance(name, ast.Name)}
    return defined, {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
