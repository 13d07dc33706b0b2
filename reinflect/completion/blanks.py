"""Filling the blanks of partly filled tables."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reinflect.completion.asking import worth_asking
from reinflect.completion.folds import Estimate, Fold, estimate, plan_folds, rows_without, run_folds
from reinflect.completion.review import MOST_CELLS, Review
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import Item, by_item, item, nfc
from reinflect.core.tags import features
from reinflect.formats.filling import check_output, write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.sheets import Sheet
from reinflect.formats.text import file_name
from reinflect.system import Guess, Options, System

_PARTS = 8  # each model goes without one in so many cells
_LARGE = 400  # cells, past which two folds measure enough
_CANDIDATES, _SHOWN = 8, 4
_LEAST_ALTERNATIVE = 0.01
_QUESTIONS = 10


@dataclass(frozen=True)
class Completion:
    """What became of the blanks. One whose slot has no example anywhere gets no guess."""

    guesses: dict[Item, list[Guess]]
    expected: Estimate | None
    questions: list[Item]


def complete_rows(rows: Sequence[Row], blanks: Sequence[Row], system: type[System], options: Options) -> Completion:
    """Guess the blanks from the given rows, in NFC.

    One model trains on every cell and guesses. A few more each train without some cells, to measure the accuracy.
    """
    given = by_item(dict.fromkeys(Row(*map(nfc, row)) for row in rows))
    queries = {item(row): Row(nfc(row.lemma), "", nfc(row.tags)) for row in blanks}
    if not queries:
        return Completion({}, None, [])
    slots = {slot for _, slot in given}
    if options.start:
        slots |= set(map(features, getattr(system.load(options.start), "slots", ())))
    answerable = [cell for cell in queries if cell[1] in slots]

    def use(model: System, fold: Fold) -> tuple[dict[Item, bool], list[list[Guess]]]:
        right = {}
        for cells in filter(None, fold.rounds):
            asked = [given[cell][0]._replace(form="") for cell in cells]
            for cell, (best, *_) in zip(cells, model.predict(asked, rows_without(given, set(cells))), strict=True):
                right[cell] = any(nfc(best.form) == row.form for row in given[cell])
        wanted = [] if fold.hidden else [queries[cell] for cell in answerable]
        return right, model.predict(wanted, rows_without(given, set()), _CANDIDATES)

    folds = [Fold([]), *plan_folds(given, answerable, _PARTS, options.seed)[: 2 if len(given) > _LARGE else None]]
    results = run_folds(system, given, folds, options, use) if answerable else []
    answers = results[0][1] if results else []
    guesses = {cell: best for cell, found in zip(answerable, answers, strict=True) if (best := _tidied(found))}
    if len(given) <= MOST_CELLS and not options.start:  # an earlier model knows more than the sheet shows
        review = Review(given, guesses)
        guesses = {cell: review.ranked(cell) for cell in guesses}
    guesses = {cell: _shown(found) for cell, found in guesses.items()}
    right = {cell: outcome for outcomes, _ in results for cell, outcome in outcomes.items()}

    unseen = list({cell[1]: cell for cell in reversed(queries) if cell[1] not in slots}.values())[::-1]
    doubtful = worth_asking({cell: found[0].probability for cell, found in guesses.items()}, _QUESTIONS)
    return Completion(guesses, estimate(right, given, list(guesses)), (unseen + doubtful)[:_QUESTIONS])


def _tidied(guesses: Sequence[Guess]) -> list[Guess]:
    totals: dict[str, float] = {}
    for form, probability in guesses:
        if form := nfc(form.strip()):
            totals[form] = totals.get(form, 0) + probability
    return [Guess(form, min(total, 1.0)) for form, total in sorted(totals.items(), key=lambda pair: -pair[1])]


def _shown(guesses: list[Guess]) -> list[Guess]:
    return guesses[:1] + [guess for guess in guesses[1:_SHOWN] if guess.probability >= _LEAST_ALTERNATIVE]


def complete_sheet(sheet: Sheet, output: str | Path, system: type[System], options: Options) -> Completion:
    """Write the sheet with its blanks filled. Guesses of an earlier round count as blanks."""
    check_output(sheet, output)
    sheet.report_converted()
    rows = sheet.rows(attested=True)
    if not rows:
        raise ReinflectError(f"{file_name(sheet.path)} has no forms to learn from. Fill in some cells first.")
    blanks = [cell for cell in sheet.cells if cell.state in ("blank", "guessed")]
    completion = complete_rows(rows, [cell.query() for cell in blanks], system, options)

    normal = Counter(name for row in rows for name in ("NFC", "NFD") if unicodedata.is_normalized(name, row.form))
    decomposed = normal["NFD"] > normal["NFC"]
    fillings = {}
    for cell in blanks:
        if found := completion.guesses.get(item(cell.query())):
            others = (f"{form} ({share:.0%})" for form, share in found[1:])
            text = unicodedata.normalize("NFD" if decomposed else "NFC", found[0].form)
            fillings[cell] = Filling(text, found[0].probability, ", ".join(others))
        elif cell.state == "guessed":
            fillings[cell] = Filling("")
    write_sheet(sheet, output, fillings, marks=True)
    return completion
