"""What the dictionary adds to answers, and batches that answer every row."""

import math

import pandas
import pytest

import reinflect
from reinflect import Model, ReinflectError, Row
from reinflect.api.training import with_helping
from reinflect.system import Dataset

PLURAL = "N;NOM/ACC;PL;DEF"


@pytest.mark.parametrize(
    ("lemma", "tags", "message"),
    [
        ("lugar", "V;PRS;1;SG", "'lugar' is a noun, not a verb"),
        ("estar", PLURAL, "'estar' is a verb, not a noun"),
        ("fetele", PLURAL, "no lemma, but a form of one. Did you mean 'fată'"),
        ("estoy", "V;PRS;2;SG", "Did you mean 'estar'"),
        ("sonar", "V;PRS;1;SG", "not in the dictionary. Did you mean 'soñar'"),
        ("fată", f"{PLURAL};MASC", "'fată' is FEM, not MASC"),
        ("http://a.b", PLURAL, "not a word"),
        ("a@b", PLURAL, "not a word"),
        ("123", PLURAL, "not a word"),
        ("книга", PLURAL, "not a word of this language"),
    ],
)
def test_a_ready_model_says_what_a_word_is_and_does_not_guess(ready, lemma, tags, message):
    with pytest.raises(ReinflectError, match=message):
        ready.inflect(lemma, tags)


def test_a_given_form_vouches_for_a_doubted_lemma(ready):
    assert ready.inflect("sonar", "V;PRS;1;SG", given={"V;PRS;2;SG": "sonas"}).form == "sono"


def test_given_forms_choose_among_homonyms_or_show_that_another_word_is_meant(ready):
    assert ready.inflect("elev", PLURAL, given={"N;NOM;SG;DEF": "eleva"}).form == "elevele"
    assert ready.inflect("soñar", "V;PRS;2;SG", given={"V;PRS;1;SG": "sueño"}).form == "sueñas"
    assert ready.inflect("soñar", "V;PRS;2;SG", given={"V;PRS;1;SG": "soño"}).form == "soñas"


def test_a_table_of_an_inflected_form_names_the_lemma(ready):
    with pytest.raises(ReinflectError, match="Did you mean 'fată'"):
        ready.table("fetele")
    with pytest.raises(ReinflectError, match="known as ADP"):
        ready.table("de")


def test_a_trained_model_answers_and_remarks(make_system):
    rows = [Row("oír", "oigo", "V;1"), Row("vivir", "vivo", "V;1")]
    answer = Model.trained(make_system(rows), rows).inflect("oir", "V;1")
    assert (answer.source, answer.known) == ("network", False)
    assert "Did you mean 'oír'" in answer.note


def test_a_known_lemma_has_guessed_cells_and_its_gender_guides_them(ready, ready_system):
    answer = ready.inflect("elev", "N;GEN;SG;DEF")
    assert (answer.source, answer.known) == ("network", True)
    assert ready_system.calls[-1][0] == [Row("elev", "", "N;GEN/DAT;SG;DEF;MASC")]


def test_a_gender_chooses_among_the_words_of_a_lemma(ready):
    asked = [("elev", PLURAL), ("elev", f"{PLURAL};FEM"), ("eleva", PLURAL)]
    assert [answer.form for answer in ready.inflect_many(asked)] == ["elevii", "elevele", "elevele"]


def test_lookup(cli, ready, toy_file):
    assert [entry[:4] for entry in ready.lookup("Fată")] == [("fată", "N", "FEM", 700)]
    assert ready.lookup("bailar") == []
    assert cli("lookup", toy_file, "elev").out == "elev\tN\tMASC\t\nelev\tN\tFEM\t\n"
    assert "Did you mean 'fată'" in cli("lookup", toy_file, "fetele").err


