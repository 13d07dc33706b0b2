import csv
import random
from pathlib import Path

import pytest


@pytest.fixture
def complete(cli, tmp_path, monkeypatch):
    """The command, with the affix rules in place of the network, in an empty folder."""
    monkeypatch.setattr("reinflect.cli.commands.complete.DEFAULT_SYSTEM", "affix")
    monkeypatch.chdir(tmp_path)
    return lambda source, output, *options: cli("complete", source, "-o", output, *options)


@pytest.fixture
def fill(complete):
    """Complete the rows of a CSV file. Gives the filled rows without the added column, and the report."""

    def run(rows, *options):
        Path("rows.csv").write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
        status, out, err = complete("rows.csv", "filled.csv", *options)
        assert status == 0, err
        with Path("filled.csv").open(encoding="utf-8", newline="") as file:
            return [row[: len(rows[0])] for row in csv.reader(file)], out

    return run


@pytest.fixture
def stems():
    """60 made-up stems."""
    rng = random.Random(1)
    words = ("".join(rng.choice("bdgklmnprst") + rng.choice("aeiou") for _ in range(3)) for _ in range(70))
    return list(dict.fromkeys(words))[:60]
