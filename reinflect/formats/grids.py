"""Grids of text, and the CSV files that hold one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.formats.layout import SAMPLE, find_header
from reinflect.formats.text import BOM
from reinflect.formats.writing import tab_line

MAX_CELLS = 2_000_000
Position = tuple[int, int]
"""Row and column, counted from 0."""

_DELIMITERS = "\t,;|"
_FORMULA = ("=", "+", "-", "@")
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
    guessed: set[Position] = field(default_factory=set)  # cells that a workbook marks as our own guesses
    covered: set[Position] = field(default_factory=set)  # cells under a merged one, which cannot be written

    def address(self, row: int, column: int) -> str:
        """As a spreadsheet shows it: `C5`, or `Verbs!C5`."""
        return f"{self.title}{'!' * bool(self.title)}{column_letters(column)}{row + 1}"


class Filling(NamedTuple):
    """The new text of a cell. With a confidence it is marked as a guess."""

    text: str
    confidence: float | None = None
    alternatives: str = ""
    reason: str = ""
    found: bool = False


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def conversion(text: str) -> str:
    """What a spreadsheet seems to have made of a word, to judge by the text it saved: "date", "number", ... or ""."""
    match = _CONVERTED.fullmatch(text)
    return str(match.lastgroup) if match else ""


def escaped(text: str) -> str:
    """Text for a CSV cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return "'" * text.startswith(_FORMULA) + text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(_FORMULA, 1) else text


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


def header_delimiter(text: Sequence[str]) -> str | None:
    """The delimiter with which these first lines have a header."""
    return next((mark for mark in _DELIMITERS if find_header(_sample(text, mark)) is not None), None)


def _delimiter(text: Sequence[str]) -> str:
    """Tags hold semicolons and commas too, so without a header the delimiter is the one that gives three columns."""

    def fit(delimiter: str) -> tuple[int, int]:
        widths = [len(row) for row in _sample(text, delimiter)]
        return sum(width in (2, 3, 5) for width in widths), sum(width > 1 for width in widths)

    return header_delimiter(text) or max(_DELIMITERS, key=fit)


def parse_csv(name: str, source: Iterable[str], literal: bool = False) -> tuple[Grid, Dialect]:
    """The cells of a CSV file, and what is needed to write it again the same way."""
    text = list(islice(source, MAX_CELLS // 2 + 1)) or [""]
    start, text[0] = BOM * text[0].startswith(BOM), text[0].lstrip(BOM)
    newline = text[0][len(text[0].rstrip("\r\n")) :] or "\n"
    if declared := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', text[0]):
        start += text.pop(0)
    delimiter = "\t" if literal else declared[1] if declared else _delimiter(text)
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
                raise ReinflectError(f"{name} has more than {MAX_CELLS:,} cells. Give so many rows as tab-separated.")
    except csv.Error as error:
        raise ReinflectError(
            f"{name}:{len(rows) + 1 + bool(declared)}: {error}. A cell that starts with a quote must end with one, "
            'and a quote inside it is written twice ("").'
        ) from error
    return Grid(rows), dialect
