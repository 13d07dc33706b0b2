"""Reading rows from tab-separated files, word lists and sheets."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, hyphenated
from reinflect.formats.grids import header_delimiter
from reinflect.formats.layout import SAMPLE, Layout, RowError, checked, find_header, guess_layout, headed_layout
from reinflect.formats.sheets import Sheet, csv_sheet, workbook_sheet
from reinflect.formats.side_file import side_path
from reinflect.formats.text import BOM, file_name, is_workbook, lines

Line = tuple[int, list[str]]
"""A line's number and its cells."""

_NEEDS_HEADER = " A file with a title or other columns needs a header row that names lemma, form and tags."


def _split(text: Iterable[str]) -> Iterator[Line]:
    for number, line in enumerate(text, 1):
        if (line := line.lstrip(BOM)) and not line.isspace():
            yield number, line.rstrip("\r\n").split("\t")


class TabFile:
    """A tab-separated file with one form a row. It is read literally, once, and as it streams in."""

    def __init__(self, name: str, text: Iterable[str]) -> None:
        self.name = name
        self.header: list[str] = []
        rest = _split(text)
        head = list(islice(rest, SAMPLE))
        at = find_header([cells for _, cells in head])
        named = None if at is None else headed_layout(head[at][1])
        if at is not None and named:
            self.header, head = head[at][1], head[at + 1 :]
        if not head:
            raise ReinflectError(f"{name} has no rows.")
        if all(len(cells) == 1 for _, cells in head):
            raise ReinflectError(
                f"{name}:{head[0][0]}: the line has no tab. Rows are lemma, form and tags with tabs between them. "
                "Name a file with commas or semicolons *.csv; a list of hy-phen-at-ed words needs --hyphenation."
            )
        try:
            self.layout: Layout = named or guess_layout([cells for _, cells in head])
        except RowError as error:
            raise ReinflectError(f"{name}:{head[0][0]}: {error}.") from None
        self._first = head[0][0]
        self._lines = chain(head, rest)

    def entries(self, trim: bool = True) -> Iterator[tuple[int, list[str], Row]]:
        """Each row with its line number and its cells."""
        parse = self.layout.row
        for number, cells in self._lines:
            try:
                yield number, cells, parse(cells, trim)
            except RowError as error:
                advice = _NEEDS_HEADER * (number == self._first and not self.header)
                raise ReinflectError(f"{self.name}:{number}: {error}.{advice}") from None


def open_source(
    path: str | Path, encoding: str = "utf-8", *, editable: bool = False, lemma_column: str | None = None
) -> TabFile | Sheet:
    """A workbook or a CSV file by its name, a table under a header by its first lines, and else tab-separated rows.

    With `editable` these come as a sheet too.
    """
    name, suffix = file_name(path), Path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".xlsb", ".ods", ".numbers"):
        raise ReinflectError(f"{name}: {suffix} files are not read. Save it as .xlsx or as CSV.")
    if is_workbook(path):
        return workbook_sheet(path)
    rest = lines(path, encoding)
    head = list(islice(rest, SAMPLE))
    text = chain(head, rest)
    if suffix == ".csv":
        return csv_sheet(path, text, encoding)
    rows = [cells for _, cells in _split(head)]
    at = find_header(rows)
    quoted = rows and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for row in rows for cell in row if cell)
    if quoted or (header_delimiter(head) if at is None else not headed_layout(rows[at])):
        return csv_sheet(path, text, encoding)
    if editable or (str(path) != "-" and side_path(path).is_file()):
        return csv_sheet(path, text, encoding, literal=True)
    return TabFile(name, text)


def read(
    path: str | Path,
    encoding: str = "utf-8",
    *,
    attested: bool = False,
    trim: bool = True,
    lemma_column: str | None = None,
) -> list[Row]:
    """The rows of a tab-separated file, a CSV file or a workbook; `-` is standard input.

    A tab-separated row without a form has an empty one. `attested` leaves such rows out, and with them the guesses
    that `complete` wrote into a sheet. `trim=False` keeps the spaces around tab-separated cells.
    """
    return list(stream(path, encoding, attested=attested, trim=trim))


def stream(
    path: str | Path,
    encoding: str = "utf-8",
    *,
    attested: bool = False,
    trim: bool = True,
    lemma_column: str | None = None,
) -> Iterator[Row]:
    """The rows that `read` gives, without holding a tab-separated file in memory."""
    source = open_source(path, encoding)
    if isinstance(source, Sheet):
        source.report_converted()
        return iter(source.rows(attested))
    return (row for _, _, row in source.entries(trim) if row.form or not attested)


def read_sheet(path: str | Path, encoding: str = "utf-8", lemma_column: str | None = None) -> Sheet:
    """Any file of rows as cells that can be filled in."""
    source = open_source(path, encoding, editable=True)
    assert isinstance(source, Sheet)
    return source


def word_entries(name: str, text: Iterable[str]) -> Iterator[tuple[int, Row]]:
    """Each word of a list with its line number. A line is `hy-phen`, or `hyphen`, a tab and `hy-phen`."""
    number = 0
    for number, cells in _split(text):
        filled = [cell.strip() for cell in cells if cell.strip()] or [""]
        row = hyphenated(filled[-1])
        try:
            if len(filled) > 2 or filled[0].replace("-", "") != row.lemma:
                raise RowError("expected one hy-phen-at-ed word, or the word, a tab and the same letters with hyphens")
            if not row.lemma:
                raise RowError("the word has no letters")
            checked(Row(row.lemma, "", ""))
        except RowError as error:
            raise ReinflectError(f"{name}:{number}: {error}.") from None
        yield number, row
    if not number:
        raise ReinflectError(f"{name} has no words.")


def read_words(path: str | Path, encoding: str = "utf-8") -> list[Row]:
    """The rows of a list with one `hy-phen-at-ed` word a line; `-` is standard input."""
    return [row for _, row in word_entries(file_name(path), lines(path, encoding))]
