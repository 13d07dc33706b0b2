"""The benchmark runs and prints its table. Its times are not checked."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_a_section_prints_a_row_for_each_size_of_distinct_items(tmp_path):
    options = ["score", "--task", "starter/spanish", "--scored", "1", "1000", "--repeats", "1", "--work", tmp_path]
    scripts = Path(__file__).parents[1] / "scripts"
    out = subprocess.check_output([sys.executable, "-m", "benchmarks", *options], cwd=scripts, encoding="utf-8")
    assert [line.split("|")[1].strip() for line in out.splitlines()[-3:-1]] == ["1", "1,000"]
    (sample,) = tmp_path.glob("*/test-1000-*.tsv")
    assert len(set(sample.read_text(encoding="utf-8").splitlines())) == 1000
