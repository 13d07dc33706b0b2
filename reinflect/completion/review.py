"""A second look at the guesses for a small sheet, now that every table is full.

In a sparse sheet few tables give the same two slots, so a model sees little of how one follows from the other. The
first guesses supply the missing pairs.
"""

import heapq
import math
from collections.abc import Mapping, Sequence

import numpy as np

from reinflect.completion.folds import Given
from reinflect.core.tables import Item
from reinflect.rules.analogy import Changes, Pair
from reinflect.system import Guess

MOST_CELLS = 3000  # given ones; the weights were fitted on small sheets, and this bounds the time
WEIGHTS = {
    "first": 0.6,  # the log of the form's first probability
    "given": 2.7,  # its best vote by analogy from a given form or the lemma
    "lemma": -0.26,  # the log of its vote from the lemma, which the first probability holds already
    "unseen": -0.43,  # how many of its runs of three letters no word of the sheet has
    "rest": 0.95,  # for "none of these": the log of what the first probabilities left
    "none": 2.7,
}
_SURE = 0.985  # a likelier guess stays as it is
_SOURCES = 16  # given cells that vote, the nearest in tags
_LEAST_VOTE = 0.1  # for a form that was not guessed
_GUESS = 0.5  # how many rows a certain guess counts as

Slot = frozenset[str]
_LEMMA: Slot = frozenset({""})


def _runs(word: str) -> list[str]:
    padded = f"\n{word}\n"
    return [padded[start : start + 3] for start in range(len(word))]


class Review:
    """Tables of given and guessed forms, which vote on each other's guesses."""

    def __init__(self, given: Given, guesses: Mapping[Item, Sequence[Guess]]) -> None:
        self.guesses = guesses
        self.given: dict[str, dict[Slot, str]] = {lemma: {_LEMMA: lemma} for lemma, _ in [*given, *guesses]}
        for (lemma, slot), rows in given.items():
            self.given[lemma][slot] = rows[0].form
        self.voters = dict.fromkeys(lemma for lemma, _ in given)
        words = {*self.given, *(row.form for rows in given.values() for row in rows)}
        self.seen = {run for word in words for run in _runs(word)}
        self.changes: dict[tuple[Slot, Slot], Changes] = {}

    def ranked(self, cell: Item) -> list[Guess]:
        """The cell's guesses and any new ones, best first."""
        if self.guesses[cell][0].probability >= _SURE:
            return list(self.guesses[cell])
        forms, clues = self.clues(cell)
        scores = clues @ np.array(list(WEIGHTS.values()))
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return sorted(map(Guess, forms, shares), key=lambda guess: -guess.probability)

    def clues(self, cell: Item) -> tuple[list[str], np.ndarray]:
        """The candidates, and a line of the clues in `WEIGHTS` for each, with a last one for "none of these"."""
        lemma, slot = cell
        first = dict(self.guesses[cell])
        sources = (source for source in self.given[lemma] if source != _LEMMA)
        nearest = heapq.nsmallest(_SOURCES, sources, key=lambda source: len(source ^ slot))
        votes = [self._votes(lemma, source, slot) for source in (_LEMMA, *nearest)]
        proposed = (form for vote in votes for form, share in vote.items() if form and share >= _LEAST_VOTE)
        forms = list(dict.fromkeys([*first, *proposed]))
        lines = [
            [
                math.log(first.get(form, 0) + 0.002),
                max(vote.get(form, 0) for vote in votes),
                math.log(votes[0].get(form, 0) + 0.02),
                sum(run not in self.seen for run in _runs(form)),
                0,
                0,
            ]
            for form in forms
        ]
        rest = math.log(max(1 - sum(first.values()), 0) + 0.002)
        return forms, np.array([*lines, [0] * (len(WEIGHTS) - 2) + [rest, 1]], float)

    def _cell(self, lemma: str, slot: Slot) -> tuple[str, float]:
        if slot in self.given[lemma]:
            return self.given[lemma][slot], 1
        form, probability = self.guesses.get((lemma, slot), [("", 0.0)])[0]
        return form, _GUESS * probability

    def _pair(self, lemma: str, source: Slot, slot: Slot) -> Pair:
        (word, one), (form, other) = self._cell(lemma, source), self._cell(lemma, slot)
        return word, form, one * other

    def _votes(self, lemma: str, source: Slot, slot: Slot) -> dict[str, float]:
        """What the other tables make of one of the lemma's cells."""
        if (source, slot) not in self.changes:
            pairs = (self._pair(voter, source, slot) for voter in self.voters)
            self.changes[source, slot] = Changes(pair for pair in pairs if pair[2])
        changes, (word, form, weight) = self.changes[source, slot], self._pair(lemma, source, slot)
        if lemma not in self.voters:
            return changes.forms(word)
        changes.add(word, form, -weight)
        votes = changes.forms(word)
        changes.add(word, form, weight)
        return votes
