import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from reinflect.experiments.results import read_result

RUN = Path("runs/toy/nouns/probe/seed-1")
FILES = ["errors.tsv", "model.safetensors", "predictions.tsv", "result.json"]


def start(*arguments, prefix=()):
    command = [sys.executable, "-m", "reinflect", "run", "toy.toml", "--system", "probe", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*prefix, *command], text=True, start_new_session=True, **pipes)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def wait_for_checkpoint(sweep):
    while not list(RUN.glob("checkpoint-*")):
        assert sweep.poll() is None
        time.sleep(0.01)


def seeds(count):
    return [part for seed in range(1, count + 1) for part in ("--seed", seed)]


@pytest.mark.slow
def test_twenty_kills_change_no_result(folder):
    arguments = [*seeds(60), "--set", "steps=2", "--jobs", 2]
    chance = random.Random(1)
    for kill in range(20):
        with start(*arguments) as sweep:
            # Wait for new work to begin, so that the kill lands in it on a machine of any speed.
            next((line for line in sweep.stderr if ": test " in line), None)
            time.sleep(chance.uniform(0, 0.06))
            (os.killpg if kill % 2 else os.kill)(sweep.pid, signal.SIGKILL)
            sweep.communicate()  # returns only when the workers, which share its pipes, are gone too
        assert all(read_result(path)["form_accuracy"] == 75 for path in Path("runs").rglob("result.json"))

    for out in ("runs", "unbroken"):
        assert "60 of 60 runs finished" in start(*arguments, "--out", out).communicate()[0]
    for run in Path("unbroken").glob("*/*/*/seed-*"):
        broken = Path("runs", *run.parts[1:])
        assert sorted(contents(broken)) == FILES
        assert contents(broken) | {"result.json": ""} == contents(run) | {"result.json": ""}
        assert read_result(broken / "result.json")["test"] == read_result(run / "result.json")["test"]


def test_ctrl_c_keeps_the_earlier_run_and_the_next_resumes(do):
    do()
    before = contents(RUN)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    sweep = start("--set", "steps=60")
    signal.signal(signal.SIGINT, inherited)
    wait_for_checkpoint(sweep)
    os.killpg(sweep.pid, signal.SIGINT)
    assert "Traceback" not in sweep.communicate()[1]
    assert sweep.returncode == 130
    assert before.items() <= contents(RUN).items()
    resumed = do(settings={"steps": "60"})
    assert not resumed.error and resumed.result["details"]["resumed_at"] > 0
    assert sorted(contents(RUN)) == FILES
    assert [contents(kept) for kept in RUN.parent.glob("seed-1.old-*")] == [before]


def test_two_sweeps_on_one_folder_do_each_run_once(folder):
    sweeps = [start(*seeds(3), "--set", "steps=10", "--jobs", 1) for _ in range(2)]
    outputs = [sweep.communicate() for sweep in sweeps]
    assert all("3 of 3 runs finished" in out for out, _ in outputs)
    assert sum(err.count(": test 75.00") for _, err in outputs) == 3


def test_a_full_disk_leaves_the_earlier_run_whole(do, ulimit):
    do()
    before = contents(RUN)
    sweep = start("--set", "padding=100000", prefix=ulimit("-f 100"))  # writes fail part of the way through
    _, err = sweep.communicate()
    assert sweep.returncode == 2 and "File too large" in err and "Traceback" not in err
    assert contents(RUN) == before


def test_a_closed_pipe_loses_no_result(stored, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    sweep = start()
    sweep.stdout.close()
    with sweep:
        assert "Error" not in sweep.stderr.read()
    assert stored()["form_accuracy"] == 75
