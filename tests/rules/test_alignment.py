import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from reinflect.rules.alignment import GAP, Change, align, change, is_prefixing

words = st.text("abcă", max_size=8)


@pytest.mark.parametrize(
    ("lemma", "form", "top", "bottom"),
    [
        ("walk", "walked", "walk__", "walked"),
        ("spielen", "gespielt", "__spielen", "gespielt_"),
        ("regar", "riego", "r_egar", "riego_"),
        ("ab", "ba", "_ab", "ba_"),  # an insertion goes before a deletion
        ("a", "aa", "a_", "aa"),  # and a match before both
    ],
)
def test_alignment_and_its_ties(lemma, form, top, bottom):
    assert align(lemma, form) == (top.replace("_", GAP), bottom.replace("_", GAP))


@given(words, words)
def test_an_alignment_spells_both_words_at_the_least_cost(lemma, form):
    top, bottom = align(lemma, form)
    assert (top.replace(GAP, ""), bottom.replace(GAP, "")) == (lemma, form)
    cost = sum(10 if GAP in pair else 11 * (pair[0] != pair[1]) for pair in zip(top, bottom, strict=True))
    assert cost == Levenshtein.distance(lemma, form, weights=(10, 10, 11))


def test_a_change_is_what_follows_the_common_prefix():
    assert change("purta", "porți") == Change(4, "orți")


@given(words, words)
def test_a_change_gives_its_form(lemma, form):
    assert change(lemma, form).apply(lemma) == form


def test_direction_skips_pairs_with_a_space_or_hyphen():
    assert is_prefixing([("soma", "ninasoma"), ("walk", "walks")])
    assert not is_prefixing([("soma", "nina soma"), ("soma", "nina-soma"), ("walk", "walks")])
