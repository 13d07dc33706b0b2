"""From what a user asks for to the runs of a sweep. Whatever can be refused before training is refused here."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import get_args

from reinflect.catalog.task import Task
from reinflect.catalog.tasks import find_tasks
from reinflect.core.errors import ReinflectError
from reinflect.evaluation.official import find_rules
from reinflect.experiments.names import one_spelling
from reinflect.experiments.outside import Outside, OutsideWords
from reinflect.experiments.runs import Run
from reinflect.system import DEFAULT_SYSTEM, Effort, WordListReader, check_settings, find_system, traits

log = logging.getLogger(__name__)
MAX_RUNS = 100_000
MAX_SEED = 2**31 - 1
_LONGEST_FOLDER = 255  # bytes in a name, on common file systems


def plan(
    tasks: Iterable[str | Task],
    out: Path,
    *,
    systems: Sequence[str] = (),
    seeds: Sequence[int] = (),
    effort: Effort = "standard",
    settings: Mapping[str, str] | None = None,
    grid: Mapping[str, Sequence[str]] | None = None,
    train_sizes: Sequence[int] = (),
    also: Iterable[Outside] = (),
    related: bool = False,
    words: str | Path | None = None,
    encoding: str = "utf-8",
    name: str = "",
    force: bool = False,
) -> list[Run]:
    """A run for each task, system, train size, point of the grid and seed."""
    settings, grid, outside = dict(settings or {}), grid or {}, tuple(also)
    systems = list(dict.fromkeys(map(one_spelling, systems or [DEFAULT_SYSTEM])))
    seeds, train_sizes = list(dict.fromkeys(seeds or [1])), sorted(set(train_sizes))
    _check_options(out, effort, seeds, train_sizes)
    found = _find(tasks)
    count = len(found) * len(systems) * len(seeds) * max(1, len(train_sizes)) * math.prod(map(len, grid.values()))
    if count > MAX_RUNS:
        raise ReinflectError(f"That makes {count:,} runs, and a sweep has at most {MAX_RUNS:,}.")
    points = _points(grid, settings)
    suited = {system: _suited(system, found) for system in systems}
    for system, own_tasks in suited.items():
        _check_system(system, own_tasks, [settings | point for point in points])
        _check_outside_data(system, own_tasks, outside, related, bool(words))
    word_lists = {task.name: OutsideWords.of(task, words, encoding) for task in found} if words else {}
    sizes = _sizes(found, train_sizes, needs_dev=len(points) > 1)
    runs = [
        Run(
            task=task,
            out=out.absolute(),
            system=system,
            seed=seed,
            effort=effort,
            settings=settings,
            grid=point,
            train_size=size,
            also=outside,
            related=related,
            words=word_lists.get(task.name),
            label=name.strip(),
            force=force,
        )
        for task in found
        for system, size, point, seed in product(systems, sizes[task.name], points, seeds)
        if task.name in suited[system]
    ]
    _check_folders(runs)
    return runs


def _check_options(out: Path, effort: str, seeds: Sequence[int], train_sizes: Sequence[int]) -> None:
    if out.exists() and not out.is_dir():
        raise ReinflectError(f"{out} is a file; --out takes a folder.")
    if effort not in get_args(Effort):
        raise ReinflectError(f"The effort is one of {', '.join(get_args(Effort))}, not {effort!r}.")
    for seed in seeds:
        if not 0 <= seed <= MAX_SEED:
            raise ReinflectError(f"A seed lies between 0 and {MAX_SEED:,}; {seed} does not.")
    if train_sizes and train_sizes[0] < 1:
        raise ReinflectError(f"A train size is a number of rows, at least 1, not {train_sizes[0]}.")


def _find(wanted: Iterable[str | Task]) -> list[Task]:
    """Each task once. A copy of one leaves its loaded rows behind, which would go to a worker with every run."""
    tasks = []
    for one in list(wanted) or ["starter"]:
        tasks += [replace(one)] if isinstance(one, Task) else find_tasks([one])
    by_name: dict[str, Task] = {}
    for task in tasks:
        find_rules(task.rules)
        if by_name.setdefault(task.name, task) != task:
            raise ReinflectError(f"Two different tasks are named {task.name!r}; change the 'name' of one.")
    return list(by_name.values())


def _points(grid: Mapping[str, Sequence[str]], settings: Mapping[str, str]) -> list[dict[str, str]]:
    """Every combination of the grid's values. No grid has one point, which changes nothing."""
    for key, values in grid.items():
        if key in settings:
            raise ReinflectError(f"The setting {key} is both fixed and in the grid; give it once.")
        if not values or not all(values):
            raise ReinflectError(f"The grid lacks a value for {key}; write it as {key}=A,B.")
    distinct = [dict.fromkeys(values) for values in grid.values()]
    return [dict(zip(grid, values, strict=True)) for values in product(*distinct)]


