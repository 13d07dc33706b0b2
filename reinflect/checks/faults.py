"""Checks of data files. They report and change nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from reinflect.checks import spelling
from reinflect.checks.collisions import systematic_collisions
from reinflect.checks.entries import Finding, Located, PlacedRow
from reinflect.core.errors import suggest
from reinflect.core.schema import DIMENSION, atoms, in_schema
from reinflect.core.tables import Item, item, nfc
from reinflect.formats.cells import DASH
from reinflect.formats.conllu import is_universal
from reinflect.formats.grids import conversion
from reinflect.formats.sheets import Sheet


class Kind(NamedTuple):
    title: str
    fault: bool = True  # False for what is worth a look but may well be meant


KINDS = {
    "collision": Kind("Bundles that collide systematically"),
    "several-forms": Kind("Slots with several forms"),
    "leak": Kind("Items that are also in an earlier file"),
    "converted": Kind("Cells that a spreadsheet turned into a number, date, boolean or error"),
    "unsplit": Kind("Cells that seem to hold several forms or a remark"),
    "look-alike": Kind("Look-alike letters"),
    "normalisation": Kind("Mixed Unicode normalisation"),
    "feature": Kind("Features outside the UniMorph schema"),
    "repeat": Kind("Repeated rows"),
    "space": Kind("Stray spaces and invisible characters"),
    "placeholder": Kind("Cells that are neither learnt nor filled", fault=False),
    "homonyms": Kind("Lemmas with several tables", fault=False),
    "variants": Kind("Cells with variants", fault=False),
    "labels": Kind("Files with labels of their own", fault=False),
    "unlikely": Kind("Forms that a model finds least likely", fault=False),
}
_UNSPLIT = re.compile(r"[,;~] | / | \(.*\)|\?$")
_TIDIED = re.compile(r"[,;] |[^/~] \(.*\)")  # what the reader of a table takes apart


def check_files(files: Sequence[Located]) -> list[Finding]:
    """Everything that the checks find, by kind in the order of `KINDS`, and within a kind in file order."""
    findings: list[Finding] = []
    earlier: dict[Item, str] = {}
    for file in files:
        findings += _leaks(file, earlier)
        items: dict[Item, list[PlacedRow]] = {}
        for entry in file.entries:
            if entry.row.form:
                lemma, bundle = item(entry.row)
                items.setdefault((f"{lemma} {entry.table}", bundle), []).append(entry)
        findings += systematic_collisions(items)
        findings += (finding for entries in items.values() if len(entries) > 1 for finding in _crowded(entries))
        if file.sheet:
            findings += [*_homonyms(file.entries), *_placeholders(file.name, file.sheet)]
        findings += _damaged_cells(file)
        findings += _odd_features(file)
        findings += spelling.stray_spaces(file.entries)
    words = spelling.words([entry for file in files for entry in file.entries])
    findings += [*spelling.look_alikes(words), *spelling.mixed_normalisation(words)]
    order = list(KINDS)
    return sorted(findings, key=lambda finding: order.index(finding.kind))


def _slot(entry: PlacedRow) -> str:
    return f"{entry.row.lemma} {entry.row.tags}".strip()


def _leaks(file: Located, earlier: dict[Item, str]) -> Iterator[Finding]:
    """The file's items that are in `earlier`, to which it adds its own. A covered test file leaks too."""
    firsts: dict[Item, PlacedRow] = {}
    for entry in file.entries:
        if entry.row.form or not file.sheet:
            firsts.setdefault(item(entry.row), entry)
    for key, entry in firsts.items():
        if key in earlier:
            yield Finding("leak", entry.place, f"{_slot(entry)} is also at {earlier[key]}")
        earlier.setdefault(key, entry.place)


