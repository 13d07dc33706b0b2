"""Lines of a text file or of standard input."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from reinflect.core.errors import ReinflectError

BOM = "\ufeff"
MAX_LINE = 1_000_000
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # a NUL, or a byte that did not decode


def file_name(path: str | Path) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else str(path)


def suffix(path: str | Path | None) -> str:
    """The end of a file's name, in lower case. Standard input and output have none."""
    return Path(path or "").suffix.lower()


def is_workbook(path: str | Path | None) -> bool:
    return suffix(path) in (".xlsx", ".xlsm", ".ods", ".xls", ".xlsb")


def lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, or of standard input for `-`, each with its own line end and any byte order mark."""
    name = file_name(path)
    advice = (
        f"is not {encoding} text. Name its encoding with --encoding (such as cp1252 or utf-16), or save it as UTF-8."
    )
    with ExitStack() as stack:
        try:
            binary = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            text = io.TextIOWrapper(binary, encoding, errors="surrogateescape", newline="")
        except OSError as error:
            raise ReinflectError(f"{name}: {error.strerror}.") from error
        except LookupError as error:
            raise ReinflectError(f"--encoding: {encoding!r} is not a text encoding.") from error
        stack.callback(lambda: text.closed or text.detach())  # standard input stays open
        number = 0
        try:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                if _NOT_TEXT.search(line):
                    raise ReinflectError(f"{name}:{number}: this line {advice}")
                if len(line) > MAX_LINE:
                    raise ReinflectError(f"{name}:{number}: the line is longer than {MAX_LINE:,} characters.")
                yield line
        except UnicodeError as error:
            raise ReinflectError(f"{name}: the file {advice}") from error
