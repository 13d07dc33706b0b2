"""The benchmark runs and prints its table. Its times are not checked."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def printed(*options, **variables):
    command = [sys.executable, "-m", "benchmarks", "--task", "starter/spanish", *options]
    scripts = Path(__file__).parents[1] / "scripts"
    return subprocess.check_output(command, cwd=scripts, encoding="utf-8", env=os.environ | variables)


def test_the_accelerator_check_runs_on_simulated_devices(tmp_path):
    small = ["--set=steps=60", "--set=hidden=16", "--set=embedding=8", "--set=evidence=0"]
    sizes = ["--members", "2", "--timed-steps", "200", "--items", "100"]
    out = printed("accelerator", *small, *sizes, "--work", tmp_path, JAX_NUM_CPU_DEVICES="2")
    lines = [[cell.strip() for cell in line.split("|")[1:3]] for line in out.splitlines()]
    figures = dict(cells for cells in lines if cells)
    assert "2 × cpu" in out and float(figures["CPU"]) > 50 and float(figures["Accelerator"]) > 50
    assert {"Training, members: 2", "Predicting 100 forms"} <= figures.keys()


def test_a_section_prints_a_row_for_each_size_of_distinct_items(tmp_path):
    out = printed("score", "--scored", "1", "1000", "--repeats", "1", "--work", tmp_path)
    assert [line.split("|")[1].strip() for line in out.splitlines()[-3:-1]] == ["1", "1,000"]
    (sample,) = tmp_path.glob("*/test-1000-*.tsv")
    assert len(set(sample.read_text(encoding="utf-8").splitlines())) == 1000
