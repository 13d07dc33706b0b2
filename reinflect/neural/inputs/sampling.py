"""Training batches. A batch depends only on its random generator, so a resumed training sees the same ones."""

from collections.abc import Sequence

import numpy as np

from reinflect.core.rows import Row
from reinflect.neural.inputs.augmentation import Stems, hide_letters
from reinflect.neural.inputs.evidence import Rehearsal, Tables
from reinflect.neural.inputs.examples import Examples
from reinflect.neural.inputs.shapes import RUNGS, Batch, group_by_length, rows_that_fit
from reinflect.neural.training.recipe import Recipe

_COMPILING = 5000  # short rows of training that one more shape must save; it is compiled once and then cached


class Schedule:
    """Which rows each step trains on: all equally often, in batches of similar length."""

    def __init__(self, source: np.ndarray, target: np.ndarray, recipe: Recipe, seed: Sequence[int]) -> None:
        self.recipe = recipe
        self.groups = group_by_length(source, target, recipe.steps * recipe.batch / len(source), _COMPILING)
        shares = np.cumsum([len(rows) for rows in self.groups.values()]) / len(source)
        spread = (np.arange(recipe.steps) * 0.6180339887 + 0.5) % 1
        self.rungs = np.array(list(self.groups))[np.searchsorted(shares, spread)]
        self.visit = np.zeros(recipe.steps, int)
        for rung, rows in self.groups.items():
            self.visit[self.rungs == rung] = np.arange((self.rungs == rung).sum())
            self.groups[rung] = np.random.default_rng([*seed, rung, 1]).permutation(rows)

    def rows(self, step: int) -> tuple[int, np.ndarray]:
        """Each pass over a group cuts it into batches at other strides."""
        rung = int(self.rungs[step])
        rows, size = self.groups[rung], rows_that_fit(rung, self.recipe.batch)
        sweep, place = np.divmod(self.visit[step] * size + np.arange(size), len(rows))
        return rung, rows[place * _stride(int(sweep[0]), len(rows)) % len(rows)]


def _stride(sweep: int, count: int) -> int:
    stride = 1 + sweep * 7919 % count
    while np.gcd(stride, count) > 1:
        stride += 1
    return stride


class InflectionBatches:
    """The batches of one direction of reading."""

    def __init__(self, examples: Examples, recipe: Recipe, dev: Sequence[Row], given: Sequence[Row]) -> None:
        self.examples, self.recipe = examples, recipe
        self.stems = Stems(examples) if recipe.hallucinate else None
        self.rehearsal = Rehearsal(Tables(examples), dev, given, recipe.blind) if recipe.evidence else None

    def __call__(self, rung: int, rows: np.ndarray, random: np.random.Generator) -> Batch:
        examples, recipe = self.examples, self.recipe
        batch = examples.inputs(rows, rung) | {"target": examples.target.take(rows, RUNGS[rung, 1])}
        if self.rehearsal:
            batch |= examples.evidence(self.rehearsal.choose(rows, random), rung)
        copied = examples.copied.take(rows, RUNGS[rung, 0])
        hide_letters(batch, copied, recipe.hide, random)
        if self.stems:
            self.stems.swap(batch, copied, recipe.hallucinate, random)
        return batch
