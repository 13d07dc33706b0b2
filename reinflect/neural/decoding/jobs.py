"""Cutting rows of any number and length into the few sizes of batch that get compiled."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from reinflect.neural import programs
from reinflect.neural.inputs.shapes import group_by_length, rows_that_fit

T = TypeVar("T")

FEW = 400  # rows that go in small batches
MANY = 3000  # rows that repay a program of their own, and its thorough compilation
_LOADING = 1500  # short rows of decoding that one more rung must save


class Job(NamedTuple):
    """One batch to run."""

    rung: int
    rows: np.ndarray  # repeated up to the batch's size
    filled: int
    hasty: bool


def cut(rows: np.ndarray, source: np.ndarray, target: np.ndarray, most: int, cost: float = 1) -> Iterator[Job]:
    """Batches of similar length, of 1, 32 or `most` rows.

    `source` and `target` are lengths by row number. `cost` weighs a row's time against that of compiling.
    """
    if not len(rows):
        return
    for rung, places in group_by_length(source[rows], target[rows], cost, _LOADING).items():
        size = rows_that_fit(rung, 1 if len(places) <= 2 else 32 if len(rows) <= FEW else most)
        for start in range(0, len(places), size):
            own = rows[places[start : start + size]]
            yield Job(rung, np.resize(own, size), len(own), len(places) < MANY)


def by_row(work: Callable[[Job], Sequence[T]], batches: Iterable[Job]) -> list[T]:
    """What `work` gives for each row, in the order of the rows' numbers."""
    batches = list(batches)
    results: list[Any] = [None] * sum(job.filled for job in batches)
    for job, answers in zip(batches, programs.in_parallel(work, batches), strict=True):
        for row, answer in zip(job.rows[: job.filled].tolist(), answers, strict=False):
            results[row] = answer
    return results
