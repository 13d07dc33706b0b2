"""CSV files and workbooks, long or wide, as cells that each stand for one slot of one lemma."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.schema import part_of_speech
from reinflect.core.tables import item, nfc
from reinflect.core.tags import features
from reinflect.formats.columns import wide_columns, with_word_class
from reinflect.formats.grids import MAX_CELLS, Dialect, Grid, column_letters, conversion, parse_csv, unescaped
from reinflect.formats.layout import (
    SAMPLE,
    Layout,
    RowError,
    checked,
    find_header,
    guess_layout,
    headed_layout,
    holds_tags,
)
from reinflect.formats.side_file import earlier_guesses
from reinflect.formats.text import file_name

log = logging.getLogger(__name__)

State = Literal["given", "blank", "absent", "guessed"]

_ABSENT = re.compile(r"[-‐‑‒–—―−]+|n/a|N/A")
_BETWEEN_VARIANTS = re.compile(r"[/\r\n]")
_SHOWN = 10


class Cell(NamedTuple):
    """One slot of one lemma. `raw` is its lemma, text and tags with any spaces around them."""

    grid: int
    row: int
    column: int | None  # None in a sheet of lemmas and tags alone
    lemma: str
    tags: str
    forms: tuple[str, ...]
    state: State
    raw: Row
    lemma_column: int

    def rows(self) -> list[Row]:
        return [Row(self.lemma, form, self.tags) for form in self.forms]

    def query(self) -> Row:
        return Row(self.lemma, "", self.tags)


@dataclass(frozen=True)
class Sheet:
    """A CSV file or a workbook."""

    path: str | Path
    grids: list[Grid]
    cells: list[Cell]
    dialect: Dialect | None = None  # None for a workbook
    encoding: str = "utf-8"

    def address(self, cell: Cell, lemma: bool = False) -> str:
        """The address of a cell, or that of its lemma."""
        return self.grids[cell.grid].address(
            cell.row, cell.lemma_column if lemma or cell.column is None else cell.column
        )

    def rows(self, attested: bool = False) -> list[Row]:
        """A row a form. A sheet without any form gives its blanks, as rows to predict."""
        rows = [row for cell in self.cells if cell.state == "given" or not attested for row in cell.rows()]
        return rows if rows or attested else [cell.query() for cell in self.cells if cell.state == "blank"]

    def converted(self) -> dict[str, str]:
        """By address, the lemmas and forms that a spreadsheet turned into something else, and into what."""
        found = {}
        for cell in self.cells:
            grid = self.grids[cell.grid]
            for column, text in ((cell.lemma_column, cell.raw.lemma), (cell.column, cell.raw.form)):
                if column is None:
                    continue
                if kind := conversion(text.strip()) if self.dialect else grid.converted.get((cell.row, column)):
                    found[grid.address(cell.row, column)] = f"{kind}: {text}"
        return found

    def report_converted(self) -> None:
        """Refuse a workbook that has lost words. In a CSV file only the text hints at that, so it is a warning."""
        if found := self.converted():
            listed = ", ".join(f"{address} ({what})" for address, what in list(found.items())[:_SHOWN])
            more = f" and {len(found) - _SHOWN:,} more" * (len(found) > _SHOWN)
            message = (
                f"{file_name(self.path)}: not words: {listed}{more}. Format the cells as text and type them again."
            )
            if not self.dialect:
                raise ReinflectError(message)
            log.warning(message)


def csv_sheet(path: str | Path, text: Iterable[str], encoding: str, literal: bool = False) -> Sheet:
    """The sheet in these lines. `literal` reads tab-separated rows, which have no variants, dashes or quoting."""
    grid, dialect = parse_csv(file_name(path), text, literal)
    cells = _cells(file_name(path), [grid], literal)
    if guesses := earlier_guesses(path, encoding):
        cells = [
            cell._replace(state="guessed") if (item(cell.query()), nfc("/".join(cell.forms))) in guesses else cell
            for cell in cells
        ]
    return Sheet(path, [grid], cells, dialect, encoding)


def workbook_sheet(path: str | Path) -> Sheet:
    from reinflect.formats.workbooks import read_workbook

    grids = read_workbook(Path(path))
    return Sheet(path, grids, _cells(str(path), grids, literal=False))


def _shape(grid: Grid, literal: bool) -> tuple[int, Layout | None] | None:
    """The index of the header (-1 without one) and the layout of a long table; None if the grid holds no table."""
    filled = [index for index, row in enumerate(grid.rows) if any(map(str.strip, row))][:SAMPLE]
    rows = [grid.rows[index] for index in filled]
    if (at := find_header(rows)) is not None:
        return filled[at], headed_layout(rows[at])
    titles = next((index for index, row in enumerate(rows) if len(set(map(str.strip, row)) - {""}) > 1), None)
    if titles is None:
        return None
    rows = rows[titles:]
    try:
        layout = guess_layout(rows)
    except RowError:
        return None
    tags = [row[layout.tags] for row in rows if len(row) > layout.tags]
    if literal or holds_tags(tags):
        return filled[titles] - 1, layout
    return None


def _cells(name: str, grids: list[Grid], literal: bool) -> list[Cell]:
    shapes = {index: shape for index, grid in enumerate(grids) if (shape := _shape(grid, literal))}
    if not shapes and any(cell.strip() for grid in grids for row in grid.rows for cell in row):
        raise ReinflectError(
            f"{name}: no column is headed 'lemma'. A sheet has a 'lemma' column and then one column a slot, "
            "or columns headed lemma, form and tags."
        )
    cells: list[Cell] = []
    for index, grid in enumerate(grids):
        if index not in shapes:
            if shapes and grid.rows:
                log.warning(f"{name}: the sheet {grid.title!r} has no column headed 'lemma', so it is not read.")
            continue
        at, layout = shapes[index]
        prefix = grid.title.strip() if len(shapes) > 1 or part_of_speech(grid.title) else ""
        found = _long(name, grid, at, layout) if layout else _wide(name, grid, at, prefix)
        cells += (_cell(name, grid, index, *entry, literal) for entry in found)
    if not cells:
        raise ReinflectError(f"{name} has no rows.")
    return cells


_Found = tuple[int, int | None, int, Row]  # row, column of the form, column of the lemma, raw text


def _body(grid: Grid, header: int, first: int) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, without empty ones and repeats of the header."""
    headers = grid.rows[header:first] if header >= 0 else []
    for number in range(first, len(grid.rows)):
        if any(map(str.strip, grid.rows[number])) and grid.rows[number] not in headers:
            yield number, grid.rows[number]


