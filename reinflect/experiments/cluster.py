"""A sweep as a Slurm job array, through submitit."""

import logging
import math
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reinflect.api.relatives import lending_tasks
from reinflect.core.errors import ReinflectError, suggest
from reinflect.experiments.folders import finished
from reinflect.experiments.runs import Outcome, Run, attempt
from reinflect.system import code_digest

if TYPE_CHECKING:
    import submitit

log = logging.getLogger(__name__)
_DEFAULTS = {
    "cluster": "slurm",
    "name": "reinflect",
    "timeout_min": 60,
    "cpus_per_task": 2,
    "max_jobs": 1000,  # Slurm's default MaxArraySize is 1001
}
_GENERAL_KEYS = (*_DEFAULTS, "mem_gb", "gpus_per_node")
_EXECUTOR_KEYS = ("slurm_max_num_timeout", "slurm_max_pickle_size_gb", "slurm_python")  # its constructor takes these
_REQUEUES_A_RUN = 3
_POLL_SECONDS = 1


class _Job:
    """One element of the array. At its time limit submitit queues it again, and it goes on where it was."""

    def __init__(self) -> None:
        self._outcomes: list[Outcome] = []

    def __call__(self, runs: Sequence[Run]) -> list[Outcome]:
        for run in runs[len(self._outcomes) :]:
            self._outcomes.append(attempt(run))
        return self._outcomes

    def checkpoint(self, runs: Sequence[Run]) -> "submitit.helpers.DelayedSubmission":
        import submitit

        return submitit.helpers.DelayedSubmission(self, runs)


class _Queue(NamedTuple):
    executor: "submitit.AutoExecutor"
    max_jobs: int


def _open_queue(file: Path, logs: Path, runs: int = 1) -> _Queue:
    if not find_spec("submitit"):
        raise ReinflectError("--slurm needs submitit, which the extra `slurm` installs: pip install '.[slurm]'.")
    import submitit

    try:
        parameters = _DEFAULTS | tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ReinflectError(f"{file} is not valid TOML: {error}.") from error
    for key in parameters:
        if key not in _GENERAL_KEYS and not key.startswith("slurm_"):
            raise ReinflectError(
                f"{file}: unknown key {key!r}.{suggest(key, _GENERAL_KEYS)} "
                f"Known: {', '.join(_GENERAL_KEYS)}, and Slurm's own options as slurm_partition and the like."
            )
    cluster, max_jobs = parameters.pop("cluster"), parameters.pop("max_jobs")
    if cluster not in ("slurm", "local"):
        raise ReinflectError(f'{file}: the key \'cluster\' takes "slurm" or "local", not {cluster!r}.')
    if type(max_jobs) is not int or max_jobs < 1:
        raise ReinflectError(f"{file}: the key 'max_jobs' takes a whole number of 1 or more, not {max_jobs!r}.")
    requeues = parameters.setdefault("slurm_max_num_timeout", _REQUEUES_A_RUN * math.ceil(runs / max_jobs))
    if type(requeues) is not int or requeues < 0:
        raise ReinflectError(f"{file}: the key 'slurm_max_num_timeout' takes a whole number, not {requeues!r}.")
    arguments = {key: parameters.pop(key) for key in _EXECUTOR_KEYS if key in parameters}
    try:
        executor = submitit.AutoExecutor(logs, cluster, **arguments)
    except RuntimeError as error:
        raise ReinflectError(f'Slurm is not on this machine. To try {file} here, add cluster = "local".') from error
    try:
        executor.update_parameters(**parameters)
    except (AssertionError, NameError, TypeError, ValueError) as error:
        raise ReinflectError(f"{file}: {error}") from error
    return _Queue(executor, max_jobs)


def sweep_on_cluster(runs: Sequence[Run], file: Path) -> Iterator[Outcome]:
    """Queue the runs that are not current with the parameters in a TOML file, and yield each outcome as it comes."""
    logs = runs[0].out / ".slurm"
    executor, max_jobs = _open_queue(file, logs, len(runs))
    pending = []
    for outcome in _stored_outcomes(runs):
        if outcome.error or (outcome.result and not outcome.run.force):
            yield outcome
        else:
            pending.append(outcome.run)
    if not pending:
        return

    from submitit.core.utils import FailedJobError, UncompletedJobError
    from submitit.helpers import as_completed

    shares = [pending[start::max_jobs] for start in range(min(max_jobs, len(pending)))]
    try:
        queued = dict(zip(executor.map_array(_Job(), shares), shares, strict=True))
    except FailedJobError as error:
        raise ReinflectError(f"Slurm refused the parameters in {file}: {error}") from error
    array = next(iter(queued)).job_id.partition("_")[0]
    log.info(f"Queued {len(pending)} runs as job {array}, with logs in {logs}. They go on if you stop this command.")
    for job in as_completed(list(queued), poll_frequency=_POLL_SECONDS):
        try:
            yield from job.result()
        except UncompletedJobError:
            for run, stored in zip(queued[job], _stored_outcomes(queued[job]), strict=True):
                if stored.result and not run.force:  # finished before the job ended
                    yield Outcome(run, stored.result)
                else:
                    yield Outcome(run, error=f"Its job ended early; see {job.paths.stderr}.", crashed=True)


def _stored_outcomes(runs: Sequence[Run]) -> Iterator[Outcome]:
    """An outcome a run, empty if it is still to do. Loading also fills the cache for nodes without a network."""
    code_of = cache(code_digest)
    for task, group in groupby(runs, key=lambda run: run.task):
        waiting = list(group)
        try:
            data = task.load()
            for lender in lending_tasks(task.language) if waiting[0].related else ():
                lender.read_train()
        except ReinflectError as error:
            yield from (Outcome(run, error=str(error)) for run in waiting)
            continue
        for run in waiting:
            try:
                stored = finished(run.folder, run.identify(data, code_of(run.system)).fingerprint)
                yield Outcome(run, stored, reused=stored is not None)
            except ReinflectError as error:
                yield Outcome(run, error=str(error))
