import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.rules.word_list import WordList

VERBS = ["contar", "cuento", "cuentas", "montar", "monto", "untar", "unto", "Árbol"]
WORDS = WordList(dict.fromkeys(VERBS, 1) | {"contar": math.exp(5), "cuento": math.exp(10)})


@pytest.mark.parametrize(
    ("form", "listed"),
    [
        ("monto", True),
        ("ÁRBOL", True),
        ("a\u0301rbol", True),
        ("arbol", False),
        ("unto monto", True),
        ("no unto", False),
    ],
)
def test_a_form_is_listed_in_any_case_and_normal_form(form, listed):
    assert (form in WORDS) == listed


def test_marks_that_the_list_never_writes_are_ignored():
    assert "كَتَبَ" in WordList({"كتب": 3})


def test_the_clues_about_a_listed_and_a_missing_form():
    listed, missing, of_class, lemma = WORDS.clues("contar", ["cuento", "conto", "cuentan", "contar"])
    assert (listed.listed, listed.commonness, listed.commoner, listed.missing) == (1, 2, 1, 0)
    assert (missing.listed, missing.missing, missing.stem_missing) == (0, 1, 1)
    assert missing.rhymes > listed.rhymes  # montar and untar change so
    assert (of_class.listed, of_class.stem_listed, of_class.new_start) == (0, 1, pytest.approx(1 / 3))
    assert (lemma.is_lemma, lemma.listed) == (1, 0)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.text(max_size=5), st.floats(0, 1e9), min_size=1), st.text(max_size=5), st.text(max_size=5))
def test_any_list_gives_finite_clues(counts, lemma, form):
    assert all(map(math.isfinite, WordList(counts).clues(lemma, [form])[0]))
