import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.rows import Row
from reinflect.dictionary.building import build_dictionary
from reinflect.dictionary.words import Entry, Paradigm, paradigms_of

WORDS = st.text("abñ Ș\0", min_size=1, max_size=7)
PARADIGMS = [
    Paradigm("ser", "V", {"V;PST": ["fue"], "V;SBJV": ["să sea"]}, frequency=9000),
    Paradigm("ir", "V", {"V;PST": ["fue"], "V;IMP": []}, frequency=99_000, counts={"fue": 100}),
    Paradigm("niño", "N", {"N;SG": ["niño"], "N;PL": ["niños"]}, "MASC", 1234),
    Paradigm("niño", "N", {"N;SG": ["niña"], "N;PL": ["niñas"]}, "FEM"),
    Paradigm("tară", "N", {"N;DEF": ["tara"]}, "FEM", 1),
    Paradigm("țară", "N", {"N;DEF": ["țara"]}, "FEM", 5000),
]


@pytest.fixture(scope="module")
def dictionary():
    return pickle.loads(pickle.dumps(build_dictionary(PARADIGMS, particles={"V;SBJV": "să "})))


@given(st.lists(st.builds(Row, WORDS, WORDS, st.sampled_from(["N;SG", "N;PL", "V;PST", "past"])), max_size=12))
def test_every_row_is_found_in_both_directions_and_no_other(rows):
    dictionary = build_dictionary(paradigms_of(rows))
    assert {row for word in dictionary.paradigms() for row in word.rows()} == set(rows)
    found = {Row(lemma, row.form, tags) for row in rows for lemma, tags, _ in dictionary.readings(row.form)}
    assert found == set(rows)


def test_a_cell_is_attested_missing_or_known_not_to_exist(dictionary):
    [pattern] = dictionary.patterns("ir")
    assert [pattern.forms("ir", slot) for slot in ("V;PST", "V;FUT", "V;IMP")] == [["fue"], None, []]


def test_entries_keep_their_order(dictionary):
    assert dictionary.entries("niño") == [Entry("niño", "N", "MASC", 1200), Entry("niño", "N", "FEM", 0)]
    assert dictionary.entries("niña") == []


def test_readings_go_by_the_count_of_the_form_or_else_the_frequency_of_the_word(dictionary):
    readings = dictionary.readings("fue")
    assert [lemma for lemma, _, _ in readings] == ["ser", "ir"]
    assert [share for _, _, share in readings] == pytest.approx([0.978, 0.022], abs=0.003)


def test_a_reading_names_the_gender_that_it_needs_and_a_particle_may_be_left_off(dictionary):
    assert dictionary.readings("niñas") == [("niño", "N;PL;FEM", 1)]
    assert dictionary.readings("sea") == dictionary.readings("să sea") == [("ser", "V;SBJV", 1)]


def test_words_are_found_without_their_accents(dictionary):
    assert dictionary.forms_like("NINAS") == ["niñas"]
    assert dictionary.lemmas_like("tara") == ["tară", "țară"]
    assert dictionary.lemmas_like("țara") == ["țară"]
    assert [lemma for lemma, _, _ in dictionary.readings("tara")] == ["țară", "tară"]


def test_a_noun_has_the_gender_that_all_its_rows_state():
    rows = [Row("casa", "casas", "N;FEM;PL"), Row("gato", "gatos", "N;MASC;PL"), Row("gato", "gatas", "N;FEM;PL")]
    assert [word.gender for word in paradigms_of(rows)] == ["FEM", ""]
