"""Serves the concierge as the course's settings say."""

from functools import partial
from pathlib import Path

from fastapi import FastAPI

from agent_service import server
from concierge.service import as_course_error
from concierge.service.app import create_app
from concierge.service.identity import read_secret
from course_utils import CourseError, chat_model
from course_utils.settings import setting


def serve(
    host: str, port: int, workers: int, sqlite: Path | None, *, confirm_bookings: bool = False
) -> None:
    if not sqlite and not setting("COURSE_POSTGRES_URL"):
        sqlite = Path("concierge-data")
    if workers > 1 and sqlite:
        raise CourseError("Several workers need PostgreSQL: set COURSE_POSTGRES_URL, no --sqlite.")
    chat_model()  # meets any fault in the settings once, rather than in each worker
    with as_course_error():
        server.serve(
            partial(_app, sqlite, confirm_bookings), _database(sqlite), host, port, workers
        )


def _app(sqlite: Path | None, confirm_bookings: bool) -> FastAPI:
    return create_app(
        chat_model(), _database(sqlite), read_secret(), confirm_bookings=confirm_bookings
    )


def _database(sqlite: Path | None) -> server.Database:
    if sqlite:
        from concierge.service.sqlite import open_sqlite

        return open_sqlite(sqlite)
    from concierge.service.postgres import open_postgres

    return open_postgres(setting("COURSE_POSTGRES_URL"))
