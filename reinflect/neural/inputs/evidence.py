"""Choosing the known forms that an item gets to see."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.inputs.examples import NO_FORM, Examples, table_of

_MOST_CONSIDERED = 256  # forms of one table; a larger table is sampled
_DROPPED = 0.15  # the share of a table's forms that training hides at least


class Tables:
    """The rows of some examples, grouped by table in a shuffled order."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.numbers: dict[tuple[str, str], int] = {}
        self.table = np.array([self.numbers.setdefault(table_of(row), len(self.numbers)) for row in examples.rows])
        scattered = np.arange(len(self.table)) * 0.618034 % 1
        self.order = np.lexsort((scattered, self.table))
        self.size = np.append(np.bincount(self.table), 0)  # table -1 is empty
        self.start = self.size.cumsum() - self.size

    def find(self, rows: Sequence[Row]) -> np.ndarray:
        return np.array([self.numbers.get(table_of(row), -1) for row in rows])

    def others(self, tables: np.ndarray, bags: np.ndarray, offset: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each table's rows, and how far their tags are from the wanted ones: infinite for the wanted slot itself."""
        size = self.size[tables, None]
        places = np.arange(np.clip(size.max(), self.examples.shape.evidence, _MOST_CONSIDERED))
        rows = self.order.take(self.start[tables, None] + (places + offset) % np.maximum(size, 1), mode="clip")
        own = self.examples.bags
        distances = bags.sum(1)[:, None] + own.sum(1) - 2 * bags @ own.T
        distance = np.take_along_axis(distances, self.examples.bundle[rows], 1)
        return rows, np.where((places < size) & (distance > 0), distance, np.inf)

    def nearest(self, rows: np.ndarray, distance: np.ndarray) -> np.ndarray:
        best = distance.argsort(1, kind="stable")[:, : self.examples.shape.evidence]
        return np.where(np.take_along_axis(distance, best, 1) < np.inf, np.take_along_axis(rows, best, 1), NO_FORM)


class Rehearsal:
    """Hides known forms in training, so that items see as many, and of the same slots, as the dev items do."""

    def __init__(self, tables: Tables, dev: Sequence[Row], given: Sequence[Row], blind: float) -> None:
        self.tables, self.blind = tables, blind
        rows = tables.examples.rows
        sizes = Counter(map(table_of, [*rows, *given]))
        self.counts = np.array([sizes[table_of(row)] for row in dev] or [0, 1, 3, *[_MOST_CONSIDERED] * 3])
        if (
            dev and np.log1p(self.counts).mean() > 0.8 * np.log(tables.size[tables.table]).mean()
        ):  # dev is like train already
            self.counts = np.array([_MOST_CONSIDERED])
        wanted = set(map(table_of, dev))
        shown = Counter(features(row.tags) for row in [*rows, *given] if table_of(row) in wanted)
        slots = Counter(features(row.tags) for row in rows)
        never = {slot for slot, count in slots.items() if not shown[slot] and count / len(rows) * shown.total() > 10}
        self.withheld = np.array([features(row.tags) in never for row in rows])

    def choose(self, items: np.ndarray, random: np.random.Generator) -> np.ndarray:
        tables = self.tables
        bags = tables.examples.bags[tables.examples.bundle[items]]
        rows, distance = tables.others(tables.table[items], bags, int(random.integers(1 << 20)))
        draw = random.random(rows.shape)
        draw[self.withheld[rows] | (distance == np.inf)] = -1
        counts = random.choice(self.counts, len(items)) * (random.random(len(items)) >= self.blind)
        hidden = ((-draw).argsort(1).argsort(1) >= counts[:, None]) | (draw < _DROPPED)
        return tables.nearest(rows, np.where(hidden, np.inf, distance + 2 * random.random(rows.shape)))
