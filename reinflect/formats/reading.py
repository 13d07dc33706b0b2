"""Reading rows from tab-separated files, word lists and sheets."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, hyphenated
from reinflect.formats.conllu import conllu_entries
from reinflect.formats.grids import Grid, header_delimiter, parse_csv, unescaped
from reinflect.formats.headings import EVIDENCE, FORM, LEMMA, TAGS, Cells, find_column, heading, named_role
from reinflect.formats.layout import (
    SAMPLE,
    Layout,
    RowError,
    checked,
    guess_layout,
    headed_layout,
)
from reinflect.formats.lines import View
from reinflect.formats.recognising import find_lemmas, is_arranged, lemma_names, no_table
from reinflect.formats.sheets import Sheet, make_sheet
from reinflect.formats.side_file import is_record, lists_beside, refuse_parted_list
from reinflect.formats.standards import forms_files
from reinflect.formats.text import BOM, file_name, is_workbook, lines, suffix

NumberedCells = tuple[int, list[str]]
"""A line's number and its cells."""

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,\s]\d{3})+")
_NEEDS_HEADER = (
    " A file with a title or other columns needs a header row that names lemma, form and tags. "
    "If the lemmas have another header, name it with --lemma-column."
)


def _split(text: Iterable[str]) -> Iterator[NumberedCells]:
    for number, line in enumerate(text, 1):
        if (line := line.lstrip(BOM)) and not line.isspace():
            yield number, line.rstrip("\r\n").split("\t")


@dataclass
class TabFile:
    """A tab-separated file with one form a row. It is read literally, once, and as it streams in."""

    name: str
    header: list[str]
    layout: Layout
    lines: Iterator[NumberedCells]
    first: int = 0  # the line of the first row

    def entries(self, trim: bool = True) -> Iterator[tuple[int, list[str], Row]]:
        """Each row with its line number and its cells."""
        parse = self.layout.row
        for number, cells in self.lines:
            try:
                yield number, cells, parse(cells, trim)
            except RowError as error:
                advice = _NEEDS_HEADER if number == self.first and not self.header else ""
                raise ReinflectError(f"{self.name}:{number}: {error}.{advice}") from None


def _tab_file(name: str, text: Iterable[str], lemma_column: str | None) -> TabFile:
    rest = _split(text)
    head = list(islice(rest, SAMPLE))
    at, layout = _long_header([cells for _, cells in head], lemma_column)
    header: list[str] = []
    if at is not None and layout:
        header, head = head[at][1], head[at + 1 :]
    if not head:
        raise ReinflectError(f"{name} has no rows.")
    first = head[0][0]
    if all(len(cells) == 1 for _, cells in head):
        raise ReinflectError(
            f"{name}:{first}: the line has no tab. Rows are lemma, form and tags with tabs between them. "
            "Name a file with commas or semicolons *.csv; a list of hy-phen-at-ed words needs --hyphenation."
        )
    if not layout and all(find_column(head[0][1], names) is not None for names in (FORM, TAGS)):
        raise no_table(f"{name}:{first}", [head[0][1]], lemma_column)
    try:
        layout = layout or guess_layout([cells for _, cells in head])
    except RowError as error:
        raise ReinflectError(f"{name}:{first}: {error}.") from None
    return TabFile(name, header, layout, chain(head, rest), first)


def _long_header(rows: Sequence[Cells], lemma_column: str | None) -> tuple[int | None, Layout | None]:
    """The row that names the lemma column, if one does, and its layout if it heads one form a row."""
    header = find_lemmas(rows, lemma_column)
    return (header[0], headed_layout(rows[header[0]], header[1])) if header else (None, None)


def _has_one_form_a_row(name: str, head: Sequence[str], lemma_column: str | None) -> bool:
    """Whether the first lines of a text file are plain tab-separated rows, and no table that needs a closer look."""
    rows = [["" if is_record(cell) else cell for cell in line.lstrip(BOM).rstrip("\r\n").split("\t")] for line in head]
    if rows and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for row in rows for cell in row if cell):
        return False
    at, layout = _long_header(rows, lemma_column)
    if at is not None:
        is_standard = {"orth form", "phon form", "parameter id"} & set(map(heading, rows[at]))
        return layout is not None and not is_standard
    if header_delimiter(head, {*LEMMA, *lemma_names(lemma_column)}):
        return False
    return not is_arranged(View(name, Grid(rows), rows), lemma_column)


def open_source(
    path: str | Path, encoding: str = "utf-8", *, editable: bool = False, lemma_column: str | None = None
) -> TabFile | Sheet:
    """A workbook, a CSV file or a data set by its name, a table by its first lines, and else tab-separated rows.

    With `editable` these come as a sheet too.
    """
    name, names = file_name(path), {*LEMMA, *lemma_names(lemma_column)}
    if suffix(path) == ".numbers":
        raise ReinflectError(f"{name}: .numbers files are not read. Export it as .xlsx or as CSV.")
    if is_workbook(path):
        from reinflect.formats.workbooks import read_workbook

        return make_sheet(path, read_workbook(Path(path)), None, encoding, lemma_column)
    if suffix(path) == ".json" or Path(path).is_dir():
        files = forms_files(Path(path))
        grids, dialects = zip(*(parse_csv(str(file), lines(file, encoding)) for file in files), strict=True)
        for file, grid in zip(files, grids, strict=True):
            grid.title = file.stem if len(files) > 1 else ""
        return make_sheet(files[0], list(grids), dialects[0], encoding, lemma_column)
    rest = lines(path, encoding)
    if suffix(path) == ".conllu":
        if editable:
            raise ReinflectError(f"{name} is a treebank, which has no blanks to fill.")
        return TabFile(
            name, [], Layout(0, 1, 2, 3), ((number, list(row)) for number, row in conllu_entries(name, rest))
        )
    head = list(islice(rest, SAMPLE))
    refuse_parted_list(path, head, encoding)
    text = chain(head, rest)
    literal = suffix(path) != ".csv" and _has_one_form_a_row(name, head, lemma_column)
    if literal and not (editable or lists_beside(path) or _has_more_than_rows(head, lemma_column)):
        return _tab_file(name, text, lemma_column)
    grid, dialect = parse_csv(name, text, literal, names)
    return make_sheet(path, [grid], dialect, encoding, lemma_column)


