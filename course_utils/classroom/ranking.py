"""Each learner against each exercise, and the exercises that stop most people."""

from typing import Literal, NamedTuple

from course_utils.lessons.standing import Task
from course_utils.passes import Record


class Mark(NamedTuple):
    status: Literal["not started", "stuck", "passed"]
    tries: int
    hints: int


class Row(NamedTuple):
    task: Task
    marks: list[Mark]  # one for each learner

    def having(self, status: str) -> int:
        return sum(mark.status == status for mark in self.marks)


def mark_for(record: Record, task: Task) -> Mark:
    lesson = f"lesson_{task.lesson.name[:2]}"
    effort = record.effort.get(lesson, {}).get(task.name, {})
    tries, hints = effort.get("tries", 0), effort.get("hints", 0)
    if task.name in record.passed.get(lesson, []):
        return Mark("passed", tries, hints)
    return Mark("stuck" if tries or hints else "not started", tries, hints)


def hardest_first(course: list[Task], records: list[Record]) -> list[Row]:
    """By how many are stuck, and then in the course's order."""
    rows = [Row(task, [mark_for(record, task) for record in records]) for task in course]
    return sorted(rows, key=lambda row: -row.having("stuck"))
