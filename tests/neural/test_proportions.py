from types import SimpleNamespace

import pytest

from reinflect.core.rows import Row
from reinflect.neural.decoding.proportions import Proportions

SUFFIXES = {"SG": "a", "PL": "ot", "PL;LOC": "otin"}
REGULAR = SimpleNamespace(search=lambda rows, *_: [[(row.lemma + SUFFIXES[row.tags], 0.0)] for row in rows])
WANTED = Row("kap", "", "PL;LOC")


def votes(*known):
    return Proportions([REGULAR], 12, {("kap", ""): known}).from_known([WANTED])[WANTED]


def test_a_stem_is_copied_from_the_known_form_whose_slot_is_most_alike():
    corrected, confirmed = votes(Row("kap", "kapa", "SG"), Row("kap", "kiffot", "PL"))
    assert (list(corrected), list(confirmed)) == (["kiffotin"], ["kapotin"])
    assert corrected["kiffotin"] == pytest.approx(0.61, abs=0.01)
    assert confirmed["kapotin"] == pytest.approx(0.22, abs=0.01)


def test_each_word_of_the_same_stem_votes_for_the_form_made_from_it():
    kin = SimpleNamespace(of=lambda word: ["kapp", "kip"])
    assert Proportions([REGULAR], 12, {}).from_kin([WANTED], kin) == {WANTED: {"kappotin": 1, "kipotin": 1}}


def test_a_lemma_without_known_forms_gets_no_votes():
    assert Proportions([REGULAR], 12, {}).from_known([WANTED]) == {}
