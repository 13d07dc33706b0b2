import tomllib

import pytest

import reinflect
from reinflect.api.loading import READY


@pytest.mark.parametrize(("code", "credit"), [("spa", "Wiktionary"), ("ron", "Ionuț Păduraru")])
def test_a_ready_model_is_small_credits_its_sources_and_holds_no_training_forms(code, credit):
    model = reinflect.load(code)
    assert (READY / f"{code}.safetensors").stat().st_size < 10_000_000
    assert model.card == tomllib.loads((READY / f"{code}.card.toml").read_text(encoding="utf-8"))
    assert any(credit in source["credit"] for source in model.card["sources"])
    assert not model.system.known


@pytest.mark.parametrize("code", ["spa", "ron"])
def test_every_exception_names_a_real_slot(code):
    model = reinflect.load(code)
    named = {tags for cells in model.profile.exceptions.values() for tags in cells}
    assert {model.inflector.slots.resolve(tags).tags for tags in named} == named