@pytest.mark.parametrize(
    ("form", "pos", "lemmas"),
    [
        ("sueño", "", ["sueñ", "soñar"]),
        ("sueño", "v", ["soñar"]),
        ("Sueñas", "", ["Soñar"]),
        ("suenas", "", ["soñar"]),
        ("de", "ADP", ["de"]),
        ("fata", "V", []),
    ],
)
def test_known_forms_are_ranked_by_frequency_and_found_without_accents(ready, form, pos, lemmas):
    readings = ready.analyze(form, pos)
    assert [(reading.lemma, reading.source) for reading in readings] == [(lemma, "dictionary") for lemma in lemmas]
    assert sum(reading.confidence for reading in readings) == pytest.approx(1 if lemmas else 0)


def test_an_unknown_part_of_speech_is_refused(ready):
    with pytest.raises(ReinflectError, match=r"'VRB' is no part of speech\. The model's tables are of: V, N"):
        ready.analyze("sueño", "VRB")


def test_an_override_takes_its_cell_in_analysis_too(ready_system, ready_contents):
    model = Model(ready_system, ready_contents, overrides=[("soñar", "soño", "V;PRS;1;SG")])
    assert model.analyze("soño")[0][::3] == ("soñar", "override")
    assert [reading.lemma for reading in model.analyze("sueño")] == ["sueñ"]


@pytest.mark.parametrize(
    ("form", "features", "changed"),
    [
        ("fetele", "SG", "fata"),
        ("Fata", "dat", "Fetei"),
        ("sueño", "2", "sueñas"),
        ("elevii", "FEM", "elevele"),
        ("elevele", "SG", "eleva"),
        ("bailo", "V;SBJV;2", "bailes"),
    ],
)
def test_change_keeps_the_other_features(ready, form, features, changed):
    assert ready.change(form, features).form == changed


def test_change_prefers_the_reading_that_keeps_its_mood():
    forms = {"V;IND;3": "come", "V;POS;IMP;2": "come", "V;NEG;IMP;2": "no comas", "V;NEG;IMP;3": "no coma"}
    model = reinflect.train([Row("comer", form, tags) for tags, form in forms.items()], system="affix")
    assert (model.change("come", "NEG").form, model.change("come", "NEG").note) == ("no comas", "")


def test_change_refuses_what_the_word_lacks(cli, toy_file):
    assert cli("change", toy_file, "fetele", "SG") == (0, "fata\n", "")
    assert "which has no SBJV" in cli("change", toy_file, "fetele", "SBJV").err
    assert "no feature 'SING'" in cli("change", toy_file, "fetele", "SING").err


def test_overrides_come_back_as_they_were_written(ready_system, ready_contents):
    rows = [("CD", "CD-urile", PLURAL), ("loc de muncă", "locurile de muncă", PLURAL), ("popă", "popiş", PLURAL)]
    model = Model(ready_system, ready_contents, overrides=rows)
    asked = [(lemma, "", PLURAL) for lemma in ("CD", "loc de muncă", "popă", "Popă")]
    forms = ["CD-urile", "locurile de muncă", "popiş", "Popiş"]
    assert [answer.form for answer in model.inflect_many(asked)] == forms
    assert [guesses[0].form for guesses in model.predict(asked)] == forms
    assert model.analyze("CD-urile")[0].lemma == "CD"


def test_predict_and_inflect_find_the_same_override(make_system):
    for lemma, other in (("cantar", "Cantar"), ("Cantar", "cantar")):
        model = Model(make_system(), overrides=[(lemma, "kanto", "V;PRS;1;SG")])
        assert model.predict([(other, "", "SG;1;PRS;V")])[0][0].form == model.inflect(other, "V;PRS;1;SG").form
        assert model.inflect(other, "V;PRS;1;SG").form.lower() == "kanto"


def test_a_batch_answers_every_row_and_says_why_one_has_no_form(ready):
    sound = ("bailar", "V;PRS;1;SG")
    faulty = [
        (None, "N"),
        ("a", None),
        ("", "N"),
        ("bailar", "V;FUT"),
        ("a" * 300, PLURAL),
        None,
        "ab",
        ("\udc80", "N"),
    ]
    first, *refused, last = ready.inflect_many([sound, *faulty, sound])
    assert first.form == last.form == "bailo"
    assert [(answer.form, answer.source, bool(answer.error)) for answer in refused] == [("", "none", True)] * 8
    assert "no feature 'FUT'" in refused[3].error
    *unread, read = ready.analyze_many([None, "", "a" * 300, "a@b", math.nan, ["a"], "estoy"])
    assert [(readings, bool(readings.error)) for readings in unread] == [([], True)] * 6
    assert (read[0].lemma, read.error) == ("estar", "")


