"""The whole check of a GPU or TPU: accuracy beside a CPU's, training and prediction speed, and memory."""

import math
from pathlib import Path
from typing import Any

from benchmarks.bench import COST, Bench, accuracy, call, measure, show
from reinflect.core.errors import ReinflectError
from reinflect.formats.reading import read

_ON_ONE_CPU = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "1"}
_CHANCE = 3  # standard errors by which two sound trainings may differ


def check(bench: Bench) -> None:
    """The same accuracy on the accelerator as on a CPU, its speed with each of --members, and its memory."""
    model = _same_accuracy(bench)
    rows = []
    for members in bench.options.members:
        timed = call("training", bench.split("train"), members, bench.options.timed_steps, *bench.options.set)
        rows.append([f"Training, members: {members}", *_speed_and_memory(timed)])
    forms = max(bench.options.items)
    rows.append([f"Predicting {forms:,} forms", *_speed_and_memory(call("predicting", model, bench.tables(forms)))])
    show(f"{bench.task} on {timed['device']}", ["Work", "Rows a second", "Peak MB on the device"], rows)


def _same_accuracy(bench: Bench) -> Path:
    """Train and predict on both, and return the accelerator's model. A gap beyond chance is an error."""
    dev = bench.split("dev")
    rows, shares = [], []
    for label, variables in (("CPU", _ON_ONE_CPU), ("Accelerator", {})):
        model = bench.folder / f"{label.lower()}.safetensors"
        cost = bench.train(bench.split("train"), model, **variables)
        measure(*bench.predict_command(model, dev), **variables)
        shares.append(accuracy(dev, bench.predicted) / 100)
        rows.append([label, f"{100 * shares[-1]:.1f}", *cost.cells()])
    show(f"Training on {bench.task}", ["Device", "Dev accuracy", *COST], rows)
    error = math.sqrt(sum(share * (1 - share) for share in shares) / len(read(dev)))
    if abs(shares[0] - shares[1]) > _CHANCE * error:
        raise ReinflectError("The accelerator's accuracy differs from the CPU's by more than chance explains.")
    return model


def _speed_and_memory(timed: dict[str, Any]) -> list[str]:
    return [f"{timed['speed']:,.0f}", f"{timed['memory']:,.0f}" if timed["memory"] else ""]
