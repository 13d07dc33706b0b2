"""The slot that a treebank's features mean. They leave out what a form does not show, and add what a word is."""

from collections.abc import Iterable, Sequence

from reinflect.api.matching import NOT_FINITE, UNMARKED, conflicts, dimension, omitted, overlaps, stray
from reinflect.core.tags import features
from reinflect.dictionary.words import part_of
from reinflect.formats.conllu import Converted


def fitting_slots(slots: Iterable[str], stated: Converted, closed: bool) -> list[str]:
    """The slots that the features allow. Only a `closed` model must make every distinction that they do."""
    own = [slot for slot in slots if part_of(slot) == stated.part]
    needed = stated.required - UNMARKED
    if not closed:
        made = {dimension(feature) for slot in own for feature in features(slot)}
        needed = frozenset(feature for feature in needed if dimension(feature) in made or feature in NOT_FINITE)
    is_finite = not stated.required & NOT_FINITE and bool({"mood", "person"} & set(map(dimension, stated.required)))
    return [
        slot
        for slot in own
        if all(overlaps(feature, features(slot)) for feature in needed)
        and not any(conflicts(feature, features(slot)) for feature in stated.required | stated.implied)
        and not (is_finite and features(slot) & NOT_FINITE)
    ]


def nearest_slot(fitting: Sequence[str], stated: Converted) -> str:
    """The one that adds the fewest marked features, then lacks the fewest stated ones, then comes first."""
    named = stated.required | stated.implied

    def distance(slot: str) -> tuple[int, int, int]:
        added = omitted(named | {stated.part}, features(slot))
        return len(omitted(UNMARKED, added)), len(stray(named, features(slot))), len(added)

    return min(fitting, key=distance)


def lacks_a_tense(stated: Converted) -> bool:
    """A verb with a person and nothing more is an auxiliary, whose forms are in no slot."""
    named = set(map(dimension, stated.required | stated.implied))
    return stated.part == "V" and "person" in named and not named & {"mood", "tense", "finiteness"}
