"""Made-up languages of 100 rows or fewer, which a network alone does not learn."""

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


def share_right(model, test):
    return sum(guesses[0].form == row.form for guesses, row in zip(model.predict(test), test, strict=True)) / len(test)


def accuracy(data, test):
    return share_right(NeuralSystem.fit(data, Options(settings={"holdout": "0"})), test)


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


def two_classes(lemmas):
    """Spelling does not tell a word's class."""
    chance = random.Random(3)
    return [Row(lemma, lemma + chance.choice(["n", "ler"]), "N;PL") for lemma in lemmas]


def test_a_word_list_tells_the_class_and_stays_out_of_a_private_file(tmp_path):
    plurals = two_classes(stems(200))
    words, test = {row.form: 1 for row in plurals}, plurals[100:]
    model = NeuralSystem.fit(Dataset(train=plurals[:50], dev=plurals[50:100], words=words), Options())
    model.save(tmp_path / "whole")
    model.without_forms().save(tmp_path / "private")
    private = NeuralSystem.load(tmp_path / "private")
    assert share_right(NeuralSystem.load(tmp_path / "whole"), test) >= 0.95
    assert share_right(private, test) < 0.7 and test[0].form.encode() not in (tmp_path / "private").read_bytes()
    assert share_right(private.with_words(words), test) >= 0.85


def test_a_relative_teaches_a_slot_and_its_other_endings_do_no_harm(tmp_path):
    lemmas = stems(400)
    own = [[("SG", "m")], [("PL", "lar")]]
    relative = rows(lemmas[200:], [[("SG", "k"), ("LANG(xxx)", "")], [("DU", "nu"), ("LANG(xxx)", "")]])
    dev, test = (rows(part, [*own, [("DU", "nu")]]) for part in (lemmas[40:100], lemmas[100:200]))
    options = Options(settings={"steps": "400", "hidden": "32"})
    NeuralSystem.fit(Dataset(train=rows(lemmas[:40], own), dev=dev, extra=relative), options).save(tmp_path / "model")
    model = NeuralSystem.load(tmp_path / "model")
    assert [member.helped for member in model.inflector.members] == [True, True, False, False]
    assert share_right(model, test) >= 0.95
