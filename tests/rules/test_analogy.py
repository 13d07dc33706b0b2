import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.rules.analogy import Analogy, change_of

ROWS = [
    Row("cantar", "canté", "V;PST"),
    Row("hablar", "hablé", "V;PST"),
    Row("mirar", "miré", "V;PST"),
    Row("tocar", "toqué", "V;PST"),
    Row("mirar", "no mires", "V;NEG"),
]


@given(st.text("abc", min_size=1, max_size=6), st.text("abc", min_size=1, max_size=6))
def test_a_lemma_in_training_gets_its_own_form_back(lemma, form):
    assert list(Analogy([Row(lemma, form, "V")]).forms(Row(lemma, "", "V"))) == [form]


def test_a_change_has_both_sides():
    assert change_of("machen", "gemacht") == ("", "ge", "en", "t")


@pytest.mark.parametrize(("lemma", "tags", "form"), [("sacar", "PST;V", "saqué"), ("andar", "V;PST", "andé")])
def test_the_longest_shared_ending_wins(lemma, tags, form):
    shares = Analogy(ROWS).forms(Row(lemma, "", tags))
    assert max(shares, key=shares.get) == form
    assert sum(shares.values()) < 1


def test_a_new_slot_has_no_analogy_and_borrows_affixes():
    analogy = Analogy(ROWS)
    assert analogy.forms(Row("andar", "", "V;FUT")) == {}
    assert analogy.precedent(Row("andar", "", "V;FUT"), "andé") == (False, True, True)
    assert analogy.precedent(Row("andar", "", "V;PST"), "andé") == (True, False, False)
    assert analogy.precedent(Row("andar", "", "V;PST"), "no andes") == (False, True, False)


def test_a_known_form_shows_the_class():
    tables = {"lucra": ["lucrez", "lucrezi"], "juca": ["joc", "joci"], "aduna": ["adun", "aduni"]}
    rows = [Row(lemma, form, f"V;{n}") for lemma, forms in tables.items() for n, form in enumerate(forms, 1)]
    for given_form, form in [("fumez", "fumezi"), ("fum", "fumi")]:
        shares = Analogy(rows).forms_from(Row("fuma", "", "V;2"), [Row("fuma", given_form, "V;1")])
        assert max(shares, key=shares.get) == form


def test_a_used_analogy_can_be_sent_to_another_process():
    analogy, query = Analogy([Row("gato", "gatos", "N;PL")]), Row("pato", "", "N;PL")
    forms = analogy.forms(query)
    assert list(forms) == ["patos"] and pickle.loads(pickle.dumps(analogy)).forms(query) == forms
