"""For every exercise: the starter does not pass, the solution does, a wrong answer is told why.

Answers are run as cells at the end of their own lesson, as a learner would paste them.
"""

import re
import subprocess
import sys
from importlib import import_module
from textwrap import dedent

import pytest

from course_utils.exercise import Exercise
from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.paths import COURSE_ROOT
from tests.kernels import run_cells

LESSONS = {f"lesson_{path.name[:2]}": path for path in lesson_paths()}


def exercises_of(lesson):
    module = vars(import_module(f"exercises.{lesson}"))
    return {name: value for name, value in module.items() if isinstance(value, Exercise)}


def edited(solution, old, new):
    assert old in solution, f"{old!r} is not in the solution"
    return solution.replace(old, new)


@pytest.mark.parametrize("lesson", LESSONS)
def test_starters_fail_solutions_pass_and_wrong_answers_are_told_why(lesson):
    exercises = exercises_of(lesson)
    answers = import_module(f"tests.exercises.answers.{lesson}")
    wrong, right = answers.WRONG, getattr(answers, "RIGHT", {})
    sources = [c.source for c in read_notebook(LESSONS[lesson]).cells if c.cell_type == "code"]
    checks = {m[1]: m.string for s in sources if (m := re.search(r"^(\w+)\.check\(", s, re.M))}
    assert checks.keys() == exercises.keys() == wrong.keys()

    expected = []  # (cell, how its output starts, words that it contains)
    for name, exercise in exercises.items():
        assert exercise.hints
        assert wrong[name]
        at = sources.index(checks[name])
        expected.append((at, "Not started." if "todo()" in sources[at - 1] else "Not yet.", ""))
        for old, new, says in wrong[name]:
            assert says
            sources += [edited(exercise.solution_source, old, new), checks[name]]
            expected.append((len(sources) - 1, "Not yet.", says))
        for source in right.get(name, []):
            sources += [dedent(source), checks[name]]
            expected.append((len(sources) - 1, "Passed.", ""))
        # Twice, because learners run a check again.
        sources += [exercise.solution_source, checks[name], checks[name]]
        expected += [(len(sources) - 2, "Passed.", ""), (len(sources) - 1, "Passed.", "")]

    outputs = run_cells(sources)
    for at, outcome, says in expected:
        shown = outputs[at]
        assert re.search(f"^{outcome}", shown, re.M), f"{sources[at - 1]}\n\n{shown}"
        assert says in shown, f"{sources[at - 1]}\n\n{shown}"


@pytest.mark.full  # ruff comes with the full set of tools
def test_solutions_meet_the_lint_rules(tmp_path):
    for lesson in LESSONS:
        for name, exercise in exercises_of(lesson).items():
            path = tmp_path / f"{lesson}_{name}.py"
            path.write_text(f"{exercise.solution_source}\n", encoding="utf-8")
    # A solution uses its lesson's names and imports, which ruff cannot see from here.
    lint = [sys.executable, "-m", "ruff", "check", "--ignore=F821,I001", "--config=pyproject.toml"]
    result = subprocess.run(
        [*lint, tmp_path], capture_output=True, encoding="utf-8", cwd=COURSE_ROOT
    )
    assert result.returncode == 0, result.stdout
