"""Answering a file of lemmas and tags in the file's own layout."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reinflect.core.batches import batches
from reinflect.core.rows import Row
from reinflect.formats.cells import Cell
from reinflect.formats.filling import check_output, write_sheet
from reinflect.formats.grids import Dialect, Filling, Grid, escaped
from reinflect.formats.guesses import Provenance
from reinflect.formats.layout import Layout
from reinflect.formats.reading import open_source, word_entries
from reinflect.formats.sheets import Sheet
from reinflect.formats.text import file_name, is_workbook, lines, suffix
from reinflect.formats.writing import WriteRows, is_standard_output, row_output

log = logging.getLogger(__name__)


class Reply(NamedTuple):
    """A row's forms with their probabilities, best first, or else the reason why it has none."""

    candidates: Sequence[tuple[str, float]]
    reason: str = ""


Answerer = Callable[[list[Row], Sequence[Row]], Sequence[Reply]]
"""Replies to a batch of rows, given what a sheet attests of their lemmas: forms, and rows of `core.evidence`."""


class _Query(NamedTuple):
    line: int
    cells: list[str]
    column: int  # of the form
    row: Row


def answer_rows(
    path: str | Path,
    output: str | Path | None,
    answer: Answerer,
    *,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
    ranked: bool = False,
    words: bool = False,
    force: bool = False,
) -> list[str]:
    """Write `path` to `output` (None is standard output) with the forms that `answer` gives, a batch at a time.

    Tab-separated rows are all answered anew, and `answer` never sees their forms; a sheet's filled cells stay.
    `ranked` writes a row a candidate, with rank and probability as two more columns. `words` reads and writes a word
    list. Returns the place and reason of each row that got no form.
    """
    name = file_name(path)
    if words:
        queries = (_Query(number, [""], 0, row) for number, row in word_entries(name, lines(path, encoding)))
        with row_output(output, force) as write:
            return _stream(name, queries, write, answer, ranked)
    source = open_source(path, encoding, lemma_column=lemma_column)
    if isinstance(source, Sheet):
        return _answer_sheet(source, output, answer, ranked, force)
    with row_output(output, force) as write:
        if source.header:
            header, column = _with_form_column(source.header, source.layout)
            header[column] = header[column] or "form"
            write([[*header, "rank", "probability"] if ranked else header])
        layout = replace(source.layout, count=None, segmented=False) if ranked else source.layout
        queries = (_Query(number, *_with_form_column(cells, layout), row) for number, cells, row in source.entries())
        return _stream(name, queries, write, answer, ranked)


def _with_form_column(cells: Sequence[str], layout: Layout) -> tuple[list[str], int]:
    """A copy of a row's cells that has a column for the form, and that column."""
    last = max(layout.tags, layout.form or 0, layout.count or 0)  # without an earlier ranking or segmentation
    width = layout.width if layout.headed else last + 1
    copy = [*cells[:width], *[""] * (width - len(cells))]
    if layout.form is not None:
        return copy, layout.form
    column = layout.lemma + 1 if layout.source is None else width
    copy.insert(column, "")
    return copy, column


def _stream(name: str, queries: Iterable[_Query], write: WriteRows, answer: Answerer, ranked: bool) -> list[str]:
    unanswered: list[str] = []
    for batch in batches(queries, together=lambda query: query.row.lemma):
        rows = [Row(query.row.lemma, "", query.row.tags) if query.row.form else query.row for query in batch]
        replies = list(zip(batch, answer(rows, ()), strict=True))
        unanswered += (f"{name}:{query.line}: {reply.reason}" for query, reply in replies if not reply.candidates)
        write(row for query, reply in replies for row in _answered(query.cells, query.column, reply, ranked))
    return unanswered


def _answered(cells: list[str], column: int, reply: Reply, ranked: bool) -> list[list[str]]:
    """The row's cells with its form, which replaces the one in `cells`, or a row for each candidate."""
    candidates = reply.candidates or [("", 0.0)]
    if not ranked:
        cells[column] = candidates[0][0]
        return [cells]
    return [
        [*cells[:column], form, *cells[column + 1 :], str(rank), f"{probability:.6g}"]
        for rank, (form, probability) in enumerate(candidates, 1)
    ]


