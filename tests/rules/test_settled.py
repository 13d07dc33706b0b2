from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.rules.settled import SettledEndings

STEMS = ["".join(letters) for letters in product("bdfg", "aeo", "lmn")]
PAST = [Row(f"{stem}tar", f"{stem}té", "V;PST") for stem in STEMS]


def forms(train, *lemmas, tags="PST;V"):
    return SettledEndings.learnt(train).forms([Row(lemma, "", tags) for lemma in lemmas])


def test_an_ending_is_settled_by_many_lemmas_that_all_agree():
    assert forms(PAST, "beber", "hablar", "ar", "estar mal ahogar") == {1: "hablé"}
    assert forms(PAST[:31], "hablar") == {}
    assert forms(PAST, "hablar", tags="V;FUT") == {}


def test_one_exception_leaves_only_the_longer_endings_that_it_lacks():
    assert forms([*PAST, Row("sacar", "saqué", "V;PST")], "tocar", "hablar", "saltar") == {2: "salté"}


def test_a_prefix_is_part_of_the_change():
    assert forms([row._replace(form=f"no {row.form}") for row in PAST], "hablar") == {0: "no hablé"}


@given(st.lists(st.tuples(st.sampled_from(STEMS), st.sampled_from(["tar", "car"]), st.text("tqé", max_size=3))))
def test_a_settled_form_never_contradicts_training(others):
    train = [*PAST, *(Row(stem + ending, stem + suffix, "V;PST") for stem, ending, suffix in others)]
    assert all(train[place].form == form for place, form in SettledEndings.learnt(train).forms(train).items())
