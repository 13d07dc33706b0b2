import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import Model, ReinflectError, Row
from reinflect.api.profile import FORMAT, Profile


@pytest.mark.parametrize(
    ("lemma", "tags", "form", "source"),
    [
        ("bailar", "V;PRS;1;SG", "bailo", "network"),
        ("bailar", "sg;1; prs;v", "bailo", "network"),
        ("estar", "V;PRS;1;SG", "estoy", "dictionary"),
        ("bailar", "V;NEG;IMP", "no bailes", "network"),
        ("estar", "V;NEG;IMP", "no estés", "dictionary"),
        ("fată", "N;DAT;SG;DEF", "fetei", "dictionary"),
        ("fată", "N;dat/gen;SG;DEF;FEM", "fetei", "dictionary"),
        (unicodedata.normalize("NFD", "fată"), "N;GEN;SG;DEF", "fetei", "dictionary"),
        ("vlădică", "N;NOM;PL;DEF", "vlădicele", "network"),
        ("vlădică", "masc;N;NOM;PL;DEF", "vlădicii", "network"),
        ("şină", "N;NOM;PL;DEF", "șinele", "network"),
        ("Şină", "N;NOM;PL;DEF", "Șinele", "network"),
        ("Estar", "V;PRS;1;SG", "Estoy", "dictionary"),
        ("BAILAR", "V;NEG;IMP", "NO BAILES", "network"),
        ("Bailar", "V;NEG;IMP", "No bailes", "network"),
        ("McCasă", "N;NOM;PL;DEF", "McCasele", "network"),
        (" a  bailar ", "V;PRS;1;SG", "bailo", "network"),
        ("A bailar", "V;PRS;1;SG", "Bailo", "network"),
    ],
)
def test_words_and_tags_as_people_type_them(ready, lemma, tags, form, source):
    answer = ready.inflect(lemma, tags)
    assert (answer.form, answer.source) == (form, source)


@pytest.mark.parametrize(
    ("lemma", "tags", "message"),
    [
        ("bailar", "V;PRS;SG", r"missing.*V;PRS;1;SG, V;PRS;2;SG\.$"),
        ("fată", "N;SG;DEF", "missing.*N;NOM/ACC;SG;DEF, N;GEN/DAT;SG;DEF"),
        ("fată", "N;DAT;PL;DEF", "No slot has.*N;GEN/DAT;SG;DEF"),
        ("fată", "N;NOM;SG;DEF;FEM;MASC", "No slot has"),
        ("bailar", "V;PRS;1;SG;FEM", "No slot has.*V;PRS;1;SG"),
        ("bailar", "V;PRES;1;SG", "no feature 'PRES'.*Did you mean 'PRS'.*V;PRS;1;SG"),
        ("bailar", " ; ", "tags are empty"),
        ("lavarse", "V;PRS;1;SG", "Use the lemma 'lavar'"),
        ("bailo", "V;PRS;1;SG", "ends in -ar"),
        ("la casă", "N;NOM;SG;DEF", "single word"),
        (" ", "V;PRS;1;SG", "lemma is empty"),
        ("a" * 251, "V;PRS;1;SG", "limit is 250"),
        ("nevar", "V;PRS;1;SG", "has no form"),
    ],
)
def test_no_guess_for_a_faulty_request(ready, lemma, tags, message):
    with pytest.raises(ReinflectError, match=message):
        ready.inflect(lemma, tags)


@given(st.text(max_size=8), st.lists(st.sampled_from(["V", "N", "prs", "1", "SG", "DAT", "DEF", "FEM", "(", "/", ""])))
def test_any_request_gets_a_real_slot_or_a_message(ready, lemma, tags):
    try:
        assert ready.inflect(lemma + "ar", ";".join(tags)).tags in ready.slots()
    except ReinflectError as error:
        assert str(error).endswith(".")


def test_variants(ready):
    assert ready.inflect("bailar", "V;SBJV;PST").variants == ("bailara",)
    assert ready.inflect("bailar", "V;SBJV;PST;LGSPEC1").variants == ("bailase",)
    assert ready.inflect("nevar", "V;PRS;2;SG").variants == ("nevás",)
    assert ready.inflect("bailar", "V;PRS;2;SG").variants == ()


def test_alternatives_are_other_guesses_and_survive_pickling(make_system):
    rows = [Row("gato", "gatos", "N;PL"), Row("pato", "patos", "N;PL"), Row("tato", "tatoes", "N;PL")]
    answer = Model(make_system(rows)).inflect("rato", "N;PL")
    copy = pickle.loads(pickle.dumps(answer))
    assert (copy.form, [guess.form for guess in copy.alternatives[:1]]) == ("ratos", ["ratoes"])
    assert 0 < copy.alternatives[0].probability < copy.confidence < 1


def test_given_forms_then_overrides_then_dictionarys(ready_system, ready_contents):
    model = Model(
        ready_system,
        ready_contents,
        overrides=[Row("Estar", "toy", "v;1;sg;prs"), Row("mesă", "mesi", "N;DAT;SG;DEF;FEM")],
    )
    assert model.inflect("estar", "V;PRS;1;SG").to_json() == {
        "lemma": "estar",
        "tags": "V;PRS;1;SG",
        "form": "toy",
        "confidence": 1,
        "source": "override",
        "variants": [],
        "alternatives": [],
    }
    assert model.inflect("mesă", "N;GEN;SG;DEF").form == "mesi"
    assert model.inflect("estar", "V;PRS;1;SG", given={"V;PRS;1;SG": "so"}).source == "given"


