"""The sections on a model's dictionary: the ready models beside simplemma, and `build`."""

import os
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.bench import COST, REINFLECT, Bench, call, measure, show

_READY = {"spa": ("es", "casa"), "ron": ("ro", "casă")}  # the peers' code, and a known noun
_PRIVATE_CODE = "qaa"


def dictionary(bench: Bench) -> None:
    """Known and unknown words of the ready models, beside simplemma, and a known word from a new process."""
    columns = [call("known_and_unknown", model, code) for model, (code, _) in _READY.items()]
    rows = [[name, *(f"{speeds[name]:,.0f}" for speeds in columns)] for name in columns[0]]
    show("Distinct words a CPU second", ["Call", *_READY], rows)

    def cpu_seconds(*command: str) -> float:
        measure(REINFLECT, *command)  # writes the bytecode
        runs = sorted(measure(REINFLECT, *command).cpu_seconds for _ in range(bench.options.repeats))
        return runs[len(runs) // 2]

    commands = [("--help",)]
    for model, (_, noun) in _READY.items():
        commands += [("inflect", model, noun, "NOUN|Number=Plur"), ("analyze", model, noun)]
    times = [cpu_seconds(*command) for command in commands]
    rows = [
        [" ".join(command[:3]), f"{seconds:.3f}", f"{seconds / times[0]:.2f}"]
        for command, seconds in zip(commands, times, strict=True)
    ]
    show("A known word from the command line", ["Command", "CPU seconds", "Against --help"], rows)


def build(bench: Bench) -> None:
    """`reinflect build` at each of --rows, on the task's rows as if they were a UniMorph language."""
    rows = []
    for size in bench.options.rows:
        sample = bench.sample(size, "train")
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "unimorph", _PRIVATE_CODE, "copy", _PRIVATE_CODE)
            source.parent.mkdir(parents=True)
            shutil.copy(sample, source)
            settings = [f"--set={setting}" for setting in bench.options.set]
            with patch.dict(os.environ, REINFLECT_MIRROR=folder, REINFLECT_MODELS=folder):
                cost = measure(REINFLECT, "build", _PRIVATE_CODE, *settings, cache=Path(folder))
        rows.append([f"{size:,}", *cost.cells()])
    show(f"Building from {bench.task}, empty cache", ["Rows", *COST], rows)