def _answer_sheet(sheet: Sheet, output: str | Path | None, answer: Answerer, ranked: bool, force: bool) -> list[str]:
    """Fill the blanks and our earlier guesses. Answers that the sheet has no room for come as lemma, form and tags."""
    sheet.report_converted()
    cells = [cell for cell in sheet.cells if cell.state != "absent"]
    is_gold = bool(sheet.dialect and sheet.dialect.literal) and all(cell.state != "guessed" for cell in cells)
    kept = [] if is_gold else [cell for cell in cells if cell.state == "given"]
    asked = cells if is_gold else [cell for cell in cells if cell.state != "given"]
    in_place = (
        not ranked and bool(sheet.dialect or is_workbook(output)) and all(cell.column is not None for cell in cells)
    )
    if in_place and output is not None and not is_standard_output(output):
        check_output(sheet, output, force)
    if kept and not asked:
        log.warning(f"{file_name(sheet.path)} has no blank cell, and a sheet's filled cells stay as they are.")
    replies = dict(_replies(sheet, asked, kept, answer))
    if in_place:
        fillings = {cell: _filling(reply) for cell, reply in replies.items() if reply.candidates or cell.forms}
        write_sheet(sheet, output, fillings, marks=bool(kept and fillings), force=force)
    else:
        replies |= {cell: Reply([(form, 1.0) for form in cell.forms]) for cell in kept}
        rows = [row for cell in cells for row in _answered(list(sheet.query(cell)), 1, replies[cell], ranked)]
        _write_as_rows(sheet, rows, output, force)
    unanswered = (cell for cell in asked if not replies[cell].candidates)
    return [f"{file_name(sheet.path)}:{sheet.address(cell)}: {replies[cell].reason}" for cell in unanswered]


def _replies(
    sheet: Sheet, asked: Sequence[Cell], kept: Sequence[Cell], answer: Answerer
) -> Iterator[tuple[Cell, Reply]]:
    """Ask for the cells with what their own tables attest. Homonyms go in different batches, to share nothing."""
    given: dict[int, list[Row]] = {}
    for cell in kept:
        given.setdefault(cell.table, []).extend(sheet.query(cell)._replace(form=form) for form in cell.forms)
    for table, row in sheet.evidence_by_table():
        given.setdefault(table, []).append(row)
    tables: dict[str, dict[int, int]] = {}
    rounds: dict[int, list[Cell]] = {}
    for cell in asked:
        if lemma := sheet.query(cell).lemma:
            homonyms = tables.setdefault(lemma, {})
            rounds.setdefault(homonyms.setdefault(cell.table, len(homonyms)), []).append(cell)
        else:
            yield cell, Reply([], "the word has neither a citation form nor any other form to start from")
    for cells in rounds.values():
        for batch in batches(cells, together=lambda cell: cell.table):
            known = [row for table in dict.fromkeys(cell.table for cell in batch) for row in given.get(table, ())]
            yield from zip(batch, answer([sheet.query(cell) for cell in batch], known), strict=True)


def _filling(reply: Reply) -> Filling:
    return Filling(*reply.candidates[0]) if reply.candidates else Filling("")


def _write_as_rows(sheet: Sheet, rows: list[list[str]], output: str | Path | None, force: bool) -> None:
    """Write a new file of rows, in the sheet's dialect unless the output is named for tabs."""
    named_for_csv = suffix(output) == ".csv" or is_workbook(output)
    if named_for_csv or (is_standard_output(output) and sheet.dialect and not sheet.dialect.literal):
        dialect = sheet.dialect if sheet.dialect and not sheet.dialect.literal else Dialect()
        grids = [Grid([[escaped(text) for text in row] for row in rows])]
        write_sheet(Sheet("-", grids, dialect, sheet.encoding, Provenance("-", grids, "")), output, {}, force=force)
        return
    with row_output(output, force) as write:
        write(rows)
