"""Start llama.cpp for a model file, and start it again after Stop."""

import atexit
import json
import secrets
import subprocess
import sys
import tempfile
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.local.models import chat_file
from course_utils.settings import number

WORKING_MEMORY = 500e6  # bytes beyond the file; a long prompt takes more


class Engine:
    def __init__(self, path: Path, context: int, threads: int) -> None:
        self.path, self.context, self.threads = path, context, threads
        self.key = secrets.token_urlsafe(32)
        self.process: subprocess.Popen[bytes] | None = None
        self._port = 0
        self._starting = threading.Lock()
        atexit.register(self.stop)

    def port(self) -> int:
        """Return the loopback port of a running server."""
        with self._starting:
            if self.process is None or self.process.poll() is not None:
                self.stop()
                try:
                    self._port = self._start()
                except BaseException:
                    self.stop()
                    raise
            return self._port

    def stop(self) -> None:
        if process := self.process:
            self.process = None
            process.terminate()
            process.communicate()

    def _start(self) -> int:
        needed, free = self.path.stat().st_size + WORKING_MEMORY, psutil.virtual_memory().available
        if free < needed:
            raise CourseError(
                _(
                    "{name} needs {needed:.1f} GB of memory, and {free:.1f} GB is free. Shut down "
                    "other lessons' kernels and other programs, or choose a smaller model with "
                    "`course model local:small`."
                ).format(
                    name=self.path.name, needed=needed / 1000000000.0, free=free / 1000000000.0
                )
            )
        request = {"key": self.key, "context": self.context, "threads": self.threads}
        command = [sys.executable, "-P", str(Path(__file__).with_name("server.py"))]
        with tempfile.TemporaryFile() as log:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=log)
            assert self.process.stdin and self.process.stdout
            self.process.stdin.write(f"{json.dumps(request | {'path': str(self.path)})}\n".encode())
            for line in self.process.stdout:
                if line.startswith(b"http://"):
                    return urlsplit(line.strip()).port or 0
            code = self.process.wait()
            log.seek(0)
            raise CourseError(self._why_not(log.read().decode(errors="replace"), code))

    def _why_not(self, log: str, code: int) -> str:
        name, lines = self.path.name, log.strip().splitlines() or [f"exit code {code}"]
        detail = next((line.partition(" E ")[2] for line in lines if " E " in line), lines[-1])
        if "alloc" in log or code == -9:
            fix = _(
                "There is too little memory. Lower COURSE_CONTEXT, close programs, or choose a "
                "smaller model with `course model local:small`."
            )
        elif "unknown model architecture" in log:
            fix = _("This version of llama.cpp does not know that kind of model. Choose another.")
        elif "failed to load model" in log:
            fix = _("The file is cut short or damaged. Delete {path}, and fetch it again.").format(
                path=self.path
            )
        else:
            fix = _(
                "The engine needs a processor with AVX2 and, on Windows, the Visual C++ runtime."
            )
        return _("Could not start {name}. {fix} Details: {detail}").format(
            name=name, fix=fix, detail=detail[:200]
        )


_engine = cache(Engine)


def engine_for(name: str) -> Engine:
    """Return the running engine for what follows `local:`. A process has one for each model."""
    path = chat_file(name)
    if find_spec("xllamacpp") is None:
        raise CourseError(_("The local model's engine is not installed. Run `course model local`."))
    context = number("COURSE_CONTEXT", 8192, least=256, most=262_144)
    engine = _engine(path, int(context), int(number("COURSE_THREADS", 0, least=1, most=512)))
    engine.port()
    return engine
