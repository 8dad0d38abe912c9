"""The command line: serve, or issue a token."""

import gc
import sys
from contextlib import suppress

from agent_service.command import parser_for
from concierge.context import Context
from concierge.service import ROLES
from concierge.service.identity import issue_token, read_secret
from course_utils import CourseError


def main() -> None:
    parser = parser_for("python -m concierge.service", ROLES)
    parser.add_argument(
        "--confirm-bookings", action="store_true", help="pause for approval before each booking"
    )
    options = parser.parse_args()

    secret = read_secret()
    if options.command == "token":
        print(issue_token(Context(options.user, options.role), secret))
    else:
        gc.set_threshold(50_000)  # imports make many objects, and no garbage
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
