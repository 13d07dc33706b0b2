"""The three records of our guesses: a column of the sheet, a list beside a text file, and comments in a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from reinflect.core.errors import ReinflectError
from reinflect.formats.grids import Dialect, Filling, Grid, column_letters, escaped, read_records
from reinflect.formats.text import is_workbook, suffix

RECORD_HEADING = "# reinflect guesses"
COLOURS = {0.95: "C6E5F5", 0.7: "FFE9A8", 0.0: "F5B08F"}
"""The fill of a guess, by its least confidence. Blue, yellow and orange stay apart for colour-blind readers."""

_RECORD = re.compile(r"(?:guessed|given) for [^:|=]*: [^|=]+ = ")
_ITEM = re.compile(r"(guessed|given) (?:for ([^:]*): )?([^=]+) = ([^=]+)")
_RESERVED = re.compile(r"[%|=:]")
_LONGEST_RECORD = 30_000  # a cell of Excel holds 32,767 characters

_LIST_HEADER = ["cell", "lemma", "tags", "guess", "confirmed", "confidence", "alternatives", "reason", "found"]
_ADDRESS = re.compile(r"([A-Z]{1,3})([1-9]\d{0,8})")
_YES = ("yes", "y")
_BETWEEN_CELLS = re.compile(r'[\t,;|"\r\n]')

_COLOURED = (".xlsx", ".xlsm", ".ods")
_GUESS = "reinflect guess: "
_FOUND = "found in your texts"
_HOW_TO_CONFIRM = "To confirm it, clear the cell's colour."
_OUR_LINE = re.compile(rf"{_GUESS}.*|\d+% sure|or .*%\)|why: .*|{_FOUND}|{_HOW_TO_CONFIRM}")


class Recorded(NamedTuple):
    """A cell as it was when we wrote the sheet. Given cells are recorded only to tell them from guesses spelt alike."""

    grid: int
    row: int | None
    column: int | None  # only a list has it; the record travels with its row, so its `row` is always true
    lemma: str
    tags: str
    form: str
    guessed: bool
    source: str = ""  # where the entry stands
    remark: str = ""  # what a list says under `confirmed`


def plain_spaces(text: str) -> str:
    """Pasting through a web page or a word processor makes some spaces non-breaking."""
    return text.replace("\xa0", " ")


def is_record(text: str) -> bool:
    return text == RECORD_HEADING or bool(_RECORD.match(text))


def take_records(name: str, grid: Grid, index: int) -> tuple[list[Recorded], int | None]:
    """Remove our record from a grid. Returns its entries and its column, if it had one."""
    entries: list[Recorded] = []
    columns = set()
    for number, row in enumerate(grid.rows):
        joined = plain_spaces("".join(row))
        if " = " not in joined and RECORD_HEADING not in joined:
            continue
        for column, text in enumerate(row):
            if is_record(text := plain_spaces(text).strip()):
                if text != RECORD_HEADING:
                    entries += _parse_record(text, index, number, f"{name}:{grid.address(number, column)}")
                columns.add(column)
                row[column] = ""
                grid.emptied.add((number, column))
    return entries, min(columns, default=None)


def _parse_record(text: str, grid: int, row: int, source: str) -> Iterator[Recorded]:
    lemma = ""
    for part in filter(None, map(str.strip, text.split("|"))):
        if not (match := _ITEM.fullmatch(part)):
            raise ReinflectError(
                f"{source}: {part!r} has no place in the record of guesses. Move it to another column."
            )
        lemma = lemma if match[2] is None else unquote(match[2])
        yield Recorded(grid, row, None, lemma, unquote(match[3]), unquote(match[4]), match[1] == "guessed", source)


def format_record(entries: Iterable[Recorded]) -> list[str]:
    """The record of one row, in as few cells as hold it: `guessed for ver: 1sg = veo | guessed 2sg = ves`."""
    cells: list[str] = []
    previous = None
    for entry in entries:
        lemma, tags, form = (_RESERVED.sub(_quoted, text) for text in (entry.lemma, entry.tags, entry.form))
        if not cells or len(cells[-1]) > _LONGEST_RECORD - 5000:
            cells.append("")
            previous = None
        whose = "" if lemma == previous else f"for {lemma}: "
        item = f"{'guessed' if entry.guessed else 'given'} {whose}{tags} = {form}"
        cells[-1] = f"{cells[-1]} | {item}" if cells[-1] else item
        previous = lemma
    return cells


def _quoted(match: re.Match[str]) -> str:
    return f"%{ord(match[0]):02X}"


def side_path(path: str | Path) -> Path:
    """The list of a text file's guesses: `filled.guesses.csv` for `filled.csv`, and `.guesses.tsv` for `.tsv`."""
    ending = suffix(path) if suffix(path) and not is_workbook(path) else ".csv"
    return Path(path).with_name(f"{Path(path).stem}.guesses{ending}")


