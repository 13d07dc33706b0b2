"""Inflecting by analogy: do to a lemma what was done to the training lemmas that end, or begin, like it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from rapidfuzz.distance import Levenshtein

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.alignment import shared_start

_CONTEXT = 6  # letters of the lemma's ending that are compared
_MOST_ROWS = 3000  # of one slot; more change little
_SPARSE = 3000  # rows; in more, a change seen in another slot says little
_SOURCES = 8  # known forms that vote
_PRIOR = 0.7  # how many rows the opinion of a shorter ending is worth
_NOTHING = 1e-9

Pair = tuple[str, str, float]
"""A word, a form made from it, and how many rows the two count as."""

Edges = tuple[str, str, str, str]
"""The old and the new beginning, and the old and the new ending."""


@lru_cache(maxsize=1 << 17)
def change_of(lemma: str, form: str) -> Edges:
    """What lies on either side of the longest piece that the two words share."""
    blocks = [(shared_start(lemma, form), 0, 0)]
    blocks += [(block.size, block.a, block.b) for block in Levenshtein.opcodes(lemma, form).as_matching_blocks()]
    size, start, first = max(blocks, key=lambda block: block[0] + 2 * (block[1] == block[2] == 0 < block[0]))
    return lemma[:start], form[:first], lemma[start + size :], form[first + size :]


def by_slot(rows: Iterable[Row]) -> dict[frozenset[str], list[Row]]:
    slots = defaultdict(list)
    for row in rows:
        slots[features(row.tags)].append(row)
    return dict(slots)


def nearest_in_tags(row: Row, known: Sequence[Row]) -> list[Row]:
    """The known forms that vote on a row's form."""
    slot = features(row.tags)
    return heapq.nsmallest(_SOURCES, known, key=lambda other: len(features(other.tags) ^ slot))


class Changes:
    """The changes from one slot to another, counted for every ending of the words that they start from."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self.by_ending: dict[str, dict[Edges, float]] = defaultdict(dict)
        for pair in pairs:
            self.add(*pair)

    def add(self, word: str, form: str, weight: float) -> None:
        """A negative weight takes a pair out again."""
        change = change_of(word, form)
        for size in range(len(change[2]), min(len(word), max(_CONTEXT, len(change[2]))) + 1):
            counts = self.by_ending[word[len(word) - size :]]
            counts[change] = counts.get(change, 0) + weight
            if counts[change] < _NOTHING:
                del counts[change]

    def forms(self, word: str) -> dict[str, float]:
        """Longer shared endings count for more. The shares sum to less than 1, the more so when few rows agree."""
        shares: dict[str, float] = {}
        for size in range(len(word) + 1):
            votes: dict[str, float] = defaultdict(float)
            for (old, new, old_end, new_end), count in self.by_ending.get(word[len(word) - size :], {}).items():
                if word.startswith(old) and len(old) + len(old_end) <= len(word):
                    votes[new + word[len(old) : len(word) - len(old_end)] + new_end] += count
            if votes:
                total = sum(votes.values()) + _PRIOR
                shares = {form: (votes[form] + _PRIOR * shares.get(form, 0)) / total for form in [*shares, *votes]}
        return shares


class Analogy:
    """Proposes forms from the training rows of the same slot."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = by_slot(rows)
        self.slots: dict[tuple[frozenset[str], object], Changes] = {}

    @cached_property
    def _uses(self) -> dict[tuple[str, str], set[frozenset[str]]]:
        """The slots in which each new beginning and ending was seen."""
        uses = defaultdict(set)
        if sum(map(len, self.rows.values())) <= _SPARSE:
            for slot, rows in self.rows.items():
                for lemma, form, _ in rows:
                    uses[change_of(lemma, form)[1::2]].add(slot)
        return uses

    def precedent(self, row: Row, form: str) -> tuple[bool, bool, bool]:
        """Whether the form's affixes were seen in its slot, only in other slots, or in others while its own is new.

        A network with few rows tends to answer a new slot with the form of a similar one, which is rarely right.
        """
        slot = features(row.tags)
        slots = self._uses.get(change_of(row.lemma, form)[1::2], ()) if self._uses else ()
        return slot in slots, bool(slots) and slot not in slots, bool(slots) and slot not in self.rows

    def forms_from(self, row: Row, known: Sequence[Row]) -> dict[str, float]:
        """Forms made from known ones, as in the training lemmas that have both slots. Clear votes weigh most."""
        slot = features(row.tags)
        shares: dict[str, float] = defaultdict(float)
        total = 1e-3
        for other in nearest_in_tags(row, known):
            votes = self._between(features(other.tags), slot).forms(other.form)
            weight = max(votes.values(), default=0) ** 8
            total += weight
            for form, share in votes.items():
                shares[form] += weight * share
        return {form: share / total for form, share in shares.items() if form}

    def _between(self, source: frozenset[str], slot: frozenset[str]) -> Changes:
        if (slot, source) not in self.slots:
            wanted = {row.lemma: row.form for row in self.rows.get(slot, [])[:_MOST_ROWS]}
            rows = self.rows.get(source, [])
            self.slots[slot, source] = Changes((row.form, wanted[row.lemma], 1) for row in rows if row.lemma in wanted)
        return self.slots[slot, source]

    def forms(self, row: Row, mirrored: bool = False) -> dict[str, float]:
        """Forms with their shares of the vote, judged by the lemma's ending or, if mirrored, by its beginning."""
        slot, order = features(row.tags), -1 if mirrored else 1
        if slot not in self.rows:
            return {}
        if (slot, order) not in self.slots:
            rows = self.rows[slot][:: 1 + len(self.rows[slot]) // _MOST_ROWS]
            self.slots[slot, order] = Changes((lemma[::order], form[::order], 1) for lemma, form, _ in rows)
        return {
            form[::order]: share for form, share in self.slots[slot, order].forms(row.lemma[::order]).items() if form
        }
