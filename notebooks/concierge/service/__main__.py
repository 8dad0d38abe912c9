"""The command line: serve, or issue a token."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from concierge.context import Context
from concierge.service.identity import issue_token, read_secret
from course_utils import CourseError


def main() -> None:
    parser = argparse.ArgumentParser("python -m concierge.service", description="The concierge.")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--workers", type=int, default=1, help="processes; above 1, PostgreSQL")
    parser.add_argument(
        "--sqlite",
        type=Path,
        metavar="FOLDER",
        help="keep the data here; default: COURSE_POSTGRES_URL if set, else concierge-data",
    )
    parser.add_argument(
        "--confirm-bookings", action="store_true", help="pause for approval before each booking"
    )
    token = parser.add_subparsers(dest="command").add_parser("token", help="print a bearer token")
    token.add_argument("user")
    token.add_argument("--role", choices=["traveller", "admin"], default="traveller")
    options = parser.parse_args()
    if options.workers < 1:
        parser.error("--workers must be 1 or more")

    secret = read_secret()
    if options.command == "token":
        print(issue_token(Context(options.user, options.role), secret))
    else:
        from concierge.service.server import serve  # slow to import

        serve(
            options.host,
            options.port,
            options.workers,
            options.sqlite,
            confirm_bookings=options.confirm_bookings,
        )


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except CourseError as error:
        sys.exit(str(error))
