"""The one ranker: a log-linear model that weighs clues about each candidate form, and the chance that none is right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

ClueTable = np.ndarray
"""A line for each candidate of one item and a last one for "none of these", with a column for each clue."""


@dataclass(frozen=True)
class Ranker:
    """A weight for each clue, in the order of the tables' columns."""

    weights: Mapping[str, float]

    def probabilities(self, tables: Sequence[ClueTable]) -> list[list[float]]:
        """Of each item's candidates. What they leave of 1 is the chance that none is right."""
        if not tables:
            return []
        lines, sizes, starts = _stacked(tables)
        logits = lines @ np.array(list(self.weights.values()))
        shares = np.exp(logits - np.logaddexp.reduceat(logits, starts).repeat(sizes)).tolist()
        return [shares[start : start + size - 1] for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)]

    def fitted(self, tables: Sequence[ClueTable], right: Sequence[np.ndarray], pull: Mapping[str, float]) -> "Ranker":
        """The ranker under which the `right` candidates are likeliest. `pull` holds each weight near this one's."""
        from scipy.optimize import minimize

        if not tables:
            return self
        lines, sizes, starts = _stacked(tables)
        wanted = np.concatenate([np.append(marks, not marks.any()) for marks in right])
        prior = np.array(list(self.weights.values()), float)
        stiffness = np.array([pull[clue] for clue in self.weights])

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits = lines @ weights
            right_logits = np.where(wanted, logits, -np.inf)
            total = np.logaddexp.reduceat(logits, starts)
            right_total = np.logaddexp.reduceat(right_logits, starts)
            error = np.exp(logits - total.repeat(sizes)) - np.exp(right_logits - right_total.repeat(sizes))
            away = weights - prior
            return (total - right_total).sum() + stiffness @ away**2 / 2, error @ lines + stiffness * away

        best = minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B").x
        return Ranker(dict(zip(self.weights, best.round(4).tolist(), strict=True)))


def _stacked(tables: Sequence[ClueTable]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tables as one, with the size and the start of each."""
    sizes = np.array([len(table) for table in tables])
    return np.concatenate(tables), sizes, sizes.cumsum() - sizes
