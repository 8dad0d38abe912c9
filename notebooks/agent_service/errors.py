"""What can go wrong before the service starts, and with one request."""

from fastapi import HTTPException

TRY_AGAIN = {"Retry-After": "1"}


class SetupError(Exception):
    """The service cannot start. The message names the cause and the fix."""


class Conflict(HTTPException):
    """The thread is in no state to take this request."""

    def __init__(self, detail: str) -> None:
        super().__init__(409, detail)
