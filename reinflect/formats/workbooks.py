"""Reading and writing `.xlsx` workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.utils import range_boundaries

from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic
from reinflect.formats.grids import MAX_CELLS, Filling, Grid, Position, unescaped

MAX_BYTES = 30_000_000
"""The most that a workbook may hold once unpacked."""
COLOURS = {0.95: "C6E5F5", 0.7: "FFE9A8", 0.0: "F5B08F"}
"""The fill of a guess, by its least confidence. Blue, yellow and orange stay apart for colour-blind readers."""

_GUESS = "reinflect guess: "
_RANGE = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink)\s[^>]*?\bref=[\"']([^\"']+)")
_KINDS = {bool: "boolean", int: "number", float: "number"} | dict.fromkeys(
    (datetime.datetime, datetime.date, datetime.time, datetime.timedelta), "date"
)


def _refuse_large(path: Path) -> None:
    """Check the sizes that a workbook declares, before the cells are built."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise ReinflectError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB. Save it as CSV.")
        spans = [span for part in archive.namelist() for span in _RANGE.findall(archive.read(part))]
    corners = [range_boundaries(span.decode()) for span in spans]
    if sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in corners) > MAX_CELLS // 20:
        raise ReinflectError(f"{path} has more than {MAX_CELLS // 20:,} merged or linked cells. Save it as CSV.")


def _open(path: Path, **options: bool) -> Any:
    try:
        _refuse_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not touch the text
            return openpyxl.load_workbook(io.BytesIO(path.read_bytes()), **options)
    except ReinflectError:
        raise
    except Exception as error:  # a damaged file fails anywhere in the zip and XML parsers
        cause = (
            getattr(error, "strerror", None) or f"it is damaged, locked by a password or no .xlsx workbook ({error})"
        )
        raise ReinflectError(f"{path}: {cause}.") from error


def _is_guess(cell: Any) -> bool:
    """A guess stays ours while it keeps our comment, its colour and the text that we wrote."""
    if not cell.comment or f"{_GUESS}{cell.value}" not in cell.comment.text.splitlines():
        return False
    return cell.fill.fill_type == "solid" and str(cell.fill.fgColor.rgb)[-6:] in COLOURS.values()


def _grid(path: Path, sheet: Any, formulas: Any, room: int) -> Grid:
    # `iter_rows` would create every cell up to the last formatted one, which may be in row 1,048,576.
    cells = {(row - 1, column - 1): cell for (row, column), cell in sheet._cells.items() if cell.value is not None}
    unsaved = [
        (row - 1, column - 1)
        for (row, column), cell in formulas._cells.items()
        if cell.data_type == "f" and sheet.cell(row, column).data_type == "n" and (row - 1, column - 1) not in cells
    ]
    merged = [[(row - 1, column - 1) for row, column in span.cells] for span in sheet.merged_cells.ranges]
    cells |= {position: cells[span[0]] for span in merged if span[0] in cells for position in span}
    height, width = (max((position[axis] + 1 for position in [*cells, *unsaved]), default=0) for axis in (0, 1))
    if height * width > room:
        raise ReinflectError(f"{path} spans more than {MAX_CELLS:,} cells. Clear what lies beyond the tables.")
    grid = Grid([[""] * width for _ in range(height)], sheet.title)
    grid.covered = {position for span in merged for position in span[1:]}
    for row, column in unsaved:
        grid.rows[row][column] = str(formulas.cell(row + 1, column + 1).value)
        grid.converted[row, column] = "formula without a saved value"
    for (row, column), cell in cells.items():
        grid.rows[row][column] = str(cell.value)
        if kind := "error" if cell.data_type == "e" else _KINDS.get(type(cell.value)):
            grid.converted[row, column] = kind
        if _is_guess(cell):
            grid.guessed.add((row, column))
    return grid


def read_workbook(path: Path) -> list[Grid]:
    """A grid a sheet. Each cell of a merged range holds the range's text."""
    values, formulas = _open(path, data_only=True), _open(path)
    grids: list[Grid] = []
    room = MAX_CELLS
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        grids.append(_grid(path, sheet, written, room))
        room -= sum(map(len, grids[-1].rows))
    return grids


def _put(cell: Any, text: str) -> None:
    if ILLEGAL_CHARACTERS_RE.search(text):
        raise ReinflectError(f"A workbook cannot hold the control character in {text!r}, for cell {cell.coordinate}.")
    cell.value = text
    cell.data_type = "s"  # not a formula, whatever it starts with
    cell.number_format = "@"  # and still text after the user has edited it


def _fill(cell: Any, filling: Filling) -> None:
    _put(cell, filling.text)
    if filling.confidence is not None:
        colour = next(colour for least, colour in COLOURS.items() if filling.confidence >= least)
        cell.fill = PatternFill("solid", fgColor=f"FF{colour}")
        theirs = cell.comment.text if cell.comment else ""
        others = f"\nor {filling.alternatives}" * bool(filling.alternatives)
        ours = f"{_GUESS}{filling.text}\n{filling.confidence:.0%} sure{others}\nTo confirm it, clear the cell's colour."
        cell.comment = Comment(f"{theirs}\n{ours}".lstrip(), "reinflect", height=150, width=280)


def _unmark(cell: Any) -> None:
    """Remove our colour and our part of the comment, so that a corrected guess looks like any attested form."""
    theirs, ours, _ = cell.comment.text.partition(_GUESS)
    if ours:
        cell.comment = Comment(theirs.strip(), cell.comment.author) if theirs.strip() else None
        if str(cell.fill.fgColor.rgb)[-6:] in COLOURS.values():
            cell.fill = PatternFill()


def write_workbook(
    path: str | Path, source: Path | Grid, fillings: Sequence[Mapping[Position, Filling]], force: bool
) -> None:
    """Write a copy of a workbook, or a new one from the grid of a CSV file, with each sheet's fillings."""
    if isinstance(source, Path):
        book = _open(source, rich_text=True)
    else:
        book = openpyxl.Workbook()
        for row, cells in enumerate(source.rows, 1):
            for column, text in enumerate(cells, 1):
                if text:
                    _put(book.active.cell(row, column), unescaped(text))
        for column in book.active.iter_cols():
            longest = max(len(cell.value or "") for cell in column)
            book.active.column_dimensions[column[0].column_letter].width = min(longest, 40) + 4
    for sheet, changes in zip(book.worksheets, fillings, strict=True):
        for cell in sheet._cells.values():
            if cell.comment:
                _unmark(cell)
        for (row, column), filling in changes.items():
            _fill(sheet.cell(row + 1, column + 1), filling)
    with atomic(path, force) as partial:
        packed = io.BytesIO()  # openpyxl leaves its archive open when the disk fills, and it then fails again at exit
        book.save(packed)
        partial.write_bytes(packed.getvalue())
