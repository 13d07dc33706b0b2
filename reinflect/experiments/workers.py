"""A long-lived process that does one run after another, and so compiles each of JAX's programs once.

This module imports nothing that starts threads, so a worker can choose its cores first.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from typing import Any

from reinflect.hardware import pin


class Worker:
    """The sweep's end of a worker. Send it a run, and it answers with messages:

    `("progress", label, done, total)` and `("log", level, text)` any number of times, then `("done", outcome)`.
    """

    def __init__(self, cores: list[int], alone: bool) -> None:
        context = multiprocessing.get_context("spawn")  # JAX does not survive a fork
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, cores, alone))
        self._process.start()
        theirs.close()

    def stop(self, patience: float = 0) -> int | None:
        """End the process, by force after `patience` seconds, and give its exit code."""
        self.connection.close()
        self._process.join(patience)
        self._process.kill()
        self._process.join()
        return self._process.exitcode


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[..., None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send("log", record.levelno, record.getMessage())


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _serve(connection: Connection, cores: list[int], alone: bool) -> None:
    pin(cores)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the sweep handles Ctrl-C
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if not alone:  # or the first worker would take most of a GPU's memory
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    sending = threading.Lock()

    def send(*message: Any) -> None:
        with sending:
            connection.send(message)

    log = logging.getLogger("reinflect")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_Forwarder(send)], False

    from reinflect.experiments.runs import attempt

    try:
        while True:
            send("done", attempt(connection.recv(), lambda *state: send("progress", *state)))
    except (EOFError, ConnectionError):  # the sweep is over
        return
