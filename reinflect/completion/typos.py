"""Finding typos: the given forms that a model which has not seen them finds least likely."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import NamedTuple

from reinflect.checks.entries import Finding, PlacedRow
from reinflect.completion.guessing import trained, with_defaults
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import labels_by_lemma, with_labels, without_labels
from reinflect.core.hardware import cores
from reinflect.core.rows import Row
from reinflect.core.tables import Item, by_item, item, nfc
from reinflect.system import DEFAULT_SYSTEM, Options

Given = Mapping[Item, Sequence[Row]]
"""The rows of each filled cell."""

_FOLDS = 4


class Doubt(NamedTuple):
    score: float  # the log-probability of the row's form
    row: Row
    expected: str


def likely_typos(
    entries: Sequence[PlacedRow], options: Options, evidence: Iterable[Row] = (), system: str = DEFAULT_SYSTEM
) -> list[Finding]:
    """The forms for which the model would write something else, least likely first. `evidence` may hold labels."""
    labels = labels_by_lemma(evidence)
    places: dict[Row, str] = {}
    for entry in entries:
        lemma, form, tags = entry.row
        if form:
            places.setdefault(Row(nfc(lemma), nfc(form), nfc(with_labels(tags, labels.get(lemma, {})))), entry.place)
    given = by_item(places)
    if len(given) < _FOLDS:
        raise ReinflectError(f"--model needs at least {_FOLDS} forms to learn from; there are {len(given)}.")

    findings = []
    for score, row, expected in sorted(_cross_validate(given, system, options)):
        chance = math.exp(min(score, 0))
        message = (
            f"{row.lemma} {without_labels(row.tags)}: {row.form} has probability {chance:.1g}; expected {expected}"
        )
        findings.append(Finding("unlikely", places[row], message))
    return findings


def _folds(given: Given, seed: int) -> list[list[Item]]:
    """The cells dealt out table by table, so that each table keeps most of its forms in every fold."""
    cells = random.Random(seed).sample(list(given), len(given))
    cells.sort(key=lambda cell: cell[0])
    return [cells[start::_FOLDS] for start in range(_FOLDS)]


def _cross_validate(given: Given, system: str, options: Options) -> list[Doubt]:
    """The folds train side by side."""
    options = with_defaults(system, options, members="1", holdout="0")
    folds = _folds(given, options.seed)
    done = [0.0] * _FOLDS
    stopped = Event()

    def work(index: int) -> list[Doubt]:
        def progress(label: str, step: int, steps: int) -> None:
            if stopped.is_set():
                raise CancelledError
            done[index] = max(done[index], step / max(steps, 1))
            options.progress("Training", int(100 * sum(done)), 100 * _FOLDS)

        return _doubts(given, folds[index], system, replace(options, seed=options.seed + index, progress=progress))

    pool = ThreadPoolExecutor(min(_FOLDS, len(cores())))
    try:
        return [doubt for doubts in pool.map(work, range(_FOLDS)) for doubt in doubts]
    finally:
        stopped.set()  # after Ctrl-C or an error, the other trainings end at their next step
        pool.shutdown(cancel_futures=True)


def _doubts(given: Given, fold: Sequence[Item], system: str, options: Options) -> list[Doubt]:
    """The fold's rows that a model trained on all the others would write differently."""
    hidden = set(fold)
    known = [row for cell, rows in given.items() if cell not in hidden for row in rows]
    rows = [row for cell in fold for row in given[cell]]
    model = trained(system, known, options)
    return [
        Doubt(score, row, best.form)
        for row, score, (best, *_) in zip(rows, model.score(rows, known=known), model.predict(rows, known), strict=True)
        if all(nfc(best.form) != variant.form for variant in given[item(row)])
    ]
