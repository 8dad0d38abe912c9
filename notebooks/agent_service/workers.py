"""Keeps several worker processes running."""

import logging

from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from .errors import SetupError

log = logging.getLogger("uvicorn.error")


class Workers(Multiprocess):
    """Uvicorn ends the whole service when any worker fails to start.

    That is right for the first workers, whose failure means a fault in the application. A
    replacement runs the same code, and may only have found the database away, so it is tried again.
    """

    def run(self) -> None:
        super().run()
        if any(worker.exitcode == STARTUP_FAILURE for worker in self._first):
            raise SetupError("A worker could not start. The log above says why.")

    def init_processes(self) -> None:
        super().init_processes()
        self._first = list(self.processes)

    def keep_subprocess_alive(self) -> None:
        if self.should_exit.is_set():  # by a signal
            return
        super().keep_subprocess_alive()
        for index, worker in enumerate(self.processes):
            if worker.exitcode == STARTUP_FAILURE and worker not in self._first:
                log.warning("Not stopping: that worker was a replacement. Starting another.")
                self.processes[index] = Process(self.config, self.sockets)
                self.processes[index].start()
                self.should_exit.clear()
