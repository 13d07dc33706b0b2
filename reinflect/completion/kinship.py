"""Which tables inflect alike, judged on all their cells at once, and which slots say most about which."""

from collections.abc import Sequence

import numpy as np

from reinflect.completion.tables import LEMMA, Held, Place, Slot, Table, inflects_at_start
from reinflect.core.evidence import is_label
from reinflect.rules.precedents import Edits, edits

_PAIRS = 5000  # of tables, on which the slots are compared
_ENDING = 4  # letters of the lemmas that are compared
_PER_LETTER = 0.8  # what each of them adds to the log of a table's say
_PER_AGREEMENT = 4.0  # the same for agreeing in a rare pattern, in a slot that tells all
_CONFLICT = 0.3  # how much more a disagreement takes away than chance alone would suggest
_NO_PATTERN = -1


class Kinship:
    """Each cell has a pattern: its label, or the edits that make its form from the table's base form.

    Two slots are *related* as far as tables that share a pattern in one also share it in the other.
    """

    def __init__(self, tables: Sequence[Table], cells: Sequence[dict[Slot, Held]]) -> None:
        self._tables = tables
        self._bases = [
            own[table.base].form if table.base in own else "" for table, own in zip(tables, cells, strict=True)
        ]
        slots = dict.fromkeys(slot for table in tables for slot in [LEMMA, *table.given, *table.blanks])
        self._columns = {slot: column for column, slot in enumerate(slots)}
        self._numbers: dict[Edits | str, int] = {}
        shape = len(tables), len(slots)
        self._patterns, self._weights = np.full(shape, _NO_PATTERN), np.zeros(shape)
        for table, own in enumerate(cells):
            for slot, held in own.items():
                if slot != tables[table].base:
                    pattern = self._numbers.setdefault(self._pattern(table, slot, held.form), len(self._numbers))
                    self._patterns[table, self._columns[slot]] = pattern
                    self._weights[table, self._columns[slot]] = held.weight
        self._by_chance, self._related = _compare_slots(self._patterns, self._weights)

        words = self._bases if inflects_at_start(tables) else [base[::-1] for base in self._bases]
        endings = [[word[:size] for word in words] for size in range(1, _ENDING + 1)]
        self._endings = np.array([np.unique(own, return_inverse=True)[1] for own in endings])

    def related(self, slot: Slot, other: Slot) -> float:
        """From 0, if a table's pattern in one slot says nothing about the other, to 1."""
        return float(self._related[self._columns[slot], self._columns[other]])

    def says(self, table: int, slot: Slot) -> np.ndarray:
        """How much say each table that gives the slot has about this one's. They sum to less than 1."""
        column = self._columns[slot]
        shown = np.flatnonzero(self._weights[table] == 1)
        telling = self._related[shown, column] ** 2
        agrees = self._patterns[:, shown] == self._patterns[table, shown]
        evidence = np.where(agrees, 1, -_CONFLICT) - self._by_chance[shown]
        agreement = (self._weights[:, shown] * evidence) @ telling / np.sqrt(telling.sum() + 0.3)
        letters = (self._endings == self._endings[:, [table]]).sum(0)
        says = np.exp(_PER_AGREEMENT * agreement + _PER_LETTER * letters) * (self._weights[:, column] == 1)
        return says / (says.sum() + 1)

    def support(self, table: int, slot: Slot, forms: Sequence[str]) -> list[float]:
        """For each form or label, the say of the tables that have its pattern."""
        says, patterns = self.says(table, slot), self._patterns[:, self._columns[slot]]
        numbers = (self._numbers.get(self._pattern(table, slot, form), _NO_PATTERN) for form in forms)
        return [float(says @ (patterns == number)) for number in numbers]

    def bearing(self, places: Sequence[Place]) -> np.ndarray:
        """From 0 to 1, how far the answer for each of some guessed cells bears on each other one.

        In its own table it bears on the related slots. In its own slot it bears on the guesses that have its pattern,
        the more so the longer the ending that their words share.
        """
        tables = np.array([place.table for place in places], int)
        columns = np.array([self._columns[place.slot] for place in places], int)
        in_table = _equal(tables) * self._related[np.ix_(columns, columns)]
        letters = sum(_equal(endings[tables]) for endings in self._endings)
        in_slot = _equal(columns) * _equal(self._patterns[tables, columns]) * (letters + 1) / (_ENDING + 1)
        return np.where(np.eye(len(places)), 1, in_table + in_slot)

    def _pattern(self, table: int, slot: Slot, form: str) -> Edits | str:
        return form if is_label(slot) else edits(self._bases[table], form)


def _compare_slots(patterns: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How often two tables agree in each slot, and the correlation of that between slots. Both take [table, slot]."""
    telling = np.flatnonzero((weights == 1).any(1))
    if len(telling) ** 2 <= 2 * _PAIRS:
        first, second = telling[np.array(np.triu_indices(len(telling), 1))]
    else:
        first, second = np.random.default_rng(0).choice(telling, (2, _PAIRS))
    agree = patterns[first] == patterns[second]
    weight = weights[first] * weights[second] * (first != second)[:, None]
    by_chance = ((agree * weight).sum(0) + 0.5) / (weight.sum(0) + 1)
    centred = (agree - by_chance) * np.sqrt(weight)
    covariance = centred.T @ centred
    spread = np.sqrt(np.diag(covariance) + 0.1)
    return by_chance, np.clip(covariance / np.outer(spread, spread), 0, 1)


def _equal(values: np.ndarray) -> np.ndarray:
    """1 for each pair of equal values, and 0 for the others."""
    return np.equal.outer(values, values).astype(float)
