"""The `reinflect` command. Command modules import their work inside the function, so `--help` is instant."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated

import typer

from reinflect import __version__
from reinflect.cli import commands
from reinflect.core.errors import ReinflectError
from reinflect.core.hardware import tune_process

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for name in (module.name for module in iter_modules(commands.__path__)):
    command = getattr(import_module(f"reinflect.cli.commands.{name}"), name)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name)
    else:
        app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"reinflect {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Train, run and score models of inflection and hyphenation."""


class _StandardError(logging.Handler):
    """Writes to `sys.stderr` as it is at the time, which a progress display replaces."""

    def emit(self, record: logging.LogRecord) -> None:
        label = "Warning: " if record.levelno >= logging.WARNING else ""
        print(label + record.getMessage(), file=sys.stderr)


def _discard_output() -> None:
    """Python flushes standard output once more at exit, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: list[str] | None) -> None:
    app(arguments, prog_name="reinflect")


# CPython keeps frames in chunks of 16 KB, and maps and frees one for each call across an edge. A hot loop that lands
# there adds up to a third to a short command. One large frame gets a chunk with room for all the frames above it.
_run.__code__ = _run.__code__.replace(co_stacksize=1 << 15)


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and turn bad input into one message and exit status 2."""
    tune_process()
    atexit.register(gc.freeze)  # or Python searches all of JAX for garbage before it exits
    if not (sys.stdin and sys.stdout):  # closed by the caller
        sys.stdin, sys.stdout = (stream or Path(os.devnull).open("r+") for stream in (sys.stdin, sys.stdout))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file name keeps its bytes, and a line its end: Windows would turn the CRLF of a CSV file into CR CR LF.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    log = logging.getLogger("reinflect")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_StandardError()], False
    try:
        try:
            _run(arguments)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough
        _discard_output()
        sys.exit(1)
    except ReinflectError as error:
        message = str(error)
    except MemoryError:
        message = "there is not enough memory for this input. Give it in smaller parts."
    except OSError as error:
        _discard_output()
        reason = error.strerror or str(error)
        message = f"{error.filename}: {reason}" if error.filename else reason
    else:
        return
    print(f"Error: {message}", file=sys.stderr)  # only here has the error let go of the command's data
    sys.exit(2)
