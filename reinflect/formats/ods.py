"""OpenDocument spreadsheets, as LibreOffice saves them."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import odfdo

from reinflect.core.errors import ReinflectError
from reinflect.formats.grids import MAX_CELLS, Edit, Grid, Position, check_merged, dense_rows, too_many_cells

_KINDS = dict.fromkeys(("float", "percentage", "currency"), "number") | {
    "date": "date",
    "time": "date",
    "boolean": "boolean",
}
_ROWS = "table:table-row | */table:table-row | table:table-row-group/*/table:table-row"
_CELLS = "table:table-cell | table:covered-table-cell"
_NO_COLOUR = ("", "TRANSPARENT", "FFFFFF")


def _open(path: Path) -> Any:
    return odfdo.Document(io.BytesIO(path.read_bytes()))


def _cell_styles(document: Any) -> dict[str, Any]:
    return {style.name: style for style in document.get_styles("table-cell")}


def _colour(name: str | None, styles: Mapping[str, Any]) -> str:
    """The background that a style has, or takes from its parent."""
    for _ in range(len(styles)):
        if name is None or name not in styles:
            break
        if colour := (styles[name].get_properties("table-cell") or {}).get("fo:background-color"):
            colour = colour.lstrip("#").upper()
            return "" if colour in _NO_COLOUR else colour
        name = styles[name].parent_style
    return ""


def _runs(elements: Sequence[Any], attribute: str) -> Iterator[tuple[range, Any]]:
    """Each row, column or cell with the places that it fills: one element stands for all its repeats."""
    start = 0
    for element in elements:
        places = range(start, start + _number(element, attribute))
        start = places.stop
        yield places, element


def _number(element: Any, attribute: str) -> int:
    return max(int(element.get_attribute_string(f"table:number-{attribute}") or 1), 1)


def _text(element: Any) -> str:
    return "\n".join(paragraph.inner_text for paragraph in element.get_elements("text:p"))


def read_ods(path: Path) -> list[Grid]:
    document = _open(path)
    styles = _cell_styles(document)
    colours = {name: _colour(name, styles) for name in styles}
    grids: list[Grid] = []
    room = MAX_CELLS
    for table in document.body.tables:
        grids.append(_grid(str(path), table, colours, room))
        room -= sum(map(len, grids[-1].rows))
    return grids


def _grid(name: str, table: Any, colours: Mapping[str, str], room: int) -> Grid:
    grid, merged = Grid([], table.name or ""), []
    texts: dict[Position, str] = {}
    column_runs = list(_runs(table.get_elements("descendant::table:table-column"), "columns-repeated"))
    for rows, row in _runs(table.get_elements(_ROWS), "rows-repeated"):
        for columns, cell in _runs(row.get_elements(_CELLS), "columns-repeated"):
            height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
            if height * width > 1:
                merged.append((rows[0], columns[0], rows[0] + height - 1, columns[0] + width - 1))
            text, comment = _text(cell), "\n".join(map(_text, cell.get_elements("office:annotation")))
            if not (text or comment):
                continue
            if len(texts) + len(rows) * len(columns) > room:
                raise too_many_cells(name)
            is_error = cell.get_attribute_string("table:formula") and text.startswith(("#", "Err:"))
            kind = "error" if is_error else _KINDS.get(cell.get_attribute_string("office:value-type"))
            for column in columns:
                default = next((own for places, own in column_runs if column in places), row)
                style = cell.style or default.get_attribute_string("table:default-cell-style-name")
                for found, value in (
                    (grid.converted, kind),
                    (grid.comments, comment),
                    (grid.colours, colours.get(style)),
                ):
                    found.update({(number, column): value for number in rows} if value else {})
                texts.update({(number, column): text for number in rows})
    check_merged(name, sum((bottom - top + 1) * (right - left + 1) for top, left, bottom, right in merged))
    grid.rows = dense_rows(name, texts, room)
    for corners in merged:
        grid.merge(*corners)
    return grid


def edited_ods(source: Path | None, grids: Sequence[Grid], edits: Sequence[Mapping[Position, Edit]]) -> bytes:
    """A copy of `source` with the edits, or without one a new workbook that has a sheet a grid."""
    document = _open(source) if source else odfdo.Document("spreadsheet")
    if not source:
        document.body.clear()
        for number, grid in enumerate(grids, 1):
            document.body.append(odfdo.Table(grid.title or f"Sheet{number}"))
    styles = _cell_styles(document)
    for table, changes in zip(document.body.tables, edits, strict=True):
        for (row, column), edit in sorted(changes.items()):
            cell = table.get_cell((column, row), keep_repeated=False)
            try:
                _apply(cell, edit)
            except ValueError as error:
                raise ReinflectError(f"A workbook cannot hold the control character in {edit.text!r}.") from error
            if edit.colour is not None:
                cell.style = _coloured(document, styles, cell.style, edit.colour)
            table.set_cell((column, row), cell)
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def _apply(cell: Any, edit: Edit) -> None:
    if edit.text is not None:
        for paragraph in cell.get_elements("text:p"):
            cell.delete(paragraph)
        for attribute in [name for name in cell.attributes if "value" in name or name == "table:formula"]:
            cell.del_attribute(attribute)
        if edit.text:
            cell.set_attribute("office:value-type", "string")
            cell.extend([odfdo.Paragraph(line) for line in edit.text.splitlines()])
    if edit.comment is not None:
        for comment in cell.get_elements("office:annotation"):
            cell.delete(comment)
        if edit.comment:
            comment = odfdo.Element.from_tag("office:annotation")
            comment.extend([odfdo.Paragraph(line) for line in edit.comment.splitlines()])
            cell.insert(comment, position=0)


def _coloured(document: Any, styles: dict[str, Any], base: str | None, colour: str) -> str:
    """The name of a style that is like `base`, but for its background."""
    name = f"{(base or 'cell').partition('-reinflect-')[0]}-reinflect-{colour or 'none'}"
    if name not in styles:
        styles[name] = styles[base].clone if base in styles else odfdo.Style("table-cell")
        styles[name].name = name
        styles[name].set_properties(
            {"fo:background-color": f"#{colour}" if colour else "transparent"}, area="table-cell"
        )
        document.insert_style(styles[name], automatic=True)
    return name
