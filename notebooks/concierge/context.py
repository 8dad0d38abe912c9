"""Who a run is for. The application sets this on every call; a model can neither see nor set it."""

from dataclasses import dataclass
from typing import Literal

from course_utils import CourseError


@dataclass(frozen=True)
class Context:
    """`user_id` is the traveller whose thread it is; `role` is that of whoever makes this call.

    So an administrator answers a pause in Mei's thread with `Context("mei", role="admin")`.
    """

    user_id: str
    role: Literal["traveller", "admin"] = "traveller"

    def __post_init__(self) -> None:
        if not isinstance(self.user_id, str) or not self.user_id.strip():
            raise CourseError(f'The user id must be text such as "mei", not {self.user_id!r}.')
        if self.role not in ("traveller", "admin"):
            raise CourseError(f'The role must be "traveller" or "admin", not {self.role!r}.')


def required(context: Context | None) -> Context:
    """Return the run's context, which LangGraph leaves as None if the caller forgot it."""
    if context is None:
        raise CourseError('The concierge needs to know the user: pass context=Context("mei").')
    return context
