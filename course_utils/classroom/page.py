"""The class on one page, which needs no other file and no network."""

from datetime import datetime
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from course_utils.classroom.collecting import Entry
from course_utils.classroom.ranking import Mark, Row
from course_utils.errors import CourseError
from course_utils.files import write_atomically
from course_utils.language import _, language, language_facts

OURS = b'<meta name="generator" content="course progress">'


def write_page(path: Path, entries: list[Entry], rows: list[Row]) -> None:
    if path.exists() and not (path.is_file() and _is_ours(path)):
        raise CourseError(
            _("{path} exists, and is not a class's page. Name another file with --html.").format(
                path=path
            )
        )
    learners = [entry.learner for entry in entries if entry.learner]
    begun = [row for row in rows if row.having("not started") < len(learners)]
    columns = [[row.marks[number].status for row in rows] for number in range(len(learners))]
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    html = environment.from_string(template).render(
        locale=language_facts(language())["locale"].replace("_", "-"),
        words=_words(len(learners), len(rows) - len(begun)),
        in_words=_in_words,
        learners=learners,
        columns=columns,
        rows=begun,
        untouched=[row for row in rows if row.having("not started") == len(learners)],
        notes=[entry.note for entry in entries if entry.note],
    )
    write_atomically(path, html.encode())


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return OURS in file.read(500)


def _words(learners: int, untouched: int) -> dict[str, str]:
    now = f"{datetime.now():%Y-%m-%d %H:%M}"
    return {
        "title": _("The class"),
        "about": _(
            "Learners: {count}. Made {now}. The exercises that stop most people come first."
        ).format(count=learners, now=now),
        "exercise": _("Exercise"),
        "passed": _("passed"),
        "stuck": _("stuck"),
        "not started": _("not started"),
        "key": _("stuck: not passed, after 3 tries and 1 hint"),
        "handed in": _("handed in"),
        "untouched": _("Exercises that nobody has started: {count}").format(count=untouched),
        "notes": _("Files to look at"),
    }


def _in_words(mark: Mark) -> str:
    if mark.status == "not started":
        return _("not started")
    return _("{status} (tries: {tries}, hints: {hints})").format(
        status=_(mark.status), tries=mark.tries, hints=mark.hints
    )
