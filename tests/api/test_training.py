"""The commands and the Python interface on a real network, trained for a few steps."""

import json
import pickle

import pytest

import reinflect
from reinflect import Row

pytestmark = pytest.mark.slow

STEMS = [first + vowel + last for first in "bcdglmp" for vowel in "aeiou" for last in "tr"]
SPANISH = [Row(f"{stem}o", stem + ending, tags) for stem in STEMS for tags, ending in (("N;SG", "o"), ("N;PL", "os"))]
ITALIAN = [Row(f"{stem}o", f"{stem}ì", "N;PL") for stem in STEMS]
SETTINGS = {"steps": 100, "members": 1}
OPTIONS = ["--effort", "quick", *(f"--set={key}={value}" for key, value in SETTINGS.items())]


def write(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def model():
    return reinflect.train(SPANISH, dev=[Row("niño", "niños", "N;PL")], effort="quick", settings=SETTINGS)


@pytest.fixture(scope="module")
def path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "spanish.safetensors"
    model.save(path)
    return path


def test_a_saved_model_answers_as_before_and_copies_a_letter_seen_only_in_dev(model, path):
    answer = model.inflect("ñato", "N;PL")
    assert (answer.form, answer.source) == ("ñatos", "network")
    assert reinflect.load(path).inflect("ñato", "N;PL") == answer


def test_nbest_1_is_greedy_and_nbest_3_is_distinct_and_in_order(cli, path):
    def predict(*options):
        return [line.split("\t") for line in cli("predict", path, "-", *options, stdin="rato\tN;PL\n").out.splitlines()]

    assert predict() == [predict("--nbest", 1)[0][:3]] == [["rato", "ratos", "N;PL"]]
    _, forms, _, ranks, chances = zip(*predict("--nbest", 3), strict=True)
    assert (len(set(forms)), ranks) == (3, ("1", "2", "3"))
    assert list(chances) == sorted(chances, key=float, reverse=True)


def test_a_model_without_its_training_forms_still_analyses(cli, tmp_path):
    output = tmp_path / "model.safetensors"
    assert cli("train", write(tmp_path / "rows.tsv", SPANISH), "-o", output, "--no-forms", *OPTIONS).status == 0
    model = reinflect.load(output)
    assert not any(stem.encode() + b"o" in output.read_bytes() for stem in STEMS)
    assert (len(model.dictionary), model.system.known) == (0, [])
    assert model.contents.statistics("") == ({"N;SG": [["", "", "", "", 70]], "N;PL": [["", "", "s", "", 70]]}, {})
    assert reinflect.load(output).inflect("gato", "N;PL").source == "network"
    best = json.loads(cli("analyze", output, "ratos", "--json").out)[0]
    assert (best["lemma"], best["tags"]) == ("rato", "N;PL")


def test_several_languages_from_an_earlier_model(cli, path, tmp_path):
    files = [f"{code}={write(tmp_path / code, rows)}" for code, rows in (("spa", SPANISH), ("ita", ITALIAN))]
    output = tmp_path / "both.safetensors"
    status, _, err = cli("train", *files, "--from", path, "-o", output, *OPTIONS)
    assert status == 0
    assert "lemmas; --no-forms leaves them out" in err
    assert cli("inflect", output, "rato", "N;PL", "--language", "ita").out == "ratì\n"
    assert cli("inflect", output, "rato", "N;PL", "--language", "cat").err.startswith(
        "Warning: The model has no language"
    )
    assert cli("predict", output, "spa=-", stdin="rato\tN;PL\n").out == "rato\tratos\tN;PL\n"


def test_a_continued_model_keeps_the_earlier_ones_slots(path):
    model = reinflect.train(
        [row._replace(tags="N;DU") for row in ITALIAN], start=path, effort="quick", settings=SETTINGS
    )
    assert model.slots() == ["N;DU", "N;SG", "N;PL"]
    assert model.inflect("rato", "N;SG").source == "network"


def test_a_used_network_can_be_pickled(model):
    assert model.inflect("rato", "N;PL") == pickle.loads(pickle.dumps(model)).inflect("rato", "N;PL")


def test_a_hyphenator(cli, tmp_path):
    words = write(tmp_path / "words.txt", [[f"{stem[:2]}-{stem[2]}{vowel}"] for stem in STEMS for vowel in "aeo"])
    output = tmp_path / "model.safetensors"
    assert cli("train", words, "--hyphenation", "-o", output, *OPTIONS).status == 0
    assert cli("hyphenate", output, "Gati, moru.").out == "Ga-ti, mo-ru.\n"
    assert cli("predict", output, "-", stdin="g-ati\n").out == "ga-ti\n"
