"""Writing a sheet again with some cells filled in, and all else as it was."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, check_replaceable, refuse_overwrite
from reinflect.formats.grids import Filling, Position, escaped
from reinflect.formats.sheets import Cell, Sheet
from reinflect.formats.side_file import format_guesses, side_path
from reinflect.formats.text import is_workbook


def check_output(sheet: Sheet, output: str | Path, force: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot hold the sheet and the marks of its guesses."""
    if str(output) == "-" or Path(output).is_dir():
        raise ReinflectError(f"-o takes the name of a file, not {str(output)!r}.")
    if not sheet.dialect and not is_workbook(output):
        raise ReinflectError(f"{sheet.path} is a workbook, so the output must be named *.xlsx, not {output}.")
    refuse_overwrite(output, [sheet.path, side_path(sheet.path)])
    check_replaceable(output, force)
    if not is_workbook(output):
        check_replaceable(side_path(output), force)
        refuse_overwrite(side_path(output), [sheet.path, side_path(sheet.path)])


def write_sheet(
    sheet: Sheet, output: str | Path | None, fillings: Mapping[Cell, Filling], marks: bool = False, force: bool = False
) -> None:
    """Write a workbook if `output` is named so, or else text (None is standard output).

    With `marks`, a text file gets a side file that lists the guesses.
    """
    changes: list[dict[Position, Filling]] = [{} for _ in sheet.grids]
    for cell, filling in fillings.items():
        if (cell.row, cell.column) not in sheet.grids[cell.grid].covered:
            changes[cell.grid][cell.row, cell.column or 0] = filling
    if output and is_workbook(output):
        from reinflect.formats.workbooks import write_workbook

        write_workbook(output, sheet.grids[0] if sheet.dialect else Path(sheet.path), changes, force)
        return
    dialect = sheet.dialect
    assert dialect, "a workbook is written as a workbook"
    if output and Path(output).suffix.lower() == ".tsv":
        dialect = replace(dialect, delimiter="\t", start="", quote_all=False)
    rows = [list(row) for row in sheet.grids[0].rows]
    for (row, column), filling in changes[0].items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = filling.text if dialect.literal else escaped(filling.text)
    if output is None or str(output) == "-":
        sys.stdout.write(dialect.format(rows))
        return
    with atomic(output, force) as partial:
        partial.write_bytes(_encoded(dialect.format(rows), sheet))
        if marks:  # first, so that no guess is ever on disk unmarked
            guesses = ((sheet.address(cell), cell.query(), new) for cell, new in fillings.items() if new.text)
            with atomic(side_path(output), force) as side:
                side.write_bytes(_encoded(format_guesses(guesses, dialect), sheet))


def _encoded(text: str, sheet: Sheet) -> bytes:
    try:
        return text.encode(sheet.encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise ReinflectError(f"{sheet.encoding} has no {letter!r}. Save {sheet.path} as UTF-8.") from error
