"""Cutting rows of any number and length into the few sizes of batch that get compiled."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from reinflect.neural import programs
from reinflect.neural.inputs.shapes import group_by_length, rows_that_fit

T = TypeVar("T")

FEW = 400  # rows that go in small batches
MANY = 3000  # rows that repay a program of their own, and its thorough compilation
_SHORTEST = 12  # letters; among a few rows, a shorter lemma counts as this long, so that most share one program
_LOADING = 2000  # short rows of decoding that one more rung must save


class Kernel(NamedTuple):
    """How the rows for one kind of work are best cut."""

    batch: int  # rows in a batch, when there are more than `FEW`
    cost: float  # a row's time, with greedy decoding as 1


class Chunk(NamedTuple):
    """The rows of one batch."""

    rung: int
    rows: np.ndarray  # repeated up to the batch's size
    filled: int
    short_job: bool


def cut(rows: np.ndarray, source: np.ndarray, target: np.ndarray, kernel: Kernel) -> Iterator[Chunk]:
    """Batches of similar length. `source` and `target` are lengths by row number."""
    if not len(rows):
        return
    batch, shortest = (32, _SHORTEST) if len(rows) <= FEW else (kernel.batch, 0)
    for rung, places in group_by_length(source[rows].clip(shortest), target[rows], kernel.cost, _LOADING).items():
        size = rows_that_fit(rung, 1 if len(places) <= 2 else batch)
        for start in range(0, len(places), size):
            own = rows[places[start : start + size]]
            yield Chunk(rung, np.resize(own, size), len(own), len(places) < MANY)


def by_row(work: Callable[[Chunk], Sequence[T]], chunks: Iterable[Chunk]) -> list[T]:
    """What `work` gives for each row, in the order of the rows' numbers."""
    chunks = list(chunks)
    results: list[Any] = [None] * sum(chunk.filled for chunk in chunks)
    for chunk, answers in zip(chunks, programs.in_parallel(work, chunks), strict=True):
        for row, answer in zip(chunk.rows[: chunk.filled].tolist(), answers, strict=False):
            results[row] = answer
    return results
