"""Packing runs into the archive that an edition asks for."""

import io
import logging
import tarfile
import time
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reinflect.catalog.columns import format_row, read_columns
from reinflect.catalog.task import Task, TaskData
from reinflect.catalog.tasks import find_tasks
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, check_replaceable
from reinflect.core.rows import Row
from reinflect.evaluation.matching import examples
from reinflect.experiments import results
from reinflect.experiments.results import Result
from reinflect.experiments.selection import Selection, check_alike, select
from reinflect.formats.reading import read_words

log = logging.getLogger(__name__)
_SUFFIXES = (".tar.gz", ".tgz", ".zip")


@dataclass(frozen=True)
class Submission:
    """What went into an archive."""

    files: list[str]
    rows: int
    track: str


def submit(
    edition: str,
    runs: Path,
    archive: Path,
    selection: Selection,
    *,
    outside_data: bool = False,
    mixed: bool = False,
    force: bool = False,
) -> Submission:
    """Check the runs of an edition, or of any pattern of tasks, against the covered test files and pack them."""
    suffix = next((suffix for suffix in _SUFFIXES if archive.name.lower().endswith(suffix)), None)
    if not suffix or not (team := archive.name[: -len(suffix)].strip(".")):
        raise ReinflectError(f"{archive}: give the archive a name that ends in {' or '.join(_SUFFIXES)}.")
    check_replaceable(archive, force)
    tasks = find_tasks([edition])
    if edition == tasks[0].edition and tasks[0].submit_with:
        tasks += find_tasks(tasks[0].submit_with)
    chosen = select(runs, {task.name for task in tasks}, selection)
    if not chosen:
        raise ReinflectError(f"{runs} has no such run of {edition}. `reinflect run {edition} --out {runs}` makes them.")
    outside = [name for name, run in chosen.items() if run.result["track"] != results.STANDARD]
    if outside and not outside_data:
        raise ReinflectError(
            f"{len(outside)} of the runs, such as {outside[0]}, used outside data and cannot enter the standard track. "
            "Pass --outside-data, and declare that track to the organisers."
        )
    if not mixed:
        check_alike([run.result for run in chosen.values()])

    files: dict[str, str] = {}
    for task in tasks:
        if task.name not in chosen:
            continue
        name = task.submission or f"{task.name}.tsv"
        if task.team_folder:
            name = f"{team}/{name}"
        if name in files:
            raise ReinflectError(f"{task.name} and another task are both submitted as {name}; see 'submission'.")
        files[name] = _solution(task, *chosen[task.name])
    with atomic(archive, force) as partial:
        if suffix == ".zip":
            _write_zip(partial, files)
        else:
            _write_tar(partial, archive.name, files)
    if absent := [task.name for task in tasks if task.name not in chosen]:
        named = ", ".join(absent if len(absent) <= 3 else [*absent[:3], "..."])
        log.warning(f"{len(absent)} of {len(tasks)} tasks have no run and are not in the archive: {named}")
    rows = sum(text.count("\n") for text in files.values())
    return Submission(list(files), rows, results.OUTSIDE_DATA if outside_data else results.STANDARD)


def _solution(task: Task, folder: Path, result: Result) -> str:
    """The covered test file with its forms filled in."""
    data = task.load()
    if result["data_hash"] != data.hash:
        log.warning(f"The data of {task.name} changed after its run. `reinflect run` brings it up to date.")
    path = folder / results.PREDICTIONS
    predicted = read_words(path) if task.kind == "hyphenation" else read_columns(path, Row._fields)
    _check(path, predicted, data)
    forms = {(row.lemma, row.tags): row.form for row in predicted}
    filled = [row._replace(form=row.form or forms[row.lemma, row.tags]) for row in data.covered]
    if blank := [row for row in filled if not row.form]:
        log.warning(f"{path}: {len(blank):,} of the predictions are empty: {examples(blank)}")
    return "".join(format_row(row, task.columns) + "\n" for row in filled)


def _check(path: Path, predicted: Sequence[Row], data: TaskData) -> None:
    """Raise unless the predictions are the test items: all of them, in order, with lemma and tags unchanged."""
    asked, answered = data.asked, [row._replace(form="") for row in predicted]
    wanted, present = set(asked), set(answered)
    faults = {
        "missing or changed": [row for row in asked if row not in present],
        "not in the test file": [row for row in answered if row not in wanted],
        "repeated or out of order": [
            row for index, row in enumerate(answered) if index >= len(asked) or row != asked[index]
        ],
    }
    for fault, rows in faults.items():
        if rows:
            raise ReinflectError(
                f"{path}: {len(rows):,} of the rows {'are' if rows[1:] else 'is'} {fault}: {examples(rows)}"
            )


def _write_zip(path: Path, files: Mapping[str, str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def _write_tar(path: Path, final_name: str, files: Mapping[str, str]) -> None:
    """gzip stores a name, which must not be that of the temporary file."""
    with path.open("wb") as file, tarfile.open(final_name, "w:gz", file) as archive:
        for name, text in files.items():
            entry, content = tarfile.TarInfo(name), text.encode()
            entry.size, entry.mtime = len(content), int(time.time())
            archive.addfile(entry, io.BytesIO(content))
