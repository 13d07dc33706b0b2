"""Endings that settle a form: each of many training lemmas with that ending changes alike in that slot."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.analogy import Edges, by_slot, change_of

_LEAST_LEMMAS = 32
_LONGEST_ENDING = 6

Affixes = Sequence[str]
"""What a form has in front of the lemma, and in place of its ending."""


@dataclass(frozen=True)
class SettledEndings:
    """By bundle and ending, the affixes of the form. Such a form needs no network."""

    affixes: Mapping[str, Mapping[str, Affixes]] = field(default_factory=dict)

    @classmethod
    def learnt(cls, rows: Sequence[Row]) -> "SettledEndings":
        found = {
            own[0].tags: dict(_settled([(lemma, change_of(lemma, form)) for lemma, form, _ in own], 1))
            for own in by_slot(dict.fromkeys(rows)).values()
            if len(own) >= _LEAST_LEMMAS
        }
        return cls({tags: endings for tags, endings in found.items() if endings})

    def forms(self, rows: Sequence[Row]) -> dict[int, str]:
        """By their places, the forms of those rows that are settled. A lemma of several words never is."""
        by_tags = {tags: self._by_slot.get(features(tags)) for tags in {row.tags for row in rows}}
        found = {}
        for place, (lemma, _, tags) in enumerate(rows):
            if (endings := by_tags[tags]) and " " not in lemma:
                for size in range(1, min(len(lemma) - 1, _LONGEST_ENDING + 1)):
                    if affixes := endings.get(lemma[-size:]):
                        found[place] = affixes[0] + lemma[:-size] + affixes[1]
                        break
        return found

    @cached_property
    def _by_slot(self) -> dict[frozenset[str], Mapping[str, Affixes]]:
        return {features(tags): endings for tags, endings in self.affixes.items()}


def _settled(changes: Sequence[tuple[str, Edges]], size: int) -> Iterator[tuple[str, Affixes]]:
    """Among lemmas with their changes: the shortest endings, from `size` letters on, under which all change alike."""
    by_ending: dict[str, list[tuple[str, Edges]]] = defaultdict(list)
    for lemma, change in changes:
        by_ending[lemma[-size:]].append((lemma, change))
    for ending, own in by_ending.items():
        if len(own) >= _LEAST_LEMMAS and len(ending) == size:
            (old, new, old_end, new_end), *others = {change for _, change in own}
            if not others and not old and len(old_end) <= size:
                yield ending, (new, ending.removesuffix(old_end) + new_end)
            elif size < _LONGEST_ENDING:
                yield from _settled(own, size + 1)
