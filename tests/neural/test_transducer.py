import json
import math
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.neural import storage
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.member import Member
from reinflect.neural.system import NeuralSystem
from reinflect.neural.training import loop as training
from reinflect.rules.settled import SettledEndings
from reinflect.system import Dataset, Options


def best(model, rows, known=()):
    return [guesses[0].form for guesses in model.predict(rows, known)]


def test_it_inflects_new_lemmas(model, toy):
    assert best(model, toy.test) == [row.form for row in toy.test]
    assert model.details["device"] == "cpu"
    assert [curve[-1]["dev_accuracy"] for curve in model.details["curves"]] == [100, 100]


def test_letters_outside_the_training_file_are_copied(model):
    assert "ħ" not in model.inflector.vocabulary.letters
    rows = [Row(lemma, "", "V;PRS;1") for lemma in ["ħuxar", "ж語🙂ar", "\0a\0ar"]]
    assert best(model, rows) == ["ħuxo", "ж語🙂o", "\0a\0o"]


def test_tag_order_and_the_form_given_do_not_matter(model, toy):
    shuffled = [Row(lemma, "wrong", ";".join(tags.split(";")[::-1])) for lemma, _, tags in toy.test]
    assert model.predict(shuffled) == model.predict(toy.test)


def test_output_has_the_training_spelling(model):
    assert best(model, [Row(unicodedata.normalize("NFD", "bétar"), "", "V;PRS;2")] * 3) == ["bétés"] * 3


def test_attested_and_given_forms_come_back(model, toy):
    row = toy.train[0]
    assert model.predict([row])[0] == [(row.form, 1.0)]
    assert best(model, [row], [row._replace(form="odd")]) == ["odd"]


def test_width_one_is_greedy_and_wider_is_distinct_and_ordered(model, toy):
    for greedy, three in zip(model.predict(toy.test), model.predict(toy.test, nbest=3), strict=True):
        assert greedy[0].form == three[0].form
        assert len({guess.form for guess in three}) == 3
        chances = [guess.probability for guess in three]
        assert chances == sorted(chances, reverse=True)
        assert 0.5 < sum(chances) <= 1


@pytest.mark.parametrize("number", [0, 1])
def test_beam_scores_are_lattice_probabilities(model, toy, number):
    member, rows = model.inflector.members[number], toy.test[:6]
    beams = member.search(rows, {}, 4, 12)
    pairs = [row._replace(form=form) for row, beam in zip(rows, beams, strict=True) for form, _ in beam]
    assert member.mirrored == bool(number)
    np.testing.assert_allclose(member.score(pairs, {}), [score for beam in beams for _, score in beam], atol=2e-3)


def test_the_right_form_scores_higher(model, toy):
    right, wrong = model.score(toy.test), model.score([row._replace(form=row.form + "o") for row in toy.test])
    assert max(wrong) < math.log(0.1) < min(right)


def test_the_ensemble_alone_gives_the_same_answers(model, toy):
    doubting = replace(model, inflector=replace(model.inflector, calibration=Calibration(sure=1.1)), known=[])
    assert best(doubting, toy.test) == [row.form for row in toy.test]


def test_a_word_past_the_limit_is_refused(model):
    with pytest.raises(ReinflectError, match="251 characters; the limit is 250"):
        model.predict([Row("a" * 251, "", "V")])


def test_a_saved_model_predicts_the_same(model, toy, tmp_path):
    replace(model, extras={"note": "ñ"}).save(tmp_path / "model")
    loaded = NeuralSystem.load(tmp_path / "model")
    assert loaded.predict(toy.test, nbest=3) == model.predict(toy.test, nbest=3)
    assert (loaded.known, loaded.slots, loaded.extras) == (toy.train, model.slots, {"note": "ñ"})


def test_a_model_without_its_forms_holds_none(model, toy, tmp_path):
    replace(model, known=[]).save(tmp_path / "model")
    assert toy.train[0].lemma.encode() not in (tmp_path / "model").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:100], lambda data: data[:-1], lambda data: data[:-9] + b"123456789"],
)
def test_a_damaged_file_is_refused(model, tmp_path, damage):
    path = tmp_path / "model"
    model.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ReinflectError, match=r"model is (not a model file, or it is )?damaged"):
        NeuralSystem.load(path)