def _suited(system: str, tasks: Sequence[Task]) -> dict[str, Task]:
    """The tasks that a system can do, by name."""
    known = traits(system)
    skipped: dict[str, list[Task]] = defaultdict(list)
    suited = {}
    for task in tasks:
        if task.kind not in known.kinds:
            skipped[f"does {known.kinds[0]} only"].append(task)
        elif _is_zero_shot(task) and not known.uses_extra:
            skipped["needs training rows of the task's own language"].append(task)
        else:
            suited[task.name] = task
    for reason, unsuited in skipped.items():
        if not suited:
            raise ReinflectError(f"The system {system} {reason}, so it cannot do {unsuited[0].name}.")
        log.info(f"The system {system} {reason}, so it skips {len(unsuited)} of the tasks.")
    return suited


def _is_zero_shot(task: Task) -> bool:
    return bool(task.transfer) and not task.files.keys() & {"train", "all"}


def _check_system(system: str, tasks: Mapping[str, Task], points: Sequence[Mapping[str, str]]) -> None:
    for kind, settings in product(sorted({task.kind for task in tasks.values()}), filter(None, points)):
        try:
            check_settings(system, kind, settings)
        except ReinflectError as error:
            raise ReinflectError(f"{system}: {error}") from None


def _check_outside_data(
    system: str, tasks: Mapping[str, Task], outside: Sequence[Outside], related: bool, words: bool
) -> None:
    """Refuse outside data that a run would leave unused."""
    hyphenation = [task.name for task in tasks.values() if task.kind == "hyphenation"]
    if hyphenation and (related or words):
        option = "--related" if related else "--words"
        raise ReinflectError(f"{option} is for inflection, and {hyphenation[0]} is hyphenation. Leave that task out.")
    if words and not issubclass(find_system(system), WordListReader):
        raise ReinflectError(f"The system {system} cannot use a word list. Run it without --words.")
    if traits(system).uses_extra:
        return
    if related:
        raise ReinflectError(f"The system {system} cannot learn from another language. Run it without --related.")
    for file, task in product(outside, tasks.values()):
        if not file.is_of(task.language):
            raise ReinflectError(
                f"The system {system} cannot learn from another language, so for {task.name} it would not use "
                f"{file.language}={file.path.name}. Run it without that file."
            )


def _sizes(tasks: Sequence[Task], wanted: Sequence[int], needs_dev: bool) -> dict[str, Sequence[int | None]]:
    """The train sizes that each task has enough rows for. The data is read only for a grid or for train sizes."""
    if not wanted and not needs_dev:
        return {task.name: [None] for task in tasks}
    rows = {}
    for task in tasks:
        data = task.load()
        if needs_dev and not data.dev:
            raise ReinflectError(
                f"A grid is chosen on dev, and {task.name} has no dev rows. Name a 'dev' file in its [files]; "
                "`reinflect tasks new` splits one off."
            )
        rows[task.name] = len(data.dataset.train)
    for size in wanted:
        short = [name for name, count in rows.items() if count < size]
        if len(short) == len(rows):
            largest = max(rows, key=rows.__getitem__)
            raise ReinflectError(f"No task has {size:,} training rows: {largest} has {rows[largest]:,}.")
        if short:
            log.warning(
                f"The size {size:,} is skipped for {len(short)} of the tasks, such as {short[0]}: too few rows."
            )
    if not wanted:
        return {name: [None] for name in rows}
    return {name: [size for size in wanted if size <= count] for name, count in rows.items()}


def _check_folders(runs: Sequence[Run]) -> None:
    """Two runs of a sweep must not share a folder, even where the file system ignores case."""
    if not runs:
        raise ReinflectError("No task suits both a system and a train size, so there is nothing to run.")
    owners: dict[str, Run] = {}
    for run in runs:
        if len(run.variant.encode()) > _LONGEST_FOLDER:
            raise ReinflectError(f"The folder {run.variant} has too long a name. Fix some of its settings with --set.")
        other = owners.setdefault(run.name.casefold(), run)
        if other is not run:
            raise ReinflectError(
                f"Runs of {other.system} and {run.system} would share the folder {run.name}. "
                "Rename one system's file, or give each its own command and --name."
            )
