"""The general service's tokens, with the concierge's secret and `Context`."""

from agent_service import identity
from agent_service.spec import Caller
from concierge.context import Context
from concierge.service import ROLES, as_course_error
from course_utils.settings import setting


def read_secret() -> str:
    with as_course_error():
        return identity.checked_secret(setting("CONCIERGE_SECRET"), "CONCIERGE_SECRET")


def issue_token(caller: Context, secret: str, *, hours: float = 12) -> str:
    return identity.issue_token(Caller(caller.user_id, caller.role), secret, hours=hours)


def read_token(token: str, secret: str) -> Context | None:
    caller = identity.read_token(token, secret, ROLES)
    return Context(*caller) if caller else None  # type: ignore[arg-type]
