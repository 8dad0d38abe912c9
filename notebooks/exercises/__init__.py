"""The checks, hints and solutions of the exercises, one module a lesson."""

from course_utils.exercise import todo

__all__ = ["todo"]
