"""Whether two systems differ by more than chance, when both the test material and the training seeds are samples.

The scores form a table of units (languages, or lemmas) by seeds. The variance of the mean difference is that between
units, plus whatever the seeds' means vary beyond it, with Satterthwaite's degrees of freedom.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reinflect.evaluation.scores import LEVEL


class Points(NamedTuple):
    """What each unit adds to one system's average accuracy."""

    mean: np.ndarray  # (units,), over all of the unit's seeds
    by_seed: np.ndarray  # (units, seeds), for the seeds that were run on every unit


class Uncertainty(NamedTuple):
    """The variance of a mean difference, and the degrees of freedom of that estimate."""

    variance: float
    freedom: float

    def p_value(self, difference: float) -> float:
        """Two-sided, from Student's t."""
        from scipy.special import stdtr

        if np.isclose(difference, 0):
            return 1.0
        if np.isclose(self.variance, 0, atol=1e-16):  # every unit differs alike, so only the signs are evidence
            return 0.5**self.freedom
        return float(2 * stdtr(self.freedom, -abs(difference) / np.sqrt(self.variance)))

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval. One unit and one seed set no bound."""
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 1 - LEVEL / 2) * np.sqrt(self.variance)) if self.freedom else np.inf


def over_units_and_seeds(first: Points, second: Points, weights: np.ndarray) -> Uncertainty:
    """How the difference would vary over other units and other seeds. `weights` are the units' shares of the average.

    Luck that a seed has on one unit is already in the variance between units. Only what it has on all of them is added.
    """
    units = Uncertainty(_between_units(second.mean - first.mean, weights), len(weights) - 1)
    between_seeds = counted_already = noise = 0.0
    for points in (first, second):
        if (seeds := points.by_seed.shape[1]) > 1:
            luck = points.by_seed - points.by_seed.mean(axis=1, keepdims=True)
            variance = float(luck.sum(axis=0).var(ddof=1)) / seeds
            between_seeds += variance
            counted_already += sum(_between_units(column, weights) for column in luck.T) / (seeds * (seeds - 1))
            noise += variance**2 / (seeds - 1)
    if between_seeds <= counted_already:
        return units
    total = units.variance + between_seeds - counted_already
    noise += units.variance**2 / max(units.freedom, 1)
    return Uncertainty(total, max(total**2 / noise, 1))


def _between_units(points: np.ndarray, weights: np.ndarray) -> float:
    """The variance of a sum of points over units, from how far each unit is from its share of the sum."""
    if len(points) < 2:
        return 0.0
    deviations = points - points.sum() * weights
    return float(deviations @ deviations) * len(points) / (len(points) - 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted so that the chance of any false finding among them keeps to the level (Holm 1979)."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - place) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
