"""Answering a file of lemmas and tags in the file's own layout."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Dialect, Filling, Grid, escaped
from reinflect.formats.layout import Layout
from reinflect.formats.reading import open_source, word_entries
from reinflect.formats.sheets import Sheet
from reinflect.formats.text import file_name, is_workbook, lines
from reinflect.formats.writing import tab_line, text_output

Candidates = Sequence[tuple[str, float]]
Answer = Callable[[list[Row]], Sequence[Candidates]]
"""Gives each of a batch of rows its forms with their probabilities, best first."""

Check = Callable[[Row], object]


def answer_file(
    path: str | Path,
    output: str | Path | None,
    answer: Answer,
    *,
    encoding: str = "utf-8",
    ranked: bool = False,
    words: bool = False,
    check: Check | None = None,
) -> None:
    """Write `path` to `output` (None is standard output) with the forms that `answer` gives, a batch at a time.

    `answer` never sees the forms that the file holds. `ranked` writes a row a candidate, with rank and probability as
    two more columns. `words` reads and writes a word list. `check` sees each row first, and a `ReinflectError` that
    it raises gets the row's place.
    """
    if words:
        entries = word_entries(file_name(path), lines(path, encoding))
        with text_output(output) as file:
            _stream((([""], 0, row) for _, row in entries), file, answer, ranked)
        return
    source = open_source(path, encoding)
    if isinstance(source, Sheet):
        _answer_sheet(source, output, answer, ranked, check)
        return
    with text_output(output) as file:
        if source.header:
            header, column = _with_form_column(source.header, source.layout)
            header[column] = header[column] or "form"
            file.write(tab_line(header + ["rank", "probability"] * ranked))
        queries = (
            (*_with_form_column(cells, source.layout), _checked(row, check, source.name, number))
            for number, cells, row in source.entries()
        )
        _stream(queries, file, answer, ranked)


def _checked(row: Row, check: Check | None, name: str, place: int | str) -> Row:
    try:
        if check:
            check(row)
    except ReinflectError as error:
        raise ReinflectError(f"{name}:{place}: {error}") from error
    return row


def _answer_sheet(sheet: Sheet, output: str | Path | None, answer: Answer, ranked: bool, check: Check | None) -> None:
    """Fill every cell but those with a dash. Answers that the sheet has no room for come as lemma, form and tags."""
    sheet.report_converted()
    cells = [cell for cell in sheet.cells if cell.state != "absent"]
    queries = (_checked(cell.query(), check, file_name(sheet.path), sheet.address(cell)) for cell in cells)
    answers = [found for batch in batches(queries) for found in answer(batch)]
    answered = list(zip(cells, answers, strict=True))
    same_kind = sheet.dialect or (output and is_workbook(output))
    if same_kind and not ranked and all(cell.column is not None for cell in cells):
        write_sheet(sheet, output, {cell: Filling(found[0][0]) for cell, found in answered})
        return
    rows = [row for cell, found in answered for row in _answered(list(cell.query()), 1, found, ranked)]
    if Path(output).suffix.lower() in (".csv", ".xlsx") if output and str(output) != "-" else sheet.dialect:
        rows, dialect = [[escaped(text) for text in row] for row in rows], sheet.dialect or Dialect()
    else:
        dialect = Dialect("\t", literal=True)
    write_sheet(replace(sheet, grids=[Grid(rows)], dialect=dialect), output, {})


def _with_form_column(cells: Sequence[str], layout: Layout) -> tuple[list[str], int]:
    """A copy of a row's cells that has a column for the form, and that column."""
    width = layout.width if layout.headed else max(layout.tags, layout.form or 0) + 1  # without an earlier ranking
    copy = [*cells[:width], *[""] * (width - len(cells))]
    if layout.form is not None:
        return copy, layout.form
    column = layout.lemma + 1 if layout.source is None else width
    copy.insert(column, "")
    return copy, column


def _stream(queries: Iterable[tuple[list[str], int, Row]], file: TextIO, answer: Answer, ranked: bool) -> None:
    for batch in batches(queries):
        answers = answer([Row(row.lemma, "", row.tags) if row.form else row for _, _, row in batch])
        answered = zip(batch, answers, strict=True)
        rows = (row for (cells, column, _), found in answered for row in _answered(cells, column, found, ranked))
        file.write("".join(map(tab_line, rows)))


def _answered(cells: list[str], column: int, candidates: Candidates, ranked: bool) -> list[list[str]]:
    """The row's cells with its form, which replaces the one in `cells`, or a row for each candidate."""
    if not ranked:
        cells[column] = candidates[0][0]
        return [cells]
    return [
        [*cells[:column], form, *cells[column + 1 :], str(rank), f"{probability:.6g}"]
        for rank, (form, probability) in enumerate(candidates, 1)
    ]
