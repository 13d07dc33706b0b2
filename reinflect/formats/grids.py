"""Grids of text, and the CSV files that hold one."""

import csv
import datetime
import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice, product, zip_longest
from pathlib import Path
from typing import NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.formats.headings import LEMMA, heading
from reinflect.formats.layout import SAMPLE, find_header
from reinflect.formats.text import BOM, lines

MAX_CELLS = 2_000_000
Position = tuple[int, int]
"""Row and column, counted from 0."""

_DELIMITERS = "\t,;|"
_FORMULA = ("=", "+", "-", "@")
_KINDS = {bool: "boolean", int: "number", float: "number"} | dict.fromkeys(
    (datetime.datetime, datetime.date, datetime.time, datetime.timedelta), "date"
)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CONVERTED = re.compile(
    r"(?P<boolean>TRUE|FALSE)|(?P<error>#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|ERROR!)|Err:\d+)"
    rf"|(?P<date>\d+-{_MONTH}(?:-\d+)?|{_MONTH}-\d+|\d+[-/.]\d+[-/.]\d+)|(?P<number>-?\d+(?:[.,]\d+)?(?:E[+-]\d+)?)"
)


@dataclass
class Grid:
    """The text of a CSV file or of one sheet of a workbook."""

    rows: list[list[str]]
    title: str = ""  # the sheet's name
    converted: dict[Position, str] = field(default_factory=dict)  # what a workbook holds in place of text: "date"
    covered: set[Position] = field(default_factory=set)  # cells under a merged one, which cannot be written
    emptied: set[Position] = field(default_factory=set)  # cells from which our record of guesses was taken
    comments: dict[Position, str] = field(default_factory=dict)
    colours: dict[Position, str] = field(default_factory=dict)  # of cells that are not white, as RRGGBB if known

    def address(self, row: int, column: int) -> str:
        """As a spreadsheet shows it: `C5`, or `Verbs!C5`."""
        cell = f"{column_letters(column)}{row + 1}"
        return f"{self.title}!{cell}" if self.title else cell

    def text(self, row: int, column: int) -> str:
        """A cell's text. It is empty past the end of a short row."""
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def column_widths(self) -> list[int]:
        """How many characters wide to show each column."""
        return [min(max(map(len, column)), 40) + 4 for column in zip_longest(*self.rows, fillvalue="")]

    def merge(self, top: int, left: int, bottom: int, right: int) -> None:
        """Give each cell of a merged range the range's text."""
        text = self.text(top, left) if top < len(self.rows) else ""
        self.covered |= set(product(range(top, bottom + 1), range(left, right + 1))) - {(top, left)}
        for row in self.rows[top : bottom + 1]:
            row[left : right + 1] = [text] * len(row[left : right + 1])


class Filling(NamedTuple):
    """The new text of a cell. With a confidence it is marked as a guess."""

    text: str
    confidence: float | None = None
    alternatives: str = ""
    reason: str = ""  # the attested words that the guess follows
    found: bool = False  # whether it occurs in the user's texts


class Edit(NamedTuple):
    """A change to a cell of a workbook. None leaves that part as it is, and an empty string removes it."""

    text: str | None = None
    comment: str | None = None
    colour: str | None = None


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def dense_rows(name: str, texts: Mapping[Position, str], room: int) -> list[list[str]]:
    """The rectangle of rows that holds these cells of a workbook, if it has at most `room` cells."""
    height = max((row + 1 for row, _ in texts), default=0)
    width = max((column + 1 for _, column in texts), default=0)
    if height * width > room:
        raise too_many_cells(name)
    return [[texts.get((row, column), "") for column in range(width)] for row in range(height)]


def check_merged(name: str, cells: int) -> None:
    if cells > MAX_CELLS // 20:
        raise ReinflectError(f"{name} has more than {MAX_CELLS // 20:,} merged or linked cells. Save it as CSV.")


def kind_of(value: object) -> str:
    """What a workbook's value is, unless it is text."""
    return _KINDS.get(type(value), "")


def too_many_cells(name: str) -> ReinflectError:
    return ReinflectError(
        f"{name} spans more than {MAX_CELLS:,} cells. Clear what lies beyond the tables, "
        "or give so many forms as tab-separated rows."
    )


def conversion(text: str) -> str:
    """What a spreadsheet seems to have made of a word, to judge by the text it saved: "date", "number", ... or ""."""
    match = _CONVERTED.fullmatch(text)
    return str(match.lastgroup) if match else ""


