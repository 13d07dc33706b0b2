"""Ways to split rows into train, dev and test, and how far the parts then overlap."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import by_item, item, nfc
from reinflect.core.tags import features

SplitBy = Literal["lemma", "row", "bundle", "frequency"]


class Overlap(NamedTuple):
    """How many items have a lemma and a bundle that training rows have too."""

    both: int
    lemma_only: int
    bundle_only: int
    neither: int


def split_by_lemma(rows: Sequence[Row], shares: Sequence[float], seed: int = 1) -> list[list[Row]]:
    """One part a share, such as `(0.7, 0.1, 0.2)`, each with at least one lemma and with its rows in input order.

    Which lemmas go where depends on the seed and the set of lemmas, not on the order of the rows.
    """
    return _split_at_random(rows, lambda row: nfc(row.lemma), "lemmas", shares, seed)


def split_by_bundle(rows: Sequence[Row], shares: Sequence[float], seed: int = 1) -> list[list[Row]]:
    """As `split_by_lemma`, keeping the rows of a bundle together."""
    return _split_at_random(rows, _bundle, "bundles", shares, seed)


def split_by_item(rows: Sequence[Row], shares: Sequence[float], seed: int = 1) -> list[list[Row]]:
    """As `split_by_lemma`, keeping only an item's variants together, since one would give the other away."""
    return _split_at_random(rows, _item, "items", shares, seed)


def split_by_frequency(
    rows: Sequence[Row], shares: Sequence[float], seed: int, counts: Mapping[Row, float]
) -> list[list[Row]]:
    """Draw items one by one in proportion to their counts, so the first part gets the words that a learner meets first.

    Each item waits a random time at the rate of its count, which is such a draw without replacement.
    """
    totals: defaultdict[str, float] = defaultdict(float)
    for row in rows:
        totals[_item(row)] += counts.get(row, 0)
    chance = random.Random(seed)
    items = sorted(totals)
    chance.shuffle(items)  # the order of those that were never counted, which come last
    items.sort(key=lambda name: chance.expovariate(totals[name]) if totals[name] else math.inf)
    return _deal(rows, _item, items, "items", shares)


def overlap(train: Iterable[Row], held_out: Iterable[Row]) -> Overlap:
    seen = set(map(item, train))
    lemmas, bundles = {lemma for lemma, _ in seen}, {bundle for _, bundle in seen}
    found = Counter((lemma in lemmas, bundle in bundles) for lemma, bundle in by_item(held_out))
    return Overlap(found[True, True], found[True, False], found[False, True], found[False, False])


def _bundle(row: Row) -> str:
    return ";".join(sorted(features(nfc(row.tags))))


def _item(row: Row) -> str:
    return f"{nfc(row.lemma)}\t{_bundle(row)}"


def _split_at_random(
    rows: Sequence[Row], group_of: Callable[[Row], str], unit: str, shares: Sequence[float], seed: int
) -> list[list[Row]]:
    groups = sorted(set(map(group_of, rows)))
    random.Random(seed).shuffle(groups)
    return _deal(rows, group_of, groups, unit, shares)


def _deal(
    rows: Sequence[Row], group_of: Callable[[Row], str], groups: Sequence[str], unit: str, shares: Sequence[float]
) -> list[list[Row]]:
    """Give the first groups to the first part, the next to the second, and so on."""
    if len(groups) < len(shares):
        raise ReinflectError(f"A split in {len(shares)} parts needs {len(shares)} {unit}; there are {len(groups)}.")
    sizes = [max(1, round(len(groups) * share / sum(shares))) for share in shares]
    while excess := sum(sizes) - len(groups):
        sizes[sizes.index(max(sizes))] -= 1 if excess > 0 else -1
    side = dict(zip(groups, (part for part, size in enumerate(sizes) for _ in range(size)), strict=True))
    parts: list[list[Row]] = [[] for _ in shares]
    for row in rows:
        parts[side[group_of(row)]].append(row)
    return parts