def test_a_later_format_is_refused_with_both_versions(model, tmp_path):
    path = tmp_path / "model"
    model.save(path)
    save_file(load_file(path), path, {"reinflect": json.dumps({"format": 99, "version": "7.0"})})
    with pytest.raises(ReinflectError, match=f"format 99, written by reinflect 7.0.*format {storage.FORMAT}"):
        NeuralSystem.load(path)


def weights(model):
    return np.concatenate([array.ravel() for member in model.inflector.members for array in member.weights.values()])


def test_the_seed_decides_the_weights(model, toy):
    assert np.array_equal(weights(NeuralSystem.fit(toy.data, toy.options())), weights(model))
    assert not np.array_equal(weights(NeuralSystem.fit(toy.data, toy.options(seed=2))), weights(model))


def test_a_stopped_training_resumes_to_the_same_weights(model, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_SAVES", 0)

    def stop(label, done, total):
        if done > 0.6 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        NeuralSystem.fit(toy.data, toy.options(checkpoint=tmp_path / "state", progress=stop))
    seen = []
    options = toy.options(checkpoint=tmp_path / "state", progress=lambda label, done, total: seen.append(done / total))
    resumed = NeuralSystem.fit(toy.data, options)
    assert seen[0] > 0.5
    assert np.array_equal(weights(resumed), weights(model))
    assert resumed.details["curves"] == model.details["curves"]


def test_going_on_from_a_model_keeps_what_it_knew_and_grows(model, toy, tmp_path):
    model.save(tmp_path / "first")
    rows = [Row(row.lemma, row.lemma + "ø", "V;AAA") for row in toy.train]
    options = toy.options({"steps": "1", "rate": "0", "holdout": "0", "evidence": "0"}, start=tmp_path / "first")
    grown = NeuralSystem.fit(Dataset(train=rows), options)
    assert best(grown, toy.test) == [row.form for row in toy.test]
    learnt = NeuralSystem.fit(
        Dataset(train=rows), replace(options, settings={"steps": "100", "holdout": "0", "evidence": "0"})
    )
    assert best(learnt, [Row("tubar", "", "V;AAA")] * 3) == ["tubarø"] * 3
    assert learnt.slots == ["V;AAA", *model.slots]


def test_outside_data_alone_makes_a_model(toy):
    extra = [row._replace(tags=f"{row.tags};LANG(aaa)") for row in toy.train]
    model = NeuralSystem.fit(Dataset(train=[], extra=extra), toy.options({"members": "1"}))
    assert np.mean(np.array(best(model, toy.test)) == [row.form for row in toy.test]) > 0.8
    assert model.known == []


def test_outside_data_teaches_what_the_task_lacks(toy):
    own = [row for row in toy.train if "NEG" not in row.tags][:6] + toy.train[2:3]
    model = NeuralSystem.fit(Dataset(train=own, extra=toy.train[9:]), toy.options({"members": "1", "evidence": "0"}))
    assert np.mean(np.array(best(model, toy.test)) == [row.form for row in toy.test]) > 0.9
    assert model.known == own


@pytest.mark.slow
def test_a_known_form_decides_a_rare_class_though_dev_has_none(toy):
    def table(lemma, ending):
        return [Row(lemma, f"{lemma[:-2]}{ending}{person}", f"V;{person}") for person in "ab"]

    lemmas = list(dict.fromkeys(row.lemma for row in toy.train))
    rows = [row for number, lemma in enumerate(lemmas) for row in table(lemma, "u" if number % 5 else "esk")]
    dev = [row for lemma in dict.fromkeys(row.lemma for row in toy.dev) for row in table(lemma, "u")]
    settings = {"hidden": "32", "embedding": "16", "members": "1", "steps": "600"}
    model = NeuralSystem.fit(Dataset(train=rows, dev=dev), Options(settings=settings))
    for ending in ["esk", "u"]:
        given, wanted = table(toy.test[0].lemma, ending)
        assert best(model, [wanted], [given]) == [wanted.form]


def test_a_settled_ending_is_stored_and_answers_without_the_network(model, tmp_path, monkeypatch):
    trusting = replace(model.inflector, calibration=Calibration(), settled=SettledEndings.learnt(model.known))
    replace(model, inflector=trusting).save(tmp_path / "model")
    loaded, row = NeuralSystem.load(tmp_path / "model"), Row("zuzar", "", "PRS;V;1")
    [[best, *others]] = loaded.predict([row], nbest=3)
    assert best.form == "zuzo" and len({guess.form for guess in others} - {best.form}) == 2
    monkeypatch.delattr(Member, "search")
    assert loaded.predict([row]) == [[best]]