def escaped(text: str) -> str:
    """Text for a CSV cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(_FORMULA) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(_FORMULA, 1) else text


def tab_line(cells: Sequence[str]) -> str:
    """One line of a tab-separated file, which has no way to quote a tab or a line break."""
    line = "\t".join(cells)
    if "\n" in line or "\r" in line or line.count("\t") >= len(cells):
        raise ReinflectError(f"The row {tuple(cells)!r} holds a tab or a line break, so it cannot be written.")
    return line + "\n"


@dataclass(frozen=True)
class Dialect:
    """How a CSV file is written."""

    delimiter: str = ","
    newline: str = "\n"
    start: str = ""  # the byte order mark, and Excel's `sep=;` line
    quote_all: bool = False
    spaced: bool = False  # a space follows each delimiter
    literal: bool = False  # tab-separated rows, in which a quote is a letter

    def parse(self, text: Iterable[str], strict: bool = True) -> Iterable[list[str]]:
        if self.literal:
            return (line.lstrip(BOM).rstrip("\r\n").split("\t") for line in text)
        return csv.reader(text, delimiter=self.delimiter, skipinitialspace=self.spaced, strict=strict)

    def format(self, rows: Iterable[Sequence[str]]) -> str:
        if self.literal:
            return self.start + "".join(tab_line(row or [""])[:-1] + self.newline for row in rows)
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.newline,
            quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return self.start + text.getvalue()


def _sample(text: Sequence[str], delimiter: str) -> list[list[str]]:
    try:
        return [row for row in Dialect(delimiter, spaced=True).parse(text[:SAMPLE], strict=False) if any(row)]
    except csv.Error:  # reading the whole file reports it with its line
        return []


def header_delimiter(text: Sequence[str], names: Collection[str]) -> str | None:
    """The delimiter with which these first lines have a header that names the lemma."""
    return next((mark for mark in _DELIMITERS if find_header(_sample(text, mark), names) is not None), None)


def _delimiter(text: Sequence[str], names: Collection[str]) -> str:
    """Without a header, it is the first that gives the most rows of one width and leaves no quotes behind."""

    def fit(delimiter: str) -> int:
        rows = [row for row in _sample(text, delimiter) if len(row) > 1]
        alike = max(Counter(map(len, rows)).values(), default=0)
        return 2 * alike - sum('"' in "".join(row) for row in rows)

    return header_delimiter(text, names) or max(_DELIMITERS, key=fit)


def parse_csv(
    name: str, source: Iterable[str], literal: bool = False, names: Collection[str] = LEMMA
) -> tuple[Grid, Dialect]:
    """The cells of a CSV file, and what is needed to write it again the same way. `names` may head its lemmas."""
    text = list(islice(source, MAX_CELLS // 2 + 1)) or [""]
    start = BOM if text[0].startswith(BOM) else ""
    text[0] = text[0].lstrip(BOM)
    newline = text[0][len(text[0].rstrip("\r\n")) :] or "\n"
    if declared := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', text[0]):
        start += text.pop(0)
        delimiter = declared[1]
    else:
        delimiter = "\t" if literal else _delimiter(text, names)
    first = next((line.strip() for line in text if delimiter in line), "")
    quote_all = first.startswith('"') and first.endswith('"') and f'"{delimiter}"' in first
    spaced = any(f'{delimiter} "' in line for line in text[:SAMPLE])
    dialect = Dialect(delimiter, newline, start, quote_all, spaced, literal)
    rows: list[list[str]] = []
    cells = 0
    try:
        for row in dialect.parse(text):
            rows.append(row)
            if (cells := cells + max(len(row), 2)) > MAX_CELLS:
                raise too_many_cells(name)
    except csv.Error as error:
        raise ReinflectError(
            f"{name}:{len(rows) + 1 + bool(declared)}: {error}. A cell that starts with a quote must end with one, "
            'and a quote inside it is written twice ("").'
        ) from error
    return Grid(rows), dialect


def read_records(path: Path, encoding: str = "utf-8") -> tuple[list[str], list[dict[str, str]]]:
    """The headings in the first filled row of a CSV file, and each later row by them. A missing cell is empty."""
    rows = dropwhile(lambda row: sum(map(bool, row)) < 2, parse_csv(str(path), lines(path, encoding))[0].rows)
    names = [heading(cell) for cell in next(rows, [])]
    texts = ([unescaped(cell.strip()) for cell in row] for row in rows)
    return names, [defaultdict(str, zip(names, row, strict=False)) for row in texts if any(row)]
