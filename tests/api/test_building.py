"""`build` on a small made-up UniMorph repository, and finding models by name."""

import json

import pytest

import reinflect
from reinflect import ReinflectError, Row
from reinflect.api.loading import READY, locate

STEMS = [first + vowel + last for first in "bdgklm" for vowel in "aeiou" for last in "pt"]
ENDINGS = [
    ("N;DAT;PL", "en"),
    ("N;DAT;PL", "e"),
    ("N;NOM;PL", "er"),
    ("N;NOM;SG", ""),
]  # the dative singular is mislabelled
ROWS = [Row(stem, stem + ending, tags) for stem in STEMS for tags, ending in ENDINGS]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REINFLECT_MODELS", str(tmp_path / "models"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "models"


@pytest.mark.slow
def test_a_built_language_knows_its_rows_and_not_its_colliding_bundles(cli, tmp_path, monkeypatch):
    source = tmp_path / "mirror" / "unimorph" / "nld" / "commit" / "nld"
    source.parent.mkdir(parents=True)
    source.write_text("".join("\t".join(row) + "\n" for row in ROWS))
    monkeypatch.setenv("REINFLECT_MIRROR", str(tmp_path / "mirror"))
    status, out, err = cli("build", "nl", "--effort", "quick", "--set", "steps=100")
    assert (status, out.startswith("Built nld: 60 lemmas in its dictionary; accuracy 100.0 on 10 forms")) == (0, True)
    assert "N;DAT;PL has several forms for 60 of 60 lemmas" in err

    model = reinflect.load("nl")
    assert model.slots() == ["N;NOM;SG", "N;NOM;PL", "N;DAT;PL"]
    sound = [row for row in ROWS if row.tags != "N;DAT;PL"]
    assert [(answer.form, answer.source) for answer in model.inflect_many(sound)] == [
        (row.form, "dictionary") for row in sound
    ]
    doubtful = model.inflect("bap", "N;DAT;PL")
    assert (doubtful.source, doubtful.confidence < 1, "several forms" in doubtful.note) == ("network", True, True)
    assert {reading.source for reading in model.analyze("bapen")} <= {"network"}
    listed = json.loads(cli("models", "--json").out)[-1]
    assert (listed["model"], listed["lemmas"], listed["accuracy"][:5]) == ("nld", 60, "100.0")


def test_load_never_downloads_and_names_the_command():
    with pytest.raises(ReinflectError, match="`reinflect build nld` downloads"):
        reinflect.load("nld")


def test_a_wrong_code_is_refused_before_any_language_is_built(cli, folder):
    assert cli("build", "../x", "nld").status == 2
    assert not folder.exists()


def test_a_name_means_a_ready_model_then_a_model_file_then_a_built_one(cli, folder, tmp_path):
    model = reinflect.train(ROWS, system="affix")
    for name in ("nld", "ron"):
        model.save(folder / f"{name}.safetensors")
    (tmp_path / "nld").write_text("UniMorph's own file has this name")
    assert [locate(name).parent for name in ("es", "ro", "unimorph/ro", "nl", "nld")] == [READY, READY, *[folder] * 3]
    model.save("nl")
    assert locate("nl").resolve() == tmp_path / "nl"
    (folder / "cat.safetensors").write_text("cut short")
    status, out, err = cli("models")
    assert [line.split()[0] for line in out.splitlines()] == ["model", "ron", "spa", "nld", "unimorph/ron"]
    assert (status, "cat.safetensors is not a model file" in err) == (0, True)
