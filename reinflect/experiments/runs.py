"""One run: train a system on a task, predict, score, and store the result."""

import inspect
import time
import traceback
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reinflect import __version__
from reinflect.api import relatives
from reinflect.api.model import Model
from reinflect.catalog.loading import sample
from reinflect.catalog.task import Task, TaskData
from reinflect.core import hardware
from reinflect.core.errors import ReinflectError
from reinflect.core.files import replacing, write_text
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.evaluation.matching import match
from reinflect.evaluation.official import DEFAULT
from reinflect.evaluation.pairs import pair_accuracy
from reinflect.evaluation.scores import PairScores, Scores
from reinflect.evaluation.scoring import SCORER_VERSION, evaluate, mistakes
from reinflect.experiments import folders, results
from reinflect.experiments.names import safe_part, system_folder
from reinflect.experiments.outside import Outside, OutsideWords, with_outside, with_relatives, with_words
from reinflect.experiments.results import Result, Seconds, SourceFile, digest
from reinflect.formats.writing import tab_line, write_rows
from reinflect.system import (
    DEFAULT_SYSTEM,
    Dataset,
    Effort,
    Options,
    PairScorer,
    Progress,
    code_digest,
    facts,
    find_system,
    silent,
)


class Identity(NamedTuple):
    """The digests of a run, each covering the one before it. `Result` describes them."""

    code: str
    recipe: str
    identity: str
    fingerprint: str


@dataclass(frozen=True, kw_only=True)
class Run:
    """What to run, and the folder of runs that it belongs to."""

    task: Task
    out: Path
    system: str = DEFAULT_SYSTEM
    seed: int = 1
    effort: Effort = "standard"
    settings: Mapping[str, str] = field(default_factory=dict)  # from `--set`
    grid: Mapping[str, str] = field(default_factory=dict)  # this run's point of a grid
    train_size: int | None = None
    also: tuple[Outside, ...] = ()
    related: bool = False
    words: OutsideWords | None = None
    label: str = ""  # from `--name`
    force: bool = False  # train again even if the result is current

    @property
    def variant(self) -> str:
        """The system and what sets this run apart in its sweep, such as `transducer+hallucinate=0+100-rows`."""
        parts = [
            system_folder(self.system),
            self.label,
            *(f"{key}={value}" for key, value in sorted(self.grid.items())),
        ]
        if self.train_size:
            parts.append(f"{self.train_size}-rows")
        return "+".join(safe_part(part) for part in parts if part)

    @property
    def name(self) -> str:
        return f"{self.task.name}/{self.variant}/seed-{self.seed}"

    @property
    def folder(self) -> Path:
        return self.out / self.name

    @property
    def all_settings(self) -> dict[str, str]:
        return {**self.settings, **self.grid}

    def identify(self, data: TaskData, system_code: str) -> Identity:
        code = digest(__version__, system_code)  # the release stands for the code that every system shares
        outside: list[object] = [(file.sha256, file.language, file.encoding, file.lemma_column) for file in self.also]
        if self.related:
            outside.append(("related", _finder_code()))
        if self.words:
            outside.append(("words", self.words.sha256, self.words.encoding))
        recipe = digest(self.system, code, self.effort, self.all_settings, self.train_size, outside)
        identity = digest(recipe, data.hash)
        scoring = (SCORER_VERSION, self.task.rules, self.task.pair_accuracy)
        return Identity(code, recipe, identity, digest(identity, self.seed, scoring))


@dataclass(frozen=True)
class Outcome:
    """How a run ended: with a result, or with an error."""

    run: Run
    result: Result | None = None
    reused: bool = False  # the result was already there
    error: str = ""
    crashed: bool = False  # the error is not one of bad input


_loaded_code = cache(code_digest)
"""A process keeps the code that it first loaded, whatever happens to the files later."""


@cache
def _finder_code() -> str:
    """With the task's rows, this decides which relatives `--related` takes."""
    return digest(inspect.getsource(relatives))


def attempt(run: Run, progress: Progress = silent) -> Outcome:
    """Do a run unless its stored result is current. Whatever goes wrong is returned, so that a sweep can go on."""
    try:
        data = run.task.load()
        identity = run.identify(data, _loaded_code(run.system))
        with folders.locked(run.folder):
            folders.bring_back(run.folder, identity.fingerprint)
            stored = folders.finished(run.folder, identity.fingerprint)
            reused = stored is not None and not run.force
            result = stored if reused else _execute(run, data, identity, progress)
            folders.tidy(run.folder, identity.fingerprint)
            return Outcome(run, result, reused)
    except ReinflectError as error:
        return Outcome(run, error=str(error))
    except OSError as error:
        return Outcome(run, error=f"{error.filename or run.folder}: {error.strerror or error}")
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        with suppress(OSError), replacing(run.folder / folders.TRACEBACK) as log_file:
            write_text(log_file, traceback.format_exc())
            message += f" (the traceback is in the run's {folders.TRACEBACK})"
        return Outcome(run, error=message, crashed=True)


