"""The course as a picture of what is passed, with a link to what is next."""

from html import escape
from itertools import groupby
from pathlib import Path

from IPython.display import display

from course_utils.language import _
from course_utils.lessons.standing import Task, course_tasks, next_task, tasks_left
from course_utils.passes import NOT_A_COPY, enclosing_working_copy


def show_progress() -> None:
    """Show each lesson's exercises as dots, filled if passed, and link to the next one."""
    copy, tasks = enclosing_working_copy(), course_tasks()
    left = tasks_left(tasks, copy) if copy else tasks
    here = copy or Path.cwd()
    summary, html = standing(tasks, left, here) if copy else (_(NOT_A_COPY), escape(_(NOT_A_COPY)))
    parts = []
    for part, in_part in groupby(tasks, lambda task: task.lesson.part):
        rows = []
        for lesson, own in groupby(in_part, lambda task: task.lesson):
            dots = "".join(_dot(task, task not in left, here) for task in own)
            rows.append(f"<div>{dots} {lesson.number}. {escape(_(lesson.title))}</div>")
        parts.append(f'<div style="width:280px"><b>{escape(_(part))}</b>{"".join(rows)}</div>')
    board = f'<div style="display:flex;flex-wrap:wrap;gap:12px 8px">{"".join(parts)}</div>'
    display({"text/html": f"<p>{html}</p>{board}", "text/plain": summary}, raw=True)


def standing(tasks: list[Task], left: list[Task], copy: Path, lesson: int = 0) -> tuple[str, str]:
    """The count and the next step, as text and as HTML."""
    passed, total = len(tasks) - len(left), len(tasks)
    count = _("{passed} of {total} exercises passed.").format(passed=passed, total=total)
    if not (task := next_task(left, lesson)):
        return (_("{count} You have finished the course.").format(count=count),) * 2
    link = f'<a href="{escape(task.link(copy))}">{escape(task.title)}</a>'
    both = _("{count} Next: {task}.")
    return both.format(count=count, task=task.title), both.format(count=count, task=link)


def _dot(task: Task, passed: bool, copy: Path) -> str:
    mark, colour, state = ("●", "#2e9e5b", _("passed")) if passed else ("○", "#888888", _("to do"))
    about = f'href="{escape(task.link(copy))}" title="{escape(task.heading)}: {state}"'
    return f'<a {about} style="color:{colour};text-decoration:none">{mark}</a>'
