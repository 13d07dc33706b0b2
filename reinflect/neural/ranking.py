"""Turning what the members and the analogies say of a row's candidates into calibrated probabilities."""

from collections.abc import Mapping, Sequence

import numpy as np

from reinflect.data.rows import Row

ANALOGY_CLUES = ("ending", "beginning", "known", "analogous", "own_affix", "other_affix", "borrowed_affix")
CLUES = ("rightward", "leftward", "mixture", *ANALOGY_CLUES, "unchanged", "length", "other")
_DEFAULT = np.array([0.3, 0.15, 0.15, 0.5, 0, 2.4, 0.1, -0.1, -0.7, -0.8, 0, 0, -2.5])  # near fits on dev sets
_PULL = 4.0  # towards the default weights, which matters when there are few dev rows
_FLOOR = -30.0


def clues(
    row: Row, forms: Sequence[str], scores: np.ndarray, mirrored: np.ndarray, analogies: np.ndarray
) -> np.ndarray:
    """A line for each candidate and a last one for "none of these", with a column for each of `CLUES`.

    `scores` are log-probabilities [member, candidate], and `analogies` holds `ANALOGY_CLUES` [candidate, clue].
    """
    lengths, unchanged = np.array([(len(form), form == row.lemma) for form in forms]).T
    scores = np.maximum(scores, _FLOOR + (scores - _FLOOR) / 10)
    sides = [scores[mirrored == side].mean(0) if (mirrored == side).any() else scores.mean(0) for side in (False, True)]
    mixture = np.logaddexp.reduce(scores) - np.log(len(scores))
    table = np.zeros((len(lengths) + 1, len(CLUES)))
    table[:-1, :-1] = np.column_stack([*sides, mixture, analogies, unchanged, lengths - lengths[mixture.argmax()]])
    table[-1, -1] = 1
    return table


def probabilities(table: np.ndarray, weights: Mapping[str, float]) -> np.ndarray:
    """Of each candidate. What they leave of 1 is the chance that none is right."""
    logits = table @ (np.array([weights.get(clue, 0) for clue in CLUES]) if weights else _DEFAULT)
    return np.exp(logits - np.logaddexp.reduce(logits))[:-1]


def fit(tables: Sequence[np.ndarray], right: Sequence[np.ndarray]) -> dict[str, float]:
    """The weights under which the right candidates of the dev rows are likeliest."""
    from scipy.optimize import minimize

    if not tables:
        return {}
    stacked = np.concatenate(tables)
    wanted = np.concatenate([np.append(marks, not marks.any()) for marks in right])
    sizes = np.array([len(table) for table in tables])
    starts = sizes.cumsum() - sizes
    pull = np.where(np.array(CLUES) == "other", _PULL / 20, _PULL)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = stacked @ weights
        chosen = np.where(wanted, logits, -np.inf)
        total, hit = np.logaddexp.reduceat(logits, starts), np.logaddexp.reduceat(chosen, starts)
        error = np.exp(logits - total.repeat(sizes)) - np.exp(chosen - hit.repeat(sizes))
        away = weights - _DEFAULT
        return (total - hit).sum() + pull @ away**2 / 2, error @ stacked + pull * away

    best = minimize(loss, _DEFAULT, jac=True, method="L-BFGS-B").x
    return dict(zip(CLUES, best.round(4).tolist(), strict=True))
