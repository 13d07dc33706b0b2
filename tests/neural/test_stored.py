"""A small model of each format, as its release wrote it. Every later release must open them."""

from pathlib import Path

import jax
import pytest

import reinflect
from reinflect.core.rows import Row
from reinflect.neural.system import NeuralSystem

STORED = Path(__file__).parent / "stored"


def test_a_model_of_format_1_opens_whole_and_predicts_as_it_did():
    model = NeuralSystem.load(STORED / "format-1.safetensors")
    assert (len(model.known), model.known[0]) == (240, Row("badar", "bado", "V;PRS;1"))
    assert model.slots == ["V;PRS;1", "V;PRS;2", "V;NEG;2"]
    with jax.enable_x64(True):  # a calling program's choice must not matter
        assert model.predict([Row("tubar", "", "V;NEG;2")]) == [[("no tube", pytest.approx(0.9953, abs=1e-3))]]
    assert model.score([Row("tubar", "tubo", "V;PRS;2")]) == [pytest.approx(-19.89, abs=0.05)]
    assert model.hyphenate(["baktuma"]) == ["bak-tu-ma"]


def test_a_model_of_format_1_keeps_its_language_profile():
    model = reinflect.load(STORED / "format-1-profile.safetensors")
    listed = model.inflect("a bidar", "V;PRS;1")
    assert (listed.form, listed.variants, listed.source) == ("bidoy", ("bide",), "exception")
    assert model.inflect("çubar", "V;PRS;2").form == "kubés"
    assert model.hyphenate("baktuma") == ["bakt", "uma"]
    assert model.analyze("tubés")[0][:2] == ("tubar", "V;PRS;2")
    assert model.card == {"licence": "none"}


def test_a_model_of_format_2_keeps_its_calibration_and_its_first_pass():
    model = NeuralSystem.load(STORED / "format-2.safetensors")
    assert model.predict([Row("tubar", "", "V;NEG;2")]) == [[("no tube", pytest.approx(0.967, abs=2e-3))]]
    assert model.hyphenate(["baktuma"]) == ["bak-tu-ma"]
    assert (model.hyphenator.first_pass.config.hidden, model.hyphenator.sure) == (12, 0.9)


def test_a_model_of_format_3_keeps_its_word_list_its_helped_member_and_its_dictionary():
    model = NeuralSystem.load(STORED / "format-3.safetensors")
    assert model.predict([Row("zubar", "", "V;NEG;2")]) == [[("no zube", pytest.approx(0.9955, abs=2e-3))]]
    assert model.inflector.words.counts == {"tubo": 3, "bado": 1}
    assert [member.helped for member in model.inflector.members] == [True, False]
    assert reinflect.load(STORED / "format-3.safetensors").inflect("badar", "V;PRS;1").source == "dictionary"
