"""A task folder and a folder of runs, as `tasks new` and `run` of version 0.2.0 left them."""

import shutil
import zipfile
from pathlib import Path

import pytest

import reinflect

PREDICTIONS = "mesa\tmesas\tN;PL\nlibro\tlibros\tN;PL\nflor\tflors\tN;PL\nvoz\tvoces\tN;PL\n"


@pytest.fixture(autouse=True)
def _earlier_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "release-0.2.0", tmp_path / "work"))


def test_its_run_is_ranked_packed_and_answers_as_before(cli):
    table = reinflect.leaderboard("runs").tables["Inflection tasks"]
    assert table.rows == [["nouns", "affix", "our run", "75.00", "75.00", "50.00"]]
    assert "Warning" not in cli("submit", "nouns/task.toml", "runs", "-o", "team.zip").err
    with zipfile.ZipFile("team.zip") as archive:
        assert archive.read("nouns.tsv").decode() == PREDICTIONS
    assert cli("predict", "runs/nouns/affix/seed-1/model.safetensors", "nouns/test.tsv").out == PREDICTIONS


def test_its_task_gives_the_same_data_and_scores_and_its_run_is_kept():
    reinflect.run("nouns/task.toml", systems="affix")
    new, old = reinflect.results("runs")
    keys = ("data_hash", "signature", "test_accuracy", "dev_accuracy", "levenshtein")
    assert [new[key] for key in keys] == [old[key] for key in keys]
    assert (new["displaced"], old["displaced"]) == (False, True)
    assert Path(old["folder"], "predictions.tsv").read_text("utf-8") == PREDICTIONS
