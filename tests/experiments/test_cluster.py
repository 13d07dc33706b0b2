import os
import pickle
import re
from pathlib import Path

import pytest

from reinflect.experiments import cluster
from reinflect.experiments.planning import plan

PROBE = ("run", "toy.toml", "--system", "probe")
SBATCH = '#!/bin/sh\ncp "$1" submitted.sh\necho "Submitted batch job 7"\n'


@pytest.fixture
def queued(folder, monkeypatch):
    """Queue runs with a stand-in for sbatch, and give the script and each job's pickled call."""
    for name in ("sbatch", "srun"):
        Path("site", name).write_text(SBATCH)
        Path("site", name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "site"), prepend=os.pathsep)
    monkeypatch.setattr("submitit.helpers.as_completed", lambda jobs, poll_frequency: [])

    def queue(parameters, seeds):
        Path("cluster.toml").write_text(parameters)
        runs = plan(["toy.toml"], Path("runs"), systems=["probe"], seeds=range(seeds))
        list(cluster.sweep_on_cluster(runs, Path("cluster.toml")))
        calls = [pickle.loads(path.read_bytes()) for path in Path("runs/.slurm").glob("7*_submitted.pkl")]
        return Path("submitted.sh").read_text(), calls

    return queue


def test_a_large_sweep_fits_slurms_default_array(queued):
    script, calls = queued("slurm_array_parallelism = 50", 1164)
    assert re.search(r"--array=(\S+)", script)[1] == "0-999%50"
    assert sorted(run.seed for call in calls for run in call.args[0]) == list(range(1164))


def test_the_number_of_requeues_can_be_set(queued):
    _, (call,) = queued("slurm_max_num_timeout = 7", 1)
    assert call._timeout_countdown == 7


def test_a_requeued_job_goes_on_with_its_unfinished_runs(folder):
    runs = plan(["toy.toml"], Path("runs"), systems=["probe"], seeds=[1, 2], force=True)
    job = cluster._Job()
    job(runs[:1])
    (runs[0].folder / "errors.tsv").write_text("untouched")
    requeued = pickle.loads(pickle.dumps(job.checkpoint(runs)))
    assert [outcome.result["seed"] for outcome in requeued.result()] == [1, 2]
    assert (runs[0].folder / "errors.tsv").read_text() == "untouched"


@pytest.mark.slow
def test_a_grid_runs_through_submitit(cli, folder):
    Path("local.toml").write_text('cluster = "local"\ntimeout_min = 5\nmax_jobs = 1\nslurm_max_num_timeout = 5\n')
    arguments = (*PROBE, "--grid", "suffix=s,es", "--set", "raise=2", "--slurm", "local.toml")
    done = cli(*arguments, "--seed", 1, "--seed", 2)
    assert done.status == 1 and "suffix=es/seed-2: RuntimeError: boom" in done.out
    assert done.out.splitlines()[1].split() == ["toy", "probe", "suffix=s", "1", "100.00", "75.00"]
    again = cli(*arguments)
    assert "(2 earlier)" in again.out and "Queued" not in again.err
