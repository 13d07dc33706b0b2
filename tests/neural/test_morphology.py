"""Made-up, wholly regular languages of 100 rows or fewer, which a network alone does not learn."""

import itertools
import random

import pytest

from reinflect.core.rows import Row
from reinflect.neural.system import NeuralSystem
from reinflect.system import Dataset, Options

pytestmark = pytest.mark.slow

SUFFIXES = [{"SG": "", "PL": "lar"}, {"PSS1": "im", "PSS2": "un", "PSS3": "so"}, {"NOM": "", "LOC": "de", "ABL": "tan"}]


def stems(count):
    chance = random.Random(1)
    return [
        "".join(chance.choice("bdgkmnprst") + chance.choice("aeiou") for _ in range(2 + n % 2)) for n in range(count)
    ]


def accuracy(data, test):
    model = NeuralSystem.fit(data, Options(settings={"holdout": "0"}))
    return sum(guesses[0].form == row.form for guesses, row in zip(model.predict(test), test, strict=True)) / len(test)


def rows(lemmas, bundles):
    return [
        Row(lemma, lemma + "".join(suffix for _, suffix in bundle), ";".join(["N", *dict(bundle)]))
        for lemma, bundle in zip(lemmas, itertools.cycle(bundles))
    ]


def test_new_bundles_of_three_suffixes_and_a_new_feature_that_leaves_the_lemma_alone():
    bundles = list(itertools.product(*(suffixes.items() for suffixes in SUFFIXES)))
    random.Random(2).shuffle(bundles)
    lemmas, seen, new = stems(300), bundles[:11], bundles[11:]
    dev, test = (rows(part, [*new, [("CIT", "")], [("CIT", "")]]) for part in (lemmas[100:200], lemmas[200:]))
    assert accuracy(Dataset(train=rows(lemmas[:100], seen), dev=dev), test) >= 0.95


def test_full_reduplication_without_dev_rows():
    doubled = [Row(lemma, f"{lemma}-{lemma}", "N;PL") for lemma in stems(50)]
    assert accuracy(Dataset(train=doubled[:35]), doubled[35:]) == 1
