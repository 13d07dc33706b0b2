import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.rules.bundles import Bundles, fourth_terms
from reinflect.rules.reduplication import Reduplications

WORDS = st.text("abc", min_size=1, max_size=4)


def test_three_seen_bundles_add_up_to_a_new_one():
    bundles = Bundles([Row("ev", "", tags) for tags in ("N;SG;NOM", "N;PL;NOM", "N;SG;LOC", "V;PST")])
    [[first, *others]] = bundles.triples("LOC;N;PL")
    assert (first, set(others)) == ("N;SG;NOM", {"N;PL;NOM", "N;SG;LOC"})
    assert bundles.triples("N;PL;ABL") == []
    novelty = [(bundles.is_new(tags), bundles.has_new_feature(tags)) for tags in ("PST;V", "N;PL;LOC", "N;PL;ABL")]
    assert novelty == [(False, False), (True, False), (True, True)]


@pytest.mark.parametrize(
    ("words", "fourth"), [(("evde", "evlerde", "evden"), "evlerden"), (("nisoma", "tusoma", "nilisoma"), "tulisoma")]
)
def test_the_fourth_term_of_suffixes_and_of_prefixes(words, fourth):
    assert fourth in fourth_terms(*words)


def test_the_fourth_term_of_a_change_at_both_ends():
    assert fourth_terms("katabu", "kutibu", "yakatabna") == ["yakutibna"]


@given(WORDS, WORDS, WORDS)
def test_a_prefix_and_a_suffix_combine(prefix, stem, suffix):
    assert prefix + stem + suffix in fourth_terms(stem, prefix + stem, stem + suffix)


@pytest.mark.parametrize(
    "plural", [lambda w: f"{w}-{w}", lambda w: f"ma{w[:2]}{w}", lambda w: w + w[-3:], lambda w: f"ber{w}-{w}an"]
)
def test_a_repeated_stretch_is_repeated_in_a_new_word(plural):
    votes = Reduplications([(word, plural(word)) for word in ("kalo", "sunite", "bodu", "pirago")]).forms("tevuxi")
    assert max(votes, key=votes.get) == plural("tevuxi")
    assert votes[plural("tevuxi")] >= 0.6


def test_a_suffix_that_happens_to_repeat_the_ending_is_no_reduplication():
    assert Reduplications([(word, word + "es") for word in ("mes", "res", "ciprés", "revés")]).forms("dios") == {}
