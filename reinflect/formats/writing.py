"""Writing rows as tab-separated text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic
from reinflect.core.rows import Row
from reinflect.formats.text import is_workbook


@contextmanager
def text_output(path: str | Path | None, force: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that replaces `path` once the block has finished, or standard output for `-` and None."""
    if path is None or str(path) == "-":
        yield sys.stdout
    elif is_workbook(path):
        raise ReinflectError(f"These rows are written as tab-separated text, so name the output *.tsv, not {path}.")
    else:
        with atomic(path, force) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            yield file


def tab_line(cells: Sequence[str]) -> str:
    """One line of a tab-separated file, which has no way to quote a tab or a line break."""
    line = "\t".join(cells)
    if "\n" in line or "\r" in line or line.count("\t") >= len(cells):
        raise ReinflectError(f"The row {tuple(cells)!r} holds a tab or a line break, so it cannot be written.")
    return line + "\n"


def write_rows(
    path: str | Path | None, rows: Iterable[Row], columns: Sequence[str] = Row._fields, force: bool = False
) -> None:
    """Write rows atomically. `columns` picks and orders them: `["lemma", "tags", "form"]`, or `["form"]` for words."""
    order = [Row._fields.index(column) for column in columns]
    with text_output(path, force) as file:
        file.writelines(tab_line([row[index] for index in order]) for row in rows)
