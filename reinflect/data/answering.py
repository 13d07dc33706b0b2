"""Answering a file of lemmas and tags in the file's own layout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO, TypeVar

from reinflect.data.layout import Layout
from reinflect.data.reading import TabFile, word_entries
from reinflect.data.rows import Row
from reinflect.data.text import file_name, lines
from reinflect.data.writing import tab_line, text_output

T = TypeVar("T")
Candidates = Sequence[tuple[str, float]]
Answer = Callable[[list[Row]], Sequence[Candidates]]
"""Gives each of a batch of rows its forms with their probabilities, best first."""

BATCH = 20_000


def answer_file(
    path: str | Path,
    output: str | Path | None,
    answer: Answer,
    *,
    encoding: str = "utf-8",
    ranked: bool = False,
    words: bool = False,
) -> None:
    """Write `path` to `output` (None is standard output) with the forms that `answer` gives, a batch at a time.

    `answer` never sees the forms that the file holds. `ranked` writes a row a candidate, with rank and probability as
    two more columns. `words` reads and writes a word list.
    """
    if words:
        entries = word_entries(file_name(path), lines(path, encoding))
        with text_output(output) as file:
            _stream((([""], 0, row) for _, row in entries), file, answer, ranked)
        return
    source = TabFile(file_name(path), lines(path, encoding))
    with text_output(output) as file:
        if source.header:
            header, column = _with_form_column(source.header, source.layout)
            header[column] = header[column] or "form"
            file.write(tab_line(header + ["rank", "probability"] * ranked))
        queries = ((*_with_form_column(cells, source.layout), row) for _, cells, row in source.entries())
        _stream(queries, file, answer, ranked)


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
    for batch in _batches(queries):
        answers = answer([Row(row.lemma, "", row.tags) for _, _, row in batch])
        for (cells, column, _), candidates in zip(batch, answers, strict=True):
            file.writelines(map(tab_line, _answered(cells, column, candidates, ranked)))


def _answered(cells: list[str], column: int, candidates: Candidates, ranked: bool) -> Iterator[list[str]]:
    for rank, (form, probability) in enumerate(candidates if ranked else candidates[:1], 1):
        yield [*cells[:column], form, *cells[column + 1 :], *([str(rank), f"{probability:.6g}"] if ranked else [])]


def _batches(values: Iterable[T]) -> Iterator[list[T]]:
    values = iter(values)
    while batch := list(islice(values, BATCH)):
        yield batch
