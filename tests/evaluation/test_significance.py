import numpy as np
import pytest

from reinflect.evaluation.significance import compare_files as compare
from reinflect.evaluation.variation import Points, holm, over_units_and_seeds


def rows(lemmas, slots, wrong=0):
    """Tables, of which the first `wrong` are wrong in every cell."""
    return [(f"w{i}", "bad" if i < wrong else "good", f"N;C{slot}") for i in range(lemmas) for slot in range(slots)]


def test_equal_systems_do_not_differ():
    found = compare(rows(20, 2), rows(20, 2, 5), rows(20, 2, 5))
    assert (found["difference"], found["interval"], found["p_value"], found["differences"]) == (0, [0, 0], 1, [])


def test_the_p_value_is_the_sign_tests_for_one_row_a_lemma():
    found = compare(rows(100, 1), rows(100, 1, 4), rows(100, 1))
    assert (found["first_accuracy"], found["second_accuracy"], found["difference"]) == (96, 100, 4)
    assert found["p_value"] == pytest.approx(2 / 2**4, abs=0.01)
    assert found["interval"] == [1, 8]  # the 2.5% and 97.5% points of a binomial with n = 100 and p = 0.04


def test_forty_errors_in_one_lemma_are_weak_evidence():
    together = compare(rows(10, 40), rows(10, 40), rows(10, 40, 1))
    apart = compare(rows(400, 1), rows(400, 1), rows(400, 1, 40))
    assert together["difference"] == apart["difference"] == -10
    assert together["p_value"] == 1 and together["interval"][1] == 0
    assert apart["p_value"] < 0.001 and apart["interval"][1] < -5


def test_the_command_lists_the_items_that_differ(cli, tmp_path):
    for name, form in {"gold": "luces", "one": "luzes", "two": "luces"}.items():
        (tmp_path / name).write_text(f"gato\tgatos\tN;PL\nluz\t{form}\tN;PL\n")
    done = cli("compare", tmp_path / "gold", tmp_path / "one", tmp_path / "two")
    assert "Difference  +50.00" in done.out and "not significant" in done.out
    assert done.out.splitlines()[-1].split() == ["luz", "N;PL", "luces", "luzes", "luces", "second"]


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


@pytest.mark.parametrize("luck", [0, 1], ids=["luck by language", "luck in all languages too"])
@pytest.mark.parametrize("units", [5, 103])
def test_equal_systems_are_called_different_about_one_time_in_twenty(units, luck):
    chance, weights, alarms = np.random.default_rng(1), np.full(units, 1 / units), 0
    for _ in range(600):
        scores = chance.normal(size=(2, units, 3)) + chance.normal(size=(2, units, 1))
        scores += luck * chance.normal(size=(2, 1, 3))
        first, second = (Points(system.mean(axis=1), system) for system in scores / units)
        alarms += over_units_and_seeds(first, second, weights).p_value(second.mean.sum() - first.mean.sum()) < 0.05
    assert 0.02 < alarms / 600 < 0.08
