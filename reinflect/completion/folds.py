"""Cross-validation over the filled cells of partly filled tables."""

import math
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import NamedTuple, TypeVar

import numpy as np

from reinflect.core.hardware import cores
from reinflect.core.rows import Row
from reinflect.core.tables import Item
from reinflect.system import DEFAULT_SYSTEM, Dataset, Options, System, find_system

T = TypeVar("T")
Given = Mapping[Item, Sequence[Row]]
"""The rows of each filled cell."""

FOLDS = 4
NETWORK_SETTINGS = {"holdout": "0"}
"""The folds hold out cells themselves."""

_ROUNDS = 3
_LEAST_CORRELATION = 0.05  # between two errors in one table; assumed, since a few errors cannot measure it


class Fold(NamedTuple):
    """The cells that one model does not train on, in rounds. Those of other rounds serve as evidence in a round."""

    rounds: list[list[Item]]

    @property
    def hidden(self) -> set[Item]:
        return {cell for cells in self.rounds for cell in cells}


class Estimate(NamedTuple):
    """The share of guesses expected to be right, with a 95% interval, and the number of cells it was measured on."""

    accuracy: float
    low: float
    high: float
    cells: int


def plan_folds(given: Given, blanks: Sequence[Item], parts: int, seed: int) -> list[Fold]:
    """`FOLDS` folds that each hide one in `parts` of the cells, so that they have the evidence that the blanks have.

    Tables are ranked by how full they are, and each is matched with the blanks of the same rank. Where blanks are
    scattered the two agree, and a table loses a few cells to every fold. A table much fuller than its blanks' tables is
    instead cut down to their size, in one fold.
    """
    rng = random.Random(seed)
    tables: dict[str, list[Item]] = {}
    for cell in sorted(given, key=lambda cell: (cell[0], sorted(cell[1]))):
        tables.setdefault(cell[0], []).append(cell)
    wanted = sorted(len(tables.get(lemma, ())) for lemma, _ in blanks)
    folds = [Fold([[] for _ in range(_ROUNDS)]) for _ in range(parts)]
    passed = turn = 0
    for cells in sorted(rng.sample(list(tables.values()), len(tables)), key=len):
        rng.shuffle(cells)
        evidence = wanted[len(wanted) * (2 * passed + len(cells)) // (2 * len(given))] if wanted else len(cells)
        passed += len(cells)
        if 2 * evidence < len(cells) - 1:
            folds[turn % parts].rounds[0].extend(cells[evidence:])
            turn += 1
            continue
        for index, cell in enumerate(cells):
            folds[turn % parts].rounds[index // parts % _ROUNDS].append(cell)
            turn += 1
    return [fold for fold in folds[:FOLDS] if 0 < len(fold.hidden) < len(given)]


def rows_without(given: Given, hidden: set[Item]) -> list[Row]:
    return [row for cell, rows in given.items() if cell not in hidden for row in rows]


def run_folds(
    system: type[System], given: Given, folds: Sequence[Fold], options: Options, use: Callable[[System, Fold], T]
) -> list[T]:
    """Train a model a fold, side by side, and return what `use` makes of each.

    A fold that hides cells only measures, so a network trains one member for it.
    """
    network = system is find_system(DEFAULT_SYSTEM)
    brief = replace(options, settings={**options.settings, "members": "1"}) if network else options
    done = [0.0] * len(folds)
    stopped = Event()

    def work(index: int) -> T:
        def progress(label: str, step: int, steps: int) -> None:
            if stopped.is_set():
                raise CancelledError
            done[index] = max(done[index], step / max(steps, 1))
            options.progress("Training", int(100 * sum(done)), 100 * len(folds))

        data = Dataset(train=rows_without(given, folds[index].hidden))
        own = brief if folds[index].hidden else options
        return use(system.fit(data, replace(own, seed=options.seed + index, progress=progress)), folds[index])

    pool = ThreadPoolExecutor(min(len(folds), len(cores())))
    try:
        return list(pool.map(work, range(len(folds))))
    finally:
        stopped.set()  # after Ctrl-C or an error, the other trainings end at their next step
        pool.shutdown(cancel_futures=True)


def estimate(right: Mapping[Item, bool], given: Given, blanks: Sequence[Item]) -> Estimate | None:
    """The accuracy to expect on the blanks, from whether each hidden cell came out right.

    A cell weighs more if its slot has many blanks. The interval is Clopper and Pearson's at an effective sample size
    (Korn and Graubard's method), which allows for the weights, for errors that cluster by table, and for the blanks
    being a sample too.
    """
    from scipy.special import betaincinv

    if not right or not blanks:
        return None
    empty, filled = Counter(slot for _, slot in blanks), Counter(slot for _, slot in given)
    prior = 10  # cells a slot at the sheet's overall share of blanks, so that chance alone moves the weights little
    weights = np.array([(empty[slot] + prior * len(blanks) / len(given)) / (filled[slot] + prior) for _, slot in right])
    weights /= weights.sum()
    outcomes = np.array(list(right.values()), float)
    accuracy = min(float(weights @ outcomes), 1.0)
    _, table, sizes = np.unique([lemma for lemma, _ in right], return_inverse=True, return_counts=True)

    neighbours = float(sizes @ sizes) / len(right) - 1
    correlation = _LEAST_CORRELATION
    if neighbours and 0 < outcomes.mean() < 1:
        residuals = np.bincount(table, outcomes - outcomes.mean())
        design_effect = float(residuals @ residuals) / (len(right) * outcomes.var())
        correlation = min(max((design_effect - 1) / neighbours, correlation), 1.0)
    blank_neighbours = math.fsum(size**2 for size in Counter(lemma for lemma, _ in blanks).values()) / len(blanks) - 1
    size = 1 / (
        float(weights @ weights) * (1 + correlation * neighbours) + (1 + correlation * blank_neighbours) / len(blanks)
    )
    hits, misses = accuracy * size, (1 - accuracy) * size
    low = float(betaincinv(hits, misses + 1, 0.025)) if outcomes.any() else 0.0
    high = 1.0 if outcomes.all() else float(betaincinv(hits + 1, misses, 0.975))
    return Estimate(accuracy, low, high, len(right))
