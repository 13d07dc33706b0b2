import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.evaluation.scoring import evaluate
from reinflect.experiments.outside import Outside
from reinflect.experiments.planning import plan
from reinflect.experiments.results import read_result

RUN = Path("runs/toy/nouns/probe/seed-1")


def edit(name, old, new):
    path = Path(name)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_run_stores_what_evaluate_gives_for_its_predictions(do, stored):
    assert do().result == stored()
    result = stored()
    assert (result["form_accuracy"], result["levenshtein"], result["items"], result["track"]) == (
        75,
        0.5,
        4,
        "standard",
    )
    assert (result["dev"]["form_accuracy"], result["unseen_features"]) == (100, {"FEM": 1})
    assert result["test"] == evaluate("test.tsv", RUN / "predictions.tsv", train="train.tsv")
    assert result["official"] == evaluate("test.tsv", RUN / "predictions.tsv", train="train.tsv", rules="conll2018")
    assert (RUN / "errors.tsv").read_text() == "luz\tN;PL\tluces\tluzs\n"


def test_a_system_sees_no_test_answer_and_no_count_of_variants(do):
    edit("test.tsv", "luz\t", "luz\tluzes\tN;PL\nluz\t")
    shown = do().result["details"]["shown"]
    assert [row for row in shown if row[0] == "luz"] == [["luz", "", "N;PL"]]
    assert not {"libros", "sillas", "vasos"} & {form for _, form, _ in shown}
    assert (RUN / "predictions.tsv").read_text().count("luz\tluzs") == 2


def test_given_forms_reach_the_system_and_are_not_scored(do):
    edit("toy.toml", "[files]", 'given = ["N;SG"]\n[files]')
    edit("train.tsv", "gato\t", "gato\tgato\tN;SG\ngato\t")
    edit("test.tsv", "luz\t", "luz\tluz\tN;SG\nluz\t")
    result = do().result
    assert ["luz", "luz", "N;SG"] in result["details"]["shown"]
    assert (result["items"], result["test"]["extra"]) == (4, 0)


def test_a_task_without_gold_scores_dev_only(do):
    edit("toy.toml", "test =", "covered =")
    Path("test.tsv").write_text("luz\tN;PL\n")
    result = do().result
    assert (result["test"], result["official"], result["dev"]["form_accuracy"]) == (None, None, 100)
    assert (RUN / "predictions.tsv").read_text() == "luz\tluzs\tN;PL\n"


def test_outside_data_loses_dev_and_test_words_and_changes_the_track(do):
    rows = ["luz\tluces\tPL;N", "Luz\tluz\tnoun,sg", "libros\tlibro\tN;SG", "nino\tninos\tN;PL", "sol\tsoles\tN;PL"]
    Path("more.tsv").write_text("\n".join(rows))
    Path("a=b.tsv").write_text("gat\tgats\tN;PL\n")
    result = do(also=(Outside.at("more.tsv"), Outside.at("a=b.tsv", "cat"))).result
    assert ["sol", "soles", "N;PL"] in result["details"]["shown"]  # a training row, as with `train --also`
    assert result["details"]["extra"] == [["gat", "gats", "N;PL;LANG(cat)"]]
    assert result["track"] == "outside-data"
    assert [(file["rows"], file["excluded"]) for file in result["also"]] == [(1, 4), (1, 0)]


def test_outside_data_that_adds_nothing_is_not_called_used(do):
    assert "test.tsv adds nothing" in do(also=(Outside.at("test.tsv"),)).error


def test_a_baseline_learns_from_outside_rows_of_its_own_language(do):
    Path("more.tsv").write_text("cruz\tcruces\tN;PL\n")
    assert do(system="affix").result["form_accuracy"] == 50
    assert do(system="affix", also=(Outside.at("more.tsv", "Spanish"),)).result["form_accuracy"] == 75


def test_the_covered_file_decides_what_is_predicted(do, cli):
    edit("toy.toml", "test =", 'covered = "covered.tsv"\ntest =')
    edit("test.tsv", "vasos", "")
    Path("covered.tsv").write_text("libro\tN;PL\nLuz\tN;PL\nsilla\tN;PL;FEM\nvaso\tN;PL\n")
    assert do().result["test"]["missing"] == 1
    assert [line.split("\t")[1] for line in (RUN / "predictions.tsv").open()] == ["libros", "Luzs", "sillas", "vasos"]
    assert "4 rows" in cli("submit", "toy.toml", "runs", "-o", "team.zip").out


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_result_opens(version):
    result = read_result(Path(__file__).parent / f"result-format-{version}.json")
    assert (result["task"], result["system"], result["official"]["form_accuracy"]) == ("toy/nouns", "affix", 50)
    assert (result["format"], result["name"], result["grid"], result["train_size"]) == (version, "", {}, None)
    assert len({result["recipe"], result["identity"], result["fingerprint"]}) == 3


values = st.recursive(st.none() | st.integers() | st.text(max_size=3), st.lists, max_leaves=3)
keys = st.sampled_from(["format", "task", "edition", "system", "seed", "track"])


@given(st.binary(max_size=20) | (values | st.dictionaries(keys, values)).map(lambda value: json.dumps(value).encode()))
def test_any_bytes_give_a_result_or_a_message_with_the_file(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "result.json"
    path.write_bytes(content)
    try:
        assert read_result(path)["format"] <= 2
    except ReinflectError as error:
        assert str(path) in str(error)


def test_a_zero_shot_task_shows_no_form_of_its_language_and_is_scored_on_dev(do):
    edit("toy.toml", '[files]\ntrain = "train.tsv"', 'transfer_language = "por"\n[files]\ntransfer = "train.tsv"')
    result = do().result
    assert not any(form for _, form, _ in result["details"]["shown"])
    assert result["details"]["extra"][0] == ["gato", "gatos", "N;PL;LANG(por)"]
    assert (result["transfer_languages"], result["train_rows"], result["dev"]["form_accuracy"]) == (["por"], 0, 100)
    assert "by_error" not in result["test"]  # no rows tell the language's stems from its endings
    assert [run.system for run in plan(["toy.toml", "starter/spanish"], Path("runs"), systems=["affix", "probe"])] == [
        "probe",
        "affix",
        "probe",
    ]
