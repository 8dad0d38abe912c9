"""Bearer tokens. The service believes nothing about a caller that its own secret did not sign."""

import time

import jwt

from concierge.context import Context
from course_utils import CourseError
from course_utils.settings import setting

SHORTEST_SECRET = 32


def read_secret() -> str:
    """There is no default: whoever had read this file could sign in as anyone."""
    secret = setting("CONCIERGE_SECRET")
    if len(secret) < SHORTEST_SECRET:
        raise CourseError(
            f"Set CONCIERGE_SECRET, in .env or the environment, to {SHORTEST_SECRET} or more "
            "random characters. This makes some: "
            'python -c "import secrets; print(secrets.token_urlsafe())"'
        )
    return secret


def issue_token(caller: Context, secret: str, *, hours: float = 12) -> str:
    claims = {"sub": caller.user_id, "role": caller.role, "exp": int(time.time() + hours * 3600)}
    return jwt.encode(claims, secret, algorithm="HS256")


def read_token(token: str, secret: str) -> Context | None:
    """Return whose token this is, or None if it is not ours or has expired."""
    try:
        claims = jwt.decode(
            token, secret, algorithms=["HS256"], options={"require": ["sub", "role", "exp"]}
        )
        return Context(claims["sub"], claims["role"])
    except (jwt.InvalidTokenError, CourseError):
        return None
