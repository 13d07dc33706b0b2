"""Filling the blanks of a sheet: the first guesses, a second look, and what to tell the linguist."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from reinflect.completion.asking import worth_asking
from reinflect.completion.estimate import Estimate, estimate
from reinflect.completion.guessing import first_guesses, is_small
from reinflect.completion.kinship import Kinship
from reinflect.completion.reasons import Reasons
from reinflect.completion.review import WEIGHTS, Review, ranked, reviewable, unsettled
from reinflect.completion.tables import Guesses, Place, Table, filled, form_slots, read_tables
from reinflect.completion.texts import TEXT_WEIGHTS, TextReview, Texts
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.sheets import Cell, Sheet
from reinflect.formats.text import file_name
from reinflect.neural.decoding.ranker import Ranker
from reinflect.rules.precedents import Precedent
from reinflect.system import Guess, Options

Spelling = Literal["NFC", "NFD"]

_ROUNDS = 2  # of the second look, each with the last one's guesses in the tables
_SHOWN, _LEAST_ALTERNATIVE = 4, 0.01
_QUESTIONS = 10


@dataclass(frozen=True)
class Completion:
    """What became of the blanks. One gets no guess if its slot has no example, or its table no word."""

    guesses: Guesses
    reasons: dict[Place, tuple[Precedent, ...]]
    found: set[Place]  # the guesses that occur in the texts
    expected: Estimate | None  # for the guessed forms, without labels and stems
    questions: list[Place]


class Filled(NamedTuple):
    completion: Completion
    places: dict[Cell, Place]  # of the blanks, which include the guesses of an earlier round
    left: list[Cell]  # the blanks that stay empty


def complete_sheet(
    sheet: Sheet,
    output: str | Path,
    system: str,
    options: Options,
    words: Iterable[str] | None = None,
    force: bool = False,
) -> Filled:
    """Write the sheet with its blanks filled."""
    sheet.report_converted()
    tables, places = read_tables(sheet, parted=not options.start)  # an earlier model knows the labels whole
    if not any(form_slots(table.given) for table in tables):
        raise ReinflectError(f"{file_name(sheet.path)} has no forms to learn from. Fill in some cells first.")
    first = first_guesses(tables, system, options)
    completion = complete_tables(tables, first, None if words is None else Texts(words), trusted=bool(options.start))

    spelling = _spelling(sheet)
    fillings = {}
    for cell, place in places.items():
        if place in completion.guesses:
            fillings[cell] = _filling(completion, place, spelling)
        elif forms := tables[place.table].given.get(place.slot):
            fillings[cell] = Filling(unicodedata.normalize(spelling, forms[0]), 1.0, reason="given in another row")
        elif cell.state == "guessed":
            fillings[cell] = Filling("")
    write_sheet(sheet, output, fillings, marks=True, force=force)
    return Filled(completion, places, [cell for cell in places if cell not in fillings or not fillings[cell].text])


def complete_tables(
    tables: Sequence[Table], first: Guesses, texts: Texts | None = None, trusted: bool = False
) -> Completion:
    """Rank the first guesses again, explain them, and choose the questions.

    A `trusted` model knows more than the sheet shows. The second look may then doubt its choices, but not change them.
    """
    guesses = {place: found for place, found in first.items() if found}
    if texts:
        guesses |= _with_texts(tables, guesses, texts, guesses)
    doubtful = reviewable(tables, first) if is_small(tables) else []
    for _ in range(_ROUNDS):
        if not doubtful:
            break
        again = ranked(Ranker(WEIGHTS._asdict()), Review(tables, first, guesses, texts or ()).candidates(doubtful))
        if trusted:
            again |= {place: _led_by(first[place][0].form, found) for place, found in again.items() if first[place]}
        guesses |= again
        if texts:
            guesses |= _with_texts(tables, guesses, texts, again)
        doubtful = unsettled(guesses, again)

    cells = filled(tables, guesses)
    kinship = Kinship(tables, cells)
    reasons = Reasons(tables, cells, kinship)
    confidence = {place: found[0].probability for place, found in guesses.items()}
    forms = [place for place in guesses if not evidence_column(place.slot)]
    questions = [*_without_example(tables, guesses), *worth_asking(confidence, kinship, _QUESTIONS)]
    return Completion(
        guesses={place: _shown(found) for place, found in guesses.items()},
        reasons={place: reasons.of(place) for place in guesses},
        found={place for place in forms if texts and guesses[place][0].form in texts},
        expected=estimate({place: confidence[place] for place in forms}),
        questions=questions[:_QUESTIONS],
    )


def _led_by(best: str, guesses: Sequence[Guess]) -> list[Guess]:
    chance = dict(guesses)[best]
    return [Guess(best, chance), *(Guess(form, min(share, chance)) for form, share in guesses if form != best)]


def _with_texts(tables: Sequence[Table], guesses: Guesses, texts: Texts, places: Iterable[Place]) -> Guesses:
    return ranked(Ranker(TEXT_WEIGHTS._asdict()), TextReview(tables, guesses, texts).candidates(places))


def _without_example(tables: Sequence[Table], guesses: Guesses) -> list[Place]:
    """One blank of each slot that no table gives."""
    shown = {slot for table in tables for slot in table.given} | {place.slot for place in guesses}
    places: dict[str, Place] = {}
    for number, table in enumerate(tables):
        for slot in table.blanks:
            if slot not in shown and not evidence_column(slot):
                places.setdefault(slot, Place(number, slot))
    return list(places.values())


def _shown(guesses: Sequence[Guess]) -> list[Guess]:
    return [guesses[0], *(guess for guess in guesses[1:_SHOWN] if guess.probability >= _LEAST_ALTERNATIVE)]


def _spelling(sheet: Sheet) -> Spelling:
    """The Unicode normal form that most of the sheet's forms are in."""
    forms = (form for cell in sheet.cells if cell.state == "given" for form in cell.forms)
    counts = Counter(name for form in forms for name in get_args(Spelling) if unicodedata.is_normalized(name, form))
    return "NFD" if counts["NFD"] > counts["NFC"] else "NFC"


def _filling(completion: Completion, place: Place, spelling: Spelling) -> Filling:
    best, *others = completion.guesses[place]
    precedents = ", ".join(map(str, completion.reasons[place]))
    return Filling(
        unicodedata.normalize(spelling, best.form),
        best.probability,
        alternatives=", ".join(f"{form} ({share:.0%})" for form, share in others),
        reason=f"like {precedents}" if precedents else "no given word changes in just this way",
        found=place in completion.found,
    )
