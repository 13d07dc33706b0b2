"""Excel's `.xlsx` workbooks."""

import io
import logging
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from xml.sax.saxutils import unescape as unescape_xml

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from reinflect.core.errors import ReinflectError
from reinflect.formats.grids import MAX_CELLS, Edit, Grid, Position, check_merged, dense_rows, kind_of, too_many_cells

log = logging.getLogger(__name__)

Archive = dict[str, bytes]
"""The files inside a workbook, by name."""

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_RANGE = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink)\s[^>]*?\bref=[\"']([^\"']+)")
_UNSAVED = re.compile(r'<c r="(\w+)"([^>]*)>(<f\b[^>]*/>|<f\b[^>]*>[^<]*</f>)<v(?: ?/>|></v>)')
_SHAPE = re.compile(r"<(?:\w+:)?(sp|cxnSp)[ >].*?</(?:\w+:)?\1>", re.DOTALL)
_SHAPE_TEXT = re.compile(r"<(?:\w+:)?t>([^<]*)")
_EXTENSION = re.compile(rb"<x14:(sparklineGroups|dataValidations|conditionalFormattings)")
_NOT_KEPT = {
    "vbaProject": "macros",
    "threadedComment": "the threads of comments, which become notes",
    "charts/chart": "some formatting of charts",
    "slicers/": "slicers",
    "ctrlProps/": "buttons and other controls",
    "embeddings/": "embedded objects",
    "diagrams/": "SmartArt",
    "richData/": "pictures inside cells",
    "connections": "data connections",
}


def _unpacked(source: Path | io.BytesIO) -> Archive:
    """The parts of a workbook. A Strict one differs from the usual kind in its namespaces, which are replaced."""
    with zipfile.ZipFile(source) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    usual = rb"http://schemas.openxmlformats.org/\1/2006/"
    return {
        name: _STRICT.sub(usual, part) if name.endswith((".xml", ".rels")) else part for name, part in parts.items()
    }


def _packed(parts: Archive, compression: int = zipfile.ZIP_STORED) -> io.BytesIO:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed


def _saved_cells(path: Path, parts: Archive) -> list[dict[Position, Any]]:
    """The cells that each sheet stores, with the saved values of formulas. The last may be in row 1,048,576."""
    sheets: list[dict[Position, Any]] = []
    spanned = 0
    for sheet in openpyxl.load_workbook(_packed(parts), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        sheets.append({})
        for row in sheet.iter_rows():
            if (spanned := spanned + len(row) + 1) > 10 * MAX_CELLS:
                raise too_many_cells(str(path))
            sheets[-1].update(((cell.row - 1, cell.column - 1), cell) for cell in row if cell is not EMPTY_CELL)
    return sheets


def read_xlsx(path: Path) -> list[Grid]:
    parts = _unpacked(path)
    corners = (range_boundaries(span.decode()) for part in parts.values() for span in _RANGE.findall(part))
    check_merged(str(path), sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in corners))
    grids: list[Grid] = []
    room = MAX_CELLS
    for saved, sheet in zip(_saved_cells(path, parts), openpyxl.load_workbook(_packed(parts)).worksheets, strict=True):
        grids.append(_grid(path, saved, sheet, room))
        room -= sum(map(len, grids[-1].rows))
    return grids


def _grid(path: Path, saved: Mapping[Position, Any], sheet: Any, room: int) -> Grid:
    grid, texts = Grid([], sheet.title), {}
    for position, stored in saved.items():
        cell = sheet.cell(position[0] + 1, position[1] + 1)
        if stored.value is not None:
            texts[position] = unescape(str(stored.value))
            if kind := "error" if stored.data_type == "e" else kind_of(stored.value):
                grid.converted[position] = kind
        elif cell.data_type == "f" and stored.data_type == "n":
            texts[position], grid.converted[position] = str(cell.value), "formula without a saved value"
        if cell.comment:
            grid.comments[position] = unescape(cell.comment.text)
        if cell.has_style and (colour := _colour(cell.fill)):
            grid.colours[position] = colour
    grid.rows = dense_rows(str(path), texts, room)
    for span in sheet.merged_cells.ranges:
        grid.merge(span.min_row - 1, span.min_col - 1, span.max_row - 1, span.max_col - 1)
    return grid