def test_a_given_form_reaches_the_network_as_the_network_spells_it(ready, ready_system):
    ready.inflect("Regar", "V;PRS;1;SG", given={"v;imp;neg": "No riegues"})
    assert ready_system.calls[-1] == ([Row("regar", "", "V;PRS;1;SG")], [Row("regar", "riegues", "V;SBJV;2;SG")])


def test_many_pairs_take_one_call_and_keep_their_order(ready, ready_system):
    before = len(ready_system.calls)
    pairs = [("bailar", "V;PRS;1;SG"), ("nevar", "V;PRS;1;SG"), ("estar", "V;PRS;1;SG"), ("bailar", "V;PRS;1;SG")]
    assert [answer.form for answer in ready.inflect_many(iter(pairs))] == ["bailo", "", "estoy", "bailo"]
    assert len(ready_system.calls) == before + 1


@pytest.mark.parametrize(
    ("lemma", "pos", "slots"),
    [
        ("bailar", "", "V"),
        ("a bailar", "", "V"),
        ("vacă", "", "N"),
        ("lugar", "", "N"),
        ("bailar", "n", "N"),
        ("bailar", "V;SBJV", "V;SBJV"),
    ],
)
def test_table_infers_the_part_of_speech_or_takes_it(ready, lemma, pos, slots):
    assert list(ready.table(lemma, pos)) == ready.slots(slots)


def test_table_takes_a_hint_and_any_spelling_of_a_slot(ready):
    table = ready.table("vlădică", "N;MASC")
    assert table["def;pl;nom;n"].form == "vlădicii"
    assert "V;PRS;1;SG" not in table
    assert ready.slots("N;PL") == ["N;NOM/ACC;PL;DEF"]


def test_table_renders_as_aligned_text_and_as_escaped_html(ready, make_system):
    assert str(ready.table("nevar", "PRS")).splitlines() == [
        "slot        form            confidence  source",
        "V;PRS;1;SG  —               1.00        dictionary",
        "V;PRS;2;SG  nievas / nevás  1.00        dictionary",
    ]
    html = Model(make_system()).table("<b>ar", "V")._repr_html_()
    assert ">&lt;b&gt;o" in html
    assert "<b>" not in html


def test_threads_get_the_answers_of_one_thread(ready_system, ready):
    def work(model, lemma):
        return str(model.table(lemma)), model.analyze(lemma[:-2] + "as"), model.hyphenate(lemma)

    lemmas = [f"{letter}ailar" for letter in "bcdfglmnprst"] * 4
    fresh = Model(ready_system, ready.contents)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda lemma: work(fresh, lemma), lemmas)) == [work(ready, lemma) for lemma in lemmas]


def test_a_trained_model_tells_attested_forms_from_guesses(make_system):
    model = Model(make_system())
    assert [model.inflect(lemma, "v;prs;1;sg").source for lemma in ("Hablar", "bailar")] == ["training", "network"]
    assert model.inflect("casă", "N;DAT;SG;DEF").form == "casei"


def test_a_trained_model_takes_a_new_combination_but_not_a_contradiction(make_system, caplog):
    system = make_system()
    Model(system).inflect("casă", "n;dat;pl;def")
    assert system.calls[-1][0] == [Row("casă", "", "DEF;GEN/DAT;N;PL")]
    assert "never saw the tags" in caplog.text
    with pytest.raises(ReinflectError, match="No slot has"):
        Model(system).inflect("casă", "N;NOM;SG;PL;DEF")
    with pytest.raises(ReinflectError, match="no feature 'VOC'"):
        Model(system).inflect("casă", "N;VOC;SG;DEF")


def test_capitals_reach_a_model_that_was_trained_with_them(make_system):
    system = make_system([Row("Hund", "Hunde", "N;PL")])
    assert Model(system).inflect("Tag", "N;PL").form == "Tage"
    assert system.calls[-1][0] == [Row("Tag", "", "N;PL")]


def test_a_model_of_several_languages_needs_one_chosen(make_system, caplog):
    model = Model(make_system([Row("gato", "gatos", "N;PL;LANG(spa)"), Row("gatto", "gatti", "N;PL;LANG(ita)")]))
    assert [model.for_language(code).inflect("libro", "N;PL").form for code in model.languages] == ["libros", "libri"]
    assert model.for_language("it").inflect("libro", "N;PL").form == "libri"
    assert model.for_language("ita").slots() == ["N;PL"]
    assert model.for_language("ita").analyze("libri")[0].lemma == "libro"
    with pytest.raises(ReinflectError, match="--language: spa, ita"):
        model.inflect("libro", "N;PL")
    assert model.for_language("fra").inflect("libro", "N;PL").source == "network"
    assert "no language 'fra'. It answers by what spa, ita share" in caplog.text
    with pytest.raises(ReinflectError, match="no language 'fra'"):
        Model(make_system()).for_language("fra")


def test_a_profile_is_read_back_and_a_newer_one_refused(ready):
    assert Profile.from_json(ready.profile.to_json()) == ready.profile
    with pytest.raises(ReinflectError, match=f"format {FORMAT + 1}.*up to {FORMAT}"):
        Profile.from_json({"format": FORMAT + 1})
