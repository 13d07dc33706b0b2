import json
import os
import shutil
from pathlib import Path

import pytest

from reinflect.catalog.tasks import find_task
from reinflect.experiments.runs import Run, attempt

TASK = """format = 1
name = "toy/nouns"
language = "spa"
rules = "conll2018"
submission = "task1/nouns-out"
[files]
train = "train.tsv"
dev = "dev.tsv"
test = "test.tsv"
"""
FILES = {
    "toy.toml": TASK,
    "train.tsv": "gato\tgatos\tN;PL\ncasa\tcasas\tN;PL\nperro\tperros\tN;PL\n",
    "dev.tsv": "mesa\tmesas\tN;PL\nniño\tniños\tN;PL\n",
    "test.tsv": "libro\tlibros\tN;PL\nluz\tluces\tN;PL\nsilla\tsillas\tN;PL;FEM\nvaso\tvasos\tN;PL\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with spaces in its name, which holds `toy.toml` and installs the system `probe`."""
    folder = tmp_path / "my runs"
    package = folder / "site" / "probe-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: probe\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[reinflect.systems]\nprobe = probe:Probe\n")
    shutil.copy(Path(__file__).parent / "plugin" / "probe.py", package.parent)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def stored(folder):
    """The result of one of the probe's runs."""
    return lambda seed=1: json.loads((folder / f"runs/toy/nouns/probe/seed-{seed}/result.json").read_bytes())


@pytest.fixture
def do(folder):
    """Do one run in this process."""

    return lambda task="toy.toml", system="probe", **options: attempt(
        Run(task=find_task(task), out=folder / "runs", system=system, **options)
    )
