"""`reinflect.run`: the command `run` for a script or a notebook."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path

from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError
from reinflect.core.files import replacing
from reinflect.core.rows import Rows, as_rows
from reinflect.experiments.outcomes import carry_out
from reinflect.experiments.outside import Outside
from reinflect.experiments.planning import plan
from reinflect.experiments.records import Record, records
from reinflect.experiments.results import digest
from reinflect.formats.writing import write_rows
from reinflect.system import Effort, Progress, silent

Data = str | Path | Rows
"""A file, or rows."""


def run(
    tasks: str | Path | Task | Iterable[str | Path | Task] = "starter",
    *,
    systems: str | Path | Iterable[str | Path] = (),
    seeds: int | Iterable[int] = (),
    effort: Effort = "standard",
    settings: Mapping[str, object] | None = None,
    grid: Mapping[str, object] | None = None,
    train_sizes: int | Iterable[int] = (),
    name: str = "",
    also: Data | Mapping[str, Data] | None = None,
    related: bool = False,
    words: str | Path | None = None,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
    out: str | Path = "runs",
    jobs: int | None = None,
    slurm: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> list[Record]:
    """Train, predict and score each task with each system, seed, train size and point of the grid.

    The arguments are the options of `reinflect run`. `grid` gives each key a list of values, and `also` is outside
    data, or a mapping from language codes to such. `words` is the path of a word list, in which `{language}` stands
    for each task's code. Runs that are finished and still current are not done again.

    Returns a flat record for each run, as `results` does. If a run fails, the others finish before the error is raised.
    """
    wanted = [task if isinstance(task, Task) else str(task) for task in _listed(tasks)]
    if not wanted:
        raise ReinflectError("The list of tasks is empty.")
    if jobs is not None and jobs < 1:
        raise ReinflectError(f"`jobs` is how many runs go at a time, at least 1, not {jobs}.")
    runs = plan(
        wanted,
        Path(out),
        systems=[_system_name(system) for system in _listed(systems)],
        seeds=_whole_numbers(seeds, "seeds"),
        effort=effort,
        settings={key: _text(value) for key, value in (settings or {}).items()},
        grid={key: [_text(value) for value in _listed(values)] for key, values in (grid or {}).items()},
        train_sizes=_whole_numbers(train_sizes, "train_sizes"),
        also=_outside(also, Path(out), encoding, lemma_column),
        related=related,
        words=_word_list(words),
        encoding=encoding,
        name=str(name),
        force=force,
    )
    outcomes = carry_out(runs, jobs, Path(slurm) if slurm else None, progress)
    if failed := [outcome for outcome in outcomes if outcome.error]:
        raise ReinflectError(
            f"{len(failed)} of {len(runs)} runs failed, such as {failed[0].run.name}: {failed[0].error}"
        )
    return records([(outcome.run.folder, outcome.result) for outcome in outcomes if outcome.result])


def _listed(values: object) -> list[object]:
    """One value stands for a list of it."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    return list(values)


def _whole_numbers(values: int | Iterable[int], argument: str) -> list[int]:
    numbers = []
    for value in _listed(values):
        if not isinstance(value, Integral):
            raise ReinflectError(f"`{argument}` takes whole numbers, not {value!r}.")
        numbers.append(int(value))
    return numbers


def _text(value: object) -> str:
    """A setting as the command line would give it."""
    return str(int(value)) if isinstance(value, bool) else str(value)


def _system_name(system: object) -> str:
    if not isinstance(system, str | Path):
        raise ReinflectError(
            f"A system is given by name, not as {system!r}, since runs take place in processes of their own. "
            "Put your class in a file, and name it as 'PATH.py:CLASS'."
        )
    return str(system)


def _word_list(words: object) -> str | Path | None:
    if not isinstance(words, str | Path | None):
        raise ReinflectError("`words` takes the path of a file with a word a line, each with or without a count.")
    return words


def _outside(
    also: Data | Mapping[str, Data] | None, out: Path, encoding: str, lemma_column: str | None
) -> list[Outside]:
    if also is None:
        return []
    files = []
    for code, data in also.items() if isinstance(also, Mapping) else [("", also)]:
        if isinstance(data, str | Path):
            files.append(Outside.at(data, code, encoding, lemma_column))
        else:
            files.append(Outside.at(_stored_rows(data, out), code))
    return files


def _stored_rows(data: Rows, out: Path) -> Path:
    """Workers and cluster nodes read outside data from a file."""
    rows = as_rows(data)
    path = out / ".also" / f"rows-{digest(rows)[:8]}.tsv"
    with replacing(path) as partial:
        write_rows(partial, rows, ["lemma", "form", "tags"] if any(row.tags for row in rows) else ["form"])
    return path
