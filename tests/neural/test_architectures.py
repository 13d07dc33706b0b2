"""What every network gets from the shared code, shown on the Transformer and on the docs' example."""

import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, hyphenated
from reinflect.neural.architectures.network import Dropout
from reinflect.neural.decoding.calibration import NEVER_SURE, Calibration
from reinflect.neural.system import NeuralSystem
from reinflect.system import Dataset, Options, code_digest, find_system, installed_system, traits

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "attention.py"
OWN = f"{EXAMPLE}:Attention"
SMALL = {"hidden": "32", "embedding": "32", "steps": "500", "rate": "0.015", "dropout": "0", "members": "1"}
SETTINGS = {"transformer": SMALL | {"layers": "1", "hide": "0.15"}, OWN: SMALL | {"hide": "0.15"}}


@pytest.fixture(scope="module", params=["transformer", pytest.param(OWN, marks=pytest.mark.slow, id="own")])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def trained(name, toy):
    return find_system(name).fit(toy.data, Options(settings=SETTINGS[name]))


def test_the_network_itself_inflects_new_lemmas_and_passes_unseen_letters_on(trained, toy):
    (member,) = trained.inflector.members
    rows = member.vocabulary.spelled([*toy.test, Row("ħuxar", "ħuxo", "V;PRS;1")])
    assert [beam[0][0] for beam in member.search(rows, {}, 1, 12)] == [row.form for row in rows]


def test_search_step_by_step_gives_the_probabilities_of_training(trained, toy):
    (member,), rows = trained.inflector.members, toy.test[:6]
    beams = member.search(rows, {}, 4, 12)
    pairs = [row._replace(form=form) for row, beam in zip(rows, beams, strict=True) for form, _ in beam]
    assert len(pairs) == 24
    np.testing.assert_allclose(member.score(pairs, {}), [score for beam in beams for _, score in beam], atol=2e-3)


def test_a_saved_or_pickled_model_answers_the_same(name, trained, toy, tmp_path):
    trained.save(tmp_path / "model")
    expected = trained.predict(toy.test, nbest=3)
    assert find_system(name).load(tmp_path / "model").predict(toy.test, nbest=3) == expected
    assert pickle.loads(pickle.dumps(trained)).predict(toy.test, nbest=3) == expected


def test_an_ensemble_may_mix_architectures(name, trained, model, toy, tmp_path):
    members = [model.inflector.members[0], *trained.inflector.members]
    mixed = replace(model, inflector=replace(model.inflector, members=members, calibration=Calibration(NEVER_SURE)))
    mixed.save(tmp_path / "model")
    loaded = find_system(name).load(tmp_path / "model")
    assert [member.config.architecture for member in loaded.inflector.members] == ["transducer", name]
    assert [guesses[0].form for guesses in loaded.predict(toy.test)] == [row.form for row in toy.test]


def test_going_on_from_a_model_keeps_what_it_knew_though_letters_and_features_move(name, trained, toy, tmp_path):
    trained.save(tmp_path / "first")
    rows = [Row(row.lemma, row.lemma + "ø", "V;AAA") for row in toy.train]
    options = Options(settings=SETTINGS[name] | {"steps": "1", "rate": "0", "holdout": "0"}, start=tmp_path / "first")
    grown = find_system(name).fit(Dataset(train=rows), options)
    np.testing.assert_allclose(grown.score(toy.test), trained.score(toy.test), atol=0.1)
    with pytest.raises(ReinflectError, match="--system"):
        NeuralSystem.fit(Dataset(train=rows), Options(start=tmp_path / "first"))


def test_a_file_never_names_or_imports_the_path_of_a_network(model, tmp_path):
    own = [replace(member, config=member.config._replace(architecture=OWN)) for member in model.inflector.members]
    replace(model, inflector=replace(model.inflector, members=own)).save(tmp_path / "model")
    assert b"attention.py" not in (tmp_path / "model").read_bytes()
    with pytest.raises(ReinflectError, match=r"--system PATH\.py:Attention"):
        NeuralSystem.load(tmp_path / "model")
    with pytest.raises(ReinflectError, match="do not fit"):
        find_system(OWN).load(tmp_path / "model")
    with pytest.raises(ReinflectError, match="Unknown system"):
        installed_system(OWN)


def test_the_example_is_short_and_its_code_is_its_identity(tmp_path):
    assert len(EXAMPLE.read_text().splitlines()) < 80
    same, changed = (Path(shutil.copy(EXAMPLE, tmp_path / name)) for name in ("same.py", "changed.py"))
    changed.write_text(changed.read_text().replace("0.005", "0.004"))
    assert code_digest(OWN) == code_digest(f"{same}:Attention") != code_digest(f"{changed}:Attention")
    assert traits(OWN) == traits("transformer")


@pytest.mark.parametrize(
    ("system", "data", "settings", "message"),
    [
        ("transformer", Dataset(train=[hyphenated("a-b")], kind="hyphenation"), {}, "inflection only"),
        ("transformer", Dataset(train=[Row("a", "b", "N")]), {"heads": "5"}, "heads that divides"),
        ("transformer", Dataset(train=[Row("a", "b", "N")]), {"evidence": "2"}, "no use for the setting evidence"),
        ("nowhere.py:Net", None, {}, "Cannot load the system .*nowhere.py:Net: FileNotFoundError"),
        (f"{EXAMPLE}:Other", None, {}, "no attribute 'Other'"),
        ("pathlib:Path", None, {}, "neither a Network nor a system"),
    ],
)
def test_refusals(system, data, settings, message):
    with pytest.raises(ReinflectError, match=message):
        find_system(system).fit(data, Options(settings=settings))


def test_dropout_drops_its_share_anew_at_each_call_and_seed():
    ones, dropout = jnp.ones((200, 100)), Dropout(0.25, jnp.uint32(1))
    first, second, other = dropout(ones), dropout(ones), Dropout(0.25, jnp.uint32(2))(ones)
    assert np.unique(first).tolist() == [0, pytest.approx(4 / 3)]
    assert (first == 0).mean() == pytest.approx(0.25, abs=0.01)
    for again in (second, other):
        assert ((first == 0) & (again == 0)).mean() == pytest.approx(0.25**2, abs=0.01)
    assert Dropout()(ones) is ones