def _has_more_than_rows(head: Sequence[str], lemma_column: str | None) -> bool:
    """Whether tab-separated rows have our record of guesses, or columns of evidence, which only a sheet reads."""
    rows = [cells for _, cells in _split(head)]
    at, _ = _long_header(rows, lemma_column)
    has_evidence = at is not None and any(named_role(label) in (*EVIDENCE, "word class") for label in rows[at])
    return has_evidence or any(is_record(row[-1]) for row in rows)


def read(
    path: str | Path,
    encoding: str = "utf-8",
    *,
    attested: bool = False,
    trim: bool = True,
    lemma_column: str | None = None,
    evidence: bool = False,
) -> list[Row]:
    """The rows of a tab-separated file, a sheet, or a Paralex or CLDF data set; `-` is standard input.

    A tab-separated row without a form has an empty one. `attested` leaves such rows out, and with them the guesses
    that we wrote into a sheet. `trim=False` keeps the spaces around tab-separated cells. `lemma_column` is the header
    of a sheet's lemmas, or "none" if it has no citation forms. `evidence` adds its classes, genders, stems and
    roots, as rows with tags such as `LABEL(gender)`.
    """
    return list(stream(path, encoding, attested=attested, trim=trim, lemma_column=lemma_column, evidence=evidence))


def stream(
    path: str | Path,
    encoding: str = "utf-8",
    *,
    attested: bool = False,
    trim: bool = True,
    lemma_column: str | None = None,
    evidence: bool = False,
) -> Iterator[Row]:
    """The rows that `read` gives, without holding a tab-separated file in memory."""
    source = open_source(path, encoding, lemma_column=lemma_column)
    if isinstance(source, Sheet):
        source.report_converted()
        return chain(source.rows(attested), source.evidence_rows() if evidence else [])
    return (row for _, _, row in source.entries(trim) if row.form or not attested)


def read_sheet(path: str | Path, encoding: str = "utf-8", lemma_column: str | None = None) -> Sheet:
    """Any file of rows as cells that can be filled in."""
    source = open_source(path, encoding, editable=True, lemma_column=lemma_column)
    assert isinstance(source, Sheet)
    return source


def read_counts(path: str | Path, encoding: str = "utf-8", lemma_column: str | None = None) -> dict[Row, float]:
    """How often each row's form occurs, by a column of counts. It is empty for a file that has no such column."""
    entries = list(_beside_rows(path, encoding, lemma_column, lambda layout: layout.count))
    marked = [(place, text) for place, _, text in entries if text and not text.isdigit()]
    has_thousands = all(_THOUSANDS.fullmatch(text) for _, text in marked)
    if has_thousands and (pointed := next(((place, text) for place, text in marked if "." in text), None)):
        raise ReinflectError(
            f"{pointed[0]}: the point in {pointed[1]} may mark thousands or decimals. "
            "Write thousands without it, or decimals with two or four places."
        )
    counts: dict[Row, float] = {}
    for place, row, text in entries:
        digits = re.sub(r"\D", "", text) if has_thousands else text
        count = _number(digits or "0")
        if count is None or count < 0:
            raise ReinflectError(f"{place}: a count is a number such as 1200 or 0.5, not {text!r}.")
        counts[row] = counts.get(row, 0) + count
    return counts


def read_ratings(path: str | Path, encoding: str = "utf-8", lemma_column: str | None = None) -> dict[Row, float]:
    """The mean of people's ratings of each row that has any. It is empty for a file that has no column of them."""
    ratings: dict[Row, list[float]] = {}
    for place, row, text in _beside_rows(path, encoding, lemma_column, lambda layout: layout.rating):
        if (rating := _number(text)) is not None:
            ratings.setdefault(row, []).append(rating)
        elif text:
            raise ReinflectError(f"{place}: a rating is a number such as 4 or -0.5, not {text!r}.")
    return {row: sum(own) / len(own) for row, own in ratings.items()}


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _beside_rows(
    path: str | Path, encoding: str, lemma_column: str | None, column_of: Callable[[Layout], int | None]
) -> Iterator[tuple[str, Row, str]]:
    """Each row with its place and the text of one more column, if the file has that column."""
    name, source = file_name(path), open_source(path, encoding, lemma_column=lemma_column)
    if isinstance(source, TabFile):
        if (column := column_of(source.layout)) is not None:
            for number, cells, row in source.entries():
                yield f"{name}:{number}", row, "".join(cells[column : column + 1]).strip()
        return
    for cell in source.cells:
        grid, layout = source.grids[cell.grid], source.arrangements[cell.grid].long
        if layout and (column := column_of(layout)) is not None:
            place, text = f"{name}:{grid.address(cell.row, column)}", unescaped(grid.text(cell.row, column).strip())
            yield from ((place, source.query(cell)._replace(form=form), text) for form in cell.forms or [""])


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
