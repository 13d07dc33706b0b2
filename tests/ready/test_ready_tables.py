import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reinflect

FATA = """\
fată

                                  singular     plural
nominative/accusative indefinite  fată         fete
genitive/dative indefinite        fete         fete
nominative/accusative definite    fata         fetele
genitive/dative definite          fetei        fetelor
vocative                          fato / fată  fetelor"""


def test_a_terminal_gets_the_grid_and_a_pipe_the_list(cli, monkeypatch):
    assert cli("inflect", "ron", "fată").out.splitlines()[1].split() == [
        "N;NOM/ACC;SG;INDF",
        "fată",
        "1.00",
        "dictionary",
    ]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("inflect", "ron", "fată").out == FATA + "\n"


def test_a_wide_table_goes_on_below_and_loses_no_form(spanish):
    table = spanish.table("regar")
    text = table.grid(60)
    assert max(map(len, text.splitlines())) <= 60
    assert text.splitlines()[2].split() == ["present", "imperfect", "preterite", "future"]
    assert text.splitlines()[5].split() == ["vos", "regás", "regabas", "regaste", "regarás"]
    assert all(answer.form in text for answer in table.values())
    assert "?" not in text
    assert text.count("regaras") == 2  # for tú and vos, and not again beside `regases`


def test_guesses_are_marked(spanish):
    table = spanish.table("tuiterización")
    assert "tuiterizaciones ?" in repr(table)
    assert repr(table).endswith("? marks a guess.")
    assert ">tuiterizaciones ?</td>" in table._repr_html_()


def test_a_notebook_shows_the_users_text_as_text(spanish):
    html = spanish.table("casa", "N", given={"N;PL": "<b>casas"})._repr_html_()
    assert "&lt;b&gt;casas" in html
    assert "<b>" not in html


WORDS = st.sampled_from(
    ["a", "se", "de", "gran", "mare", "casa", "ir", "irse", "fi", "CD", "Ana", "ex", "y", "2", "İ", ""]
)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(WORDS, st.sampled_from(" -")), min_size=1, max_size=4))
def test_any_phrase_gets_a_form_or_a_reason(spanish, romanian, pieces):
    lemma = "".join(word + joint for word, joint in pieces)[:-1]
    for model, slots in ((spanish, ["N;PL", "ADJ;FEM;PL"]), (romanian, ["N;GEN;SG;DEF", "N;VOC;PL"])):
        for answer in model.inflect_many((lemma, slot) for slot in [*slots, "V;IND;PRS;PRF;1;SG"]):
            assert not (answer.form and answer.error)
            assert 0 <= answer.confidence <= 1
        assert all(reading.confidence > 0 for reading in model.analyze_many([lemma])[0])


@pytest.mark.parametrize(
    ("code", "lemmas", "override"),
    [
        ("spa", ["lavarse", "irse", "reírse", "imprimirse", "solerse"], ("zzz", "zzzs", "N;PL")),
        ("ron", ["se spăla", "a se duce", "își aminti", "se întâmpla", "se îndoi"], ("zzz", "zzzi", "N;NOM;PL;INDF")),
    ],
)
def test_the_short_cut_for_reflexives_answers_as_the_whole_path_does(code, lemmas, override):
    plain, with_overrides = reinflect.load(code), reinflect.load(code, overrides=[override])
    for lemma in lemmas:
        assert dict(plain.table(lemma)) == dict(with_overrides.table(lemma))


def test_a_reflexive_verb_has_the_variants_and_overrides_of_the_plain_one(spanish):
    assert spanish.inflect("lavarse", "V;SBJV;PST;1;SG").variants == ("me lavara",)
    mended = reinflect.load("spa", overrides=[("lavar", "lavoy", "V;IND;PRS;1;SG")])
    assert mended.inflect("lavarse", "V;IND;PRS;1;SG").form == "me lavoy"
