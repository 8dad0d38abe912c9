"""An empty schema on the learner's own server, or else on a throw-away one."""

import os
import secrets
import sys
import tempfile
import weakref
from pathlib import Path
from typing import Self

from course_utils.errors import CourseError
from course_utils.language import N_, _
from course_utils.postgres import keeper
from course_utils.postgres.address import make_url, new_address, parse_url
from course_utils.postgres.binaries import IS_ROOT, NOBODY, find_binaries, run
from course_utils.settings import setting

_HOW_TO_GET_IT = N_("""PostgreSQL with pgvector was not found. Get both in one of these ways:
  any system       conda env create -f environment.yml, and start the course from that environment
  macOS            brew install postgresql@18 pgvector
  Ubuntu, Debian   sudo apt install postgresql postgresql-NN-pgvector (NN: its major version)
  your own server  put COURSE_POSTGRES_URL=postgresql://user:password@host:port/database in .env""")


def why_no_postgres() -> str | None:
    """Return None if a `ScratchDatabase` can be had, or else what to install."""
    return None if setting("COURSE_POSTGRES_URL") or find_binaries() else _(_HOW_TO_GET_IT)


def temporary_root() -> Path:
    """On Windows, libpq and initdb cannot read a path with a Chinese user name in it."""
    usual = tempfile.gettempdir()
    if sys.platform == "win32" and not usual.isascii():
        return Path(os.environ["SYSTEMROOT"], "Temp")  # only its maker can read what is made here
    return Path(usual)


class ScratchDatabase:
    """Connect with `url`. It names a private password file, so showing it gives nothing away."""

    def __init__(self, *, throw_away: bool = False) -> None:
        """`throw_away=True` starts a server even if COURSE_POSTGRES_URL names one."""
        own_url = "" if throw_away else setting("COURSE_POSTGRES_URL")
        self._binaries = None if own_url else find_binaries()
        if not own_url and not self._binaries:
            raise CourseError(_(_HOW_TO_GET_IT))
        address = parse_url(own_url) if own_url else new_address()
        password = address.get("password", "")

        self._schema = f"course_{secrets.token_hex(6)}"
        self._folder = temporary_root() / self._schema
        self._folder.mkdir(0o711 if os.name == "posix" else 0o777)  # Windows: inherit the rights
        address["application_name"] = self._schema
        address.setdefault("connect_timeout", "10")
        if password:
            line = "*:*:*:*:" + password.replace("\\", "\\\\").replace(":", "\\:")
            # The empty password stops a PGPASSWORD variable from overruling the file.
            address |= {"password": "", "passfile": str(self._write_private("pgpass", line))}

        job = {"url": make_url(address), "schema": self._schema}
        if self._binaries:
            job = {"binaries": str(self._binaries)}
        self._tidy = weakref.finalize(
            self, keeper.hire(folder=str(self._folder), **job).communicate
        )
        try:
            if self._binaries:
                self._start_server(self._binaries, address["port"], password)
            from course_utils.postgres.schema import create_schema

            search_path = create_schema(make_url(address), self._schema).replace(" ", "\\ ")
        except BaseException:
            self.close()
            raise
        options = f"{address.get('options', '')} -c search_path={search_path}".strip()
        self.url = make_url(address | {"options": options})

    def restart(self) -> None:
        """Restart a throw-away server. On the learner's own, only cut this schema's connections."""
        if self._binaries:
            self._control(self._binaries, "restart")
        else:
            from course_utils.postgres.schema import cut_connections

            cut_connections(self.url, self._schema)

    def close(self) -> None:
        """Remove everything now, without waiting for this process to end."""
        self._tidy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_server(self, binaries: Path, port: str, password: str) -> None:
        data = self._folder / "data"
        data.mkdir()
        password_file = self._write_private("password", password)
        if IS_ROOT:
            self._folder.chmod(0o711)  # whatever the umask
            os.chown(data, NOBODY, NOBODY)
            os.chown(password_file, NOBODY, NOBODY)
        options = ["--username=course", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"]
        run(binaries / "initdb", "-D", data, "--pwfile", password_file, "--no-sync", *options)
        password_file.unlink()
        with (data / "postgresql.conf").open("a", encoding="utf-8") as conf:
            conf.write(f"port={port}\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\n")
        self._control(binaries, "start")

    def _control(self, binaries: Path, action: str) -> None:
        data = self._folder / "data"
        run(binaries / "pg_ctl", action, "--wait", "-D", data, "-l", data / "server.log")

    def _write_private(self, name: str, text: str) -> Path:
        path = self._folder / name
        path.touch(0o600)
        path.write_text(text + "\n", encoding="utf-8")
        return path
