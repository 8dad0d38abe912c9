"""`python -m assistant` serves the agent; `python -m assistant token USER` prints a token."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from dotenv import load_dotenv

from agent_service.command import parser_for
from agent_service.errors import SetupError
from agent_service.identity import checked_secret, issue_token
from agent_service.server import open_database, serve
from agent_service.spec import Caller
from assistant.service import ROLES, app_from_settings


def main() -> None:
    options = parser_for("python -m assistant", ROLES).parse_args()
    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except ValueError:
        raise SetupError("Cannot read .env. Save it as UTF-8.") from None
    secret = checked_secret(os.environ.get("SERVICE_SECRET", ""), "SERVICE_SECRET")
    if options.command == "token":
        print(issue_token(Caller(options.user, options.role), secret))
        return
    url = os.environ.get("POSTGRES_URL", "")
    folder = options.sqlite or (None if url else Path("data"))
    if folder and options.workers > 1:
        raise SetupError("Several workers need PostgreSQL: set POSTGRES_URL, and no --sqlite.")
    database = partial(open_database, folder, url, "assistant")
    make_app = partial(app_from_settings, database, secret)
    make_app()  # meets any fault in the settings or documents once, rather than in each worker
    serve(make_app, database(), options.host, options.port, options.workers)


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except SetupError as error:
        sys.exit(str(error))
