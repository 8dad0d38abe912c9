"""The course as a picture of what is passed, with a link to what is next."""

from base64 import b64encode
from html import escape
from itertools import groupby
from pathlib import Path

from IPython.display import display

from course_utils.classroom.hand_in import write_hand_in
from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.lessons.standing import Task, course_tasks, next_task, tasks_left
from course_utils.passes import NOT_A_COPY, enclosing_working_copy


def show_progress(hand_in: str | None = None) -> None:
    """Show each lesson's exercises as dots, filled if passed, and link to the next one.

    Given a name as `hand_in`, it also writes the file for your teacher, and links to that.
    """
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
    if hand_in is not None:
        said, link = _hand_in(copy, hand_in)
        summary, html = f"{summary}\n{said}", f"{html}</p><p>{link}"
    elif copy:
        how = _('In a class? show_progress(hand_in="your name") makes a file for your teacher.')
        board += f'<p style="opacity:0.7;margin-top:12px">{escape(how)}</p>'
    display({"text/html": f"<p>{html}</p>{board}", "text/plain": summary}, raw=True)


def _hand_in(copy: Path | None, name: str) -> tuple[str, str]:
    """Write the file, and say so as text and as HTML. The link serves a kernel on a server too."""
    if not copy:
        raise CourseError(_(NOT_A_COPY))
    path = write_hand_in(copy, name)
    address = f"data:application/json;base64,{b64encode(path.read_bytes()).decode()}"
    link = f'<a download="{escape(path.name)}" href="{address}">{escape(path.name)}</a>'
    give = _("Give your teacher this file: {path}")
    holds = _("It holds your name, passes, tries and hints, and no code or key.")
    return f"{give.format(path=path.name)}\n{holds}", f"{give.format(path=link)}<br>{holds}"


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
