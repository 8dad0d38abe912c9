"""Bearer tokens. The service believes nothing about a caller that its own secret did not sign."""

import time
from collections.abc import Collection

import jwt

from .errors import SetupError
from .spec import Caller

SHORTEST_SECRET = 32


def checked_secret(secret: str, setting: str) -> str:
    """There is no default: whoever had read this file could sign in as anyone."""
    if len(secret) < SHORTEST_SECRET:
        raise SetupError(
            f"Set {setting}, in .env or the environment, to {SHORTEST_SECRET} or more "
            "random characters. This makes some: "
            'python -c "import secrets; print(secrets.token_urlsafe())"'
        )
    return secret


def issue_token(caller: Caller, secret: str, *, hours: float = 12) -> str:
    claims = {"sub": caller.user_id, "role": caller.role, "exp": int(time.time() + hours * 3600)}
    return jwt.encode(claims, secret, algorithm="HS256")


def read_token(token: str, secret: str, roles: Collection[str]) -> Caller | None:
    """Return whose token this is, or None if it is not ours or has expired."""
    try:
        claims = jwt.decode(
            token, secret, algorithms=["HS256"], options={"require": ["sub", "role", "exp"]}
        )
    except jwt.InvalidTokenError:
        return None
    is_known = claims["sub"].strip() and claims["role"] in roles
    return Caller(claims["sub"], claims["role"]) if is_known else None
