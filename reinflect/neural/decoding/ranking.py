"""Turning what the members and the analogies say of a row's candidates into calibrated probabilities."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from reinflect.core.rows import Row

ANALOGY_CLUES = ("ending", "beginning", "known", "analogous", "own_affix", "other_affix", "borrowed_affix")
CLUES = ("rightward", "leftward", "mixture", "certainty", *ANALOGY_CLUES, "unchanged", "length", "other")
_DEFAULT = np.array([0.3, 0.15, 0, 0.35, 0.3, -0.1, 2.4, 0.1, -0.1, -0.6, -0.8, 0, 0, -1.2])  # near fits on dev sets
_PULL = 4.0  # towards the default weights, which matters when there are few dev rows
_FLOOR = -30.0


def certainty(scores: np.ndarray) -> np.ndarray:
    """Minus the log of what log-probabilities leave of 1, which tells 0.99 from 0.9999 where they hardly differ."""
    return -np.log(np.clip(-np.expm1(scores), 1e-5, 1))


def clues(
    pairs: Sequence[Row], sizes: np.ndarray, scores: np.ndarray, mirrored: np.ndarray, analogies: np.ndarray
) -> list[np.ndarray]:
    """For each row, a line for each candidate and a last one for "none of these", with a column for each of `CLUES`.

    `pairs` are the candidates, `sizes` of them a row. `scores` are log-probabilities [member, candidate], and
    `analogies` holds `ANALOGY_CLUES` [candidate, clue].
    """
    lengths, unchanged = np.array([(len(form), form == lemma) for lemma, form, _ in pairs]).T
    scores = np.maximum(scores, _FLOOR + (scores - _FLOOR) / 10)
    sides = [scores[mirrored == side].mean(0) if (mirrored == side).any() else scores.mean(0) for side in (False, True)]
    mixture = np.logaddexp.reduce(scores) - np.log(len(scores))
    row, ends = np.repeat(np.arange(len(sizes)), sizes), (sizes + 1).cumsum()
    best = np.lexsort((mixture, row))[sizes.cumsum() - 1]
    table = np.zeros((ends[-1], len(CLUES)))
    columns = [*sides, mixture, certainty(mixture), analogies, unchanged, lengths - lengths[best][row]]
    table[np.arange(len(row)) + row, :-1] = np.column_stack(columns)
    table[ends - 1, -1] = 1
    return [table[start:end] for start, end in pairwise([0, *ends.tolist()])]


def _stacked(tables: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tables as one, with the size and the start of each."""
    sizes = np.array([len(table) for table in tables])
    return np.concatenate(tables), sizes, sizes.cumsum() - sizes


def probabilities(tables: Sequence[np.ndarray], weights: Mapping[str, float]) -> list[list[float]]:
    """Of each row's candidates. What they leave of 1 is the chance that none is right."""
    if not tables:
        return []
    stacked, sizes, starts = _stacked(tables)
    logits = stacked @ (np.array([weights.get(clue, 0) for clue in CLUES]) if weights else _DEFAULT)
    shares = np.exp(logits - np.logaddexp.reduceat(logits, starts).repeat(sizes)).tolist()
    return [shares[start : start + size - 1] for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)]


def fit(tables: Sequence[np.ndarray], right: Sequence[np.ndarray]) -> dict[str, float]:
    """The weights of `CLUES` that suit the dev rows."""
    pull = np.where(np.array(CLUES) == "other", _PULL / 20, _PULL)
    return dict(zip(CLUES, likeliest(tables, right, _DEFAULT, pull), strict=True)) if tables else {}


def likeliest(
    tables: Sequence[np.ndarray], right: Sequence[np.ndarray], prior: np.ndarray, pull: np.ndarray
) -> list[float]:
    """The weights, near `prior`, under which each table's right lines are likeliest, or its last if none is right."""
    from scipy.optimize import minimize

    stacked, sizes, starts = _stacked(tables)
    wanted = np.concatenate([np.append(marks, not marks.any()) for marks in right])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = stacked @ weights
        chosen = np.where(wanted, logits, -np.inf)
        total, hit = np.logaddexp.reduceat(logits, starts), np.logaddexp.reduceat(chosen, starts)
        error = np.exp(logits - total.repeat(sizes)) - np.exp(chosen - hit.repeat(sizes))
        away = weights - prior
        return (total - hit).sum() + pull @ away**2 / 2, error @ stacked + pull * away

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x.round(4).tolist()
