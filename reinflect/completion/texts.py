"""Favouring the guesses that occur in the linguist's own texts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reinflect.completion.tables import Guesses, Place, Table, form_slots
from reinflect.core.evidence import evidence_column
from reinflect.core.tables import nfc
from reinflect.neural.decoding.ranker import ClueTable


class TextClues(NamedTuple):
    """What the texts say of one candidate. They say nothing of a word that its table gives in another slot."""

    before: float = 0  # the log of its probability without the texts
    found: float = 0  # it occurs, and is no likely guess for another slot of its table
    shared: float = 0  # it occurs, but may be there as the form of another slot
    missing: float = 0  # it does not occur: the log of the share of its table's given forms that do not either


# Printed by scripts/completion_weights.
TEXT_WEIGHTS = TextClues(before=1.0, found=2.13, shared=1.59, missing=1.66)

_LEAST = 1e-6
_PRIOR = 3  # how many forms of a table the whole sheet's share of found forms counts as


class Texts:
    """The words of the texts, in any letter case. A form of several words is found if each of them is."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = {nfc(word).casefold() for word in words}

    def __contains__(self, form: object) -> bool:
        return all(word in self._words for word in str(form).casefold().split())

    def candidates(
        self, tables: Sequence[Table], guesses: Guesses, places: Iterable[Place]
    ) -> dict[Place, tuple[list[str], ClueTable]]:
        """The guessed forms of some cells, and the clues about them. Labels and stems are no words of a text."""
        hits = [[table.given[slot][0] in self for slot in form_slots(table.given)] for table in tables]
        coverage = fmean(hit for own in hits for hit in own)
        guessed = Counter((place.table, found[0].form) for place, found in guesses.items())
        candidates = {}
        for place in places:
            if evidence_column(place.slot):
                continue
            own, found = hits[place.table], guesses[place]
            missing = math.log(1.02 - (sum(own) + _PRIOR * coverage) / (len(own) + _PRIOR))
            lines = []
            for form, chance in found:
                clues = TextClues(before=math.log(chance + _LEAST))
                if form not in self:
                    clues = clues._replace(missing=missing)
                elif not any(form in forms for forms in tables[place.table].given.values()):
                    other_slots = guessed[place.table, form] - (form == found[0].form)
                    clues = clues._replace(shared=1) if other_slots else clues._replace(found=1)
                lines.append(clues)
            rest = max(1 - sum(guess.probability for guess in found), _LEAST)
            candidates[place] = [guess.form for guess in found], np.array([*lines, TextClues(before=math.log(rest))])
        return candidates
