"""Worker processes that never outlive the command, however it ends.

They are loky's, since those of the standard library run the user's script again, and fail in a notebook.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from worksample.branches import deaf_to_ctrl_c

T = TypeVar("T")


def cores() -> int:
    """Those that this process may use, which a container or LOKY_MAX_CPU_COUNT may limit."""
    from loky import cpu_count

    return int(cpu_count())


class Processes:
    def __init__(self, count: int) -> None:
        from loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(count, initializer=_end_with, initargs=(os.getpid(),))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(kill_workers=True)

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        with deaf_to_ctrl_c():  # The first job starts the processes.
            future: Future[T] = self._pool.submit(job, *arguments)
        return future


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # There a process keeps the id of a parent that has died.
        threading.Thread(target=watch, daemon=True).start()
