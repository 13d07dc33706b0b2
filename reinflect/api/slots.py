"""Finding a model's slot from tags as people write them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.schema import part_of_speech
from reinflect.core.tags import features, language, with_language

log = logging.getLogger(__name__)

_SHOWN = 6


class Bundle(NamedTuple):
    """A slot as the model spells it, and the optional feature that came with it."""

    slot: str
    hint: str = ""

    @property
    def tags(self) -> str:
        return f"{self.slot};{self.hint}" if self.hint else self.slot


@lru_cache(maxsize=1 << 14)
def without_language(tags: str) -> str:
    """Undo `with_language`."""
    return tags.replace(with_language("", language(tags)), "")


@lru_cache(maxsize=1 << 14)
def part_of(tags: str) -> str:
    """The part of speech whose table a slot is in: `V` for `V.PTCP;PST` too, and empty for private labels."""
    return part_of_speech(tags).partition(".")[0]


@lru_cache(maxsize=1 << 14)
def _values(feature: str) -> frozenset[str]:
    return frozenset(feature.casefold().split("/"))


def _stray(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features asked for that none on offer covers. Case is ignored, and `GEN/DAT` covers `DAT`."""
    return [feature for feature in asked if not any(_values(feature) <= _values(other) for other in offered)]


def _omitted(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features on offer that were not asked for."""
    return [other for other in offered if not any(_values(feature) <= _values(other) for feature in asked)]


class Slots:
    """The bundles that a model knows. An open model also answers for a new combination of their features."""

    def __init__(self, slots: Sequence[str], hints: Mapping[str, Sequence[str]], closed: bool) -> None:
        self._by_features: dict[frozenset[str], str] = {}
        for slot in slots:
            self._by_features.setdefault(features(slot), slot)
        self._hints, self._closed = hints, closed
        self.features = frozenset().union(*self._by_features, *hints.values())
        self.resolve = lru_cache(maxsize=1 << 14)(self._resolve)

    def __contains__(self, tags: str) -> bool:
        return features(tags) in self._by_features

    def spelled(self, tags: str) -> str:
        """The tags in the model's own order, if they are exactly a slot's."""
        return self._by_features.get(features(tags), tags)

    def having(self, tags: str = "") -> list[Bundle]:
        """The slots that have every feature of `tags`, in table order."""
        found = [
            Bundle(slot, hint)
            for offered, slot in self._by_features.items()
            for asked, hint in self._readings(features(tags), slot)
            if not _stray(asked, offered | {part_of(slot)})
        ]
        if tags and not found:
            self._refuse_unknown(tags)
            raise self._error(tags, "No slot has all of the features")
        return found

    def _readings(self, asked: frozenset[str], slot: str) -> list[tuple[frozenset[str], str]]:
        """The features as they are, then without each that could be a hint for this slot."""
        hints = self._hints.get(part_of(slot), ())
        return [
            (asked, ""),
            *((asked - {feature}, hint) for hint in hints for feature in asked if _values(feature) == _values(hint)),
        ]

    def _resolve(self, tags: str) -> Bundle:
        given = features(tags)
        if not given:
            raise ReinflectError("The tags are empty.")
        if given in self._by_features or not self._by_features:  # a baseline's file may list no slots
            return Bundle(self.spelled(tags))
        matches = [
            Bundle(slot, hint)
            for offered, slot in self._by_features.items()
            for asked, hint in self._readings(given, slot)
            if not _stray(asked, offered) and not _omitted(asked, offered)
        ]
        if len(matches) > 1:  # `gen` means `GEN` before it means `GEN/DAT`
            spelled = set(map(_values, given))
            matches = [match for match in matches if set(map(_values, features(match.tags))) == spelled] or matches
        if len(matches) == 1:
            return matches[0]
        self._refuse_unknown(tags)
        if matches or any(
            not _stray(asked, offered)
            for offered, slot in self._by_features.items()
            for asked, _ in self._readings(given, slot)
        ):
            raise self._error(tags, "Something is missing from the tags")
        spelled_out = frozenset(map(self._spell, given))
        if self._closed or self._contradicts(spelled_out):
            raise self._error(tags, "No slot has the tags")
        log.warning("The model never saw the tags %s together, so its answer is less sure.", tags)
        return Bundle(tags if spelled_out == given else ";".join(sorted(spelled_out)))

    def _spell(self, feature: str) -> str:
        covering = (other for other in self.features if _values(feature) <= _values(other))
        return min(covering, key=lambda other: (other != feature, len(other), other), default=feature)

    def _contradicts(self, asked: frozenset[str]) -> bool:
        """Whether two features never meet in a slot and replace each other between two slots, as `SG` and `PL` do."""
        return any(
            not any({first, second} <= offered for offered in self._by_features)
            and any(
                offered - {first} | {second} in self._by_features for offered in self._by_features if first in offered
            )
            for first in asked
            for second in asked
            if first < second
        )

    def _refuse_unknown(self, tags: str) -> None:
        if unknown := _stray(features(tags), self.features | set(filter(None, map(part_of, self.features)))):
            feature = min(unknown)
            raise self._error(tags, f"The model knows no feature {feature!r} in", suggest(feature, self.features))

    def _error(self, tags: str, fault: str, advice: str = "") -> ReinflectError:
        asked = features(tags)
        distances = {
            slot: min(
                (len(_stray(rest, offered)), len(_omitted(rest, offered))) for rest, _ in self._readings(asked, slot)
            )
            for offered, slot in self._by_features.items()
        }
        ranked = sorted(distances, key=distances.__getitem__)
        nearest = [slot for slot in ranked if distances[slot][0] == distances[ranked[0]][0]]
        more = f" and {len(nearest) - _SHOWN} more" if len(nearest) > _SHOWN else ""
        return ReinflectError(
            f"{fault} {tags!r}.{advice} Nearest slots: {', '.join(nearest[:_SHOWN]) or 'none'}{more}."
        )
