"""Why this guess: the given words that it follows."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache

from reinflect.completion.kinship import Kinship
from reinflect.completion.tables import Held, Place, Slot, Table, form_slots
from reinflect.core.evidence import is_label
from reinflect.rules.precedents import Precedent, Precedents

_SOURCES = 24  # other cells of the table that are tried, the most related
_SHOWN = 2


class Reasons:
    """For tables in which the guesses stand already."""

    def __init__(self, tables: Sequence[Table], cells: Sequence[dict[Slot, Held]], kinship: Kinship) -> None:
        self._tables, self._cells, self._kinship = tables, cells, kinship
        self._precedents = cache(self._given_pairs)

    def of(self, place: Place) -> tuple[Precedent, ...]:
        """Words that change from their lemma as this one does, or else from the form in another slot."""
        number, slot = place
        own = self._cells[number]
        if is_label(slot):
            return self._of_label(place)
        for source in self._sources(place):
            if found := self._precedents(source, slot).of(own[source].form, own[slot].form, _SHOWN):
                return found
        return ()

    def _sources(self, place: Place) -> Iterator[Slot]:
        """The base form first, then the given cells, then the guessed ones."""
        base, own = self._tables[place.table].base, self._cells[place.table]
        if base != place.slot:
            yield base
        others = (source for source in form_slots(own) if source not in (place.slot, base))
        yield from heapq.nlargest(
            _SOURCES, others, key=lambda source: (own[source].given, self._kinship.related(source, place.slot))
        )

    def _of_label(self, place: Place) -> tuple[Precedent, ...]:
        label = self._cells[place.table][place.slot].form
        alike = []
        for number in self._kinship.says(*place).argsort()[::-1]:
            table = self._tables[number]
            if table.given.get(place.slot) == (label,) and table.base in table.given:
                alike.append(Precedent(table.given[table.base][0], label))
                if len(alike) == _SHOWN:
                    break
        return tuple(alike)

    def _given_pairs(self, source: Slot, slot: Slot) -> Precedents:
        tables = (table.given for table in self._tables if source in table.given and slot in table.given)
        return Precedents((given[source][0], form) for given in tables for form in given[slot])
