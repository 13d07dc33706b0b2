import os
from pathlib import Path

import pytest

from reinflect.core.hardware import cores, shares

PROBE = ("run", "toy.toml", "--system", "probe")
SEEDS = ("--seed", 1, "--seed", 2, "--seed", 3)


def test_a_sweep_prints_a_summary_and_resumes(cli, stored):
    done = cli(*PROBE, *SEEDS, "--jobs", 1)
    assert done.status == 0
    assert done.out.splitlines()[1].split() == ["toy/nouns", "probe", "1", "75.00", "*75.00", "0.50", "75.00", "100.00"]
    assert done.err.count("unseen in training") == 1 and "FEM in 1." in done.err
    before = [stored(seed) for seed in (1, 2, 3)]
    assert len({result["details"]["process"] for result in before}) == 1  # one worker did them all
    assert before[0]["details"]["cores"] == cores()

    again = cli(*PROBE, *SEEDS, "--seed", 4, "--jobs", 1)
    assert "4 of 4 runs finished (3 earlier)" in again.out
    assert [stored(seed) for seed in (1, 2, 3)] == before


def test_a_fault_in_the_gold_is_told_once_though_two_rules_score_it(cli, folder):
    (folder / "toy.toml").write_text((folder / "toy.toml").read_text() + 'covered = "covered.tsv"\n')
    (folder / "covered.tsv").write_text("libro\tN;PL\nluz\tN;PL\nsilla\tN;PL;FEM\n")
    assert cli(*PROBE).err.count("missing, counted as wrong: vaso") == 1


@pytest.mark.parametrize(
    ("available", "workers", "expected"),
    [([0, 1], 1, [[0, 1]]), ([2, 3, 5, 6, 7], 2, [[2, 3], [5, 6, 7]]), ([0, 1], 3, [[0], [0], [1]]), ([4], 1, [[4]])],
)
def test_cores_are_shared_out(available, workers, expected):
    assert shares(available, workers) == expected


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity") or len(cores()) < 2, reason="needs two cores on Linux")
def test_workers_stay_on_their_own_cores(cli, stored):
    available = cores()
    try:
        os.sched_setaffinity(0, available[:2])
        cli(*PROBE, "--seed", 1, "--seed", 2)
        os.sched_setaffinity(0, available[1:2])
        cli(*PROBE, "--seed", 3, "--jobs", 1)
    finally:
        os.sched_setaffinity(0, available)
    assert [stored(seed)["details"]["cores"] for seed in (1, 2, 3)] == [available[:1], available[1:2], available[1:2]]


def test_failed_runs_do_not_stop_the_rest(cli, stored):
    done = cli(*PROBE, *SEEDS, "--jobs", 1, "--set", "raise=1", "--set", "die=2")
    assert done.status == 1 and "Traceback" not in done.err
    assert "Failed: toy/nouns/probe/seed-1: RuntimeError: boom" in done.out
    assert "Failed: toy/nouns/probe/seed-2: Its process was killed by signal 9" in done.out
    assert "1 of 3 runs finished" in done.out and stored(3)["form_accuracy"] == 75
    assert "in fit" in Path("runs/toy/nouns/probe/seed-1/error.log").read_text()


def test_the_starter_tasks_run_by_default(cli, folder):
    done = cli("run", "--system", "affix", "--jobs", 1)
    rows = [line.split()[0] for line in done.out.splitlines() if line.startswith("starter/")]
    assert sorted(rows) == ["starter/romanian", "starter/spanish"]
    assert done.status == 0 and "does inflection only, so it skips 2 of the tasks" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["conll2018/romanain/low"], "Did you mean 'conll2018/romanian/low'"),
        (["toy.toml", "--system", "afix"], "Did you mean 'affix'"),
        (["toy.toml", "--system", "../x"], "Unknown system"),
        (["starter/spanish-hyphenation", "--system", "affix"], "does inflection only"),
        (["toy.toml", "--set", "steps"], "--set takes KEY=VALUE"),
        (["toy.toml", "--also", "absent.tsv"], "there is no file absent.tsv"),
        (["toy.toml", "--system", "affix", "--also", "old-irish=train.tsv"], "would not use old-irish=train.tsv"),
        (["toy.toml", "--seed", "-1"], "A seed lies between 0 and"),
        (["toy.toml", "--out", "train.tsv"], "--out takes a folder"),
        (["toy.toml", "--slurm", "train.tsv"], "train.tsv is not valid TOML"),
        (["toy.toml", "--slurm", "toy.toml"], "unknown key 'format'"),
        (["toy.toml", "--slurm", "toy.toml", "--jobs", "2"], "slurm_array_parallelism"),
    ],
)
def test_bad_usage_writes_nothing(cli, folder, arguments, message):
    done = cli("run", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not Path("runs").exists()
