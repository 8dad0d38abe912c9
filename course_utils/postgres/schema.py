"""A schema of our own on a server that may be someone else's."""

from contextlib import suppress

import psycopg
from psycopg import errors
from psycopg.sql import SQL, Identifier

from course_utils.errors import CourseError
from course_utils.language import _

_PGVECTOR_HOME = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname='vector'"


def create_schema(url: str, schema: str) -> str:
    """Create `schema`, and return a search path that starts there and also reaches pgvector."""
    try:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
            install = SQL("CREATE EXTENSION IF NOT EXISTS vector SCHEMA {}")
            with suppress(errors.UniqueViolation):  # a classmate installed it at the same moment
                connection.execute(install.format(Identifier(schema)))
            [(home,)] = connection.execute(_PGVECTOR_HOME)
    except psycopg.Error as error:
        raise CourseError(
            _(
                "PostgreSQL said: {said}\nCOURSE_POSTGRES_URL must name a running server, a "
                "user who may create a schema, and a database in which an administrator has run "
                "`CREATE EXTENSION vector`."
            ).format(said=str(error).splitlines()[0])
        ) from None
    return schema if home == schema else f"{schema},{home}"


def cut_connections(url: str, schema: str) -> None:
    """End the connections made for `schema`, which carry its name, and no others."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE application_name = %s AND pid <> pg_backend_pid()",
            [schema],
        )


def drop_schema(url: str, schema: str) -> None:
    """Remove what the lesson made."""
    cut_connections(url, schema)
    with psycopg.connect(url, autocommit=True) as connection:
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = %s"
        for (table,) in connection.execute(tables, [schema]).fetchall():
            connection.execute(SQL("DROP TABLE {} CASCADE").format(Identifier(schema, table)))
        # If we installed pgvector and someone else's table now needs it, it has to stay.
        with suppress(errors.DependentObjectsStillExist):
            if connection.execute(_PGVECTOR_HOME).fetchone() == (schema,):
                connection.execute("DROP EXTENSION vector RESTRICT")
            connection.execute(SQL("DROP SCHEMA IF EXISTS {} CASCADE").format(Identifier(schema)))
