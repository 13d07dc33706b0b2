"""One run: train a system on a task, predict, score, and store the result."""

import hashlib
import json
import logging
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from reinflect import __version__
from reinflect.catalog.task import Task, TaskData
from reinflect.core import hardware
from reinflect.core.errors import ReinflectError
from reinflect.core.files import remove_abandoned, replacing, write_text
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.evaluation.matching import match
from reinflect.evaluation.official import DEFAULT
from reinflect.evaluation.pairs import pair_accuracy
from reinflect.evaluation.scoring import SCORER_VERSION, evaluate, mistakes
from reinflect.experiments import results
from reinflect.experiments.outside import Outside, with_outside
from reinflect.experiments.results import Result
from reinflect.formats.writing import tab_line, write_rows
from reinflect.system import (
    DEFAULT_SYSTEM,
    Dataset,
    Effort,
    Options,
    PairScorer,
    Progress,
    System,
    find_system,
    silent,
)

log = logging.getLogger(__name__)
_PAIR_EDITION = "romanian"  # the tasks of the paper that reports pair accuracy
_TRACEBACK = "error.log"


@dataclass(frozen=True, kw_only=True)
class Run:
    """What to run, and the folder of runs that it belongs to."""

    task: Task
    out: Path
    system: str = DEFAULT_SYSTEM
    seed: int = 1
    effort: Effort = "standard"
    settings: Mapping[str, str] = field(default_factory=dict)
    also: tuple[Outside, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.task.name}/{self.system}/seed-{self.seed}"

    @property
    def folder(self) -> Path:
        return self.out / self.name

    def fingerprint(self, data: TaskData) -> str:
        """A hash of all that decides the result. A stored result is current while this stays the same."""
        outside = [(file.sha256, file.language, file.encoding) for file in self.also]
        recipe = (self.system, self.seed, self.effort, dict(self.settings), outside)
        parts = (__version__, SCORER_VERSION, self.task.rules, data.hash, recipe)
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Outcome:
    """How a run ended: with a result, or with an error."""

    run: Run
    result: Result | None = None
    reused: bool = False  # the result was already there
    error: str = ""
    crashed: bool = False  # the error is not one of bad input


def attempt(run: Run, progress: Progress = silent) -> Outcome:
    """Do a run unless its stored result is current. Whatever goes wrong is returned, so that a sweep can go on."""
    try:
        data = run.task.load()
        fingerprint = run.fingerprint(data)
        with _locked(run):
            stored = current(run, fingerprint)
            outcome = Outcome(run, stored or _execute(run, data, fingerprint, progress), reused=stored is not None)
            remove_abandoned(run.folder)
            for pattern in ("checkpoint-*", _TRACEBACK):  # left by this run, or by one that was killed
                for leftover in run.folder.glob(pattern):
                    leftover.unlink()
            return outcome
    except ReinflectError as error:
        return Outcome(run, error=str(error))
    except OSError as error:
        return Outcome(run, error=f"{error.filename or run.folder}: {error.strerror or error}")
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        with suppress(OSError):
            write_text(run.folder / _TRACEBACK, traceback.format_exc())
            message += f" (the traceback is in the run's {_TRACEBACK})"
        return Outcome(run, error=message, crashed=True)


def current(run: Run, fingerprint: str) -> Result | None:
    """The stored result, if it is whole and came from the same data and recipe."""
    if not all((run.folder / name).is_file() for name in (results.RESULT, results.PREDICTIONS, results.MODEL)):
        return None
    try:
        stored = results.read_result(run.folder / results.RESULT)
    except results.DamagedResultError:
        return None
    return stored if stored.get("fingerprint") == fingerprint else None


