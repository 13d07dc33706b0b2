"""Finding typos: the given forms that a model which has not seen them finds least likely."""

import math
from collections.abc import Sequence

from reinflect.checks.entries import Entry, Finding
from reinflect.completion.folds import FOLDS, Fold, plan_folds, rows_without, run_folds
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import by_item, item, nfc
from reinflect.system import Options, PairScorer, System


def unlikely_forms(entries: Sequence[Entry], system: type[System], options: Options) -> list[Finding]:
    """The forms for which the model would write something else, least likely first."""
    places = {Row(*map(nfc, entry.row)): entry.place for entry in reversed(entries) if entry.row.form}
    given = by_item(reversed(places))
    if len(given) < FOLDS:
        raise ReinflectError(f"--model needs at least {FOLDS} forms to learn from; there are {len(given)}.")

    def judge(model: System, fold: Fold) -> list[tuple[float, Row, str]]:
        assert isinstance(model, PairScorer)
        doubted = []
        for cells in filter(None, fold.rounds):
            known = rows_without(given, set(cells))
            rows = [row for cell in cells for row in given[cell]]
            guesses = model.predict([row._replace(form="") for row in rows], known)
            for row, score, (best, *_) in zip(rows, model.score(rows, known), guesses, strict=True):
                if all(nfc(best.form) != variant.form for variant in given[item(row)]):
                    doubted.append((score, row, best.form))
        return doubted

    found = run_folds(system, given, plan_folds(given, [], FOLDS, options.seed), options, judge)
    return [
        Finding(
            "unlikely",
            places[row],
            f"{row.lemma} {row.tags}: {row.form} has probability {math.exp(min(score, 0)):.1g}; expected {expected}",
        )
        for score, row, expected in sorted(doubt for fold in found for doubt in fold)
    ]