def _colour(fill: Any) -> str:
    """A fill as RRGGBB, or else its kind. It is empty for none and for white."""
    if fill.fill_type != "solid":
        return fill.fill_type or ""
    colour = fill.fgColor
    if colour.type == "rgb":
        return "" if colour.rgb.upper().endswith("FFFFFF") else colour.rgb[-6:].upper()
    is_white = (colour.type, colour.value) in (("theme", 0), ("indexed", 1), ("indexed", 9)) and not colour.tint
    return "" if is_white else colour.type


def edited_xlsx(source: Path | None, grids: Sequence[Grid], edits: Sequence[Mapping[Position, Edit]]) -> bytes:
    """A copy of `source` with the edits, or without one a new workbook that has a sheet a grid."""
    with warnings.catch_warnings(action="ignore"):
        if source:
            parts = _unpacked(source)
            book, saved = openpyxl.load_workbook(_packed(parts), rich_text=True), _saved_cells(source, parts)
            if lost := _not_kept(parts):
                log.warning(f"Not carried over from {source}, which is unchanged: {'; '.join(lost)}.")
        else:
            book, saved = _new_book(grids), []
        for sheet, changes in zip(book.worksheets, edits, strict=True):
            for (row, column), edit in changes.items():
                _apply(sheet.cell(row + 1, column + 1), edit)
        book.save(packed := io.BytesIO())
    parts = _unpacked(packed)
    for number, cells in enumerate(saved, 1):
        name = f"xl/worksheets/sheet{number}.xml"
        parts[name] = _with_saved_values(parts[name].decode(), cells).encode()
    return _packed(parts, zipfile.ZIP_DEFLATED).getvalue()


def _new_book(grids: Sequence[Grid]) -> Any:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for grid in grids:
        sheet = book.create_sheet(re.sub(r"[\\*?:/\[\]]", " ", grid.title) or "Sheet")
        for column, width in enumerate(grid.column_widths(), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
    return book


def _apply(cell: Any, edit: Edit) -> None:
    if edit.text is not None:
        if ILLEGAL_CHARACTERS_RE.search(edit.text):
            raise ReinflectError(
                f"A workbook cannot hold the control character in {edit.text!r}, for cell {cell.coordinate}."
            )
        cell.value = edit.text or None
        if edit.text:
            cell.data_type = "s"  # not a formula, whatever it starts with
            cell.number_format = "@"  # and still text after the user has edited it
    if edit.comment is not None:
        author = cell.comment.author if cell.comment else "reinflect"
        cell.comment = Comment(edit.comment, author, height=170, width=320) if edit.comment else None
    if edit.colour is not None:
        cell.fill = PatternFill("solid", fgColor=f"FF{edit.colour}") if edit.colour else PatternFill()


def _with_saved_values(sheet: str, saved: Mapping[Position, Any]) -> str:
    """A sheet's XML with the value of each formula, which openpyxl drops and only a spreadsheet could compute."""

    def restored(match: re.Match[str]) -> str:
        column, row, _, _ = range_boundaries(match[1])
        cell = saved.get((row - 1, column - 1))
        if cell is None or (cell.value is None and cell.data_type == "n"):
            return match[0]
        kind = kind_of(cell.value)
        value = to_excel(cell.value) if kind == "date" else int(cell.value) if kind == "boolean" else cell.value
        stored = {"boolean": "b", "number": "n", "date": "n"}.get(kind, "e" if cell.data_type == "e" else "str")
        return (
            f'<c r="{match[1]}"{match[2]} t="{stored}">{match[3]}<v>{escape("" if value is None else str(value))}</v>'
        )

    return _UNSAVED.sub(restored, sheet)


def _not_kept(parts: Archive) -> list[str]:
    """What openpyxl leaves out when it saves these parts."""
    lost = []
    for name, part in parts.items():
        if name.startswith("xl/drawings/") and name.endswith(".xml"):
            for shape in _SHAPE.finditer(part.decode(errors="replace")):
                text = unescape_xml("".join(_SHAPE_TEXT.findall(shape[0])))
                lost.append(f"the text box {text!r}" if text else "shapes")
        elif name.startswith("xl/worksheets/") and _EXTENSION.search(part):
            lost.append("sparklines, and the newer kinds of validation and conditional formatting")
        lost += (what for piece, what in _NOT_KEPT.items() if piece in name)
    return list(dict.fromkeys(lost))
