"""Choosing the forms of one table together, so that they are of one inflection class."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.precedents import Edits, edits
from reinflect.system import Guess

_MOST_CELLS = 40_000  # of training; more tables are sampled
_MOST_CLASSES = 1000
_MOST_CANDIDATES = 2000  # of one table, since all pairs of them are compared
_STARTS = 6  # rival forms from which a search for a better table starts
_LEAST_CHANCE = 0.05  # of such a rival
_ROUNDS = 3
_PRIOR = 0.3  # how many tables it is worth that two edits go together half of the time
_CLASH = 0.1  # how well two edits fit that are never seen together

Slot = frozenset[str]


class Coherence:
    """Knows which edits the training tables show together. A class is a set of tables with the same edits."""

    def __init__(self, tables: Collection[Sequence[Row]]) -> None:
        classes = Counter(map(_edits_by_slot, _fullest(tables))).most_common(_MOST_CLASSES)
        self._sizes = np.array([size for _, size in classes], np.float32)
        self._nowhere = np.zeros(len(classes), bool)
        self._with_slot: dict[Slot, np.ndarray] = defaultdict(self._nowhere.copy)
        self._with_edits: dict[tuple[Slot, Edits], np.ndarray] = defaultdict(self._nowhere.copy)
        for number, (cells, _) in enumerate(classes):
            for slot, change in cells:
                self._with_slot[slot][number] = self._with_edits[slot, change][number] = True

    def chosen(self, lemma: str, cells: Mapping[Slot, Sequence[Guess]]) -> list[Sequence[Guess]]:
        """Each cell's guesses, best first, led by the form that the likeliest coherent table has there."""
        ranked = list(cells.values())
        sizes = [len(guesses) for guesses in ranked]
        if not len(self._sizes) or not 1 < len(cells) < sum(sizes) <= _MOST_CANDIDATES:
            return ranked
        leading = [self._classes_of(lemma, slot, guesses[0].form) for slot, guesses in cells.items()]
        if np.all(leading, 0).any():  # the best guesses are of one class already
            return ranked
        chances = np.array([guess.probability for guesses in ranked for guess in guesses])
        bounds = np.cumsum([0, *sizes])
        best = _best_table(chances, self._fit(lemma, cells) / (len(cells) - 1), bounds)
        return [_led_by(guesses, place) for guesses, place in zip(ranked, best - bounds[:-1], strict=True)]

    def _classes_of(self, lemma: str, slot: Slot, form: str) -> np.ndarray:
        return self._with_edits.get((slot, edits(lemma, form)), self._nowhere)

    def _fit(self, lemma: str, cells: Mapping[Slot, Sequence[Guess]]) -> np.ndarray:
        """For each two candidates: the log of how often the rarer one's edits come with the other's."""
        candidates = [(slot, guess.form) for slot, guesses in cells.items() for guess in guesses]
        with_edits = np.array([self._classes_of(lemma, slot, form) for slot, form in candidates], np.float32)
        with_slot = np.array([self._with_slot.get(slot, self._nowhere) for slot, _ in candidates], np.float32)
        together = (with_edits * self._sizes) @ with_edits.T
        possible = (with_edits * self._sizes) @ with_slot.T
        share = (together + _PRIOR / 2) / (np.minimum(possible, possible.T) + _PRIOR)
        cell = np.repeat(np.arange(len(cells)), [len(guesses) for guesses in cells.values()])
        return np.where(cell[:, None] == cell, 0, np.log(_CLASH + (1 - _CLASH) * share))


def _fullest(tables: Collection[Sequence[Row]]) -> list[Sequence[Row]]:
    """A sample of the tables that have at least half the cells of the largest with their first slot."""
    largest: dict[str, int] = defaultdict(int)
    for table in tables:
        largest[table[0].tags] = max(largest[table[0].tags], len(table))
    full = [table for table in tables if len(table) >= max(2, largest[table[0].tags] / 2)]
    return full[:: 1 + sum(map(len, full)) // _MOST_CELLS]


def _edits_by_slot(table: Sequence[Row]) -> frozenset[tuple[Slot, Edits]]:
    """Of each slot's first form, since variants may be of another class."""
    firsts = {features(row.tags): row for row in reversed(table)}
    return frozenset((slot, edits(row.lemma, row.form)) for slot, row in firsts.items())


def _best_table(chances: np.ndarray, fit: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """A candidate for each cell. From a few starts, each cell in turn takes what goes best with the others."""
    scores, firsts = np.log(chances + 1e-6), bounds[:-1]
    open_cells = [(cell, start, end) for cell, (start, end) in enumerate(pairwise(bounds)) if end - start > 1]

    def improved(pull: np.ndarray) -> np.ndarray:
        table, favoured = firsts.copy(), scores + pull
        for cell, start, end in open_cells:
            table[cell] = start + favoured[start:end].argmax()
        for _ in range(_ROUNDS):
            before = table.copy()
            for cell, start, end in open_cells:
                table[cell] = start + (scores[start:end] + fit[start:end, table].sum(1)).argmax()
            if (table == before).all():
                break
        return table

    rivals = np.setdiff1d(np.flatnonzero(chances >= _LEAST_CHANCE), firsts)
    pulls = [np.zeros_like(scores)]
    for rival in rivals[np.argsort(-chances[rivals], kind="stable")[:_STARTS]]:
        pulls.append(fit[rival] * len(firsts) + (np.arange(len(scores)) == rival) * -scores[rival])
    return max(map(improved, pulls), key=lambda table: scores[table].sum() + fit[np.ix_(table, table)].sum() / 2)


def _led_by(guesses: Sequence[Guess], place: int) -> Sequence[Guess]:
    """The chosen form and those that it passes share their probability, as on dev they are right equally often."""
    if not place:
        return guesses
    shared = sum(guess.probability for guess in guesses[: place + 1]) / (place + 1)
    passed = [guess._replace(probability=shared) for guess in (guesses[place], *guesses[:place])]
    return [*passed, *guesses[place + 1 :]]
