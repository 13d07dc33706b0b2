"""Favouring the guesses that occur in the linguist's own texts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reinflect.completion.review import Candidates
from reinflect.completion.tables import Guesses, Place, Table, filled, form_slots
from reinflect.core.evidence import evidence_column
from reinflect.core.tables import nfc
from reinflect.rules.precedents import edits
from reinflect.system import Guess


class TextClues(NamedTuple):
    """What the texts say of one candidate. They say nothing of a word that its table gives in another slot."""

    before: float = 0  # the log of its probability without the texts
    found: float = 0  # it occurs
    shared: float = 0  # and may be there as the form guessed for another slot of its table
    usual: float = 0  # and is made as some given form of its slot is
    length: float = 0  # and is long, so that it hardly occurs by chance
    missing: float = 0  # it does not occur: the log of the share of its table's given forms that do not either


# Printed by scripts/completion_weights.
TEXT_WEIGHTS = TextClues(before=1.0, found=1.97, shared=-0.56, usual=0.92, length=1.36, missing=1.42)

_LEAST = 1e-6
_LETTERS = 7  # of an average word
_PRIOR = 3  # how many forms of a table the whole sheet's share of found forms counts as


class Texts:
    """The words of the texts, in any letter case. A form of several words is found if each of them is."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = {nfc(word).casefold() for word in words}

    def __contains__(self, form: object) -> bool:
        return all(word in self._words for word in str(form).casefold().split())


class TextReview:
    """What some texts say of the guesses for a sheet."""

    def __init__(self, tables: Sequence[Table], guesses: Guesses, texts: Texts) -> None:
        self._tables, self._guesses, self._texts = tables, guesses, texts
        self._hits = [[table.given[slot][0] in texts for slot in form_slots(table.given)] for table in tables]
        self._coverage = fmean(hit for own in self._hits for hit in own)
        self._guessed = Counter((place.table, found[0].form) for place, found in guesses.items())
        cells = filled(tables, guesses)
        self._bases = {
            number: cells[number][table.base].form for number, table in enumerate(tables) if table.base in cells[number]
        }
        self._usual = {
            (slot, edits(base, tables[number].given[slot][0]))
            for number, base in self._bases.items()
            for slot in form_slots(tables[number].given)
        }

    def candidates(self, places: Iterable[Place]) -> Candidates:
        """The guessed forms of some cells, and the clues about them. Labels and stems are no words of a text."""
        candidates = {}
        for place in places:
            if not evidence_column(place.slot):
                guesses = self._guesses[place]
                rest = max(1 - sum(guess.probability for guess in guesses), _LEAST)
                lines = [*(self._clues(place, guess) for guess in guesses), TextClues(before=math.log(rest))]
                candidates[place] = [guess.form for guess in guesses], np.array(lines)
        return candidates

    def _clues(self, place: Place, guess: Guess) -> TextClues:
        form, before = guess.form, math.log(guess.probability + _LEAST)
        if form not in self._texts:
            hits = self._hits[place.table]
            coverage = (sum(hits) + _PRIOR * self._coverage) / (len(hits) + _PRIOR)
            return TextClues(before, missing=math.log(1.02 - coverage))
        if any(form in forms for forms in self._tables[place.table].given.values()):
            return TextClues(before)
        own = 1 if form == self._guesses[place][0].form else 0
        return TextClues(
            before,
            found=1,
            shared=self._guessed[place.table, form] > own,
            usual=(place.slot, edits(self._bases[place.table], form)) in self._usual,
            length=math.log(len(form) / _LETTERS),
        )
