"""A sweep as a Slurm job array, through submitit."""

import logging
import tomllib
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reinflect.core.errors import ReinflectError, suggest
from reinflect.experiments.runs import Outcome, Run, attempt, current

log = logging.getLogger(__name__)
_DEFAULTS = {"cluster": "slurm", "name": "reinflect", "timeout_min": 60, "cpus_per_task": 2}
_GENERAL_KEYS = (*_DEFAULTS, "mem_gb", "gpus_per_node")
_POLL_SECONDS = 1


class _Job:
    """One element of the array. At its time limit submitit queues it again, and it resumes from its checkpoint."""

    def __call__(self, run: Run) -> Outcome:
        return attempt(run)

    def checkpoint(self, run: Run) -> Any:
        import submitit

        return submitit.helpers.DelayedSubmission(self, run)


def _executor(file: Path, logs: Path) -> Any:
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
    cluster = parameters.pop("cluster")
    if cluster not in ("slurm", "local"):
        raise ReinflectError(f'{file}: the key \'cluster\' takes "slurm" or "local", not {cluster!r}.')
    try:
        executor = submitit.AutoExecutor(logs, cluster)
    except RuntimeError as error:
        raise ReinflectError(f'Slurm is not on this machine. To try {file} here, add cluster = "local".') from error
    try:
        executor.update_parameters(**parameters)
    except (AssertionError, NameError, TypeError, ValueError) as error:
        raise ReinflectError(f"{file}: {error}") from error
    return executor


def sweep_on_cluster(runs: Sequence[Run], file: Path) -> Iterator[Outcome]:
    """Queue the runs that are not current with the parameters in a TOML file, and yield each outcome as it comes."""
    logs = runs[0].out / ".slurm"
    executor = _executor(file, logs)
    pending = []
    for run in runs:
        try:  # loading here also fills the cache for nodes that cannot download
            stored = current(run, run.fingerprint(run.task.load()))
        except ReinflectError as error:
            yield Outcome(run, error=str(error))
            continue
        if stored:
            yield Outcome(run, stored, reused=True)
        else:
            pending.append(run)
    if not pending:
        return

    from submitit.core.utils import FailedJobError, UncompletedJobError
    from submitit.helpers import as_completed

    try:
        queued = dict(zip(executor.map_array(_Job(), pending), pending, strict=True))
    except FailedJobError as error:
        raise ReinflectError(f"Slurm refused the parameters in {file}: {error}") from error
    array = next(iter(queued)).job_id.partition("_")[0]
    log.info(f"Queued {len(pending)} runs as job {array}, with logs in {logs}. They go on if you stop this command.")
    for job in as_completed(list(queued), poll_frequency=_POLL_SECONDS):
        try:
            yield job.result()
        except UncompletedJobError:
            yield Outcome(queued[job], error=f"Its job ended early; see {job.paths.stderr}.", crashed=True)
