"""Finding helping languages in the catalogue, by family and by how well they explain a language's own rows."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from reinflect.catalog.languages import find_language, relatives
from reinflect.catalog.loading import HeldOutWords, sample
from reinflect.catalog.task import Task
from reinflect.catalog.tasks import catalogue
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.analogy import change_of

log = logging.getLogger(__name__)

MAX_RELATIVES = 3
MAX_ROWS = 4000  # of each
MIN_FIT = 0.2
_EDITIONS = ("conll2018", "sigmorphon2022")  # a language's rows come from the first that has it
_CANDIDATES = 12  # the closest by descent
_JUDGED_ROWS = 300  # of the language itself
_LONGEST_PIECE = 4

_Piece = tuple[str, str]
"""The first or the last letters of an affix, with the other of the two empty."""


class Relative(NamedTuple):
    """A helping language and the rows that it lends."""

    language: str
    task: str  # whose training file they come from
    fit: float | None  # from 0 to 1; None if there were no rows to explain
    rows: list[Row]
    excluded: int  # rows left out for holding a held-out word


def find_relatives(
    rows: Sequence[Row], language: str = "", *, held_out: Iterable[Row] = (), besides: Collection[str] = ()
) -> list[Relative]:
    """The languages that best explain `rows`, best first, and none if no language explains enough of them.

    Without rows, the closest by descent are taken. No lent row has a lemma or a form of `held_out`, and the languages
    of `besides` are passed over.
    """
    tasks = [task for task in lending_tasks(language) if task.language not in besides]
    if not rows:
        tasks = tasks[:MAX_RELATIVES] if find_language(language.lower()) else []
    words = HeldOutWords(held_out)
    judged = sample([row for row in rows if _pieces(row)], _JUDGED_ROWS)
    candidates = []
    for task in tasks:
        offered = sample(task.read_train(), MAX_ROWS)
        lent = words.absent_from(offered)
        fit = _fit(judged, lent) if rows else None
        if lent and (fit is None or fit >= MIN_FIT):
            candidates.append(Relative(task.language, task.name, fit, lent, len(offered) - len(lent)))
    taken = sorted(candidates, key=lambda relative: -(relative.fit or 0))[:MAX_RELATIVES]
    _announce(taken)
    return taken


def lending_tasks(language: str) -> list[Task]:
    """Where relatives are sought: in the language's family, or everywhere if the language table lacks it."""
    lenders = _lenders()
    if not find_language(language.lower()):
        return list(lenders.values())
    return [lenders[code] for code in relatives(language.lower(), lenders)[:_CANDIDATES]]


@cache
def _lenders() -> dict[str, Task]:
    """The task with each language's largest training file. An edition lists its sizes from small to large."""
    return {task.language: task for edition in reversed(_EDITIONS) for task in catalogue(edition)}


def _pieces(row: Row) -> list[_Piece]:
    _, prefix, _, suffix = change_of(row.lemma, row.form)
    lengths = range(1, _LONGEST_PIECE + 1)
    starts = [(prefix[:length], "") for length in lengths if length <= len(prefix)]
    return starts + [("", suffix[-length:]) for length in lengths if length <= len(suffix)]


def _fit(rows: Sequence[Row], others: Sequence[Row]) -> float:
    """The share of the rows' affixes that the others have too, each weighed by the features that the two uses share."""
    uses: defaultdict[_Piece, set[frozenset[str]]] = defaultdict(set)
    for other in others:
        for piece in _pieces(other):
            uses[piece].add(features(other.tags))

    def likeness(piece: _Piece, slot: frozenset[str]) -> float:
        return max((len(slot & use) / len(slot | use) for use in uses[piece]), default=0.0)

    return fmean([fmean(likeness(piece, features(row.tags)) for piece in _pieces(row)) for row in rows] or [0.0])


def _announce(taken: Sequence[Relative]) -> None:
    if not taken:
        log.info("No language of the catalogue shares enough affixes and features with these rows, so none helps.")
    for relative in taken:
        reason = "the closest by descent" if relative.fit is None else f"fit {relative.fit:.2f}"
        left_out = f"; left out {relative.excluded:,} with a dev or test word" if relative.excluded else ""
        log.info(f"Helped by {len(relative.rows):,} training rows of {relative.task} ({reason}){left_out}.")
