"""Where a learner stands: the course's exercises, which are passed, and what comes next."""

from pathlib import Path
from typing import NamedTuple

from course_utils.language import _, language
from course_utils.lessons.catalogue import Lesson, lessons
from course_utils.lessons.edition import Edition
from course_utils.lessons.links import headings
from course_utils.lessons.merging import CHECK, source_of
from course_utils.passes import read_passes


class Task(NamedTuple):
    lesson: Lesson
    name: str
    heading: str
    cell: str = ""  # the id of the heading's

    @property
    def title(self) -> str:
        heading = self.heading.replace("`", "")
        return _("lesson {number}, “{heading}”").format(number=self.lesson.number, heading=heading)

    def link(self, copy: Path) -> str:
        """From the current folder, where the notebook that shows the link is."""
        up = "../" * len(Path.cwd().relative_to(copy).parts)
        return f"{up}{self.lesson.path.name}#cell-id={self.cell}"


def course_tasks() -> list[Task]:
    """Read the exercises off the lessons' check cells; importing the checks would take seconds."""
    tasks, code = {}, language()
    for lesson in lessons():
        heading, cell_id, edition = "", "", Edition(code, lesson.path.parents[1])
        for cell in edition.notebook(f"notebooks/{lesson.path.name}")["cells"]:
            if cell["cell_type"] != "code":
                if found := headings(source_of(cell)):
                    heading, cell_id = found[-1], cell["id"]
                continue
            for name in CHECK.findall(source_of(cell)):
                tasks[lesson.name, name] = Task(lesson, name, heading or name, cell_id)
    return list(tasks.values())


def tasks_left(tasks: list[Task], copy: Path) -> list[Task]:
    passes = read_passes(copy)
    return [t for t in tasks if t.name not in passes.get(f"lesson_{t.lesson.name[:2]}", [])]


def next_task(left: list[Task], from_lesson: int = 0) -> Task | None:
    """The first exercise left from that lesson on, or else the first that was skipped."""
    return min(left, key=lambda task: task.lesson.number < from_lesson, default=None)