def test_a_trained_model_answers_a_batch_as_a_shared_task_would(make_system):
    system = make_system()
    [answer] = Model(system).inflect_many([("bailar", "V;FUT")], known=[("bailar", "bailé", "V;PFV")])
    assert system.calls == [([Row("bailar", "", "V;FUT")], [Row("bailar", "bailé", "V;PFV")])]
    assert (answer.form, answer.error) == ("bailar", "")
    assert "no feature 'FUT'" in answer.note


def test_rows_reach_the_system_literally_unless_they_are_attested(make_system):
    system = make_system()
    rows = [Row("cantar", "", "SG;1;PRS;V"), Row("a Bailar", "", "sg;v"), Row("a" * 300, "", "V")]
    answered, _, too_long = Model(system).predict(rows)
    assert (answered, too_long, system.calls) == ([("canto", 1)], [("", 0)], [([rows[1]], [])])


def test_data_frames_serve_as_rows():
    frame = pandas.DataFrame({"Tags": ["N;PL", "N;PL"], "Lemma": ["gato", "luz"], "Form": ["gatos", "luces"]})
    model = reinflect.train(frame, system="affix")
    assert [answer.form for answer in model.inflect_many(frame[["Lemma", "Tags"]])] == ["gatos", "luces"]


def test_a_score_is_the_systems_own_or_not_a_number():
    model = reinflect.train([("gato", "gatos", "N;PL"), ("luz", "luces", "N;PL")], system="affix")
    likely, unlikely, faulty = model.score([("pato", "patos", "N;PL"), ("pato", "patx", "N;PL"), ("", "a", "N;PL")])
    assert 0 >= likely > unlikely
    assert math.isnan(faulty)


def test_a_guess_names_the_words_that_it_follows():
    model = reinflect.train([("gato", "gatos", "N;PL"), ("luz", "luces", "N;PL")], system="affix")
    assert [str(word) for word in model.inflect("cruz", "N;PL").like] == ["luz → luces"]
    assert model.inflect("luz", "N;PL").like == ()


def test_a_sheets_labels_are_kept_and_reach_the_system(tmp_path):
    words = {"ka": ("a", "kas"), "ko": ("b", "koi"), "mu": ("b", "")}
    rows = [
        row for lemma, (label, form) in words.items() for row in ((lemma, label, "LABEL(class)"), (lemma, form, "PL"))
    ]
    reinflect.train(rows, system="affix").save(tmp_path / "model")
    model = reinflect.load(tmp_path / "model")
    assert (model.slots(), model.lookup("ko")[0].labels) == (["PL"], {"class": "b"})
    assert [model.inflect("mu", "PL").form, model.inflect("mu", "PL", given={"Class": "a"}).form] == ["mui", "mus"]


def test_helping_rows_that_name_their_language_only_help():
    own, other = Row("gato", "gatos", "N;PL"), Row("gat", "gats", "N;PL;LANG(cat)")
    data = with_helping(Dataset(train=[own]), {"": [other, own]})
    assert (data.train, data.extra) == ([own, own], [other])


def test_helping_rows_of_the_language_itself_are_training_rows():
    own, more, other = (Row(lemma, lemma + "s", "N;PL") for lemma in ("gato", "pato", "gat"))
    data = with_helping(Dataset(train=[own], language="spa"), {"": [more], "spa": [more], "cat": [other]})
    assert (data.train, data.extra) == ([own, more, more], [Row("gat", "gats", "N;PL;LANG(cat)")])
    assert reinflect.train([own], also=[more], system="affix").inflect("pato", "N;PL").source == "dictionary"
    with pytest.raises(ReinflectError, match="does not learn from other languages"):
        reinflect.train([own], also={"cat": [other]}, system="affix")
