"""Many runs, spread over worker processes."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

from reinflect import hardware
from reinflect.catalog.tasks import Task, find_tasks
from reinflect.errors import ReinflectError
from reinflect.evaluation.official import find_rules
from reinflect.experiments.outside import Outside
from reinflect.experiments.runs import Outcome, Run
from reinflect.experiments.workers import Worker
from reinflect.system import DEFAULT_SYSTEM, Effort, Progress, find_system, silent

log = logging.getLogger(__name__)
_PATIENCE = 5.0  # seconds for an idle worker to exit by itself
_NAMED_FEATURES = 5


def plan(
    patterns: Iterable[str],
    out: Path,
    *,
    systems: Sequence[str] = (),
    seeds: Sequence[int] = (),
    effort: Effort = "standard",
    settings: Mapping[str, str] | None = None,
    also: Iterable[Outside] = (),
) -> list[Run]:
    """A run for each task, system and seed. Unknown names are refused here, before anything trains."""
    tasks, outside = find_tasks(patterns), tuple(also)
    for task in tasks:
        find_rules(task.rules)
    suited = {system: _suited(system, tasks) for system in dict.fromkeys(systems or [DEFAULT_SYSTEM])}
    if out.exists() and not out.is_dir():
        raise ReinflectError(f"{out} is a file; --out takes a folder.")
    recipe = partial(Run, out=out.absolute(), effort=effort, settings=settings or {}, also=outside)
    return [
        recipe(task=task, system=system, seed=seed)
        for task in tasks
        for system, names in suited.items()
        if task.name in names
        for seed in dict.fromkeys(seeds or [1])
    ]


def _suited(system: str, tasks: Sequence[Task]) -> set[str]:
    """The names of the tasks that a system can do. One that does a single kind of task says which in `kind`."""
    kind = None if system == DEFAULT_SYSTEM else getattr(find_system(system), "kind", None)  # leaves JAX to the workers
    names = {task.name for task in tasks if kind in (None, task.kind)}
    if not names:
        raise ReinflectError(f"The system {system} does {kind} only, and {tasks[0].name} is {tasks[0].kind}.")
    if len(names) < len(tasks):
        log.info(f"The system {system} does {kind} only, so it skips {len(tasks) - len(names)} of the tasks.")
    return names


def sweep(runs: Sequence[Run], jobs: int | None = None, progress: Progress = silent) -> Iterator[Outcome]:
    """Do the runs, `jobs` at a time or one a core, and yield each outcome as it comes."""
    cores = hardware.cores()
    count = min(jobs or len(cores), len(runs))
    waiting, free = deque(runs), hardware.shares(cores, count) if runs else []
    busy: dict[Worker, tuple[Run, list[int]]] = {}
    bars: dict[Worker, set[str]] = {}

    def assign(worker: Worker, share: list[int]) -> None:
        busy[worker], bars[worker] = (waiting.popleft(), share), set()
        with suppress(ConnectionError):  # a worker that has died is found at the next read
            worker.connection.send(busy[worker][0])

    try:
        while waiting or busy:
            while waiting and free:
                share = free.pop(0)
                assign(Worker(share, alone=count == 1), share)
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                run, share = busy[worker]
                try:
                    kind, *message = worker.connection.recv()
                except (EOFError, ConnectionError):
                    kind, message = "died", [_death(run, worker.stop(_PATIENCE))]
                if kind == "progress":
                    bars[worker].add(label := f"{run.name}: {message[0]}")
                    progress(label, *message[1:])
                elif kind == "log":
                    log.log(message[0], f"{run.name}: {message[1]}")
                else:
                    for label in bars.pop(worker):
                        progress(label, 1, 1)
                    del busy[worker]
                    if kind == "died":
                        free.append(share)
                    elif waiting:
                        assign(worker, share)
                    else:
                        worker.stop(_PATIENCE)
                    yield message[0]
    finally:
        for worker in busy:
            worker.stop()


def _death(run: Run, code: int | None) -> Outcome:
    how = f"was killed by signal {-code}, perhaps for lack of memory" if code and code < 0 else f"exited with {code}"
    return Outcome(run, error=f"Its process {how}.", crashed=True)


def warn_of_unseen_features(outcomes: Iterable[Outcome]) -> None:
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