def _long(name: str, grid: Grid, at: int, layout: Layout) -> Iterator[_Found]:
    for number, row in _body(grid, at, at + 1):
        try:
            yield number, layout.form, layout.lemma, layout.row(row, trim=False)
        except RowError as error:
            advice = ". Put quotes around tags that hold the separator" * (len(row) > layout.width)
            raise ReinflectError(f"{name}:{grid.address(number, layout.lemma)}: {error}{advice}.") from None


def _wide(name: str, grid: Grid, at: int, prefix: str) -> Iterator[_Found]:
    columns = wide_columns(grid.rows, at)
    for column, label in columns.unclear.items():
        why = f"({label}) does not look like forms; end its label with ';' if it is a slot" if label else "has no label"
        log.warning(
            f"{name}: column {grid.title}{'!' * bool(grid.title)}{column_letters(column)} {why}. It is not read."
        )
    if not columns.slots:
        raise ReinflectError(
            f"{name}:{grid.address(at, columns.lemma)}: there is no column of forms beside the lemmas."
        )
    seen: dict[frozenset[str], int] = {}
    for column, tags in columns.slots.items():
        if seen.setdefault(features(tags), column) != column:
            first, second = (grid.address(columns.first_row - 1, one) for one in (seen[features(tags)], column))
            raise ReinflectError(
                f"{name}:{second}: the label {tags!r} is also that of {first}. Give each slot its own."
            )
    width = max(*columns.slots, columns.lemma, columns.word_class or 0) + 1
    body = list(_body(grid, at, columns.first_row))
    if (len(body) + 1) * width > MAX_CELLS:  # the empty cells that short rows leave out count too
        raise ReinflectError(f"{name} spans more than {MAX_CELLS:,} cells. Give so many forms as tab-separated rows.")
    for number, cells in body:
        row = [*cells, *[""] * (width - len(cells))]
        if not any(map(str.isalnum, row[columns.lemma])) and not any(row[column].strip() for column in columns.slots):
            continue
        if (number, columns.lemma + 1) in grid.covered and row[columns.lemma] == row[columns.lemma + 1]:
            continue  # a heading merged across the table
        word_class = prefix if columns.word_class is None else row[columns.word_class].strip() or prefix
        for column, tags in columns.slots.items():
            yield number, column, columns.lemma, Row(row[columns.lemma], row[column], with_word_class(tags, word_class))


def _cell(
    name: str, grid: Grid, index: int, row: int, column: int | None, lemma_column: int, raw: Row, literal: bool
) -> Cell:
    lemma, text, tags = (part.strip() for part in raw)
    forms: tuple[str, ...] = (text,) if text else ()
    absent = not literal and (bool(_ABSENT.fullmatch(text)) or (not text and (row, column) in grid.covered))
    if not literal:
        lemma, tags = unescaped(lemma), unescaped(tags).strip(";")
        variants = () if absent or text == "?" else map(str.strip, _BETWEEN_VARIANTS.split(unescaped(text)))
        forms = tuple(dict.fromkeys(form for form in variants if form and not _ABSENT.fullmatch(form)))
        absent |= not forms and text not in ("", "?")
    try:
        for form in forms or [""]:
            checked(Row(lemma, form, tags))
        if any(mark in part for part in (lemma, tags, *forms) for mark in "\t\r\n"):
            raise RowError("a tab or a line break stands inside a lemma, a form or tags")
    except RowError as error:
        at = column if column is not None and lemma and lemma.isprintable() else lemma_column
        raise ReinflectError(f"{name}:{grid.address(row, at)}: {error}.") from None
    state: State = (
        "absent" if absent else "blank" if not forms else "guessed" if (row, column) in grid.guessed else "given"
    )
    return Cell(index, row, column, lemma, tags, forms, state, raw, lemma_column)
