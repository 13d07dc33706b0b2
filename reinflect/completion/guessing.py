"""The first guesses: a model trains on the given cells, and answers for the blank ones."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from reinflect.api.model import Model
from reinflect.completion.kinship import Kinship
from reinflect.completion.tables import Guesses, Place, Slot, Table, filled, form_slots
from reinflect.completion.votes import Shares, Votes
from reinflect.core.evidence import is_label, with_labels, without_labels
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import features
from reinflect.system import Dataset, Guess, Options, facts, find_system, traits

_SMALL = 3000  # given cells
_CANDIDATES = 8
_READINGS, _LEAST_READING = 3, 0.05


class Reading(NamedTuple):
    """What the model is told of a table beside its forms. There are several if its base form or a label is blank."""

    base: str
    labels: dict[Slot, str]
    chance: float

    def row(self, slot: Slot, form: str = "") -> Row:
        return Row(self.base, form, with_labels(slot, self.labels))

    def rows(self, table: Table) -> list[Row]:
        return [self.row(slot, form) for slot in form_slots(table.given) for form in table.given[slot]]


def is_small(tables: Sequence[Table]) -> bool:
    """A small sheet's guesses get a second look. A large one can spare cells on which the model calibrates itself."""
    return sum(len(form_slots(table.given)) for table in tables) <= _SMALL


def first_guesses(tables: Sequence[Table], system: str, options: Options) -> dict[Place, list[Guess]]:
    """Guesses for every blank whose slot has an example, in the sheet or in the model that training starts from."""
    guesses = guess_bases(tables)
    guesses |= _guess_labels(tables, guesses)
    readings = [_readings(number, table, guesses) for number, table in enumerate(tables)]
    shown = {features(slot) for table in tables for slot in table.given}
    if options.start:
        shown |= {features(without_labels(slot)) for slot in facts(find_system(system).load(options.start)).slots}
    wanted = [
        [slot for slot in form_slots(table.blanks) if slot != table.base and features(slot) in shown]
        for table in tables
    ]
    if not any(wanted):
        return guesses

    turns = _homonym_turns(tables, readings)
    taught = (number for number, own in enumerate(readings) if own and not turns[number])
    rows = [row for number in taught for row in readings[number][0].rows(tables[number])]
    if not rows:  # homonyms alone: the second look answers by analogy
        return guesses | {Place(number, slot): [] for number, slots in enumerate(wanted) for slot in slots}
    if is_small(tables):
        options = with_defaults(system, options, holdout="0")
    model = trained(system, rows, options)

    batches: dict[tuple[int, int], list[tuple[int, Reading]]] = defaultdict(list)
    for number, own in enumerate(readings):
        for rank, reading in enumerate(own if wanted[number] else []):
            batches[turns[number], rank].append((number, reading))
    totals: dict[Place, Shares] = defaultdict(lambda: defaultdict(float))
    for batch in batches.values():
        known = [row for number, reading in batch for row in reading.rows(tables[number])]
        asked = [(Place(number, slot), reading) for number, reading in batch for slot in wanted[number]]
        answers = model.predict([reading.row(place.slot) for place, reading in asked], known, _CANDIDATES)
        for (place, reading), found in zip(asked, answers, strict=True):
            for form, probability in found:
                totals[place][nfc(form)] += reading.chance * probability
    return guesses | {place: _best_first(shares) for place, shares in totals.items()}


def with_defaults(system: str, options: Options, **settings: str) -> Options:
    """With settings of our recipe, if the system trains by it. The user's own settings win."""
    return replace(options, settings={**settings, **options.settings}) if traits(system).ensemble else options


def trained(system: str, rows: Sequence[Row], options: Options) -> Model:
    return Model.trained(find_system(system).fit(Dataset(train=rows), options), rows)


def guess_bases(tables: Sequence[Table]) -> dict[Place, list[Guess]]:
    """Where there is no citation form and the base form is blank, make it from the table's other forms."""
    places = [
        Place(number, table.base)
        for number, table in enumerate(tables)
        if table.base not in table.given and form_slots(table.given)
    ]
    guesses: dict[Place, list[Guess]] = {}
    if places:
        votes = Votes(tables, filled(tables, {}))
        for number, slot in places:
            shares = votes.averaged(number, slot, votes.by_link(number, slot))
            any_form = tables[number].given[form_slots(tables[number].given)[0]][0]
            guesses[Place(number, slot)] = _best_first(shares) or [Guess(any_form, _LEAST_READING)]
    return guesses


def _guess_labels(tables: Sequence[Table], bases: Guesses) -> dict[Place, list[Guess]]:
    """A blank class or gender is that of the tables that inflect and end most like this one."""
    values: dict[Slot, dict[str, None]] = defaultdict(dict)
    for table in tables:
        for slot in filter(is_label, table.given):
            values[slot][table.given[slot][0]] = None
    places = [Place(number, slot) for number, table in enumerate(tables) for slot in table.blanks if slot in values]
    if not places:
        return {}
    kinship = Kinship(tables, filled(tables, bases))
    guesses = {}
    for number, slot in places:
        labels = list(values[slot])
        guesses[Place(number, slot)] = _best_first(
            dict(zip(labels, kinship.support(number, slot, labels), strict=True))
        )
    return guesses


def _readings(number: int, table: Table, guesses: Guesses) -> list[Reading]:
    """The likeliest choices of a base form and labels. There is none for a table without any word."""

    def choices(slot: Slot) -> Sequence[Guess]:
        if slot in table.given:
            return [Guess(table.given[slot][0], 1.0)]
        return guesses.get(Place(number, slot), [])[:_READINGS]

    readings = [Reading(base, {}, chance) for base, chance in choices(table.base)]
    for slot in filter(is_label, [*table.given, *table.blanks]):
        if labels := choices(slot):
            total = math.fsum(guess.probability for guess in labels)
            longer = (
                Reading(base, earlier | {slot: label}, chance * share / total)
                for (base, earlier, chance), (label, share) in product(readings, labels)
            )
            readings = heapq.nlargest(_READINGS, longer, key=lambda reading: reading.chance)
    return readings[:1] + [reading for reading in readings[1:] if reading.chance >= _LEAST_READING]


def _homonym_turns(tables: Sequence[Table], readings: Sequence[Sequence[Reading]]) -> list[int]:
    """0 for most tables, and 1, 2 and so on for those that share a base form and a slot.

    A model knows a word by its spelling. So homonyms stay out of training, and each is asked about in its own turn.
    """
    by_base: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(readings):
        if own:
            by_base[own[0].base].append(number)
    turns = [0] * len(tables)
    for numbers in by_base.values():
        slots = [slot for number in numbers for slot in form_slots([*tables[number].given, *tables[number].blanks])]
        if len(set(slots)) < len(slots) and any(tables[number].blanks for number in numbers):
            for turn, number in enumerate(numbers, 1):
                turns[number] = turn
    return turns


def _best_first(shares: Shares) -> list[Guess]:
    guesses = (Guess(form, min(share, 1.0)) for form, share in shares.items() if form and share)
    return sorted(guesses, key=lambda guess: -guess.probability)