def lists_beside(path: str | Path) -> list[Path]:
    """The lists that may be a sheet's: its own, and those from before it was saved in another format."""
    if str(path) == "-":
        return []
    names = [side_path(path), *(side_path(path).with_suffix(ending) for ending in (".csv", ".tsv"))]
    return [name for name in dict.fromkeys(names) if name.is_file()]


def workbooks_beside(path: str | Path) -> list[Path]:
    """The workbooks with colours and comments from which a file without them may have been saved."""
    if str(path) == "-" or suffix(path) in _COLOURED:
        return []
    return [book for ending in _COLOURED if (book := Path(path).with_suffix(ending)).is_file()]


def refuse_parted_list(path: str | Path, head: Sequence[str], encoding: str) -> None:
    """Stop at a text file that was renamed without its list, if its first lines have no record of their own."""
    if str(path) == "-" or lists_beside(path) or any(RECORD_HEADING in line or _RECORD.search(line) for line in head):
        return
    for side in Path(path).parent.glob("*.guesses.*"):
        stem = side.name.rpartition(".guesses.")[0]
        if side == Path(path) or any(side.with_name(stem + end).exists() for end in (side.suffix, ".tsv", "")):
            continue
        try:
            entries, _ = read_list(side, encoding)
        except ReinflectError:  # it is only named like a list
            continue
        shown = [(entry.form, head[entry.row]) for entry in entries if entry.row is not None and entry.row < len(head)]
        if 2 * sum(form in _BETWEEN_CELLS.split(line) for form, line in shown) > len(shown):
            raise ReinflectError(
                f"{path} holds the guesses that {side} lists. Rename that list to {side_path(path).name}, "
                "or delete it if people gave those forms."
            )


def format_list(guesses: Iterable[tuple[Recorded, Filling]], dialect: Dialect) -> str:
    """The list of guesses, in the dialect of their sheet."""
    rows = [_LIST_HEADER]
    for entry, filling in guesses:
        address = f"{column_letters(entry.column or 0)}{(entry.row or 0) + 1}"
        sure = "" if filling.confidence is None else f"{filling.confidence:.0%}"
        about = [sure, filling.alternatives, filling.reason, _FOUND if filling.found else ""]
        rows.append([address, entry.lemma, entry.tags, entry.form, entry.remark, *about])
    return replace(dialect, literal=False).format([escaped(cell) for cell in row] for row in rows)


def read_list(path: Path, encoding: str) -> tuple[list[Recorded], bool]:
    """The entries of a list, and whether version 0.2.0 wrote it, which named the list of every format `.csv`."""
    header, records = read_records(path, encoding)
    if not set(_LIST_HEADER[1:5]) <= set(header):
        raise ReinflectError(f"{path}:1: a list of guesses has the columns {', '.join(_LIST_HEADER[:5])}.")
    entries = []
    for record in records:
        row = column = None
        if address := _ADDRESS.fullmatch(record["cell"]):
            row = int(address[2]) - 1
            column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(address[1][::-1])) - 1
        lemma, tags, form, remark = (record[name] for name in _LIST_HEADER[1:5])
        if form:
            guessed = remark.casefold().rstrip(".!") not in _YES
            entries.append(Recorded(0, row, column, lemma, tags, form, guessed, str(path), remark))
    return entries, "reason" not in header


def colour_of(confidence: float) -> str:
    return next(colour for least, colour in COLOURS.items() if confidence >= least)


def format_comment(filling: Filling) -> str:
    lines = [
        f"{_GUESS}{filling.text}",
        f"{filling.confidence:.0%} sure",
        filling.alternatives and f"or {filling.alternatives}",
        filling.reason and f"why: {filling.reason}",
        _FOUND if filling.found else "",
        _HOW_TO_CONFIRM,
    ]
    return "\n".join(filter(None, lines))


def commented_guess(comment: str) -> str:
    """The guess that a comment names, or an empty string."""
    return next((line.partition(_GUESS)[2].strip() for line in comment.splitlines() if _GUESS in line), "")


def without_our_lines(comment: str) -> str:
    """What people wrote in a comment, before, between or after our lines."""
    before, mark, after = comment.partition(_GUESS)
    theirs = (
        line.replace(_HOW_TO_CONFIRM, "") for line in (mark + after).splitlines() if not _OUR_LINE.fullmatch(line)
    )
    return (before + "\n".join(theirs)).strip()
