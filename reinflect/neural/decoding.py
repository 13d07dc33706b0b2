"""Running one member on rows of any number and length."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import jax
import numpy as np

from reinflect.data.rows import MAX_LENGTH, Row
from reinflect.neural import programs
from reinflect.neural.evidence import Tables
from reinflect.neural.examples import Examples, table_of
from reinflect.neural.shapes import RUNGS, Batch, Shape, Weights, group_by_length, rows_that_fit
from reinflect.neural.vocabulary import FIRST_LETTER, Vocabulary

T = TypeVar("T")
Known = Mapping[tuple[str, str], Sequence[Row]]
Scored = tuple[str, float]
"""A form and its log-probability."""

_LOADING = 2000  # short rows that decode in the time it takes to load one more program
_NOTHING = Row("?", "?", "")  # stands in for absent known forms
_IMPOSSIBLE = -1e3


def in_batches(
    source: np.ndarray, target: np.ndarray, most: int, work: Callable[[int, np.ndarray], Sequence[T]]
) -> list[T]:
    """Call `work(rung, rows)` on batches of similar length, padded to one of three sizes. Results are in row order."""
    if not len(source):
        return []
    jobs = []
    for rung, rows in group_by_length(source, target, 1, _LOADING).items():
        rows = rows[np.argsort(source[rows], kind="stable")]
        size = rows_that_fit(rung, 1 if len(rows) <= 2 else 32 if len(source) <= 400 else most)
        jobs += [(rung, rows[start : start + size], size) for start in range(0, len(rows), size)]
    results: list[Any] = [None] * len(source)
    done = programs.in_parallel(lambda job: work(job[0], np.resize(job[1], job[2])), jobs)
    for (_, rows, _), answers in zip(jobs, done, strict=True):
        for row, answer in zip(rows.tolist(), answers, strict=False):
            results[row] = answer
    return results


@dataclass(frozen=True)
class Member:
    """One trained network. Its methods take and give text in the network's spelling."""

    vocabulary: Vocabulary
    shape: Shape
    weights: Weights
    mirrored: bool = False

    @cached_property
    def on_device(self) -> Any:
        return jax.device_put(self.weights)

    def search(self, rows: Sequence[Row], known: Known, width: int, growth: int) -> list[list[Scored]]:
        """The likeliest forms of each row, none more than `growth` letters longer than its lemma."""
        examples, inputs = self._prepare(rows, known)
        letters = np.array(len(self.vocabulary.letters) + FIRST_LETTER, np.int32)

        def work(rung: int, chosen: np.ndarray) -> list[list[Scored]]:
            longest = examples.source.length[chosen] + np.int32(min(growth, MAX_LENGTH))
            batch = inputs(rung, chosen) | {"letters": letters, "longest": longest}
            found = programs.run("search", self.shape, self.on_device, batch, width=width)
            scores, steps, trail, parents = map(np.asarray, found)
            forms = self.vocabulary.decode(_retrace(trail[:steps], parents[:steps]))
            pairs = [
                (form[:: examples.order], score) for form, score in zip(forms, scores.T.ravel().tolist(), strict=True)
            ]
            beams = (pairs[start : start + width] for start in range(0, len(pairs), width))
            return [[beam[0], *(pair for pair in beam[1:] if pair[1] > _IMPOSSIBLE)] for beam in beams]

        length = examples.source.length
        return in_batches(length, length, 128 if width == 1 else 32, work)

    def score(self, rows: Sequence[Row], known: Known) -> np.ndarray:
        """The log-probability of each row's form."""
        examples, inputs = self._prepare(rows, known)

        def work(rung: int, chosen: np.ndarray) -> list[float]:
            batch = inputs(rung, chosen) | {"target": examples.target.take(chosen, RUNGS[rung, 1])}
            return np.asarray(programs.run("score", self.shape, self.on_device, batch)).tolist()

        return np.array(in_batches(examples.source.length, examples.target.length, 32, work)).clip(_IMPOSSIBLE)

    def _prepare(self, rows: Sequence[Row], known: Known) -> tuple[Examples, Callable[[int, np.ndarray], Batch]]:
        examples = Examples(rows, self.vocabulary, self.shape, self.mirrored)
        if not self.shape.evidence:
            return examples, lambda rung, chosen: examples.inputs(chosen, rung)
        forms = [form for table in dict.fromkeys(map(table_of, rows)) for form in known.get(table, ())]
        tables = Tables(Examples(forms or [_NOTHING], self.vocabulary, self.shape, self.mirrored))
        numbers = tables.find(rows) if forms else np.full(len(rows), -1)

        def inputs(rung: int, chosen: np.ndarray) -> Batch:
            batch = examples.inputs(chosen, rung)
            return batch | tables.examples.evidence(tables.nearest(*tables.others(numbers[chosen], batch["bag"])), rung)

        return examples, inputs


def _retrace(letters: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Follow the parents back from the last step. In: [step, hypothesis, row]. Out: [row and hypothesis, step]."""
    steps, width, rows = letters.shape
    if width > 1:
        letters, current, columns = letters.copy(), np.arange(width)[:, None], np.arange(rows)
        for step in reversed(range(steps)):
            letters[step], current = letters[step][current, columns], parents[step][current, columns]
    return np.ascontiguousarray(letters.T).reshape(-1, steps)
