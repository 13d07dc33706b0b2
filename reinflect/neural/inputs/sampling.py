"""Training batches, made for many steps at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reinflect.neural.inputs.augmentation import Stems, hide_letters
from reinflect.neural.inputs.examples import Examples
from reinflect.neural.inputs.known_forms import KnownFormSampler
from reinflect.neural.inputs.shapes import RUNGS, Batch, group_by_length, rows_that_fit

_COMPILING = 5000  # short rows of training that one more shape must save; it is compiled once and then cached

Arrays = Callable[[int, np.ndarray, np.random.Generator], Batch]
"""Gives the rows with some numbers, padded for a rung."""


class Schedule:
    """Which rows each step trains on: all equally often, in batches of similar length."""

    def __init__(
        self, source: np.ndarray, target: np.ndarray, steps: int, batch: int, random: np.random.Generator
    ) -> None:
        """`source` and `target` are the rows' lengths."""
        self.batch = batch
        self.groups = group_by_length(source, target, steps * batch / len(source), _COMPILING)
        shares = np.cumsum([len(rows) for rows in self.groups.values()]) / len(source)
        spread = (np.arange(steps) * 0.6180339887 + 0.5) % 1
        self.rungs = np.array(list(self.groups))[np.searchsorted(shares, spread)]
        self.visit = np.zeros(steps, int)
        for rung, rows in self.groups.items():
            self.visit[self.rungs == rung] = np.arange((self.rungs == rung).sum())
            self.groups[rung] = random.permutation(rows)

    def rows(self, step: int) -> np.ndarray:
        """Each pass over a group cuts it into batches at other strides."""
        rung = int(self.rungs[step])
        rows, size = self.groups[rung], rows_that_fit(rung, self.batch)
        passes, place = np.divmod(self.visit[step] * size + np.arange(size), len(rows))
        return rows[place * _stride(int(passes[0]), len(rows)) % len(rows)]

    def batches(self, arrays: Arrays, steps: range, random: np.random.Generator) -> list[Batch]:
        """The steps of one rung get their arrays from one call."""
        batches: dict[int, Batch] = {}
        for rung in self.groups:
            if own := [step for step in steps if self.rungs[step] == rung]:
                fields = arrays(rung, np.concatenate([self.rows(step) for step in own]), random)
                by_step = {name: array.reshape(len(own), -1, *array.shape[1:]) for name, array in fields.items()}
                for place, step in enumerate(own):
                    batches[step] = {name: array[place] for name, array in by_step.items()}
        return [batches[step] for step in steps]


def _stride(passes: int, count: int) -> int:
    stride = 1 + passes * 7919 % count
    while np.gcd(stride, count) > 1:
        stride += 1
    return stride


@dataclass
class AugmentedRows:
    """The `Arrays` of inflection, for one direction of reading."""

    examples: Examples
    numbers: np.ndarray  # of each row's example; a repeated row is one example, and so one known form
    sampler: KnownFormSampler | None
    hide: float
    hallucinate: float

    def __post_init__(self) -> None:
        self._stems = Stems(self.examples) if self.hallucinate else None

    def __call__(self, rung: int, rows: np.ndarray, random: np.random.Generator) -> Batch:
        examples, rows = self.examples, self.numbers[rows]
        batch = examples.inputs(rows, rung) | {"target": examples.target.take(rows, RUNGS[rung, 1])}
        if self.sampler:
            batch |= examples.evidence(self.sampler.choose(rows, random), rung)
        copied = examples.copied.take(rows, RUNGS[rung, 0])
        hide_letters(batch, copied, self.hide, random)
        if self._stems:
            self._stems.swap(batch, copied, self.hallucinate, random)
        return batch
