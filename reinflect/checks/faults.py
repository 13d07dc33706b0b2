"""Checks of data files. They report and change nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reinflect.checks import spelling
from reinflect.checks.collisions import systematic_collisions
from reinflect.checks.entries import Entry, Finding, Located
from reinflect.core.errors import suggest
from reinflect.core.schema import DIMENSION, atoms, in_schema
from reinflect.core.tables import Item, item, nfc
from reinflect.formats.grids import conversion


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
    "variants": Kind("Cells with variants", fault=False),
    "labels": Kind("Files with labels of their own", fault=False),
    "unlikely": Kind("Forms that a model finds least likely", fault=False),
}
_UNSPLIT = re.compile(r"[,;~] | / | \(.*\)|\?$")


def check_files(files: Sequence[Located]) -> list[Finding]:
    """Everything that the checks find, by kind in the order of `KINDS`, and within a kind in file order."""
    findings: list[Finding] = []
    earlier: dict[Item, str] = {}
    for file in files:
        items: dict[Item, list[Entry]] = {}
        for entry in file.entries:
            if entry.row.form:
                items.setdefault(item(entry.row), []).append(entry)
        asked = {} if file.sheet else {item(entry.row): [entry] for entry in file.entries if not entry.row.form}
        for key, entries in (asked | items).items():  # a covered test file leaks too
            if key in earlier:
                findings.append(Finding("leak", entries[0].place, f"{_slot(entries[0])} is also at {earlier[key]}"))
            earlier.setdefault(key, entries[0].place)
        findings += systematic_collisions(items)
        findings += (finding for entries in items.values() if len(entries) > 1 for finding in _crowded(entries))
        findings += _damaged_cells(file)
        findings += _odd_features(file)
        findings += spelling.stray_spaces(file.entries)
    words = spelling.words([entry for file in files for entry in file.entries])
    findings += [*spelling.look_alikes(words), *spelling.mixed_normalisation(words)]
    order = list(KINDS)
    return sorted(findings, key=lambda finding: order.index(finding.kind))


def _slot(entry: Entry) -> str:
    return f"{entry.row.lemma} {entry.row.tags}".strip()


def _crowded(entries: Sequence[Entry]) -> Iterator[Finding]:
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
    for entry in file.entries:
        if _UNSPLIT.search(entry.row.form) and not _UNSPLIT.search(entry.row.lemma):
            yield Finding("unsplit", entry.place, f"{entry.row.form!r} is read as one form; {advice}")


def _odd_features(file: Located) -> Iterator[Finding]:
    """A finding a feature. A file that mostly has labels of its own gets one note instead."""
    bundles = Counter(entry.row.tags for entry in file.entries)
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
        yield Finding("feature", places[atom], f"{atom!r}, in {counts[atom]:,} row{'s' * (counts[atom] > 1)}.{near}")
