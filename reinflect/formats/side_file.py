"""The list of guesses beside a completed CSV file, which has no colours or comments to mark them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import Item, item, nfc
from reinflect.formats.grids import Dialect, Filling, escaped, parse_csv, unescaped
from reinflect.formats.layout import heading
from reinflect.formats.text import lines

_HEADER = ["cell", "lemma", "tags", "guess", "confirmed", "confidence", "alternatives"]
_NO = ("", "no", "n", "0", "false", "?")


def side_path(path: str | Path) -> Path:
    """`filled.guesses.csv` for `filled.csv`."""
    return Path(path).with_name(f"{Path(path).stem}.guesses.csv")


def format_guesses(guesses: Iterable[tuple[str, Row, Filling]], dialect: Dialect) -> str:
    """The side file for guesses given as address, slot and filling, in the dialect of their sheet."""
    rows = (
        [address, slot.lemma, slot.tags, filling.text, "", f"{filling.confidence:.0%}", filling.alternatives]
        for address, slot, filling in guesses
    )
    return replace(dialect, literal=False).format([_HEADER, *([escaped(cell) for cell in row] for row in rows)])


def earlier_guesses(path: str | Path, encoding: str) -> set[tuple[Item, str]]:
    """The slot and form (in NFC) of each guess in a sheet's side file that nobody has confirmed."""
    if str(path) == "-" or not (side := side_path(path)).is_file():
        return set()
    header, *rows = parse_csv(str(side), lines(side, encoding))[0].rows or [[]]
    if [heading(cell) for cell in header[:5]] != _HEADER[:5]:
        raise ReinflectError(f"{side}:1: a list of guesses starts with the columns {', '.join(_HEADER[:5])}.")
    cells = ([unescaped(cell.strip()) for cell in [*row, *[""] * 5][1:5]] for row in rows)
    return {(item(Row(lemma, "", tags)), nfc(form)) for lemma, tags, form, mark in cells if mark.casefold() in _NO}
