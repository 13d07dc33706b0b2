import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect import Model, Row
from reinflect.api.contents import Contents
from reinflect.api.profile import Profile
from reinflect.api.statistics import Rule, Rules, Shapes, count
from reinflect.dictionary.words import Paradigm

WORDS = st.text("abeis ñ{", min_size=1, max_size=8)


def lemmas_by_rule(form, lemma, other):
    return [found for found, _ in Rules(count([Row(lemma, form, "V")])).propose(other)]


@given(WORDS, WORDS)
def test_a_rule_gives_back_the_lemma_it_came_from(form, lemma):
    assert lemmas_by_rule(form, lemma, form) == ([lemma] if Rule.between(form, lemma) else [])


def test_a_rule_carries_a_stem_change_to_other_stems():
    found = [lemmas_by_rule("cuentas", "contar", form) for form in ("recuerdas", "cantas", "uentas")]
    assert found == [["recordar"], [], []]


def test_lemmas_like_the_training_lemmas_are_likelier():
    shapes = Shapes(count(Row(lemma, lemma, "V") for lemma in ("hablar", "cantar", "mirar")).letters["V"])
    assert 0 > shapes.log_probability("mantar") > shapes.log_probability("mantir") > -math.inf


@pytest.mark.parametrize(
    ("form", "lemma", "tags", "source"),
    [
        ("bailo", "bailar", "V;PRS;1;SG", "network"),
        ("Bailo", "Bailar", "V;PRS;1;SG", "network"),
        ("no bailes", "bailar", "V;NEG;IMP", "network"),
        ("estoy", "estar", "V;PRS;1;SG", "dictionary"),
        ("no estés", "estar", "V;NEG;IMP", "dictionary"),
        ("nevás", "nevar", "V;PRS;2;SG", "dictionary"),
        ("şinele", "șină", "N;NOM/ACC;PL;DEF", "network"),
        ("vlădicii", "vlădică", "N;NOM/ACC;PL;DEF;MASC", "network"),
    ],
)
def test_a_model_without_training_forms_analyses_unseen_lemmas(ready, form, lemma, tags, source):
    best = ready.analyze(form)[0]
    assert (best.lemma, best.tags, best.source) == (lemma, tags, source)


def test_a_reading_that_does_not_give_the_form_back_is_dropped(ready):
    assert "estar" not in [reading.lemma for reading in ready.analyze("esto")]
    assert ready.analyze("xyz") == []


@given(WORDS.filter(str.strip), st.sampled_from(["o", "as", "ara", "ele", "ii"]))
def test_readings_generate_the_form_and_share_one_probability(ready, stem, ending):
    form = " ".join((stem + ending).split())
    readings = ready.analyze(form)
    assert all(ready.inflect(reading.lemma, reading.tags).form == form for reading in readings)
    shares = [reading.confidence for reading in readings]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1 if readings else 0)


def test_a_form_is_found_without_the_particle_of_its_slot(make_system):
    rows = [Row("cânta", "cânte", "V;SBJV"), Row("cânta", "cânt", "V;IND;1"), Row("cânta", "cânt", "V;SBJV;1")]
    built = {slot: ["să ", slot] for slot in ("V;SBJV", "V;SBJV;1")}
    full = [row._replace(form="să " * (row.tags in built) + row.form) for row in rows]
    model = Model(make_system(rows), Contents.from_paradigms(Profile(built=built), [], guessing_rows=full))
    assert model.analyze("să lupte")[0][:2] == model.analyze("lupte")[0][:2] == ("lupta", "V;SBJV")
    assert [reading.tags for reading in model.analyze("lupt")] == ["V;IND;1"]


def test_a_slot_that_shares_the_form_of_one_with_a_particle_is_found_without_it_too():
    built = {slot: ["să ", "V;SBJV;SG"] for slot in ("V;SBJV;SG", "V;SBJV;PL")}
    word = Paradigm("purta", "V", {"V;SBJV;SG": ["să poarte"]})
    model = Model(None, Contents.from_paradigms(Profile(slots=list(built), built=built), [word]))
    assert [reading.tags for reading in model.analyze("poarte")] == ["V;SBJV;SG", "V;SBJV;PL"]


def test_an_unknown_word_with_a_capital_is_a_name_before_it_is_a_verb():
    verbs = [Row(f"{stem}ir", f"{stem}id", "V;IMP") for stem in ("sub", "abr")]
    nouns = [Row(noun, noun, "N;SG") for noun in ("ardid", "vid", "sol", "flor")]
    model = reinflect.train([*verbs, *nouns], system="affix")
    assert [model.analyze(form)[0].lemma for form in ("madrid", "Madrid")] == ["madrir", "Madrid"]


def test_a_text_repeats_its_words_and_each_gets_readings_of_its_own(ready):
    found = ready.analyze_many(["bailo", "Estoy", "3", "bailo", "Estoy ", "3"])
    assert [[reading.lemma for reading in readings] for readings in found] == [["bailar"], ["Estar"], []] * 2
    assert (found[0] is found[3], found[5].error) == (False, "'3' is not a word.")


def test_a_model_from_a_run_analyses_by_its_training_forms(make_system):
    model = Model(make_system())
    assert [model.analyze(form)[0][::3] for form in ("cantas", "bailas")] == [
        ("cantar", "training"),
        ("bailar", "network"),
    ]