def _execute(run: Run, data: TaskData, identity: Identity, progress: Progress) -> Result:
    task, dataset = run.task, data.dataset
    if run.train_size:
        dataset = replace(dataset, train=sample(dataset.train, run.train_size))
    own_rows = dataset.train
    dataset, also = with_outside(dataset, data, run.also)
    dataset, related = with_relatives(dataset, data) if run.related else (dataset, None)
    dataset, words = with_words(dataset, run.words) if run.words else (dataset, None)
    checkpoint = folders.checkpoint_in(run.folder, identity.fingerprint)
    options = Options(
        effort=run.effort, seed=run.seed, settings=run.all_settings, checkpoint=checkpoint, progress=progress
    )
    started = time.perf_counter()
    system = find_system(run.system).fit(dataset, options)
    model = Model.trained(system, dataset.train, kind=task.kind)
    trained = time.perf_counter()
    predictions = _predict(model, data.asked, data.test_known)
    predicted = time.perf_counter()

    scores = _score(task, data, model, own_rows, predictions)
    details = dict(facts(system).details)
    outside = also or run.related or words or details.get("outside_data")
    result = Result(
        format=results.FORMAT,
        version=__version__,
        task=task.name,
        edition=task.edition,
        language=task.language,
        transfer_languages=list(task.transfer_languages),
        size=task.size,
        kind=task.kind,
        rules=task.rules,
        system=run.system,
        name=run.label,
        seed=run.seed,
        effort=run.effort,
        settings=run.all_settings,
        grid=dict(run.grid),
        train_size=run.train_size,
        track=results.OUTSIDE_DATA if outside else results.STANDARD,
        also=also,
        related=related,
        words=words,
        data_hash=data.hash,
        sources=[SourceFile(file=Path(file).name, sha256=sha256) for file, sha256 in data.sources.items()],
        code=identity.code,
        recipe=identity.recipe,
        identity=identity.identity,
        fingerprint=identity.fingerprint,
        train_rows=len(own_rows),
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=Seconds(
            train=round(trained - started, 2),
            predict=round(predicted - trained, 2),
            total=round(time.perf_counter() - started, 2),
        ),
        hardware=hardware.describe(),
        unseen_features=_unseen_features(dataset, data.asked),
        test=scores.test,
        official=scores.official,
        dev=scores.dev,
        pairs=scores.pairs,
        details=details,
    )
    wrong = mistakes(match(data.test, predictions, DEFAULT)) if data.has_gold else []
    _store(run.folder, model, predictions, wrong, result)
    return results.read_result(run.folder / results.RESULT)


def _predict(model: Model, rows: Sequence[Row], known: Sequence[Row]) -> list[Row]:
    """A prediction for each row. The system sees each item once, and never its form."""
    items = list(dict.fromkeys(Row(row.lemma, "", row.tags) for row in rows))
    guesses = model.predict(items, known)
    forms = {(item.lemma, item.tags): ranked[0].form for item, ranked in zip(items, guesses, strict=True)}
    return [Row(row.lemma, forms[row.lemma, row.tags], row.tags) for row in rows]


class _RunScores(NamedTuple):
    dev: Scores | None = None
    test: Scores | None = None
    official: Scores | None = None
    pairs: PairScores | None = None


def _score(task: Task, data: TaskData, model: Model, train: Sequence[Row], predictions: Sequence[Row]) -> _RunScores:
    def scored(gold: Sequence[Row], guesses: Sequence[Row], known: Sequence[Row], rules: str = "") -> Scores:
        if task.kind == "hyphenation":
            return evaluate(gold, guesses, rules=rules, hyphenation=True)
        return evaluate(gold, [*guesses, *known], rules=rules, train=train, given=known, counts=data.counts)

    dev = scored(data.dev, _predict(model, data.dev, data.dev_known), data.dev_known) if data.dev else None
    if not data.has_gold:
        return _RunScores(dev)
    test = scored(data.test, predictions, data.test_known)
    official = scored(data.test, predictions, data.test_known, task.rules) if task.rules else None
    pairs = None
    # Judging pairs shows the system test forms, unmarked, so it comes after every prediction.
    if task.pair_accuracy and isinstance(model.system, PairScorer):
        pairs = pair_accuracy(model.system, data.dataset, data.test, data.test_known) or None
    return _RunScores(dev, test, official, pairs)


def _unseen_features(dataset: Dataset, test: Sequence[Row]) -> dict[str, int]:
    """How many test rows have each feature that no training row has."""
    seen = {feature for tags in {row.tags for row in (*dataset.train, *dataset.extra)} for feature in features(tags)}
    return dict(Counter(feature for row in test for feature in sorted(features(row.tags) - seen)).most_common())


def _store(folder: Path, model: Model, predictions: list[Row], wrong: Sequence[Sequence[str]], result: Result) -> None:
    headline = {key: value for key, value in (result["test"] or {}).items() if key in results.HEADLINE}
    with folders.storing(folder) as new:
        with replacing(new / results.MODEL) as file:
            model.save(file)
        with replacing(new / results.PREDICTIONS) as file:
            write_rows(file, predictions)
        with replacing(new / results.ERRORS) as file:
            write_text(file, "".join(map(tab_line, wrong)))
        results.write_result(new / results.RESULT, {**result, **headline})
