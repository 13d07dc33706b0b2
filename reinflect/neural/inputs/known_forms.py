"""A lemma's other forms: finding them, and choosing those that an item gets to see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features, language
from reinflect.neural.inputs.examples import NO_FORM, Examples
from reinflect.neural.inputs.vocabulary import Vocabulary
from reinflect.rules.analogy import Analogy
from reinflect.rules.bundles import Bundles
from reinflect.rules.coherence import Coherence
from reinflect.rules.kin import Kin
from reinflect.rules.likeness import Likeness
from reinflect.rules.reduplication import Reduplications

_MOST_CONSIDERED = 256  # forms of one table; a larger table is sampled
_MOST_TEMPLATED = 200  # rows of a slot in which reduplication is looked for
_DROPPED = 0.15  # the share of a table's forms that training hides at least
_RARE = 0.1  # known forms are not worth reading if a smaller share of the items has any
_ANY_COUNT = np.array([0, 1, 3, *[_MOST_CONSIDERED] * 3])  # how many forms a user may give
_UNLIKE_DEV = 0.25  # the share of items that see any forms, where dev items see none or only those of some slots

Known = Mapping[tuple[str, str], Sequence[Row]]
"""Attested forms by `table_of`."""


def table_of(row: Row) -> tuple[str, str]:
    """What the rows that are evidence for each other have in common."""
    return row.lemma, language(row.tags)


def places_in(tables: Collection[tuple[str, str]], rows: Sequence[Row]) -> list[int]:
    """The places of the rows that belong to these tables. Most rows are ruled out by their lemma, which is faster."""
    lemmas = {lemma for lemma, _ in tables}
    return [place for place, row in enumerate(rows) if row.lemma in lemmas and table_of(row) in tables]


def known_cells(known: Known) -> dict[tuple[str, frozenset[str]], list[str]]:
    """The forms by lemma and slot."""
    cells = defaultdict(list)
    for table in known.values():
        for lemma, form, tags in table:
            cells[lemma, features(tags)].append(form)
    return dict(cells)


class Attested:
    """Attested forms in the network's spelling, indexed on first use."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary) -> None:
        self.rows, self.vocabulary = rows, vocabulary
        self._reduplications: dict[frozenset[str], Reduplications] = {}

    @cached_property
    def _spelled(self) -> list[Row]:
        return self.vocabulary.spelled([row for row in self.rows if row.form])

    @cached_property
    def tables(self) -> dict[tuple[str, str], list[Row]]:
        tables = defaultdict(list)
        for row in self._spelled:
            tables[table_of(row)].append(row)
        return dict(tables)

    @cached_property
    def _lemmas(self) -> set[str]:
        return {lemma for lemma, _ in self.tables}

    @cached_property
    def analogy(self) -> Analogy:
        return Analogy(self._spelled)

    @cached_property
    def bundles(self) -> Bundles:
        return Bundles(self.rows)

    @cached_property
    def coherence(self) -> Coherence:
        return Coherence(self.tables.values())

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.analogy.rows)

    @cached_property
    def kin(self) -> Kin:
        return Kin(self._spelled)

    def reduplications(self, tags: str) -> Reduplications:
        slot = features(tags)
        if slot not in self._reduplications:
            rows = self.analogy.rows.get(slot, [])
            self._reduplications[slot] = Reduplications([row[:2] for row in rows[:: 1 + len(rows) // _MOST_TEMPLATED]])
        return self._reduplications[slot]

    def known(self, rows: Sequence[Row], given: "Attested") -> Known:
        """The forms of the rows' lemmas, where there are any. A given form replaces these ones of its slot."""
        if not self.rows and not given.rows:
            return {}
        known = {}
        for table in {table_of(row) for row in rows if row.lemma in self._lemmas or row.lemma in given._lemmas}:
            if new := given.tables.get(table):
                slots = {features(row.tags) for row in new}
                known[table] = new + [row for row in self.tables.get(table, ()) if features(row.tags) not in slots]
            elif table in self.tables:
                known[table] = self.tables[table]
        return known


def worth_reading(train: Sequence[Row], dev: Sequence[Row], given: Sequence[Row]) -> int:
    """How many known forms an item gets: as dev needs. Training on tables makes room for some, whatever dev has."""
    sizes = Counter(map(table_of, [*train, *given]))
    for_dev = np.array([sizes[table_of(row)] for row in dev])
    for_train = np.array([sizes[table_of(row)] - 1 for row in train])
    for counts, most in ((for_dev, 8), (for_train, 2 if dev else 8)):
        if len(counts) and (counts > 0).mean() >= _RARE:
            if counts.max() == 1:
                return 1
            return min(4 if counts[counts > 0].mean() < 8 else 8, most)
    return 0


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
        places = np.arange(np.clip(size.max(), self.examples.config.evidence, _MOST_CONSIDERED))
        rows = self.order.take(self.start[tables, None] + (places + offset) % np.maximum(size, 1), mode="clip")
        own = self.examples.bags
        distances = bags.sum(1)[:, None] + own.sum(1) - 2 * bags @ own.T
        distance = np.take_along_axis(distances, self.examples.bundle[rows], 1)
        return rows, np.where((places < size) & (distance > 0), distance, np.inf)

    def nearest(self, rows: np.ndarray, distance: np.ndarray) -> np.ndarray:
        best = distance.argsort(1, kind="stable")[:, : self.examples.config.evidence]
        return np.where(np.take_along_axis(distance, best, 1) < np.inf, np.take_along_axis(rows, best, 1), NO_FORM)


class KnownFormSampler:
    """Hides known forms in training, so that most items see as many, and of the same slots, as the dev items do."""

    def __init__(self, tables: Tables, dev: Sequence[Row], given: Sequence[Row], blind: float) -> None:
        self.tables, self.blind = tables, blind
        rows = tables.examples.rows
        sizes = Counter(map(table_of, [*rows, *given]))
        self.counts = np.array([sizes[table_of(row)] for row in dev]) if dev else _ANY_COUNT
        if dev and np.log1p(self.counts).mean() > 0.8 * np.log(tables.size[tables.table]).mean():
            self.counts = np.array([_MOST_CONSIDERED])  # dev is like train already
        wanted = set(map(table_of, dev))
        shown = Counter(features(row.tags) for row in [*rows, *given] if table_of(row) in wanted)
        slots = Counter(features(row.tags) for row in rows)
        never = {slot for slot, count in slots.items() if not shown[slot] and count / len(rows) * shown.total() > 10}
        self.withheld = np.array([features(row.tags) in never for row in rows])
        self.unlike_dev = _UNLIKE_DEV if never or (self.counts > 0).mean() < _RARE else 0.0

    def choose(self, items: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The numbers of the rows that each item sees."""
        tables = self.tables
        bags = tables.examples.bags[tables.examples.bundle[items]]
        rows, distance = tables.others(tables.table[items], bags, int(random.integers(1 << 20)))
        like_dev = random.random(len(items)) >= self.unlike_dev
        counts = np.where(like_dev, random.choice(self.counts, len(items)), random.choice(_ANY_COUNT[1:], len(items)))
        counts[random.random(len(items)) < self.blind] = 0
        draw = random.random(rows.shape)
        draw[(self.withheld[rows] & like_dev[:, None]) | (distance == np.inf)] = -1
        hidden = ((-draw).argsort(1).argsort(1) >= counts[:, None]) | (draw < _DROPPED)
        return tables.nearest(rows, np.where(hidden, np.inf, distance + 2 * random.random(rows.shape)))
