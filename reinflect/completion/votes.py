"""Proportional analogy between slots: what the other tables make of one of a table's cells."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reinflect.completion.tables import Held, Slot, Table, form_slots, inflects_at_start
from reinflect.core.evidence import is_label
from reinflect.core.tags import features
from reinflect.rules.analogy import Changes, Pair
from reinflect.rules.precedents import Edits, edits

Shares = dict[str, float]
"""Forms with their shares of a vote. These sum to less than 1, the more so when few tables agree."""

_NEAREST = 64  # slots, by their tags, that may be a source for another
_GIVEN_SOURCES, _GUESSED_SOURCES = 8, 6  # of one cell: those with the best links
_TRIED = 40  # pairs on which a link is tried
_SHARPNESS = 3  # how strongly a better link is preferred
_LEAST_CHANCE = 0.01  # of a guess that counts as an example
_FIRST_LABEL = 0xF0000  # a private-use letter


class Link(NamedTuple):
    """How well the given forms of a slot follow from another slot, each being left out in turn."""

    changes: Changes
    fit: float  # the mean log-probability of the forms
    accuracy: float  # their mean probability


class Votes:
    """Tables of given and guessed forms, which vote on each other's cells."""

    def __init__(self, tables: Sequence[Table], cells: Sequence[dict[Slot, Held]]) -> None:
        self._cells = cells
        self._voters = {number: cells[number] for number, table in enumerate(tables) if form_slots(table.given)}
        self._order = -1 if inflects_at_start(tables) else 1  # `Changes` compares endings
        self._label_letters: dict[str, str] = {}
        self._words = [self._spelled(table, own) for table, own in zip(tables, cells, strict=True)]
        self.link = cache(self._link)
        self._all_changes, self._given_changes = cache(self._changes_of_all), cache(self._changes_of_given)
        self._all_edits = cache(self._edits_of_all)

    def of_all(self, table: int, source: Slot, slot: Slot) -> Shares:
        """The vote of the other tables, guesses included."""
        changes = self._all_changes(source, slot)
        word, form, weight = self._pair(table, source, slot)
        if not weight:
            return self._shares(changes, word)
        changes.add(word, form, -weight)
        shares = self._shares(changes, word)
        changes.add(word, form, weight)
        return shares

    def of_given(self, table: int, source: Slot, slot: Slot) -> Shares:
        """The vote of the tables that give both slots."""
        return self._shares(self._given_changes(source, slot), self._words[table][source])

    def alike(self, table: int, source: Slot, slot: Slot, form: str) -> float:
        """How many other tables get from the source to the slot by the edits that would give this form."""
        word, own_form, own_weight = self._pair(table, source, slot)
        wanted = edits(word, form[:: self._order])
        count = self._all_edits(source, slot)[wanted]
        return max(count - own_weight, 0) if wanted == edits(word, own_form) else count

    def by_link(self, table: int, slot: Slot) -> dict[Slot, Shares]:
        """The votes from those of the table's other cells whose slots have the best links to this one."""
        own = self._cells[table]
        others = (source for source in self._words[table] if source != slot)
        near = heapq.nsmallest(_NEAREST, others, key=lambda source: len(features(source) - features(slot)))
        near.sort(key=lambda source: -self.link(source, slot).fit)
        given = [source for source in near if own[source].given]
        guessed = [source for source in near if not own[source].given and own[source].chance > 0.2]
        return {
            source: self._shares(self.link(source, slot).changes, self._words[table][source])
            for source in given[:_GIVEN_SOURCES] + guessed[:_GUESSED_SOURCES]
        }

    def averaged(self, table: int, slot: Slot, votes: dict[Slot, Shares]) -> Shares:
        """The mean of `by_link`'s votes, weighed by each link's fit and by how sure its source is."""
        weights = {
            source: math.exp(_SHARPNESS * self.link(source, slot).fit) * self._cells[table][source].chance ** 3
            for source in votes
        }
        total = sum(weights.values())
        mean: Shares = defaultdict(float)
        for source, shares in votes.items():
            for form, share in shares.items():
                mean[form] += share * weights[source] / total
        return dict(mean)

    def _spelled(self, table: Table, cells: dict[Slot, Held]) -> dict[Slot, str]:
        """The cells as words to compare. A label becomes one more letter at the end of the base form."""
        words = {slot: held.form[:: self._order] for slot, held in cells.items() if not is_label(slot)}
        for slot, held in cells.items():
            if is_label(slot) and table.base in words:
                letter = self._label_letters.setdefault(held.form, chr(_FIRST_LABEL + len(self._label_letters)))
                words[slot] = words[table.base] + letter
        return words

    def _shares(self, changes: Changes, word: str) -> Shares:
        return {form[:: self._order]: share for form, share in changes.forms(word).items() if form}

    def _pair(self, table: int, source: Slot, slot: Slot) -> Pair:
        """The table's two words, with the weight 0 if it casts no vote."""
        words, own = self._words[table], self._cells[table]
        word, form = words.get(source, ""), words.get(slot, "")
        if word and form and table in self._voters and min(own[source].chance, own[slot].chance) >= _LEAST_CHANCE:
            return word, form, own[source].weight * own[slot].weight
        return word, form, 0

    def _pairs(self, source: Slot, slot: Slot) -> Iterator[Pair]:
        pairs = (self._pair(voter, source, slot) for voter in self._voters)
        return (pair for pair in pairs if pair[2])

    def _changes_of_all(self, source: Slot, slot: Slot) -> Changes:
        return Changes(self._pairs(source, slot))

    def _changes_of_given(self, source: Slot, slot: Slot) -> Changes:
        return Changes(pair for pair in self._pairs(source, slot) if pair[2] == 1)

    def _edits_of_all(self, source: Slot, slot: Slot) -> dict[Edits, float]:
        counts: dict[Edits, float] = defaultdict(float)
        for word, form, weight in self._pairs(source, slot):
            counts[edits(word, form)] += weight
        return counts

    def _link(self, source: Slot, slot: Slot) -> Link:
        """The source may be a guess. The form is always a given one, so no guess vouches for its like."""
        pairs = [
            (self._words[voter][source], self._words[voter][slot], own[source].chance)
            for voter, own in self._voters.items()
            if slot in own and own[slot].given and source in self._words[voter]
        ]
        pairs = [pair for pair in pairs if pair[2] >= _LEAST_CHANCE]
        changes = Changes(pairs)
        tried = pairs[:: 1 + len(pairs) // _TRIED]
        fit, accuracy = -4.0, 0.0  # as if one pair had gone badly, so that a link without pairs is a poor one
        for word, form, weight in tried:
            changes.add(word, form, -weight)
            share = changes.forms(word).get(form, 0)
            changes.add(word, form, weight)
            changed_letters = sum(len(old) + len(new) for old, new in edits(word, form))
            fit += math.log(share + 0.1 * 0.6**changed_letters)  # a new change is likelier if it is short
            accuracy += share
        return Link(changes, fit / (len(tried) + 1), accuracy / (len(tried) + 1))
