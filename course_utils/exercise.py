"""Exercises: a check with three outcomes, hints one at a time, and a solution."""

import textwrap
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NoReturn

from IPython.display import display
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook

from course_utils.classroom.effort import record_hints, record_try
from course_utils.display.progress_map import standing
from course_utils.language import N_, _
from course_utils.lessons.standing import course_tasks, tasks_left
from course_utils.passes import enclosing_working_copy, record_pass
from course_utils.settings import OFFLINE_CHOICES, held_offline, overridden
from course_utils.stoppable import TooSlow, run_stoppably

STEP_LIMIT = 200
TIME_LIMIT = 60  # seconds
LONGEST = 5000  # characters of a message; each value in it gets less
_LOOKS = {
    "not started": (N_("Not started."), "#888888"),
    "not yet": (N_("Not yet."), "#d9822b"),
    "passed": (N_("Passed."), "#2e9e5b"),
}


class NotStarted(NotImplementedError):
    """The placeholder of an exercise was reached."""


class NotYet(Exception):
    """An answer did not do what its exercise asks."""


class _Watch(BaseCallbackHandler):
    """Follows one check: stops a graph that loops, and notes a placeholder that a tool swallows."""

    raise_error = True
    run_inline = True
    reached_placeholder = False

    def on_chain_start(self, *args: Any, **kwargs: Any) -> None:
        if (kwargs.get("metadata") or {}).get("langgraph_step", 0) > STEP_LIMIT:
            raise NotYet(
                _(
                    "The graph was still running after {step_limit} steps. What ends its loop?"
                ).format(step_limit=STEP_LIMIT)
            )


_watch: ContextVar[_Watch | None] = ContextVar("exercise_watch", default=None)
register_configure_hook(_watch, inheritable=True)


def checking() -> bool:
    """Whether an exercise is being checked right now."""
    return _watch.get() is not None


def todo() -> NoReturn:
    """Mark the gap in a starter. Replace the call with your own code."""
    if watch := _watch.get():
        watch.reached_placeholder = True
    raise NotStarted(_("Replace todo() with your own code."))


def expect(got: object, expected: object, when: str, advice: str = "") -> None:
    """Turn an answer down unless `got == expected`; `when` says what was tried."""
    if got != expected:
        wanted, came = (_cut(repr(value), LONGEST // 3) for value in (expected, got))
        both = _("Expected: {wanted}\nGot:      {came}").format(wanted=wanted, came=came)
        raise NotYet(f"{when}\n{both}\n{advice}".strip())


def require(holds: object, otherwise: str) -> None:
    """Turn an answer down, with the given message, unless `holds` is true."""
    if not holds:
        raise NotYet(otherwise)


@dataclass(frozen=True)
class Outcome:
    status: Literal["not started", "not yet", "passed"]
    detail: str = ""


@dataclass
class Exercise:
    verify: Callable[..., Any]
    hints: Sequence[str]
    solution_source: str
    _hints_shown: int = 0

    @property
    def _key(self) -> tuple[str, str]:
        """Its lesson and its name, as the progress file has them."""
        return self.verify.__module__.rpartition(".")[2], self.verify.__name__

    def attempt(self, *answers: Any) -> Outcome:
        """Try an answer on the offline model, under step and time limits. Only Stop raises."""
        watch = _Watch()
        try:
            with _offline(watch):
                run_stoppably(lambda: self.verify(*answers), TIME_LIMIT)
            outcome = Outcome("passed")
        except NotYet as error:
            outcome = Outcome("not yet", _cut(str(error)))
        except TooSlow:
            slow = _(
                "It was still running after {time_limit} seconds, so I stopped it. Look for a "
                "loop or a wait that never ends."
            ).format(time_limit=TIME_LIMIT)
            return Outcome("not yet", slow)
        except (Exception, SystemExit) as error:
            outcome = Outcome("not yet", _cut(_describe(error)))
        if watch.reached_placeholder:
            return Outcome(
                "not started", _("Replace todo() with your code, then run both cells again.")
            )
        return outcome

    def check(self, *answers: Any) -> None:
        """Show whether the answer is not started, not yet right, or passed."""
        outcome = self.attempt(*answers)
        detail, html = outcome.detail, None
        if outcome.status == "passed":
            detail, html = _record(*self._key)
        elif outcome.status == "not yet":
            record_try(*self._key)
        title, colour = _LOOKS[outcome.status]
        _show(_(title), detail, colour, html)

    def hint(self) -> None:
        """Show one more hint than last time."""
        self._hints_shown = min(self._hints_shown + 1, len(self.hints))
        record_hints(*self._key, self._hints_shown)
        for number, hint in enumerate(self.hints[: self._hints_shown], 1):
            title = _("Hint {number} of {count}.").format(number=number, count=len(self.hints))
            _show(title, _(hint), "#3b82c4")

    def solution(self) -> None:
        """Show one right answer."""
        source = self.solution_source
        display({"text/markdown": f"```python\n{source}\n```", "text/plain": source}, raw=True)


def exercise(*, hints: Sequence[str], solution: str) -> Callable[[Callable[..., Any]], Exercise]:
    """Make an exercise of a function that tests an answer with `expect` and `require`."""
    return lambda verify: Exercise(verify, hints, textwrap.dedent(solution).strip())


@contextmanager
def _offline(watch: _Watch) -> Iterator[None]:
    watching, holding = _watch.set(watch), held_offline.set(True)
    try:
        with overridden(OFFLINE_CHOICES):
            yield
    finally:
        _watch.reset(watching)
        held_offline.reset(holding)


def _record(lesson: str, name: str) -> tuple[str, str | None]:
    """Note a pass. Return the count and the next step, or why it was not noted: text, and HTML."""
    problem, copy = record_pass(lesson, name), enclosing_working_copy()
    if problem or not copy:
        return _("It was not recorded. {problem}").format(problem=problem), None
    tasks, number = course_tasks(), lesson.removeprefix("lesson_")
    return standing(tasks, tasks_left(tasks, copy), copy, int(number) if number.isdigit() else 0)


def _cut(text: str, limit: int = LONGEST) -> str:
    more = len(text) - limit
    return (
        _("{text} ... ({more:,} more characters)").format(text=text[:limit], more=more)
        if more > 0
        else text
    )


def _describe(error: BaseException) -> str:
    """The error, and the last line of the learner's own that led to it."""
    summary = f"{type(error).__name__}: {str(error).partition('For troubleshooting')[0].strip()}"
    if isinstance(error, AttributeError) and type(error.obj).__name__ == "StateGraph":
        summary += "\n" + _("That is a builder. Did you call compile() on it?")
    frames = zip(
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
        strict=True,
    )
    own = [at.line for (frame, _), at in frames if frame.f_globals.get("__name__") == "__main__"]
    if own and own[-1]:
        return _("Your code raised {summary}\nThe line: {line}").format(
            summary=summary, line=own[-1]
        )
    return _("Trying your answer raised {summary}").format(summary=summary)


def _show(title: str, detail: str, colour: str, detail_html: str | None = None) -> None:
    html = (
        f'<div style="border-left:4px solid {colour};background:{colour}1a;padding:6px 10px">'
        f"<b>{title}</b> "
    )
    first, _newline, rest = detail.partition("\n")
    html += detail_html or escape(first)
    if rest:
        html += (
            f'<pre style="background:none;margin:4px 0 0;white-space:pre-wrap">{escape(rest)}</pre>'
        )
    display({"text/html": f"{html}</div>", "text/plain": f"{title} {detail}".strip()}, raw=True)
