import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import reinflect


def test_run_gives_the_flat_records_that_results_reads_back(folder):
    task = reinflect.task("toy.toml")
    assert task.train[0] == ("gato", "gatos", "N;PL")
    grid = {"suffix": ["s", "x"], "steps": 0}
    records = reinflect.run(task, systems="probe", seeds=range(1, 3), grid=grid, train_sizes=2, jobs=1)
    assert records == reinflect.results("runs")
    assert not any(isinstance(value, dict | list) for record in records for value in record.values())
    frame = pd.DataFrame(records).set_index(["suffix", "seed"])
    assert frame.loc[("s", 2), ["dev_accuracy", "test_accuracy", "train_rows", "steps"]].tolist() == [100, 75, 2, 0]
    assert frame["chosen"].tolist() == [True, True, False, False]


def test_outside_data_may_be_a_data_frame(stored):
    frame = pd.DataFrame({"Tags": ["N;PL"], "Lemma": ["gat"], "Form": ["gats"]})
    (record,) = reinflect.run("toy.toml", systems=["probe"], also={"old-irish": frame})
    assert record["track"] == "outside-data"
    assert stored()["details"]["extra"] == [["gat", "gats", "N;PL;LANG(old-irish)"]]


def test_a_failed_run_raises_once_the_others_are_stored(stored):
    with pytest.raises(reinflect.ReinflectError, match=r"1 of 2 runs failed, such as .*seed-1: RuntimeError: boom"):
        reinflect.run("toy.toml", systems="probe", seeds=[1, 2], settings={"raise": 1}, jobs=1)
    assert stored(2)["form_accuracy"] == 75


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tasks": []}, "list of tasks is empty"),
        ({"seeds": [1.5]}, "`seeds` takes whole numbers"),
        ({"effort": "fast"}, "quick, standard, best"),
        ({"systems": [dict]}, "PATH.py:CLASS"),
        ({"train_sizes": [0]}, "at least 1"),
        ({"grid": {"steps": []}}, "lacks a value for steps"),
    ],
)
def test_bad_arguments_are_refused(folder, arguments, message):
    with pytest.raises(reinflect.ReinflectError, match=message):
        reinflect.run(**{"tasks": "toy.toml"} | arguments)


def test_a_script_needs_no_main_guard_and_no_pandas(folder):
    Path("script.py").write_text(
        "import sys, reinflect\n"
        "print('once')\n"
        "print(reinflect.run('toy.toml', systems='site/probe.py:Probe')[0]['test_accuracy'], 'pandas' in sys.modules)\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "once\n75.0 False\n"


@pytest.mark.slow
def test_the_notebook_runs(folder, capsys):
    shutil.copytree(Path(__file__).parents[2] / "docs/examples", "docs/examples")
    cells = runpy.run_path("docs/examples/notebook.py")
    dev = cells["frame"].groupby("letters").dev_accuracy.mean()
    assert dev[2] > dev[0] + 10  # a verb's last two letters give its class
    assert len(cells["stored"]) == 16 and cells["stored"].chosen.sum() == 8
    assert capsys.readouterr().out.count(" points, p = ") == 2
    assert Path("runs/leaderboard/leaderboard-curves.svg").stat().st_size
