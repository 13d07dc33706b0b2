import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.evaluation.pairs import KINDS, BadPairs, best_threshold, pair_accuracy
from reinflect.system import Dataset


def rows(pairs, tags="V;1"):
    return [Row(*pair.split(), tags) for pair in pairs.split(",")]


class Table:
    """Scores the listed forms as listed, and any other 0."""

    def __init__(self, **scores):
        self.scores, self.known = scores, []

    def score(self, rows, known=()):
        self.known.append(known)
        return [self.scores.get(row.form, 0) for row in rows]


TRAIN = rows("lucra lucrez, citi citesc")


def bad_forms(train, gold, kind):
    return {trial.bad.form for seed in range(20) for trial in BadPairs(train).trials(gold, kind, seed)}


def test_a_near_miss_applies_to_the_lemma_and_a_mismatch_need_not():
    gold = rows("purta port")
    assert bad_forms(TRAIN, gold, "near_miss") == {"purtez"}
    assert bad_forms(TRAIN, gold, "mismatched") == {"pez", "pesc"}


def test_bad_pairs_come_from_the_same_cell_of_any_gender():
    train = rows("casă case", "N;PL;FEM") + rows("pom pomi", "N;PL;MASC") + rows("pom pomul", "N;SG;MASC")
    assert bad_forms(train, rows("masă mase", "N;PL;FEM"), "near_miss") == {"masăi"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_gold_variant_is_never_a_bad_pair(kind):
    assert bad_forms(rows("lucra lucrez"), rows("copia copi, copia copiez"), kind) == set()


def test_the_seed_decides_the_bad_pairs():
    maker, gold = BadPairs(TRAIN), [Row(f"{letter}a", letter, "V;1") for letter in "bcdfghjklm"]
    assert maker.trials(gold, "mismatched", 1) == maker.trials(gold, "mismatched", 1)
    assert maker.trials(gold, "mismatched", 1) != maker.trials(gold, "mismatched", 2)


scores = st.sampled_from([-math.inf, -3.0, -2.0, -1.0, 0.0])


@given(st.lists(st.tuples(scores, scores), min_size=1, max_size=8))
def test_no_threshold_beats_the_best(trials):
    good, bad = zip(*trials, strict=True)

    def right(threshold):
        return sum(score > threshold for score in good) + sum(score <= threshold for score in bad)

    assert right(best_threshold(trials)) == max(map(right, [-math.inf, *good, *bad]))


def test_the_threshold_comes_from_dev_alone():
    data, test = Dataset(train=TRAIN, dev=rows("cânta cânt")), rows("purta port")
    assert pair_accuracy(Table(cânt=10, port=6), data, test) == dict.fromkeys(KINDS, 100)
    assert pair_accuracy(Table(cânt=10, port=4), data, test) == dict.fromkeys(KINDS, 50)


def test_slots_weigh_the_same_and_known_forms_are_passed():
    known = rows("purta purtăm", "V;4")
    data = Dataset(train=TRAIN + rows("lucra lucrezi", "V;2"), dev=rows("cânta cânt"))
    test = rows("purta port, juca joc, ajuta ajut") + rows("purta porți", "V;2")
    system = Table(cânt=1, port=1, joc=1, ajut=1)
    assert pair_accuracy(system, data, test, known) == dict.fromkeys(KINDS, 75)
    assert system.known == [(), known]


def test_there_is_no_figure_without_dev():
    assert pair_accuracy(Table(), Dataset(train=TRAIN), rows("purta port")) == {}
