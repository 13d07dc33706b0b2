"""Running one member on rows of any number and length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.neural import programs
from reinflect.neural.architectures.config import Config
from reinflect.neural.decoding import chunks
from reinflect.neural.decoding.chunks import Chunk, Kernel
from reinflect.neural.inputs.examples import Examples
from reinflect.neural.inputs.known_forms import Known, Tables, places_in, table_of
from reinflect.neural.inputs.shapes import RUNGS, Batch, Weights
from reinflect.neural.inputs.vocabulary import FIRST_LETTER, UNKNOWN, UNSEEN, Vocabulary

Scored = tuple[str, float]
"""A form and its log-probability."""

LEAST_SCORE = -1e3  # no form that a network can write gets less
_NOTHING = Row("?", "?", "")  # stands in for absent known forms
_GREEDY, _SCORING = Kernel(128, 1), Kernel(32, 2)


@dataclass(frozen=True)
class Member:
    """One trained network. Its methods take and give text in the network's spelling."""

    vocabulary: Vocabulary
    config: Config
    weights: Weights
    mirrored: bool = False
    helped: bool = False  # it learnt from other languages to the end of its training

    @cached_property
    def _on_device(self) -> Any:
        return programs.started_jax().device_put(self.weights)

    def __reduce__(self) -> tuple:
        """A copy or a pickle leaves the device's arrays behind."""
        return Member, (self.vocabulary, self.config, self.weights, self.mirrored, self.helped)

    def run(self, kernel: str, batch: Batch, short_job: bool = True, **fixed: int) -> Any:
        return programs.run(kernel, self.config, self._on_device, batch, short_job, **fixed)

    def beams(self, batch: Batch, width: int, short_job: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Letter numbers [row, hypothesis, step] and scores [row, hypothesis], the best first."""
        scores, steps, letters, parents = map(np.asarray, self.run("search", batch, short_job, width=width))
        letters = letters[:steps].copy()
        if width > 1:  # follow the parents back from the last step
            current, rows = np.arange(width)[:, None], np.arange(scores.shape[1])
            for step in reversed(range(steps)):
                letters[step], current = letters[step][current, rows], parents[step][current, rows]
        return letters.T, scores.T

    def search(self, rows: Sequence[Row], known: Known, width: int, growth: int) -> list[list[Scored]]:
        """The likeliest forms of each row, none more than `growth` letters longer than its lemma."""
        inputs = _Inputs(self, rows, known)
        lengths = inputs.examples.source.length
        letters = np.array(len(self.vocabulary.letters) + FIRST_LETTER, np.int32)

        def work(chunk: Chunk) -> list[list[Scored]]:
            longest = lengths[chunk.rows] + np.int32(min(growth, MAX_LENGTH))
            batch = inputs.batch(chunk) | {"letters": letters, "longest": longest}
            numbers, scores = self.beams(batch, width, chunk.short_job)
            forms = self.vocabulary.decode(_with_unseen(numbers, batch["source"]).reshape(scores.size, -1))
            if self.mirrored:
                forms = [form[::-1] for form in forms]
            pairs = list(zip(forms, scores.ravel().tolist(), strict=True))
            if width == 1:
                return [[pair] for pair in pairs]
            return [_possible(pairs[start : start + width]) for start in range(0, len(pairs), width)]

        return chunks.by_row(work, inputs.chunks(lengths, _GREEDY if width == 1 else Kernel(32, width)))

    def score(self, rows: Sequence[Row], known: Known) -> np.ndarray:
        """The log-probability of each row's form."""
        inputs = _Inputs(self, rows, known)
        target = inputs.examples.target

        def work(chunk: Chunk) -> list[float]:
            batch = inputs.batch(chunk) | {"target": target.take(chunk.rows, RUNGS[chunk.rung, 1])}
            return np.asarray(self.run("score", batch, chunk.short_job)).tolist()

        return np.array(chunks.by_row(work, inputs.chunks(target.length, _SCORING))).clip(LEAST_SCORE)


class _Inputs:
    """Rows as one member's batches, with the known forms that each gets to see."""

    def __init__(self, member: Member, rows: Sequence[Row], known: Known) -> None:
        self.examples = Examples(rows, member.vocabulary, member.config, member.mirrored)
        self.tables, self.numbers = None, np.full(len(rows), -1)
        if member.config.evidence:
            places = places_in(known, rows)
            wanted = dict.fromkeys(table_of(rows[place]) for place in places)
            forms = [form for table in wanted for form in known[table]]
            self.tables = Tables(Examples(forms or [_NOTHING], member.vocabulary, member.config, member.mirrored))
            if forms:
                self.numbers[places] = self.tables.find([rows[place] for place in places])
        self._many_blind = (self.numbers < 0).sum() >= chunks.MANY  # they get a program that reads no known forms

    def chunks(self, target: np.ndarray, kernel: Kernel) -> Iterator[Chunk]:
        """A batch runs until its longest form ends, and the forms of one slot are alike in length."""
        source = self.examples.source.length
        rows = np.lexsort((source, self.examples.bundle))
        blind = self.numbers[rows] < 0
        for part in (rows[blind], rows[~blind]) if self._many_blind else (rows,):
            yield from chunks.cut(part, source, target, kernel)

    def batch(self, chunk: Chunk) -> Batch:
        batch, tables, numbers = self.examples.inputs(chunk.rows, chunk.rung), self.tables, self.numbers[chunk.rows]
        if tables and (numbers.max() >= 0 or not self._many_blind):
            batch |= tables.examples.evidence(tables.nearest(*tables.others(numbers, batch["bag"])), chunk.rung)
        return batch


def _with_unseen(numbers: np.ndarray, source: np.ndarray) -> np.ndarray:
    """A network that cannot copy writes `UNKNOWN` for each of the lemma's unseen letters, in their order."""
    for row in np.flatnonzero((numbers == UNKNOWN).any((1, 2))):
        unseen, wanted = source[row][source[row] >= UNSEEN], numbers[row] == UNKNOWN
        numbers[row] = np.where(wanted, unseen.take(wanted.cumsum(1) - 1, mode="wrap"), numbers[row])
    return numbers


def _possible(beam: Sequence[Scored]) -> list[Scored]:
    """A beam wider than the forms that a network can write is filled up with impossible ones."""
    return [beam[0], *(pair for pair in beam[1:] if pair[1] > LEAST_SCORE)]
