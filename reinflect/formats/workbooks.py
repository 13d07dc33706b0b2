"""Workbooks of every format, as grids. A file's own library keeps what we do not change."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic
from reinflect.formats.grids import MAX_CELLS, Edit, Grid, Position, dense_rows, kind_of, unescaped
from reinflect.formats.text import is_workbook, suffix

log = logging.getLogger(__name__)

MAX_BYTES = 30_000_000
"""The most that a workbook may hold once unpacked."""

_EXCEL = (".xlsx", ".xlsm")
_GREY = "D9D9D9"


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    """Check a workbook's size, and report whatever its parser raises as damage."""
    try:
        size = path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
        if size > MAX_BYTES:
            raise ReinflectError(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not touch the text
            yield
    except (ReinflectError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file fails anywhere in the parsers, and Rust's panic is no Exception
        damage = f"it is damaged, locked by a password or no {suffix(path)} workbook ({error})"
        raise ReinflectError(
            f"{path}: {error.strerror or damage if isinstance(error, OSError) else damage}."
        ) from error


def read_workbook(path: Path) -> list[Grid]:
    """A grid a sheet. Each cell of a merged range holds the range's text."""
    with _opening(path):
        if suffix(path) in _EXCEL:
            from reinflect.formats.xlsx import read_xlsx

            return read_xlsx(path)
        if suffix(path) == ".ods":
            from reinflect.formats.ods import read_ods

            return read_ods(path)
        return _read_binary(path)


def _read_binary(path: Path) -> list[Grid]:
    """The values in Excel's binary formats. Their comments and colours are not read."""
    from python_calamine import CalamineWorkbook, CellError

    grids, room = [], MAX_CELLS
    with CalamineWorkbook.from_path(path) as book:
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=True)
            rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts, kinds = {}, {}
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    if isinstance(value, CellError):
                        texts[row, column], kinds[row, column] = value.value, "error"
                    elif kind := kind_of(value):
                        texts[row, column], kinds[row, column] = str(value).removesuffix(".0"), kind
                    elif value:
                        texts[row, column] = str(value)
            grids.append(Grid(dense_rows(str(path), texts, room), title, kinds))
            for (top, left), (bottom, right) in sheet.merged_cell_ranges:
                grids[-1].merge(top, left, bottom, right)
            room -= sum(map(len, grids[-1].rows))
    return grids


def write_workbook(
    path: str | Path, source: str | Path, grids: Sequence[Grid], edits: Sequence[Mapping[Position, Edit]], force: bool
) -> None:
    """Write a copy of the workbook `source` with each sheet's edits. From another format, it is made of the grids."""
    if suffix(path) == ".ods":
        from reinflect.formats.ods import edited_ods as edited
    else:
        from reinflect.formats.xlsx import edited_xlsx as edited

    if suffix(source) in ((".ods",) if suffix(path) == ".ods" else _EXCEL):
        content = edited(Path(source), grids, edits)
    else:
        is_csv = not is_workbook(source)
        content = edited(None, grids, [_whole(grid, own, is_csv) for grid, own in zip(grids, edits, strict=True)])
        if not is_csv:
            log.warning(f"{path} has the text of {source} in another format, without its formulas, fonts or pictures.")
    with atomic(path, force) as partial:
        partial.write_bytes(content)


def _rgb(colour: str | None) -> str | None:
    """A pattern or a colour of the theme becomes grey. It must not vanish, since that would confirm a guess."""
    return colour if colour is None or re.fullmatch("[0-9A-F]{6}", colour) else _GREY


def _whole(grid: Grid, edits: Mapping[Position, Edit], is_csv: bool) -> dict[Position, Edit]:
    """The edits that make an empty sheet into the edited grid."""
    whole = {
        (row, column): Edit(
            unescaped(text) if is_csv else text, grid.comments.get((row, column)), _rgb(grid.colours.get((row, column)))
        )
        for row, texts in enumerate(grid.rows)
        for column, text in enumerate(texts)
        if text or (row, column) in grid.comments
    }
    for position, edit in edits.items():
        own = whole.get(position, Edit())
        whole[position] = Edit(*(old if new is None else new for old, new in zip(own, edit, strict=True)))
    return whole
