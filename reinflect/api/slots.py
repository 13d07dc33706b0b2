"""Finding a model's slot from tags as people write them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.schema import DIMENSION
from reinflect.core.tags import features, language, with_language
from reinflect.dictionary.words import part_of
from reinflect.formats.conllu import Converted, convert, is_universal, part_of_token

log = logging.getLogger(__name__)

_PART = "part of speech"
_SHOWN = 6
_REMEMBERED = 1 << 14
_UNMARKED = frozenset(["NOM", "INDF", "MASC", "SG", "3", "IND", "PRS", "POS", "ACT", "FIN"])
"""What a slot is taken to have where it names no feature of that dimension, and so is a token."""


class Bundle(NamedTuple):
    """A slot as the model spells it, and the optional feature that came with it."""

    slot: str
    hint: str = ""
    token: bool = False  # a treebank's features asked for it: one word is wanted, and a tagger chose the gender

    @property
    def tags(self) -> str:
        return f"{self.slot};{self.hint}" if self.hint else self.slot


class Change(NamedTuple):
    """Features that replace those of a form."""

    part: str  # the form's part of speech, if the user named it
    required: frozenset[str]
    implied: frozenset[str] = frozenset()
    token: bool = False


@lru_cache(maxsize=1 << 14)
def without_language(tags: str) -> str:
    """Undo `with_language`."""
    return tags.replace(with_language("", language(tags)), "")


@lru_cache(maxsize=1 << 14)
def _values(feature: str) -> frozenset[str]:
    return frozenset(feature.casefold().split("/"))


def _stray(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features asked for that none on offer covers. Case is ignored, and `GEN/DAT` covers `DAT`."""
    return [feature for feature in asked if not any(_values(feature) <= _values(other) for other in offered)]


