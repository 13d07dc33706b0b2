"""Rows with the place where each stands, and what a check finds at a place."""

from pathlib import Path
from typing import NamedTuple

from reinflect.core.rows import Row
from reinflect.formats.reading import open_source, word_entries
from reinflect.formats.sheets import Sheet
from reinflect.formats.text import file_name, lines


class PlacedRow(NamedTuple):
    """A row, with its text as the file has it in `raw`. The variants in one cell are entries with one `place`."""

    row: Row
    raw: Row
    place: str  # `verbs.tsv:12` or `verbs.xlsx:Sheet1!C5`
    lemma_place: str
    table: int = 0  # tells a sheet's homonyms apart


class Finding(NamedTuple):
    kind: str
    place: str
    message: str


class Located(NamedTuple):
    """What a file holds."""

    name: str
    entries: list[PlacedRow]
    sheet: Sheet | None = None


def locate(path: str | Path, encoding: str = "utf-8", words: bool = False, lemma_column: str | None = None) -> Located:
    """Read a file for checking. Blank cells and our own guesses give entries without a form."""
    name = file_name(path)
    if words:
        found = word_entries(name, lines(path, encoding))
        return Located(name, [PlacedRow(row, row, f"{name}:{number}", f"{name}:{number}") for number, row in found])
    source = open_source(path, encoding, lemma_column=lemma_column)
    entries: list[PlacedRow] = []
    if isinstance(source, Sheet):
        for cell in source.cells:
            place, lemma_place = f"{name}:{source.address(cell)}", f"{name}:{source.address(cell, lemma=True)}"
            lemma, forms = source.query(cell).lemma, cell.forms if cell.state == "given" else [""]
            entries += (
                PlacedRow(Row(lemma, form, cell.tags), cell.raw, place, lemma_place, cell.table) for form in forms
            )
        return Located(name, entries, source)
    for number, cells, row in source.entries():
        place = f"{name}:{number}"
        entries.append(PlacedRow(row, source.layout.row(cells, trim=False), place, place))
    return Located(name, entries)
