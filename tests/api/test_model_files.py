"""What a model file holds, when it may be replaced, and how it is opened."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

import reinflect
from reinflect import Model, ReinflectError, Row
from reinflect.api.statistics import count_privately
from reinflect.core import model_file

STORED = Path(__file__).parent / "stored"
ROWS = [Row(lemma, lemma + "s", "N;PL") for lemma in ("gato", "libro", "mesa", "noche")] + [Row("luz", "luces", "N;PL")]
OWN_SYSTEM = """
from safetensors.numpy import load_file, save_file
from reinflect.system import Guess

class Doubling:
    @classmethod
    def fit(cls, data, options):
        return cls()

    def predict(self, rows, known=(), nbest=1):
        return [[Guess(f" {row.lemma * 2} ", 0.5), Guess(row.lemma * 2, 0.25)][:nbest] for row in rows]

    def save(self, path):
        save_file({}, path, {"system": "file:Doubling"})

    @classmethod
    def load(cls, path):
        assert load_file(path) == {}
        return cls()
"""


@pytest.fixture(scope="module")
def model():
    return reinflect.train(ROWS, system="affix")


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "nouns.safetensors")
    return tmp_path / "nouns.safetensors"


@pytest.fixture
def rows_file(tmp_path):
    (tmp_path / "rows.tsv").write_text("".join("\t".join(row) + "\n" for row in ROWS))
    return tmp_path / "rows.tsv"


def test_a_known_word_needs_neither_the_system_nor_numpy(path):
    code = (
        "import sys, reinflect; model = reinflect.load(sys.argv[1]);"
        "print(model.inflect('luz', 'N;PL'), model.analyze('luces')[0].source, model.lookup('luz')[0].pos,"
        "{'jax', 'numpy', 'reinflect.baselines.affix'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True)
    assert done.stdout == "luces dictionary N set()\n"


def test_the_file_is_plain_safetensors_and_outlives_its_path(path):
    assert "reinflect/profile" in load_file(path)
    loaded = reinflect.load(path)
    path.unlink()
    assert loaded.inflect("cruz", "N;PL").form == "cruces"


def test_a_used_model_can_be_pickled_with_its_overrides(path, ready):
    model = reinflect.load(path, overrides=[("gato", "gatis", "N;PL")])
    assert model.analyze("cruces")[0].lemma == "cruz"
    copy = pickle.loads(pickle.dumps(model))
    assert [copy.inflect(lemma, "N;PL").form for lemma in ("gato", "luz", "cruz")] == ["gatis", "luces", "cruces"]
    assert pickle.loads(pickle.dumps(ready)).table("estar") == ready.table("estar")


@given(st.integers(0, 10**6), st.integers(1, 255))
def test_any_changed_byte_is_refused_or_harmless(model, tmp_path_factory, place, change):
    path = tmp_path_factory.getbasetemp() / "damaged.safetensors"
    model.save(path, force=True)
    data = bytearray(path.read_bytes())
    data[place % len(data)] ^= change
    path.write_bytes(data)
    try:
        loaded = reinflect.load(path)
    except ReinflectError as error:
        assert "damaged" in str(error)
    else:  # the change was in padding, or in the checksum's own name
        assert [loaded.inflect(lemma, "N;PL").form for lemma in ("luz", "cruz")] == ["luces", "cruces"]


def test_a_baseline_file_has_a_checksum_of_its_own(affix_file):
    affix_file.write_bytes(affix_file.read_bytes().replace(b"hablo", b"habli"))
    with pytest.raises(ReinflectError, match="checksum does not match"):
        reinflect.load(affix_file)


def test_only_a_model_is_replaced_without_force(cli, model, rows_file, tmp_path):
    notes, old = tmp_path / "notes.csv", tmp_path / "old.safetensors"
    notes.write_text("mine")
    with pytest.raises(ReinflectError, match="--force"):
        model.save(notes)
    assert cli("train", rows_file, "--system", "affix", "-o", notes).status == 2
    assert notes.read_text() == "mine"
    assert cli("train", rows_file, "--system", "affix", "-o", notes, "--force").status == 0
    shutil.copy(STORED / "affix-0.2.0.safetensors", old)
    assert cli("train", rows_file, "--system", "affix", "-o", old).status == 0
    assert reinflect.load(old).inflect("luz", "N;PL").source == "dictionary"


def test_the_weights_of_another_program_are_no_model(model, tmp_path):
    save_file({}, tmp_path / "theirs.safetensors", {"format": "pt"})
    with pytest.raises(ReinflectError, match="--force"):
        model.save(tmp_path / "theirs.safetensors")


def test_a_file_of_version_0_2_0_answers_as_it_did_and_so_does_its_copy(tmp_path):
    reinflect.load(STORED / "affix-0.2.0.safetensors").save(tmp_path / "copy.safetensors")
    for model in map(reinflect.load, (STORED / "affix-0.2.0.safetensors", tmp_path / "copy.safetensors")):
        answers = model.inflect_many([("luz", "N;PL"), ("cruz", "N;PL")])
        assert [(answer.form, answer.source) for answer in answers] == [("luces", "training"), ("cruces", "network")]
        assert model.analyze("cruces")[0].lemma == "cruz"


def test_the_first_file_with_a_dictionary_keeps_opening():
    model = reinflect.load(STORED / "dictionary-1.safetensors")
    assert list(model.attested()) == sorted(ROWS)
    assert [model.analyze(form)[0][::3] for form in ("luces", "cruces")] == [("luz", "dictionary"), ("cruz", "network")]


@pytest.mark.parametrize(
    ("profile", "message"), [({"format": 99}, "format 99.*up to 2"), ({"colour": "red"}, "profile is damaged")]
)
def test_a_newer_or_damaged_profile_is_refused(path, profile, message):
    section = json.dumps({"profile": profile, "kinds": [], "source": "dictionary"}).encode()
    path.write_bytes(model_file.read(path).with_sections({"profile": section}))
    with pytest.raises(ReinflectError, match=f"nouns.safetensors: .*{message}"):
        reinflect.load(path)


def test_a_model_of_the_users_class_opens_only_by_that_name(cli, rows_file, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_SYSTEM)
    name, path = f"{tmp_path / 'mine.py'}:Doubling", tmp_path / "mine.safetensors"
    assert cli("train", rows_file, "--system", name, "-o", path).status == 0
    with pytest.raises(ReinflectError, match=r"your own class Doubling.*--system"):
        reinflect.load(path)
    assert cli("predict", path, "-", "--system", name, stdin="luz\tN;PL\nab\tN;PL\n").out.split()[1::3] == [
        "luces",
        "abab",
    ]
    assert reinflect.load(path, system=name).predict([("ab", "", "N;PL")], nbest=2) == [[("abab", 0.75)]]


def test_a_file_cannot_name_a_path_to_import(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    save_file({}, tmp_path / "model", {"system": f"{tmp_path / 'mine.py'}:Doubling"})
    with pytest.raises(ReinflectError, match="--system"):
        reinflect.load(tmp_path / "model")
    assert not (tmp_path / "ran").exists()


def test_private_statistics_hold_only_rules_that_several_unlike_stems_follow():
    related = [Row(start + "hacer", start + "hizo", "V;PST") for start in ("", "des", "re", "contra")]
    phrases = [Row(lemma, f"{lemma} gato", "N;GEN") for lemma in ("libro", "mesa", "noche")]
    assert count_privately([*ROWS, *related, *phrases]) == ({"N;PL": [("", "", "s", "", 4)]}, {})


def test_a_system_that_is_its_training_forms_refuses_to_leave_them_out():
    with pytest.raises(ReinflectError, match="cannot do without its training forms"):
        reinflect.train(ROWS, system="affix", keep_forms=False)


def test_a_model_that_learnt_from_no_rows_of_its_own_answers_without_a_code(make_system):
    system = make_system([Row("gato", "gatos", "N;PL;LANG(spa)"), Row("gatto", "gatti", "N;PL;LANG(ita)")])
    Model.trained(system, []).predict([("gat", "", "N;PL")])
    assert system.calls == [([Row("gat", "", "N;PL")], [])]


def test_a_models_tables_are_exported_and_read_back(cli, path, tmp_path):
    assert cli("export", path, "-o", tmp_path / "rows.tsv").status == 0
    assert cli("export", path, "-o", tmp_path / "package", "--format", "paralex").status == 0
    assert reinflect.read(tmp_path / "rows.tsv") == reinflect.read(tmp_path / "package" / "forms.csv") == sorted(ROWS)
