"""The slot that a treebank's features mean. They leave out what a form does not show, and add what a word is."""

from collections.abc import Collection, Iterable, Sequence

from reinflect.api.matching import NOT_FINITE, UNMARKED, conflicts, dimension, omitted, overlaps, stray
from reinflect.core.tags import features
from reinflect.dictionary.words import part_of
from reinflect.formats.conllu import Converted, convert, is_universal


def for_word(tags: str, parts: Collection[str], inherent: Collection[str]) -> str:
    """A token's features, for a lemma that is known as these parts of speech.

    `mejor` is a comparative already, so `Degree=Cmp` asks nothing of it. A participle that is its own lemma inflects as
    the adjective that it is.
    """
    name, *pairs = (piece.strip() for piece in tags.split("|"))
    if "VerbForm=Part" in pairs and "ADJ" in parts and "V" not in parts:
        name = "ADJ"
    return "|".join([name, *("_" if pair in inherent else pair for pair in pairs)])


def exact_cell(cells: Iterable[str], tags: str) -> str:
    """The cell that has just the features of the tags, if there is one."""
    asked = features(tags.upper())
    if is_universal(tags):
        stated = convert(tags)
        asked = stated.required | {"AUX" if tags.strip().upper().startswith("AUX") else stated.part}
    return next((cell for cell in cells if features(cell) == asked), "")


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