def _omitted(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features on offer that were not asked for."""
    return [other for other in offered if not any(_values(feature) <= _values(other) for feature in asked)]


class Selection:
    """Features that a reading must have. Calling it tells whether tags have them."""

    def __init__(self, asked: frozenset[str]) -> None:
        self._asked = asked
        self.part = part_of(";".join(asked).upper())
        self._judged: dict[str, bool] = {}

    def __call__(self, tags: str) -> bool:
        if tags not in self._judged:
            self._judged[tags] = not _stray(self._asked, features(tags) | {part_of(tags)})
        return self._judged[tags]


def _dimension(feature: str) -> str:
    return DIMENSION.get(feature.partition("/")[0], feature)


def _overlaps(feature: str, offered: Iterable[str]) -> bool:
    return any(_values(feature) & _values(other) for other in offered)


def _conflicts(feature: str, offered: Iterable[str]) -> bool:
    """Whether a slot has another value of the feature's dimension, and not this one."""
    rivals = [other for other in offered if _dimension(other) == _dimension(feature)]
    return bool(rivals) and not _overlaps(feature, rivals)


class Slots:
    """The bundles that a model knows. An open model also answers for a new combination of their features."""

    def __init__(self, slots: Sequence[str], hints: Mapping[str, Sequence[str]], closed: bool) -> None:
        self._by_features: dict[frozenset[str], str] = {}
        for slot in slots:
            self._by_features.setdefault(features(slot), slot)
        self._hints, self._closed = hints, closed
        self.features = frozenset().union(*self._by_features, *hints.values())
        self._resolved: dict[str, Bundle | str] = {}  # or the refusal, since a batch may repeat faulty tags
        self.having = lru_cache(maxsize=_REMEMBERED)(self._having)
        self.selection = lru_cache(maxsize=_REMEMBERED)(self._selection)

    def __contains__(self, tags: str) -> bool:
        return features(tags) in self._by_features

    def spelled(self, tags: str) -> str:
        """The tags in the model's own order, if they are exactly a slot's."""
        return self._by_features.get(features(tags), tags)

    def resolve(self, tags: str, quietly: bool = False) -> Bundle:
        """The one slot that tags mean. A new combination of features gets one warning, unless asked `quietly`."""
        if not isinstance(tags, str):
            raise ReinflectError(f"The tags are {tags!r:.40}, which is not text.")
        found = self._resolved.get(tags)
        if found is None:
            try:
                found = self._resolve(tags)
                if not quietly and self._by_features and found.slot not in self:
                    log.warning("The model never saw the tags %s together, so its answer is less sure.", tags)
            except ReinflectError as error:
                found = str(error)
            if len(self._resolved) < _REMEMBERED:
                self._resolved[tags] = found
        if isinstance(found, str):
            raise ReinflectError(found)
        return found

    def _having(self, tags: str = "") -> list[Bundle]:
        """The slots that have every feature of `tags`, in table order."""
        if is_universal(tags) and tags not in self.features:
            stated = convert(tags)
            return [
                Bundle(slot, self._hint(stated))
                for slot in self._fitting(tags, stated)
                if not _stray(stated.required & self._features_of(stated.part), features(slot))
            ]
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

    def _selection(self, tags: str) -> Selection:
        """From a part of speech, or more tags."""
        if is_universal(tags) and "|" in tags:
            stated = convert(tags)
            return Selection(stated.required - _UNMARKED | {stated.part})
        asked = frozenset(map(part_of_token, features(tags)))
        if not all(DIMENSION.get(feature.upper()) == _PART for feature in asked):
            self._refuse_unknown(";".join(sorted(asked)))
        return Selection(asked)

    def change(self, tags: str) -> Change:
        """Features to put in place of a form's own."""
        if not isinstance(tags, str) or not features(tags):
            raise ReinflectError("Give the features to change, such as SG or 'PST;3'.")
        if is_universal(tags) and tags not in self.features:
            named = "=" not in tags.partition("|")[0]
            stated = convert(tags if named else f"VERB|{tags}")
            return Change(stated.part if named else "", stated.required, stated.implied, token=True)
        self._refuse_unknown(tags)
        spelled = frozenset(map(self._spell, features(tags)))
        parts = {feature for feature in spelled if DIMENSION.get(feature) == _PART and "." not in feature}
        return Change(min(parts, default=""), spelled - parts)

    def changed(self, tags: str, change: Change) -> Bundle | None:
        """The slot that has the new features and differs least from `tags`, if that part of speech has one."""
        part = part_of(tags)
        hints = self._hints.get(part, ())
        old = features(tags) - set(hints)
        hint = next((own for new in (change.required, features(tags)) for own in hints if own in new), "")
        needed = change.required - set(hints)

        def distance(offered: frozenset[str]) -> tuple[int, int, int, int]:
            added = offered - old - needed - change.implied
            contradicted = sum(_conflicts(feature, offered) for feature in change.implied)
            return contradicted, len(old - offered), len(_omitted(_UNMARKED | {"PFV"}, added)), len(added)

        fitting = [
            offered
            for offered, slot in self._by_features.items()
            if part_of(slot) == part and all(_overlaps(feature, offered) for feature in needed)
        ]
        return Bundle(self._by_features[min(fitting, key=distance)], hint, change.token) if fitting else None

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
        if is_universal(tags):
            return self._resolve_token(tags)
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
        return Bundle(tags if spelled_out == given else ";".join(sorted(spelled_out)))

    def _resolve_token(self, tags: str) -> Bundle:
        """Treebanks leave out what a form does not show, so the slot that adds the least is meant."""
        stated = convert(tags)
        named = stated.required | stated.implied
        dimensions = set(map(_dimension, named))
        if stated.part == "V" and "person" in dimensions and not dimensions & {"mood", "tense", "finiteness"}:
            raise self._error(stated.tags, f"A mood or a tense is missing from {tags!r}, which are the tags")

        def distance(slot: str) -> tuple[int, int, int]:
            added = _omitted(named | {stated.part}, features(slot))
            return len(_omitted(_UNMARKED, added)), len(_stray(named, features(slot))), len(added)

        return Bundle(min(self._fitting(tags, stated), key=distance), self._hint(stated), token=True)

    def _fitting(self, tags: str, stated: Converted) -> list[str]:
        """The slots that a treebank's features allow. An open model need not make every distinction that they do."""
        needed = stated.required - _UNMARKED
        if not self._closed:
            made = {_dimension(feature) for feature in self._features_of(stated.part)}
            needed = frozenset(feature for feature in needed if _dimension(feature) in made or "." in feature)
        fitting = [
            slot
            for offered, slot in self._by_features.items()
            if part_of(slot) == stated.part
            and all(_overlaps(feature, offered) for feature in needed)
            and not any(_conflicts(feature, offered) for feature in stated.required | stated.implied)
        ]
        if not fitting:
            raise self._error(stated.tags, f"No slot has the features {tags!r}, which are the tags")
        return fitting

    def _features_of(self, part: str) -> frozenset[str]:
        return frozenset().union(*(offered for offered, slot in self._by_features.items() if part_of(slot) == part))

    def _hint(self, stated: Converted) -> str:
        return next((hint for hint in self._hints.get(stated.part, ()) if hint in stated.implied), "")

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
