"""Inflection classes: the words that change in the same way in every slot, and the slots that tell them apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from reinflect.completion.guessing import guess_bases
from reinflect.completion.tables import Slot, Table, filled, form_slots
from reinflect.core.evidence import evidence_column
from reinflect.rules.precedents import Edits, edits

Patterns = dict[Slot, Edits]
"""The edits that make each form from the lemma."""

_COMPARED = 300  # the largest classes, when choosing the slots that tell them apart


@dataclass
class InflectionClass:
    """Tables go by their indices. The first member is the fullest."""

    patterns: Patterns
    members: list[int] = field(default_factory=list)


class Telling(NamedTuple):
    slot: Slot
    share: float  # of the pairs of words in different classes, those that this slot and the earlier ones tell apart


@dataclass(frozen=True)
class Classes:
    """Only given forms count. A table without any is in no class."""

    classes: list[InflectionClass]  # the largest first
    telling: list[Telling]
    undecided: dict[int, Slot]  # the members that would fit another class too, each with the slot that decides best


def find_classes(tables: Sequence[Table]) -> Classes:
    """Tables are joined as long as they agree in some slot and differ in none."""
    alike: dict[frozenset[tuple[Slot, Edits]], list[int]] = defaultdict(list)
    for number, (table, cells) in enumerate(zip(tables, filled(tables, guess_bases(tables)), strict=True)):
        slots = (slot for slot in form_slots(table.given) if slot != table.base and not evidence_column(slot))
        if patterns := frozenset((slot, edits(cells[table.base].form, cells[slot].form)) for slot in slots):
            alike[patterns].append(number)
    groups = [InflectionClass(dict(patterns), members) for patterns, members in alike.items()]

    classes = groups
    while len(joined := _joined(classes)) < len(classes):
        classes = joined
    classes = sorted(classes, key=lambda own: -len(own.members))
    for own in classes:
        own.members.sort(key=lambda number: -len(tables[number].given))

    order = list(dict.fromkeys(slot for table in tables for slot in [*table.given, *table.blanks]))
    undecided = {}
    for group in groups:
        fitting = [own for own in classes if _fits(group.patterns, own.patterns)]
        if len(fitting) > 1:
            for number in group.members:
                for slot, _ in telling_slots(fitting, tables[number].blanks)[:1]:
                    undecided[number] = slot
    return Classes(classes, telling_slots(classes[:_COMPARED], order), undecided)


def _fits(patterns: Patterns, others: Patterns) -> bool:
    agree = all(others.get(slot, pattern) == pattern for slot, pattern in patterns.items())
    return agree and not patterns.keys().isdisjoint(others)


def _joined(groups: Iterable[InflectionClass]) -> list[InflectionClass]:
    """The fullest groups found the classes. Another joins the class with which it shares the rarest patterns."""
    groups = sorted(groups, key=lambda group: (-len(group.patterns), -len(group.members)))
    uses = Counter(cell for group in groups for cell in group.patterns.items())
    classes: list[InflectionClass] = []
    for group in groups:
        fitting = [own for own in classes if _fits(group.patterns, own.patterns)]
        if not fitting:
            classes.append(InflectionClass(dict(group.patterns), list(group.members)))
            continue
        rarity = [
            math.fsum(1 / uses[cell] for cell in group.patterns.items() & own.patterns.items()) for own in fitting
        ]
        best = fitting[rarity.index(max(rarity))]
        best.patterns |= group.patterns
        best.members += group.members
    return classes


def telling_slots(classes: Sequence[InflectionClass], slots: Iterable[Slot]) -> list[Telling]:
    """A few of the slots that together tell the classes apart, chosen greedily: the principal parts."""
    differ = {slot: _differ(classes, slot) for slot in slots}
    sizes = np.array([len(own.members) for own in classes])
    pairs = np.outer(sizes, sizes) * np.any(list(differ.values()), axis=0)
    total = pairs.sum()
    chosen = []
    while pairs.any():
        told = {slot: pairs[marks].sum() for slot, marks in differ.items()}
        best = max(told, key=told.__getitem__)
        pairs[differ[best]] = 0
        chosen.append(Telling(best, float(1 - pairs.sum() / total)))
    return chosen


def _differ(classes: Sequence[InflectionClass], slot: Slot) -> np.ndarray:
    """For each two classes, whether both are known in the slot, with different patterns."""
    numbers: dict[Edits | None, int] = {None: 0}
    patterns = np.array([numbers.setdefault(own.patterns.get(slot), len(numbers)) for own in classes], int)
    return np.not_equal.outer(patterns, patterns) & np.logical_and.outer(patterns, patterns)
