"""The command line: serve, or issue a token."""

import argparse
from pathlib import Path


def parser_for(program: str, roles: tuple[str, ...]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(program)
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--workers", type=_count, default=1, help="processes; above 1, PostgreSQL")
    parser.add_argument("--sqlite", type=Path, metavar="FOLDER", help="keep the data here")
    token = parser.add_subparsers(dest="command").add_parser("token", help="print a bearer token")
    token.add_argument("user")
    token.add_argument("--role", choices=roles, default=roles[0])
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)
