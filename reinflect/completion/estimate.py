"""How many of the guesses to expect to be right."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from reinflect.completion.tables import Place

_CORRELATION = 0.2  # between two errors in one table
_MISCALIBRATION = 0.3  # the standard deviation, between sheets, of the error in the log-odds


class Estimate(NamedTuple):
    """The share of guesses expected to be right, with a 95% interval."""

    accuracy: float
    low: float
    high: float


def estimate(confidence: Mapping[Place, float]) -> Estimate | None:
    """The mean of the guesses' own probabilities, which are calibrated.

    The interval is that of a beta distribution. Its variance allows for chance, for errors that cluster by table, and
    for the calibration being off in a language that it never saw.
    """
    from scipy.special import betaincinv

    if not confidence:
        return None
    chances = np.clip(list(confidence.values()), 0.001, 0.999)
    accuracy = float(chances.mean())
    spreads = np.sqrt(chances * (1 - chances))
    by_table = np.bincount([place.table for place in confidence], spreads)
    by_chance = ((1 - _CORRELATION) * spreads @ spreads + _CORRELATION * by_table @ by_table) / len(chances) ** 2
    one_cell = accuracy * (1 - accuracy)
    size = one_cell / (by_chance + (_MISCALIBRATION * one_cell) ** 2)
    bounds = betaincinv(accuracy * size, (1 - accuracy) * size, [0.025, 0.975])
    low, high = (np.round(bounds * len(chances)) / len(chances)).tolist()  # whole cells are right or wrong
    return Estimate(accuracy, min(low, accuracy), max(high, accuracy))
