"""What the dev rows say about when one member may answer alone, and about how sure an answer is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reinflect.neural.decoding import clues
from reinflect.neural.decoding.ranker import ClueTable, Ranker

NEVER_SURE = 1.1
SUREST = 0.999  # above this the ensemble is not asked, even to calibrate
_THRESHOLDS = (0.8, 0.9, 0.97, 0.99, SUREST)
_CHANGED = 0.0025  # the share of all answers that the ensemble may have changed above the threshold
_FEW_ROWS = 5000  # a network trained on fewer is too often sure and wrong
_SLOPE = 0.7  # near fits on dev sets


@dataclass(frozen=True)
class Calibration:
    """The defaults are for a model that had no dev rows."""

    sure: float = SUREST  # the first member answers alone when its best form is at least this likely
    sure_accuracy: float = 0.99  # of its answers at that threshold
    weights: dict[str, float] = field(default_factory=dict)  # of the ranker's clues
    weights_alone: dict[str, float] = field(default_factory=dict)  # the same for a model without its training forms
    sure_slope: float = 0.0  # how the log-odds of being right rise with the member's certainty

    def confidence(self, scores: np.ndarray) -> np.ndarray:
        """The chance that the first member is right, given log-probabilities above the threshold."""
        errors = (1 - self.sure_accuracy) * np.exp(-self.sure_slope * self.lead(scores))
        return self.sure_accuracy / (self.sure_accuracy + errors)

    def lead(self, scores: np.ndarray) -> np.ndarray:
        return clues.certainty(scores) - clues.certainty(np.log(self.sure))


def untested(train_rows: int) -> Calibration:
    weights = dict(clues.DEFAULT.weights)
    return Calibration(SUREST if train_rows >= _FEW_ROWS else NEVER_SURE, weights=weights, weights_alone=weights)


def enough_to_choose(dev_rows: int) -> bool:
    """Whether there are so many dev rows that a threshold can pass."""
    return _CHANGED * dev_rows >= 0.5


def threshold(scores: np.ndarray, changed: np.ndarray, lowest: float) -> float:
    """The lowest threshold above which the ensemble hardly ever changed the first member's answer."""
    allowed = _CHANGED * len(scores) - 0.5
    tried = (least for least in _THRESHOLDS if least >= lowest)
    return next((least for least in tried if changed[scores >= np.log(least)].sum() <= allowed), NEVER_SURE)


def with_confidence(calibration: Calibration, scores: np.ndarray, right: np.ndarray) -> Calibration:
    """Fit how often the first member is right above its threshold."""
    sure = scores >= np.log(calibration.sure)
    if not sure.any():
        return calibration
    tables = [np.array([[1, lead], [0, 0]]) for lead in calibration.lead(scores[sure])]
    prior = Ranker({"odds": _SLOPE * float(clues.certainty(np.log(calibration.sure))), "slope": _SLOPE})
    odds, slope = prior.fitted(tables, list(right[sure, None]), {"odds": 0.5, "slope": 4}).weights.values()
    return replace(calibration, sure_accuracy=round(1 / (1 + float(np.exp(-odds))), 6), sure_slope=max(slope, 0))


def with_weights(calibration: Calibration, tables: Sequence[ClueTable], right: Sequence[np.ndarray]) -> Calibration:
    """Fit the ranker, with the analogies and without them."""
    whole = clues.DEFAULT.fitted(tables, right, clues.PULL)
    alone = clues.DEFAULT.fitted([table * ~clues.NEEDS_FORMS for table in tables], right, clues.PULL)
    return replace(calibration, weights=dict(whole.weights), weights_alone=dict(alone.weights))
