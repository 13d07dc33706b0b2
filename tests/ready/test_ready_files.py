import json
import tomllib

import pytest
from ready_models import romanian, spanish

import reinflect
from reinflect.api.loading import READY


@pytest.mark.parametrize(("code", "credit"), [("spa", "Wiktionary"), ("ron", "Ionuț Păduraru")])
def test_a_ready_model_is_small_and_credits_its_sources(code, credit):
    model = reinflect.load(code)
    assert (READY / f"{code}.safetensors").stat().st_size < 10_000_000
    assert model.card == tomllib.loads((READY / f"{code}.card.toml").read_text(encoding="utf-8"))
    credits = " ".join(source["credit"] for source in model.card["sources"])
    assert credit in credits
    assert "wordfreq" in credits


@pytest.mark.parametrize(("code", "language"), [("spa", spanish), ("ron", romanian)])
def test_the_file_holds_the_grammar_that_the_scripts_write(code, language):
    stored, written = reinflect.load(code).profile, language.profile()
    assert stored.grammar == json.loads(json.dumps(written.grammar))
    assert stored.slots == written.slots
