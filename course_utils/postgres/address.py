"""Where a server is and how to sign in, as a URL and as libpq's named parameters."""

import secrets
import socket
from urllib.parse import quote, urlencode

from course_utils.errors import CourseError
from course_utils.language import _


def new_address() -> dict[str, str]:
    """For a throw-away server: loopback, a free port and a random password."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return {
        "host": "127.0.0.1",
        "hostaddr": "127.0.0.1",
        "port": str(port),
        "dbname": "postgres",
        "user": "course",
        "password": secrets.token_urlsafe(),
        "sslmode": "disable",
    }


def parse_url(url: str) -> dict[str, str]:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        address = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except ProgrammingError:  # its message quotes the URL, password and all
        address = {}
    # A raw @ or / in the password makes the rest of it part of the host, port or database.
    misread = "@" in address.get("host", "") + address.get("port", "") + address.get("dbname", "")
    if misread or not address:
        raise CourseError(
            _(
                "COURSE_POSTGRES_URL should look like "
                "postgresql://user:password@host:port/database. In the password, write @ as %40, / "
                "as %2F and % as %25."
            )
        )
    return address


def make_url(address: dict[str, str]) -> str:
    return "postgresql://?" + urlencode(address, quote_via=quote)
