"""The concierge on the general service: `python -m concierge.service`. See docs/service.md."""

from collections.abc import Iterator
from contextlib import contextmanager

from agent_service.errors import SetupError
from course_utils import CourseError

ROLES = ("traveller", "admin")


@contextmanager
def as_course_error() -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise CourseError(str(error)) from None
