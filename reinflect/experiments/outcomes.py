"""Doing a sweep's runs, here or on a cluster, and telling how each one ends."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.experiments.cluster import sweep_on_cluster
from reinflect.experiments.results import Split, accuracy_on
from reinflect.experiments.runs import Outcome, Run
from reinflect.experiments.sweep import sweep
from reinflect.system import Progress, silent

log = logging.getLogger(__name__)
_NAMED_FEATURES = 5


def carry_out(
    runs: Sequence[Run], jobs: int | None = None, slurm: Path | None = None, progress: Progress = silent
) -> list[Outcome]:
    """The outcome of each run, in the order of the runs."""
    if slurm and jobs:
        raise ReinflectError(f"--jobs is for this machine. On Slurm, set slurm_array_parallelism in {slurm}.")
    finished: dict[str, Outcome] = {}
    causes: set[str] = set()
    progress("runs", 0, len(runs))
    for outcome in sweep_on_cluster(runs, slurm) if slurm else sweep(runs, jobs, progress):
        finished[outcome.run.name] = outcome
        log.info(f"[{len(finished)}/{len(runs)}] {outcome.run.name}: {_status(outcome)}")
        if outcome.error and outcome.error not in causes:  # one cause often fails many runs alike
            causes.add(outcome.error)
            log.info(f"Error: {outcome.error}")
        progress("runs", len(finished), len(runs))
    outcomes = [finished[run.name] for run in runs]
    _warn_of_unseen_features(outcomes)
    return outcomes


def _status(outcome: Outcome) -> str:
    result = outcome.result
    if not result:
        return "failed"
    if outcome.reused:
        return "already done"
    split: Split = "test" if result["test"] and not result["grid"] else "dev"  # a grid is chosen blind to test
    accuracy, seconds = accuracy_on(result, split), f"{result['seconds']['total']:.0f} s"
    return seconds if accuracy is None else f"{split} {accuracy:.2f}, {seconds}"


def _warn_of_unseen_features(outcomes: Iterable[Outcome]) -> None:
    """One warning for the whole sweep."""
    by_task = {outcome.run.task.name: outcome.result["unseen_features"] for outcome in outcomes if outcome.result}
    tasks = [name for name, unseen in by_task.items() if unseen]
    if not tasks:
        return
    rows: Counter[str] = Counter()
    for unseen in by_task.values():
        rows.update(unseen)
    named = ", ".join(f"{feature} in {count:,}" for feature, count in rows.most_common(_NAMED_FEATURES))
    more = f", and {len(rows) - _NAMED_FEATURES:,} more features" if len(rows) > _NAMED_FEATURES else ""
    where = tasks[0] if len(tasks) == 1 else f"{len(tasks)} tasks"
    log.warning(f"Test rows of {where} have features unseen in training, and were still answered: {named}{more}.")
