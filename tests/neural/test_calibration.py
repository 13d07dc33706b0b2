import numpy as np
import pytest

from reinflect.neural.decoding import calibration
from reinflect.neural.decoding.calibration import Calibration

CHANCES = np.repeat([0.5, 0.92, 0.98, 0.995, 0.9999], 200)


@pytest.mark.parametrize(
    ("changes", "expected"), [([90, 2, 0, 0], 0.9), ([90, 3, 0, 0], 0.97), ([0, 0, 3, 0], 0.99), ([0, 0, 0, 3], 0.999)]
)
def test_the_threshold_is_the_lowest_above_which_the_ensemble_changes_little(changes, expected):
    changed = np.concatenate([np.arange(200) < count for count in [*changes, 0]])
    assert calibration.threshold(np.log(CHANCES), changed, 0.9) == expected


def test_few_rows_choose_no_threshold():
    assert [calibration.enough_to_choose(rows) for rows in (199, 200)] == [False, True]
    assert calibration.untested(4999).sure > 1 > calibration.untested(5000).sure


def test_confidence_follows_how_often_such_answers_were_right():
    chances = np.repeat([0.9, 0.999], 2000)
    right = np.concatenate([np.arange(2000) >= wrong for wrong in (600, 40)])
    fitted = calibration.with_confidence(Calibration(0.9), np.log(chances), right)
    assert fitted.confidence(np.log([0.9, 0.999])) == pytest.approx([0.7, 0.98], abs=0.005)
    assert 0.98 < fitted.confidence(np.array([1e-7]))[0] < 1  # rounding can put a log-probability above zero


def test_a_network_that_is_overruled_at_every_threshold_never_answers_alone():
    assert calibration.threshold(np.log(CHANCES), CHANCES > 0.999, 0.8) == calibration.NEVER_SURE
