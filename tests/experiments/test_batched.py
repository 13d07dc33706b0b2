import logging
import multiprocessing
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from reinflect.core import hardware
from reinflect.experiments.sweep import plan, sweep
from reinflect.experiments.trainer import may_have_devices, trainer_for

TINY = {"hidden": "8", "embedding": "4", "batch": "4", "steps": "20", "evidence": "0"}


@pytest.fixture
def runs(folder):
    """Runs of two languages, the second with other letters and suffixes."""
    Path("other.toml").write_text(
        Path("toy.toml").read_text().replace("toy/", "other/").replace('"spa"', '"ita"').replace(".tsv", ".txt")
    )
    for part in ("train", "dev", "test"):
        text = Path(f"{part}.tsv").read_text(encoding="utf-8")
        Path(f"{part}.txt").write_text(text.replace("os\t", "i\t").replace("as\t", "e\t"), encoding="utf-8")
    return lambda out, seeds=(1, 2): plan(["toy.toml", "other.toml"], Path(out), seeds=seeds, settings=TINY)


def weights(run):
    stored = load_file(run.folder / "model.safetensors")
    return np.concatenate([stored[name].ravel() for name in sorted(stored) if stored[name].dtype.kind == "f"])


def kill_once(place):
    """A progress callback that kills the trainer (0) or the first worker (1) when training has begun."""
    killed = []

    def progress(label, done, total):
        if not killed:
            children = sorted(multiprocessing.active_children(), key=lambda child: int(child.name.split("-")[-1]))
            children[place].kill()
            killed.append(label)

    return progress


@pytest.mark.slow
def test_languages_and_seeds_share_a_program_and_learn_what_they_do_alone(runs, monkeypatch, caplog):
    alone, batched = runs("alone"), runs("batched")
    assert [outcome.result["details"]["device"] for outcome in sweep(alone, 1)] == ["cpu"] * 4
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "2")
    shown = {}
    with caplog.at_level(logging.INFO, "reinflect"):
        outcomes = list(sweep(batched, progress=lambda label, *state: shown.setdefault(label, []).append(state)))
    details = [outcome.result["details"] for outcome in outcomes]
    assert [own["device"] for own in details] == ["2 × cpu"] * 4
    assert max(own["cohort"]["most"] for own in details) > 4  # a language has two seeds of two members
    for one, run in zip(alone, batched, strict=True):
        assert np.abs(weights(run) - weights(one)).mean() < 1e-4
        assert (run.folder / "predictions.tsv").read_bytes() == (one.folder / "predictions.tsv").read_bytes()
        assert (40, 40) in shown[f"{run.name}: Training"]
        assert caplog.text.count(f"{run.name}: Training on 2 × cpu") == 1
    assert np.abs(weights(alone[0]) - weights(alone[2])).mean() > 1e-3  # the languages could be told apart
    assert not multiprocessing.active_children()


@pytest.mark.slow
def test_a_bad_run_and_a_killed_worker_cost_their_companions_nothing(runs, monkeypatch, caplog):
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "2")
    one = hardware.cores()[:1]
    monkeypatch.setattr(hardware, "cores", lambda: one)
    Path("train.txt").write_text("")
    outcomes = {outcome.run.name: outcome for outcome in sweep(runs("runs"), progress=kill_once(1))}
    assert "A worker died with 2 runs" in caplog.text
    assert {name.split("/")[0] for name, outcome in outcomes.items() if outcome.error} == {"other"}
    assert len(outcomes) == 4 and not any(outcome.crashed for outcome in outcomes.values())


@pytest.mark.slow
def test_a_killed_trainer_fails_only_the_runs_in_training(runs, monkeypatch):
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "2")
    probe = plan(["toy.toml"], Path("runs"), systems=["probe"])
    first, second, *probes = sweep(probe + runs("runs", [1]), 1, kill_once(0))
    assert first.crashed and "The process that trains on 2 × cpu has ended" in first.error
    assert second.result["details"]["device"] == "2 × cpu"
    assert [(outcome.run.system, outcome.error) for outcome in probes] == [("probe", "")]


@pytest.mark.skipif(may_have_devices(), reason="needs a machine with only a CPU")
def test_one_cpu_device_needs_no_trainer(monkeypatch):
    code = "import sys, reinflect.experiments.sweep as s\nwith s.trainer_for(4) as t: print(t, 'jax' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "None False\n"
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "1")  # as with a GPU plugin but no GPU
    with trainer_for(4) as trainer:
        assert trainer is None and not multiprocessing.active_children()
