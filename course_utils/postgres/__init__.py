"""A PostgreSQL database to experiment in, which is gone when its Python process ends."""

from course_utils.postgres.scratch import ScratchDatabase, why_no_postgres

__all__ = ["ScratchDatabase", "why_no_postgres"]
