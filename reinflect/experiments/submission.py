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
from reinflect.catalog.tasks import catalogue, find_tasks
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic
from reinflect.core.rows import Row
from reinflect.evaluation.matching import examples
from reinflect.experiments import results
from reinflect.experiments.results import Result
from reinflect.formats.reading import read_words

log = logging.getLogger(__name__)
_SUFFIXES = (".tar.gz", ".tgz", ".zip")
_TOP_FOLDER = {"sigmorphon2019"}  # editions that want the files under a folder named for the team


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
    *,
    system: str | None = None,
    seed: int | None = None,
    outside_data: bool = False,
) -> Submission:
    """Check the runs of an edition, or of any pattern of tasks, against the covered test files and pack them."""
    suffix = next((suffix for suffix in _SUFFIXES if archive.name.lower().endswith(suffix)), None)
    if not suffix or not (stem := archive.name[: -len(suffix)].strip(".")):
        raise ReinflectError(f"{archive}: give the archive a name that ends in {' or '.join(_SUFFIXES)}.")
    tasks = find_tasks([edition])
    if edition == tasks[0].edition:  # `conll2017` and `conll2017-task2` share an archive
        tasks += catalogue(f"{edition}-task*")
    chosen = _choose(tasks, runs, system, seed)
    if not chosen:
        raise ReinflectError(f"{runs} has no such run of {edition}. `reinflect run {edition} --out {runs}` makes them.")
    outside = [name for name, (_, result) in chosen.items() if result["track"] != results.STANDARD]
    if outside and not outside_data:
        raise ReinflectError(
            f"{len(outside)} of the runs, such as {outside[0]}, used outside data and cannot enter the standard track. "
            "Pass --outside-data, and declare that track to the organisers."
        )

    files: dict[str, str] = {}
    for task in tasks:
        if task.name in chosen:
            name = f"{stem}/" * (task.edition in _TOP_FOLDER) + (task.submission or f"{task.name}.tsv")
            if name in files:
                raise ReinflectError(f"{task.name} and another task are both submitted as {name}; see 'submission'.")
            files[name] = _solution(task, *chosen[task.name])
    _pack(archive, files, zipped=suffix == ".zip")
    if absent := [task.name for task in tasks if task.name not in chosen]:
        named = ", ".join(absent[:3]) + ", ..." * (len(absent) > 3)
        log.warning(f"{len(absent)} of {len(tasks)} tasks have no run and are not in the archive: {named}")
    rows = sum(text.count("\n") for text in files.values())
    return Submission(list(files), rows, results.OUTSIDE_DATA if outside_data else results.STANDARD)


def _choose(tasks: Sequence[Task], runs: Path, system: str | None, seed: int | None) -> dict[str, tuple[Path, Result]]:
    """The folder and result of each task's run. They must all be of one system, and one a task."""
    names = {task.name for task in tasks}
    stored = ((path.parent, results.read_result(path)) for path in results.find_results(runs))
    found = [
        (folder, result)
        for folder, result in stored
        if result["task"] in names and system in (None, result["system"]) and seed in (None, result["seed"])
    ]
    if len(systems := sorted({result["system"] for _, result in found})) > 1:
        raise ReinflectError(f"{runs} has runs of {' and '.join(systems)}; choose one with --system.")
    chosen: dict[str, tuple[Path, Result]] = {}
    for folder, result in found:
        other, _ = chosen.setdefault(result["task"], (folder, result))
        if other != folder:
            raise ReinflectError(f"{other} and {folder} are runs of one task; choose with --seed or a narrower folder.")
    return chosen


def _solution(task: Task, folder: Path, result: Result) -> str:
    """The covered test file with its forms filled in."""
    data = task.load()
    if result.get("data_hash") != data.hash:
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
    asked, answered = ([row._replace(form="") for row in rows] for rows in (data.test, predicted))
    wanted, present = [row for row in data.covered if not row.form], set(answered)
    known = {*wanted, *asked}
    faults = {
        "missing or changed": [row for row in wanted if row not in present],
        "not in the test file": [row for row in answered if row not in known],
        "repeated or out of order": [
            row for index, row in enumerate(answered) if index >= len(asked) or row != asked[index]
        ],
    }
    for fault, rows in faults.items():
        if rows:
            raise ReinflectError(
                f"{path}: {len(rows):,} of the rows {'are' if rows[1:] else 'is'} {fault}: {examples(rows)}"
            )


def _pack(archive: Path, files: Mapping[str, str], zipped: bool) -> None:
    with atomic(archive) as partial, partial.open("wb") as file:
        if zipped:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zip_file:
                for name, text in files.items():
                    zip_file.writestr(name, text)
            return
        with tarfile.open(archive.name, "w:gz", file) as tar_file:
            for name, text in files.items():
                entry, content = tarfile.TarInfo(name), text.encode()
                entry.size, entry.mtime = len(content), int(time.time())
                tar_file.addfile(entry, io.BytesIO(content))