def _homonyms(entries: Sequence[PlacedRow]) -> Iterator[Finding]:
    """The tables that have the lemma and the slots of an earlier one: homonyms, or else a table entered twice."""
    tables: dict[int, list[PlacedRow]] = {}
    for entry in entries:
        tables.setdefault(entry.table, []).append(entry)
    earlier: dict[Item, list[PlacedRow]] = {}
    for table in tables.values():
        first = earlier.setdefault(item(table[0].row), table)
        if first is not table and table[0].row.lemma:
            lemma, place = table[0].row.lemma, first[0].lemma_place
            if [entry.row for entry in first] == [entry.row for entry in table]:
                yield Finding("repeat", table[0].lemma_place, f"{lemma} has the same forms at {place}")
            else:
                yield Finding("homonyms", table[0].lemma_place, f"{lemma} is read as another word than at {place}")


def _placeholders(name: str, sheet: Sheet) -> Iterator[Finding]:
    for cell in sheet.cells:
        text = cell.raw.form.strip()
        if cell.state == "absent" and text not in ("", "#DEF#") and not (DASH.fullmatch(text) or conversion(text)):
            message = f"{text!r} is no form; write the bare form to have it learnt, or empty the cell to have it filled"
            yield Finding("placeholder", f"{name}:{sheet.address(cell)}", message)


def _crowded(entries: Sequence[PlacedRow]) -> Iterator[Finding]:
    """What the several rows of one item are: repeats, variants in one cell, or rival forms."""
    places: dict[str, str] = {}
    for entry in entries:
        if (form := nfc(entry.row.form)) in places:
            yield Finding("repeat", entry.place, f"{_slot(entry)}: {form} is also at {places[form]}")
        places.setdefault(form, entry.place)
    if len(places) > 1:
        first, *others = dict.fromkeys(places.values())
        message = f"{_slot(entries[0])}: {' / '.join(places)}" + (f" (also at {others[0]})" if others else "")
        yield Finding("several-forms" if others else "variants", first, message)


def _damaged_cells(file: Located) -> Iterator[Finding]:
    if file.sheet:
        converted = {f"{file.name}:{address}": what for address, what in file.sheet.converted().items()}
    else:
        words = spelling.words(file.entries)
        converted = {place: f"{kind}: {text}" for place, text in words if (kind := conversion(text))}
    yield from (Finding("converted", place, what) for place, what in converted.items())
    advice = "part variants with / and move remarks out" if file.sheet else "give each form a row of its own"
    for place, group in groupby(file.entries, key=lambda entry: entry.place):
        entries = list(group)
        forms = [entry.row.form for entry in entries]
        written = entries[0].raw.form.strip()
        is_untidy = any(map(_UNSPLIT.search, forms)) or (any(forms) and _TIDIED.search(written))
        if is_untidy and not _UNSPLIT.search(entries[0].row.lemma):
            read_as = "one form" if forms == [written] else " / ".join(forms)
            yield Finding("unsplit", place, f"{written!r} is read as {read_as}; {advice}")


def _odd_features(file: Located) -> Iterator[Finding]:
    """A finding a feature. A file that mostly has labels of its own gets one note instead."""
    bundles = Counter(entry.row.tags for entry in file.entries)
    bundles = Counter({tags: count for tags, count in bundles.items() if not is_universal(tags)})
    first = {entry.row.tags: entry.place for entry in reversed(file.entries)}
    counts: Counter[str] = Counter()
    places: dict[str, str] = {}
    for tags, count in bundles.items():
        for atom in sorted(atoms(tags)):
            counts[atom] += count
            places.setdefault(atom, first[tags])
    odd = [atom for atom in counts if not in_schema(atom) and atom not in ("FROM", "LANG")]
    if 2 * len(odd) > len(counts):
        message = (
            f"{len(odd)} of {len(counts)} features, such as {odd[0]!r}, are not UniMorph's. They work as they are."
        )
        yield Finding("labels", places[odd[0]], message)
        return
    for atom in odd:
        near = suggest(atom, counts.keys() - odd) or suggest(atom, DIMENSION)
        rows = "1 row" if counts[atom] == 1 else f"{counts[atom]:,} rows"
        yield Finding("feature", places[atom], f"{atom!r}, in {rows}.{near}")
