"""Finding a model's slot from tags as people write them."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reinflect.api.matching import UNMARKED, dimension, omitted, overlaps, stray, values
from reinflect.api.tokens import fitting_slots, lacks_a_tense, nearest_slot
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.tags import features, language, with_language
from reinflect.dictionary.words import part_of
from reinflect.formats.conllu import convert, is_universal, part_of_token

log = logging.getLogger(__name__)

_SHOWN = 6
_REMEMBERED = 1 << 14


class Bundle(NamedTuple):
    """A slot as the model spells it, and the optional feature that came with it."""

    slot: str
    hint: str = ""
    token: bool = False  # a treebank's features asked for it: one word is wanted, and a tagger chose the gender

    @property
    def tags(self) -> str:
        return f"{self.slot};{self.hint}" if self.hint else self.slot


@lru_cache(maxsize=1 << 14)
def without_language(tags: str) -> str:
    """Undo `with_language`."""
    return tags.replace(with_language("", language(tags)), "")


class Selection:
    """Features that a reading must have. Calling it tells whether tags have them."""

    def __init__(self, asked: frozenset[str]) -> None:
        self._asked = asked
        self.part = part_of(";".join(asked).upper())
        self._judged: dict[str, bool] = {}

    def __call__(self, tags: str) -> bool:
        if tags not in self._judged:
            self._judged[tags] = not stray(self._asked, features(tags) | {part_of(tags)})
        return self._judged[tags]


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

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_features.values())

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
            fitting, hint = self._token_slots(tags)
            shown = [
                feature for feature in convert(tags).required if any(overlaps(feature, features(s)) for s in fitting)
            ]
            return [Bundle(slot, hint) for slot in fitting if not stray(shown, features(slot))]
        found = [
            Bundle(slot, hint)
            for offered, slot in self._by_features.items()
            for asked, hint in self._readings(features(tags), slot)
            if not stray(asked, offered | {part_of(slot)})
        ]
        if tags and not found:
            self._refuse_unknown(tags)
            raise self._error(tags, "No slot has all of the features")
        return found

    def _selection(self, tags: str) -> Selection:
        """From a part of speech, or more tags."""
        if is_universal(tags) and "|" in tags:
            stated = convert(tags)
            return Selection(stated.required - UNMARKED | {stated.part})
        asked = frozenset(map(part_of_token, features(tags)))
        if not all(dimension(feature) == "part of speech" for feature in asked):
            if len(asked) == 1 and stray(asked, self.features):
                parts = ", ".join(dict.fromkeys(filter(None, map(part_of, self)))) or "none"
                raise ReinflectError(f"{tags!r} is no part of speech. The model's tables are of: {parts}.")
            self._refuse_unknown(";".join(sorted(asked)))
        return Selection(asked)

    def spelled_features(self, tags: str) -> frozenset[str]:
        """Single features as the model spells them. One that it does not know is refused."""
        self._refuse_unknown(tags)
        return frozenset(map(self._spell, features(tags)))

    def _readings(self, asked: frozenset[str], slot: str) -> list[tuple[frozenset[str], str]]:
        """The features as they are, then without each that could be a hint for this slot."""
        hints = self._hints.get(part_of(slot), ())
        return [
            (asked, ""),
            *((asked - {feature}, hint) for hint in hints for feature in asked if values(feature) == values(hint)),
        ]

    def _resolve(self, tags: str) -> Bundle:
        given = features(tags)
        if not given:
            raise ReinflectError("The tags are empty.")
        if given in self._by_features or not self._by_features:  # a baseline's file may list no slots
            return Bundle(self.spelled(tags))
        if is_universal(tags):
            fitting, hint = self._token_slots(tags)
            return Bundle(nearest_slot(fitting, convert(tags)), hint, token=True)
        matches = [
            Bundle(slot, hint)
            for offered, slot in self._by_features.items()
            for asked, hint in self._readings(given, slot)
            if not stray(asked, offered) and not omitted(asked, offered)
        ]
        if len(matches) > 1:  # `gen` means `GEN` before it means `GEN/DAT`
            spelled = set(map(values, given))
            matches = [match for match in matches if set(map(values, features(match.tags))) == spelled] or matches
        if len(matches) == 1:
            return matches[0]
        self._refuse_unknown(tags)
        if matches or any(
            not stray(asked, offered)
            for offered, slot in self._by_features.items()
            for asked, _ in self._readings(given, slot)
        ):
            raise self._error(tags, "Something is missing from the tags")
        spelled_out = frozenset(map(self._spell, given))
        if self._closed or self._contradicts(spelled_out):
            raise self._error(tags, "No slot has the tags")
        return Bundle(tags if spelled_out == given else ";".join(sorted(spelled_out)))

    def _token_slots(self, tags: str) -> tuple[list[str], str]:
        """The slots that a treebank's features allow, and the hint among them."""
        stated = convert(tags)
        if lacks_a_tense(stated):
            raise self._error(stated.tags, f"A mood or a tense is missing from {tags!r}, which are the tags")
        fitting = fitting_slots(self, stated, self._closed)
        if not fitting:
            raise self._error(stated.tags, f"No slot has the features {tags!r}, which are the tags")
        return fitting, next((hint for hint in self._hints.get(stated.part, ()) if hint in stated.implied), "")

    def _spell(self, feature: str) -> str:
        covering = (other for other in self.features if values(feature) <= values(other))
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
        if unknown := stray(features(tags), self.features | set(filter(None, map(part_of, self.features)))):
            feature = min(unknown)
            raise self._error(tags, f"The model knows no feature {feature!r} in", suggest(feature, self.features))

    def _error(self, tags: str, fault: str, advice: str = "") -> ReinflectError:
        asked = features(tags)
        distances = {
            slot: min(
                (len(stray(rest, offered)), len(omitted(rest, offered))) for rest, _ in self._readings(asked, slot)
            )
            for offered, slot in self._by_features.items()
        }
        ranked = sorted(distances, key=distances.__getitem__)
        nearest = [slot for slot in ranked if distances[slot] == distances[ranked[0]]]
        more = f" and {len(nearest) - _SHOWN} more" if len(nearest) > _SHOWN else ""
        return ReinflectError(
            f"{fault} {tags!r}.{advice} Nearest slots: {', '.join(nearest[:_SHOWN]) or 'none'}{more}."
        )
