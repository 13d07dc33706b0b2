"""A long-lived process that does run after run, and so compiles each of JAX's programs once.

This module imports nothing that starts threads, so a worker can choose its cores first.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from importlib import import_module
from importlib.util import find_spec
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any

from reinflect.core.hardware import pin, tune_process

_number: ContextVar[int | None] = ContextVar("number", default=None)  # of the run that a thread works for


class Child:
    """A process that calls `serve(connection, *arguments)`. It leaves Ctrl-C to the sweep, and dies with it."""

    def __init__(self, serve: Callable[..., None], *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")  # JAX does not survive a fork
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_live, args=(serve, theirs, *arguments))
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")  # or the child would run the user's script again
        try:
            self._process.start()
        finally:
            sys.modules["__main__"] = main
        theirs.close()

    def stop(self, patience: float = 0) -> int | None:
        """End the process, by force after `patience` seconds, and give its exit code."""
        self.connection.close()
        self._process.join(patience)
        self._process.kill()
        self._process.join()
        return self._process.exitcode


class Worker(Child):
    """The sweep's end of a worker. Send it `(number, run)`, and it answers with messages:

    `(number, "progress", label, done, total)` and `(number, "log", level, text)` any number of times, then
    `(number, "done", outcome)`. The number is None in what a system's own threads log.
    It takes up to `at_once` runs at a time, each on a thread.
    """

    def __init__(self, cores: list[int], alone: bool, at_once: int) -> None:
        super().__init__(_serve, cores, alone, at_once)


def accelerator() -> str:
    """What JAX would batch its training on, in words, or nothing. A child asks, so that this process leaves it free."""
    simulated = "JAX_NUM_CPU_DEVICES" in os.environ or "host_platform_device_count" in os.environ.get("XLA_FLAGS", "")
    if not simulated and not any(map(find_spec, ("jax_plugins", "libtpu"))):
        return ""  # asking would cost every sweep a second
    child = Child(_name_accelerator)
    try:
        return child.connection.recv()
    except EOFError:  # JAX could not start, and each run will say why
        return ""
    finally:
        child.stop()


def _name_accelerator(connection: Connection) -> None:
    from reinflect.neural import programs
    from reinflect.neural.training.batcher import has_accelerator

    connection.send(programs.device() if has_accelerator() else "")


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[..., None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(_number.get(), "log", record.levelno, record.getMessage())


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _live(serve: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # a program that a system starts would inherit SIG_IGN
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the sweep is over
        serve(*arguments)


def _serve(connection: Connection, cores: list[int], alone: bool, at_once: int) -> None:
    pin(cores)
    tune_process()
    if not alone:  # or the first worker would take most of a GPU's memory
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    sending = threading.Lock()

    def send(*message: Any) -> None:
        with sending:
            connection.send(message)

    log = logging.getLogger("reinflect")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_Forwarder(send)], False

    from reinflect.experiments.runs import Run, attempt

    def do(number: int, run: Run) -> None:
        _number.set(number)
        send(number, "done", attempt(run, lambda *state: send(number, "progress", *state)))

    while at_once == 1:
        do(*connection.recv())

    for module in ("system", "training.fitting", "training.cohorts", "training.transfer"):
        import_module(f"reinflect.neural.{module}")  # now, or a thread can find a module half made
    import_module("reinflect.neural.training.batcher").BATCHER.runs = at_once
    threading.excepthook = lambda _: os._exit(1)  # or the sweep would wait for that thread's run for ever
    while True:
        threading.Thread(target=do, args=connection.recv(), daemon=True).start()
