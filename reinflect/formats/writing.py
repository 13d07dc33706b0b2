"""Writing rows as text."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic
from reinflect.core.rows import Row
from reinflect.core.tables import table_key
from reinflect.formats.grids import Dialect, escaped
from reinflect.formats.grids import tab_line as tab_line
from reinflect.formats.text import is_workbook, suffix

WriteRows = Callable[[Iterable[Sequence[str]]], object]


def is_standard_output(path: str | Path | None) -> bool:
    return path is None or str(path) == "-"


@contextmanager
def text_output(path: str | Path | None, force: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that replaces `path` once the block has finished, or standard output for `-` and None.

    Line ends are written as they are given, also on Windows.
    """
    if path is not None and is_workbook(path):
        raise ReinflectError(f"These rows are written as text, so name the output *.tsv or *.csv, not {path}.")
    if path is not None and not is_standard_output(path):
        with atomic(path, force) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            yield file
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.flush()
        yield cast(TextIO, codecs.getwriter("utf-8")(sys.stdout.buffer))
        sys.stdout.flush()
    else:  # a notebook's output, or a string
        yield sys.stdout


@contextmanager
def row_output(path: str | Path | None, force: bool = False) -> Iterator[WriteRows]:
    """A function that writes rows of cells: tab-separated, or for `*.csv` as CSV that holds no live formula."""
    with text_output(path, force) as file:
        if suffix(path) == ".csv":
            yield lambda rows: file.write(Dialect().format([escaped(cell) for cell in row] for row in rows))
        else:
            yield lambda rows: file.write("".join(map(tab_line, rows)))


def write_rows(
    path: str | Path | None, rows: Iterable[Row], columns: Sequence[str] = Row._fields, force: bool = False
) -> None:
    """Write rows atomically. `columns` picks and orders them: `["lemma", "tags", "form"]`, or `["form"]` for words."""
    order = [Row._fields.index(column) for column in columns]
    with row_output(path, force) as write:
        for batch in batches(rows):
            write([row[index] for index in order] for row in batch)


def write_unimorph(path: str | Path | None, rows: Iterable[Row], force: bool = False) -> None:
    """Write forms as a UniMorph repository has them: lemma, form and tags, with an empty line after each table."""
    tables: dict[tuple[str, str, str], list[Row]] = {}
    for row in dict.fromkeys(rows):
        if row.form:
            tables.setdefault(table_key(row), []).append(row)
    with row_output(path, force) as write:
        for table in tables.values():
            write([*table, [""]])
