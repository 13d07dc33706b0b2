"""What is said of each candidate, as the ranker reads it. The weights here are near the fits on many dev sets."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reinflect.core.rows import Row
from reinflect.neural.decoding.member import Member
from reinflect.neural.decoding.ranker import ClueTable, Ranker
from reinflect.rules.likeness import LikenessClues
from reinflect.rules.word_list import ListClues


class FormClues(NamedTuple):
    """What the training forms say of one candidate. Each default is the clue's weight in a model without dev rows."""

    ending: float = 0.3  # the vote of the lemmas that end alike
    beginning: float = -0.1
    known: float = 2.4  # the vote of the lemma's own known forms
    analogous: float = 0.1  # whether it got any of those votes
    own_affix: float = -0.1  # these three are `Analogy.precedent`
    other_affix: float = -0.6
    borrowed_affix: float = -0.8
    repeats: float = 1  # the vote of the templates that repeat a stretch of the lemma
    always_repeats: float = 14  # the same to the fourth power: a network's doubt of such a form then says nothing
    bundles: float = 1.5  # for a new bundle: the vote by analogy between bundles
    any_bundles: float = 1.4  # whether it got any
    other_slot: float = -0.75  # whether it is the form of one of those bundles
    corrected: float = 2.55  # these two are `FromKnown`
    confirmed: float = 2
    any_corrected: float = 0.75
    kin: float = 1.5  # the log of 1 and its votes from other words with the same stem


_OF_MEMBERS = {
    "rightward": 0.3,  # the mean log-probability, by the members that read from left to right
    "leftward": 0.15,
    "mixture": 0,  # the log of the members' mean probability
    "certainty": 0.35,  # of that mean
    "helped": 0,  # how much higher the members that keep much of other languages score it than the rest
}
_OF_LIKENESS = LikenessClues(odd_runs=0, odd_in_slot=0, seen_stem=0.2, seen_end=0.15, rhyme=0.2)
_OF_FORMS = FormClues()._asdict() | _OF_LIKENESS._asdict()
_SHARED = {**_OF_MEMBERS, **_OF_FORMS, "unchanged": 0, "length": 0, "other": -0.8}  # the last is "none of these"


class Situation(NamedTuple):
    """What sets an item apart. In each situation, every clue has a further weight that is added to its own."""

    new_bundle: bool  # training lacked its bundle
    new_feature: bool
    known_forms: bool  # its lemma has some


_NEW_BUNDLE = {"rightward": -0.13, "certainty": -0.08, "odd_runs": -0.2, "unchanged": 1, "length": 0.15, "other": 1.8}
_NEW_FEATURE = {"unchanged": 1.0, "other": 1.0}
_KNOWN_FORMS = {  # what follows from the lemma alone then counts for less
    **{"rightward": -0.17, "leftward": -0.05, "mixture": -0.12, "ending": -1.55, "rhyme": -1.35, "own_affix": -1.05},
    **{"analogous": 2.2, "odd_runs": -0.2, "odd_in_slot": -0.9, "unchanged": -0.3, "other": 1.55},
}
_ADDED = {"new_bundle": _NEW_BUNDLE, "new_feature": _NEW_FEATURE, "known_forms": _KNOWN_FORMS}
_OF_LIST = ListClues(
    has_list=-1.6,
    is_lemma=2.1,
    listed=0,
    commonness=0.5,
    commoner=-1.2,
    missing=-0.6,
    rhymes=0.2,
    new_start=-0.45,
    listed_end=1.2,
    stem_listed=0.75,
    stem_missing=-0.7,
)._asdict()
_IN_SITUATIONS = {f"{name}.{clue}": _ADDED[name].get(clue, 0) for name in Situation._fields for clue in _SHARED}
DEFAULT = Ranker(_SHARED | _IN_SITUATIONS | _OF_LIST)
PULL = {
    **{clue: 10.0 if clue.startswith("known_forms.") else 2.0 for clue in DEFAULT.weights},
    **{clue: 0.2 for clue in DEFAULT.weights if clue.endswith("other") or clue == "new_feature.unchanged"},
}
"""How firmly a fit is held to the default weights, which matters with few dev rows."""

_WITHOUT_FORMS = _SHARED.keys() - _OF_FORMS | {"corrected", "confirmed", "any_corrected"}
NEEDS_FORMS = np.array([clue.removeprefix("known_forms.") not in _WITHOUT_FORMS for clue in DEFAULT.weights])
_OF_FORMAT_2 = {clue: _SHARED[clue] for clue in (*_OF_MEMBERS, *FormClues._fields[:7])} | {"other": -1.2}
_FLOOR = -30.0  # a log-probability counts for a tenth below this


def ranker(weights: Mapping[str, float]) -> Ranker:
    """The ranker with a model's stored weights. Before format 3, a model without dev rows stored none."""
    weights = weights or _OF_FORMAT_2
    return Ranker({**dict.fromkeys(DEFAULT.weights, 0), **_OF_LIST, **weights})


def certainty(scores: np.ndarray) -> np.ndarray:
    """Minus the log of what log-probabilities leave of 1, which tells 0.99 from 0.9999 where they hardly differ."""
    return -np.log(np.clip(-np.expm1(scores), 1e-5, 1))


def of_members(members: Sequence[Member], scores: np.ndarray) -> np.ndarray:
    """A line for each candidate, from log-probabilities [member, candidate]."""
    scores = np.maximum(scores, _FLOOR + (scores - _FLOOR) / 10)

    def means_by(flags: Sequence[bool]) -> list[np.ndarray]:
        """Over the members without a flag, and over those with it. All stand in for a side that has none."""
        sides = [np.array(flags) == side for side in (False, True)]
        return [scores[side].mean(0) if side.any() else scores.mean(0) for side in sides]

    rightward, leftward = means_by([member.mirrored for member in members])
    unhelped, helped = means_by([member.helped for member in members])
    mixture = np.logaddexp.reduce(scores) - np.log(len(scores))
    return np.column_stack([rightward, leftward, mixture, certainty(mixture), helped - unhelped])


def tables(
    candidates: Sequence[Row],
    sizes: np.ndarray,
    by_members: np.ndarray,
    of_forms: Sequence[tuple[float, ...]],
    of_list: Sequence[ListClues],
    situations: Sequence[Situation],
) -> list[ClueTable]:
    """A table for each item, which has `sizes` of the candidates.

    `of_forms` are each one's `FormClues`, followed by its `LikenessClues`.
    `of_list` is empty without a word list.
    """
    lengths, unchanged = np.array([(len(form), form == lemma) for lemma, form, _ in candidates]).T
    item, ends = np.repeat(np.arange(len(sizes)), sizes), (sizes + 1).cumsum()
    mixture = by_members[:, list(_OF_MEMBERS).index("mixture")]
    best = np.lexsort((mixture, item))[sizes.cumsum() - 1]
    columns = [by_members, np.array(of_forms, float), unchanged, lengths - lengths[best][item]]
    own_lines = np.arange(len(item)) + item  # each item's last line is for "none of these"
    shared, listed = np.zeros((ends[-1], len(_SHARED))), np.zeros((ends[-1], len(_OF_LIST)))
    shared[own_lines, :-1] = np.column_stack(columns)
    shared[ends - 1, -1] = 1
    if of_list:
        listed[own_lines] = of_list
    holding = np.repeat(situations, sizes + 1, 0).T[..., None]
    lines = np.hstack([shared, *(shared * holding), listed])
    return [lines[start:end] for start, end in pairwise([0, *ends.tolist()])]
