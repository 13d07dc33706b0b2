"""Many runs, spread over worker processes."""

import logging
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait

from reinflect.core import hardware
from reinflect.experiments.runs import Outcome, Run
from reinflect.experiments.workers import Worker, accelerator
from reinflect.system import Progress, silent, traits

log = logging.getLogger(__name__)
_PATIENCE = 5.0  # seconds for an idle worker to exit by itself
_BATCHED_RUNS = 32  # at a time, where they train together


def sweep(runs: Sequence[Run], jobs: int | None = None, progress: Progress = silent) -> Iterator[Outcome]:
    """Do the runs, `jobs` at a time, and yield each outcome as it comes.

    The default is one a core. With an accelerator, our networks' runs go first, many at a time in one process.
    """
    networks = {system for system in {run.system for run in runs} if traits(system).ensemble}
    if networks and (device := accelerator()):
        batched = [run for run in runs if run.system in networks]
        at_once = min(jobs or _BATCHED_RUNS, len(batched))
        log.info(f"Training in batched programs on {device}, {at_once} at a time.")
        orphans = yield from _spread(batched, 1, at_once, progress)
        yield from _spread(orphans, 1, 1, progress)
        runs = [run for run in runs if run.system not in networks]
    workers = jobs or len(hardware.cores())
    yield from _spread(runs, workers, workers, progress)


@dataclass
class _Assignment:
    """A worker's cores, how many runs it may have, and those that it has, each with its progress bars."""

    cores: list[int]
    room: int
    runs: dict[int, set[str]] = field(default_factory=dict)


def _spread(runs: Sequence[Run], workers: int, at_once: int, progress: Progress) -> Generator[Outcome, None, list[Run]]:
    """Yield outcomes, and return the runs that shared a worker when it died, since any of them may be to blame."""
    if not runs:
        return []
    workers = min(workers, len(runs))
    rooms = hardware.shares(list(range(min(at_once, len(runs)))), workers)
    free = [
        _Assignment(*assignment)
        for assignment in zip(hardware.shares(hardware.cores(), workers), map(len, rooms), strict=True)
    ]
    waiting, orphans = deque(range(len(runs))), []
    busy: dict[Worker, _Assignment] = {}
    logged: set[str] = set()

    def fill(worker: Worker) -> None:
        assignment = busy[worker]
        while waiting and len(assignment.runs) < assignment.room:
            assignment.runs[number := waiting.popleft()] = set()
            with suppress(ConnectionError):  # a worker that has died is found at the next read
                worker.connection.send((number, runs[number]))
        if not assignment.runs:
            del busy[worker]
            worker.stop(_PATIENCE)

    def finish(assignment: _Assignment, number: int) -> Run:
        for label in assignment.runs.pop(number):
            progress(label, 1, 1)
        return runs[number]

    try:
        while waiting or busy:
            while waiting and free:
                worker = Worker(free[0].cores, workers == 1, free[0].room)
                busy[worker] = free.pop(0)
                fill(worker)
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                assignment = busy[worker]
                try:
                    number, kind, *message = worker.connection.recv()
                except (EOFError, ConnectionError):
                    code, lost = (
                        worker.stop(_PATIENCE),
                        [finish(assignment, number) for number in list(assignment.runs)],
                    )
                    free.append(busy.pop(worker))
                    if len(lost) == 1:
                        yield _death(lost[0], code)
                    else:
                        log.warning(f"A worker died with {len(lost)} runs. They go on at the end, each by itself.")
                        orphans += lost
                    continue
                name = runs[next(iter(assignment.runs)) if number is None else number].name
                if kind == "progress":
                    assignment.runs.get(number, set()).add(label := f"{name}: {message[0]}")
                    progress(label, *message[1:])
                elif kind == "log":
                    if (line := f"{name}: {message[1]}") not in logged:  # scoring under two rules warns twice
                        log.log(message[0], line)
                    logged.add(line)
                else:
                    finish(assignment, number)
                    fill(worker)
                    yield message[0]
    finally:
        for worker in busy:
            worker.stop()
    return orphans


def _death(run: Run, code: int | None) -> Outcome:
    how = f"was killed by signal {-code}, perhaps for lack of memory" if code and code < 0 else f"exited with {code}"
    return Outcome(run, error=f"Its process {how}.", crashed=True)
