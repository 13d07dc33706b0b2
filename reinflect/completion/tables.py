"""A sheet as partly filled tables, whatever its layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from reinflect.core.evidence import evidence_column, is_label, label_tags, stem_tags
from reinflect.core.rows import Row
from reinflect.core.schema import is_unimorph
from reinflect.core.tables import nfc, table_key
from reinflect.core.tags import features
from reinflect.formats.headings import without_gloss
from reinflect.formats.sheets import Cell, Sheet
from reinflect.rules.alignment import is_prefixing
from reinflect.system import Guess

Slot = str
"""Tags, spelled one way throughout a sheet. A column of labels or stems is a slot too: see `core.evidence`."""
LEMMA: Slot = ""

_GUESS_WEIGHT = 0.5  # how many given cells a certain guess counts as
_LEAST_LIKENESS = 0.35  # the share of a citation form's letters that its forms keep, on average
_SAMPLE = 1000  # pairs of words that decide whether a language inflects at the start


class Place(NamedTuple):
    """One cell, by the index of its table."""

    table: int
    slot: Slot


Guesses = Mapping[Place, Sequence[Guess]]
"""Each cell's guesses, best first."""


@dataclass
class Table:
    """One word's cells, in NFC. Homonyms are separate tables."""

    given: dict[Slot, tuple[str, ...]] = field(default_factory=dict)  # with the lemma under `LEMMA`, if there is one
    blanks: list[Slot] = field(default_factory=list)
    base: Slot = LEMMA  # the slot from whose form the others are made
    name: str = field(default="", repr=False)  # for people: the lemma, or else a form


class Held(NamedTuple):
    """What a cell holds: a given form, or the best guess."""

    form: str
    chance: float
    given: bool

    @property
    def weight(self) -> float:
        """As an example for other tables."""
        return 1.0 if self.given else _GUESS_WEIGHT * self.chance


def read_tables(sheet: Sheet, parted: bool = False) -> tuple[list[Table], dict[Cell, Place]]:
    """The sheet's tables, and the place of each of its blanks. Guesses of an earlier round count as blanks.

    `parted` takes the words of a label such as `pres 1sg` or `PRS.1SG` as features, which slots then share.
    """
    spellings: dict[frozenset[str], Slot] = {}
    cells = [(cell, spellings.setdefault(features(nfc(cell.tags)), nfc(cell.tags))) for cell in sheet.cells]
    if parted:
        slots = {slot: _parted(slot) for slot in spellings.values()}
        if len(set(map(features, slots.values()))) == len(slots):  # unlike `1sg on 3sg` and `3sg on 1sg`
            cells = [(cell, slots[slot]) for cell, slot in cells]
    for cell in sheet.evidence:
        tags_of = label_tags if sheet.evidence_kinds[cell.tags] in ("class", "gender") else stem_tags
        cells.append((cell, tags_of(nfc(cell.tags))))

    numbers = {key: number for number, key in enumerate(dict.fromkeys(cell.table for cell, _ in cells))}
    tables = [Table() for _ in numbers]
    places = {}
    for cell, slot in cells:
        table = tables[numbers[cell.table]]
        table.name = table.name or sheet.query(cell).lemma
        if cell.lemma:
            table.given.setdefault(LEMMA, (nfc(cell.lemma),))
        if cell.state == "given":
            _add(table, slot, cell.forms)
        elif cell.state != "absent":
            table.blanks.append(slot)
            places[cell] = Place(numbers[cell.table], slot)
    letters = set("".join(form for cell in sheet.cells for form in cell.forms))
    for table in tables:
        if LEMMA in table.given:
            table.given[LEMMA] = (without_gloss(table.given[LEMMA][0], letters),)
        table.blanks = [slot for slot in dict.fromkeys(table.blanks) if slot not in table.given]
    _choose_bases(tables)
    return tables, places


def _parted(slot: Slot) -> Slot:
    return slot if is_unimorph(slot) or "(" in slot else ";".join(re.findall(r"[^\s.;_]+", slot)) or slot


def _lemmas_are_forms(tables: Sequence[Table]) -> bool:
    """Whether the lemmas are words of the language, and not missing, or numbers or glosses that name the rows."""
    shares = [
        LCSseq.similarity(lemma.casefold(), table.given[slot][0].casefold()) / len(lemma)
        for table in tables
        for lemma in table.given.get(LEMMA, ())
        for slot in form_slots(table.given)[:3]
    ]
    return bool(shares) and fmean(shares) >= _LEAST_LIKENESS


def _choose_bases(tables: Sequence[Table]) -> None:
    """In a table without a citation form, the slot that the sheet gives most often takes the lemma's place."""
    cited = _lemmas_are_forms(tables)
    counts = Counter(slot for table in tables for slot in form_slots(table.given))
    ranks = {slot: rank for rank, (slot, _) in enumerate(counts.most_common())}
    for table in tables:
        if cited and LEMMA in table.given:
            continue
        table.given.pop(LEMMA, None)
        slots = (slot for slot in [*table.given, *table.blanks] if slot in ranks)
        table.base = min(slots, key=ranks.__getitem__, default=LEMMA)


def tables_of_rows(rows: Iterable[Row]) -> list[Table]:
    """A table for each lemma and part of speech. Evidence goes to all the tables of its lemma."""
    tables: dict[str, dict[str, Table]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: bool(evidence_column(row.tags))):
        lemma, part, _ = table_key(row)
        if evidence_column(row.tags):
            own = list(tables[lemma].values())
        else:
            own = [tables[lemma].setdefault(part, Table({LEMMA: (lemma,)}, name=lemma))]
        for table in own:
            _add(table, row.tags, [row.form])
    return [table for parts in tables.values() for table in parts.values()]


def _add(table: Table, slot: Slot, forms: Iterable[str]) -> None:
    table.given[slot] = tuple(dict.fromkeys([*table.given.get(slot, ()), *map(nfc, forms)]))


def form_slots(slots: Iterable[Slot]) -> list[Slot]:
    """Those that hold a form or a stem: neither the lemma nor a label."""
    return [slot for slot in slots if slot != LEMMA and not is_label(slot)]


def filled(tables: Sequence[Table], guesses: Guesses) -> list[dict[Slot, Held]]:
    """The tables with the best guesses written in."""
    found = [{slot: Held(forms[0], 1.0, True) for slot, forms in table.given.items()} for table in tables]
    for (table, slot), (best, *_) in guesses.items():
        found[table][slot] = Held(best.form, best.probability, False)
    return found


def inflects_at_start(tables: Sequence[Table]) -> bool:
    """Whether words are better compared by how they begin than by how they end."""
    words = ([forms[0] for slot, forms in table.given.items() if not is_label(slot)] for table in tables)
    return is_prefixing(islice(((own[0], other) for own in words for other in own[1:]), _SAMPLE))