@contextmanager
def _locked(run: Run) -> Iterator[None]:
    """Hold the run's folder against other sweeps. The lock dies with its process."""
    run.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(run.folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another sweep to finish this run.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _execute(run: Run, data: TaskData, fingerprint: str, progress: Progress) -> Result:
    task = run.task
    dataset, outside = with_outside(data, run.also)
    checkpoint = run.folder / f"checkpoint-{fingerprint}.safetensors"
    options = Options(effort=run.effort, seed=run.seed, settings=run.settings, checkpoint=checkpoint, progress=progress)
    started = time.perf_counter()
    system = find_system(run.system).fit(dataset, options)
    trained = time.perf_counter()
    predictions = _predict(system, data.test, data.test_known)
    predicted = time.perf_counter()

    scores = _score(task, data, system, predictions)
    details = dict(getattr(system, "details", {}))
    result = {
        "version": __version__,
        "task": task.name,
        "edition": task.edition,
        "language": task.language,
        "size": task.size,
        "kind": task.kind,
        "rules": task.rules,
        "system": run.system,
        "seed": run.seed,
        "effort": run.effort,
        "settings": dict(run.settings),
        "track": results.OUTSIDE_DATA if outside or details.get("outside_data") else results.STANDARD,
        **{key: value for key, value in (scores["test"] or {}).items() if key in results.HEADLINE},
        "also": outside,
        "data_hash": data.hash,
        "sources": [{"file": Path(file).name, "sha256": digest} for file, digest in data.sources.items()],
        "fingerprint": fingerprint,
        "train_rows": len(dataset.train),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": {
            "train": round(trained - started, 2),
            "predict": round(predicted - trained, 2),
            "total": round(time.perf_counter() - started, 2),
        },
        "hardware": hardware.describe(),
        "unseen_features": _unseen_features(dataset, data.test),
        **scores,
        "details": details,
    }
    wrong = mistakes(match(data.test, predictions, DEFAULT)) if data.has_gold else []
    _store(run.folder, system, predictions, wrong, result)
    return results.read_result(run.folder / results.RESULT)


def _predict(system: System, gold: Sequence[Row], known: Sequence[Row]) -> list[Row]:
    """A prediction for each gold row. The system sees each item once, and never its form."""
    asked = list(dict.fromkeys(Row(row.lemma, "", row.tags) for row in gold))
    guesses = system.predict(asked, known)
    forms = {(row.lemma, row.tags): ranked[0].form for row, ranked in zip(asked, guesses, strict=True)}
    return [Row(row.lemma, forms[row.lemma, row.tags], row.tags) for row in gold]


def _score(task: Task, data: TaskData, system: System, predictions: list[Row]) -> dict[str, Any]:
    dataset, words = data.dataset, task.kind == "hyphenation"

    def scored(gold: Sequence[Row], guesses: list[Row], known: Sequence[Row], rules: str = "") -> Result:
        train = None if words else dataset.train
        return evaluate(gold, [*guesses, *known], rules=rules, train=train, given=known, hyphenation=words)

    scores: dict[str, Any] = dict.fromkeys(("test", "official", "dev", "pairs"))
    if any(row.form for row in dataset.dev):
        scores["dev"] = scored(dataset.dev, _predict(system, dataset.dev, dataset.dev_known), dataset.dev_known)
    if data.has_gold:
        scores["test"] = scored(data.test, predictions, data.test_known)
        if task.rules:
            scores["official"] = scored(data.test, predictions, data.test_known, task.rules)
        # Judging pairs shows the system test forms, unmarked, so it comes after every prediction.
        if task.edition == _PAIR_EDITION and not words and isinstance(system, PairScorer):
            scores["pairs"] = pair_accuracy(system, dataset, data.test, data.test_known) or None
    return scores


def _unseen_features(dataset: Dataset, test: Sequence[Row]) -> dict[str, int]:
    """How many test rows have each feature that no training row has."""
    seen = {feature for tags in {row.tags for row in (*dataset.train, *dataset.extra)} for feature in features(tags)}
    return dict(Counter(feature for row in test for feature in sorted(features(row.tags) - seen)).most_common())


def _store(
    folder: Path, system: System, predictions: list[Row], wrong: Sequence[Sequence[str]], result: Result
) -> None:
    """Write every file aside, then move them in with the result last, so that no result describes other files."""
    with (
        replacing(folder / results.RESULT) as result_file,
        replacing(folder / results.MODEL) as model_file,
        replacing(folder / results.PREDICTIONS) as predictions_file,
        replacing(folder / results.ERRORS) as errors_file,
    ):
        system.save(model_file)
        write_rows(predictions_file, predictions)
        write_text(errors_file, "".join(map(tab_line, wrong)))
        results.write_result(result_file, result)
        (folder / results.RESULT).unlink(missing_ok=True)
