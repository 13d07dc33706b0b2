"""What the members and the analogies say of each candidate, as the ranker reads it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from reinflect.core.rows import Row
from reinflect.neural.decoding.ranker import ClueTable, Ranker

# Each clue's weight in a model without dev rows. They are near the fits on many dev sets.
_OF_MEMBERS = {
    "rightward": 0.3,  # the mean log-probability, by the members that read from left to right
    "leftward": 0.15,
    "mixture": 0,  # the log of the members' mean probability
    "certainty": 0.35,  # of that mean
}
OF_ANALOGIES = {
    "ending": 0.3,  # the vote of the lemmas that end alike
    "beginning": -0.1,
    "known": 2.4,  # the vote of the lemma's own known forms
    "analogous": 0.1,  # whether it got any vote
    "own_affix": -0.1,  # these three are `Analogy.precedent`
    "other_affix": -0.6,
    "borrowed_affix": -0.8,
}
_OF_FORMS = {"unchanged": 0, "length": 0}
DEFAULT = Ranker({**_OF_MEMBERS, **OF_ANALOGIES, **_OF_FORMS, "other": -1.2})  # the last is for "none of these"
PULL = dict.fromkeys(DEFAULT.weights, 4.0) | {"other": 0.2}  # towards those, which matters with few dev rows
_FLOOR = -30.0  # a log-probability counts for a tenth below this


def ranker(weights: Mapping[str, float]) -> Ranker:
    """The ranker with a model's stored weights, if it has any."""
    return Ranker({clue: weights.get(clue, 0) for clue in DEFAULT.weights}) if weights else DEFAULT


def certainty(scores: np.ndarray) -> np.ndarray:
    """Minus the log of what log-probabilities leave of 1, which tells 0.99 from 0.9999 where they hardly differ."""
    return -np.log(np.clip(-np.expm1(scores), 1e-5, 1))


def tables(
    candidates: Sequence[Row], sizes: np.ndarray, scores: np.ndarray, mirrored: np.ndarray, analogies: np.ndarray
) -> list[ClueTable]:
    """A table for each item, which has `sizes` of the candidates.

    `scores` are log-probabilities [member, candidate], and `analogies` holds `OF_ANALOGIES` [candidate, clue].
    """
    lengths, unchanged = np.array([(len(form), form == lemma) for lemma, form, _ in candidates]).T
    scores = np.maximum(scores, _FLOOR + (scores - _FLOOR) / 10)
    sides = [scores[mirrored == side].mean(0) if (mirrored == side).any() else scores.mean(0) for side in (False, True)]
    mixture = np.logaddexp.reduce(scores) - np.log(len(scores))
    item, ends = np.repeat(np.arange(len(sizes)), sizes), (sizes + 1).cumsum()
    best = np.lexsort((mixture, item))[sizes.cumsum() - 1]
    lines = np.zeros((ends[-1], len(DEFAULT.weights)))
    columns = [*sides, mixture, certainty(mixture), analogies, unchanged, lengths - lengths[best][item]]
    lines[np.arange(len(item)) + item, :-1] = np.column_stack(columns)
    lines[ends - 1, -1] = 1
    return [lines[start:end] for start, end in pairwise([0, *ends.tolist()])]
