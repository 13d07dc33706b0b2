import logging
import multiprocessing
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from reinflect.experiments.planning import plan
from reinflect.experiments.sweep import sweep
from reinflect.experiments.workers import accelerator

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


def kill_once():
    """A progress callback that kills the worker when training has begun."""
    killed = []

    def progress(label, done, total):
        if not killed:
            multiprocessing.active_children()[0].kill()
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
    Path("train.txt").write_text("")
    outcomes = {outcome.run.name: outcome for outcome in sweep(runs("runs"), progress=kill_once())}
    assert "A worker died with 2 runs" in caplog.text
    assert {name.split("/")[0] for name, outcome in outcomes.items() if outcome.error} == {"other"}
    assert len(outcomes) == 4 and not any(outcome.crashed for outcome in outcomes.values())


def test_one_cpu_device_is_no_accelerator(monkeypatch):
    code = "import sys, reinflect.experiments.workers as w; print([w.accelerator()], 'jax' in sys.modules)"
    monkeypatch.setenv("JAX_PLATFORMS", "cpu")
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[''] False\n"
    monkeypatch.setenv("JAX_NUM_CPU_DEVICES", "1")  # as with a GPU plugin but no GPU
    assert accelerator() == "" and not multiprocessing.active_children()
