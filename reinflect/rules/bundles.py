"""Analogy between tag bundles: the forms of three seen bundles give that of an unseen one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.alignment import shared_start
from reinflect.rules.analogy import change_of

Slot = frozenset[str]

_TRIPLES = 8
_NEIGHBOURS = 40  # the seen bundles nearest to the wanted one, among which B and C are looked for


class Bundles:
    """The bundles of the training rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._counts = Counter(features(row.tags) for row in rows)
        self._tags = {features(tags): tags for tags in dict.fromkeys(row.tags for row in rows)}
        self._features = frozenset().union(*self._counts)
        self._triples: dict[Slot, list[list[str]]] = {}

    def is_new(self, tags: str) -> bool:
        return bool(self._counts) and features(tags) not in self._counts

    def has_new_feature(self, tags: str) -> bool:
        return bool(self._counts) and not features(tags) <= self._features

    def triples(self, tags: str) -> list[list[str]]:
        """Seen bundles A, B and C, such that the wanted one is to C as B is to A. Small steps come first."""
        wanted = features(tags)
        if wanted not in self._triples:
            best = sorted(self._all_triples(wanted), key=self._cost)[:_TRIPLES]
            self._triples[wanted] = [[self._tags[slot] for slot in triple] for triple in best]
        return self._triples[wanted]

    def _all_triples(self, wanted: Slot) -> Iterator[tuple[Slot, Slot, Slot]]:
        near = sorted(self._counts, key=lambda slot: len(slot ^ wanted))[:_NEIGHBOURS]
        for place, second in enumerate(near):
            for third in near[:place]:
                separate_steps = not (second ^ wanted) & (third ^ wanted)
                if separate_steps and (first := second ^ third ^ wanted) in self._counts:
                    yield first, second, third

    def _cost(self, triple: tuple[Slot, Slot, Slot]) -> float:
        first, second, third = triple
        return len(first ^ second) + len(first ^ third) + sum(1 / self._counts[slot] for slot in triple)


def fourth_terms(first: str, second: str, third: str) -> list[str]:
    """The words that are to `third` as `second` is to `first`, by a change at either end or, failing that, at both."""
    found = []
    for order in (1, -1):
        for changed, other in ((second, third), (third, second)):
            old, new, word = first[::order], changed[::order], other[::order]
            kept = shared_start(old, new)
            if word.endswith(old[kept:]):
                found.append((word.removesuffix(old[kept:]) + new[kept:])[::order])
    for changed, other in () if found else ((second, third), (third, second)):
        old, new, old_end, new_end = change_of(first, changed)
        if other.startswith(old) and other.endswith(old_end) and len(old) + len(old_end) < len(other):
            found.append(new + other.removeprefix(old).removesuffix(old_end) + new_end)
    return list(dict.fromkeys(filter(None, found)))
