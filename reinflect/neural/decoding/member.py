"""Running one member on rows of any number and length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.neural import programs
from reinflect.neural.decoding.jobs import FEW, MANY, Job, by_row, cut
from reinflect.neural.inputs.evidence import Tables
from reinflect.neural.inputs.examples import Examples, Known, table_of
from reinflect.neural.inputs.shapes import RUNGS, Batch, Shape, Weights
from reinflect.neural.inputs.vocabulary import FIRST_LETTER, Vocabulary

Scored = tuple[str, float]
"""A form and its log-probability."""

_NOTHING = Row("?", "?", "")  # stands in for absent known forms
_IMPOSSIBLE = -1e3


@dataclass(frozen=True)
class Member:
    """One trained network. Its methods take and give text in the network's spelling."""

    vocabulary: Vocabulary
    shape: Shape
    weights: Weights
    mirrored: bool = False

    @cached_property
    def _on_device(self) -> Any:
        return programs.on_device(self.weights)

    def search(self, rows: Sequence[Row], known: Known, width: int, growth: int) -> list[list[Scored]]:
        """The likeliest forms of each row, none more than `growth` letters longer than its lemma."""
        questions = _Questions(self, rows, known)
        examples = questions.examples
        letters = np.array(len(self.vocabulary.letters) + FIRST_LETTER, np.int32)

        def work(job: Job) -> list[list[Scored]]:
            longest = examples.source.length[job.rows] + np.int32(min(growth, MAX_LENGTH))
            batch = questions.batch(job) | {"letters": letters, "longest": longest}
            scores, steps, trail, parents = map(np.asarray, self.run("search", batch, job.hasty, width=width))
            forms = self.vocabulary.decode(_retrace(trail[:steps], parents[:steps]))
            pairs = list(
                zip([form[::-1] for form in forms] if self.mirrored else forms, scores.T.ravel().tolist(), strict=True)
            )
            if width == 1:
                return [[pair] for pair in pairs]
            beams = (pairs[start : start + width] for start in range(0, len(pairs), width))
            return [[beam[0], *(pair for pair in beam[1:] if pair[1] > _IMPOSSIBLE)] for beam in beams]

        return by_row(work, questions.jobs(examples.source.length, 128 if width == 1 else 32, width))

    def score(self, rows: Sequence[Row], known: Known) -> np.ndarray:
        """The log-probability of each row's form."""
        questions = _Questions(self, rows, known)
        examples = questions.examples

        def work(job: Job) -> list[float]:
            batch = questions.batch(job) | {"target": examples.target.take(job.rows, RUNGS[job.rung, 1])}
            return np.asarray(self.run("score", batch, job.hasty and len(rows) <= FEW)).tolist()

        return np.array(by_row(work, questions.jobs(examples.target.length, 32, 2))).clip(_IMPOSSIBLE)

    def run(self, kernel: str, batch: Batch, hasty: bool, **fixed: int) -> Any:
        return programs.run(kernel, self.shape, self._on_device, batch, hasty, **fixed)


class _Questions:
    """Rows as one member's inputs, with the known forms that each gets to see."""

    def __init__(self, member: Member, rows: Sequence[Row], known: Known) -> None:
        self.examples = Examples(rows, member.vocabulary, member.shape, member.mirrored)
        self.tables, self.numbers = None, np.full(len(rows), -1)
        if member.shape.evidence:
            wanted = dict.fromkeys(map(table_of, rows) if known else ())
            forms = [form for table in wanted for form in known.get(table, ())]
            self.tables = Tables(Examples(forms or [_NOTHING], member.vocabulary, member.shape, member.mirrored))
            if forms:
                self.numbers = self.tables.find(rows)

    def jobs(self, target: np.ndarray, most: int, cost: int) -> Iterator[Job]:
        """A batch runs until its longest form ends, and the forms of one slot are alike in length."""
        source = self.examples.source.length
        rows = np.lexsort((source, self.examples.bundle))
        blind = self.numbers[rows] < 0
        for part in (rows[blind], rows[~blind]) if blind.sum() >= MANY else (rows,):
            yield from cut(part, source, target, most, cost)

    def batch(self, job: Job) -> Batch:
        """Many rows without known forms get a program that lacks that part."""
        batch, tables, numbers = self.examples.inputs(job.rows, job.rung), self.tables, self.numbers[job.rows]
        if tables and (job.hasty or numbers.max() >= 0):
            batch |= tables.examples.evidence(tables.nearest(*tables.others(numbers, batch["bag"])), job.rung)
        return batch


def _retrace(letters: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Follow the parents back from the last step. In: [step, hypothesis, row]. Out: [row and hypothesis, step]."""
    steps, width, rows = letters.shape
    if width > 1:
        letters, current, columns = letters.copy(), np.arange(width)[:, None], np.arange(rows)
        for step in reversed(range(steps)):
            letters[step], current = letters[step][current, columns], parents[step][current, columns]
    return np.ascontiguousarray(letters.T).reshape(-1, steps)
