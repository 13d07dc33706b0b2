"""A table's slots laid out as a grammar book has them: persons by tenses, or cases by number."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reinflect.core.schema import DIMENSION
from reinflect.core.tags import features

_PLAIN = """
NEG negative, PRS present, PST past, FUT future, PRF perfect, PFV perfective, IPFV imperfective, PROG progressive,
HAB habitual, ACT active, MID middle, PASS passive, IND indicative, SBJV subjunctive, COND conditional, IMP imperative,
OPT optative, POT potential, ADM admirative, NFIN infinitive, V.PTCP participle, V.CVB converb, V.MSDR verbal noun,
CMPR comparative, SPRL superlative, NOM nominative, ACC accusative, GEN genitive, DAT dative, INS instrumental,
ABL ablative, ESS essive, ALL allative, COM comitative, PRT partitive, ERG ergative, ABS absolutive, VOC vocative,
INDF indefinite, DEF definite, 1 1st person, 2 2nd person, 3 3rd person, MASC masculine, FEM feminine, NEUT neuter,
SG singular, DU dual, PL plural, INCL inclusive, EXCL exclusive, INFM informal, FORM formal
"""
_NAMES = dict(pair.strip().split(" ", 1) for pair in _PLAIN.split(","))
"""In the order in which they are read out."""

_UNSAID = {"V", "N", "ADJ", "POS", "FIN"}
# A slot goes into the first grid whose dimension it has. That and the others named here make its row.
_ROWS = {"person": ("number", "gender", "politeness"), "case": ("definiteness",), "gender": ("comparison",)}


class Grid(NamedTuple):
    columns: list[str]
    rows: dict[str, list[str]]  # each heading's slots, with an empty string where there is none

    def part(self, start: int, end: int) -> "Grid":
        """Some of the columns, with the rows that they fill."""
        rows = {heading: slots[start:end] for heading, slots in self.rows.items()}
        return Grid(self.columns[start:end], {heading: slots for heading, slots in rows.items() if any(slots)})


def grids(slots: Iterable[str], headings: Mapping[str, str]) -> list[Grid]:
    """`headings` has a language's own names for bundles, such as `preterite` or `nosotros`."""
    named = {features(tags): name for tags, name in headings.items()}
    places: dict[str, dict[tuple[frozenset[str], frozenset[str]], str]] = {}
    for slot in slots:
        kind, row = _row(features(slot), named)
        places.setdefault(kind, {})[row, features(slot) - row] = slot
    found = []
    for _, cells in sorted(places.items(), key=lambda place: place[0] != "person"):
        columns = list(dict.fromkeys(column for _, column in cells))
        moods = [frozenset(name for name in column if _dimension(name) == "mood") for column in columns]
        columns = [
            column for mood in dict.fromkeys(moods) for column, own in zip(columns, moods, strict=True) if own == mood
        ]
        rows: dict[str, list[str]] = {}
        for row in dict.fromkeys(row for row, _ in cells):
            heading = _heading(row, named)
            rows[";".join(sorted(row)) if heading in rows else heading] = [
                cells.get((row, column), "") for column in columns
            ]
        found.append(Grid([_heading(column, named) for column in columns], rows))
    return found


def _dimension(feature: str) -> str:
    return DIMENSION.get(feature.partition("/")[0], "")


def _row(slot: frozenset[str], named: Mapping[frozenset[str], str]) -> tuple[str, frozenset[str]]:
    """The grid of a slot, and the features that make its row there."""
    dimensions = set(map(_dimension, slot))
    for kind, others in _ROWS.items():
        if kind in dimensions:
            row = frozenset(name for name in slot if _dimension(name) in (kind, *others))
            fuller = (own for own in named if row < own <= slot and own.isdisjoint(_UNSAID))
            return kind, next(fuller, row)
    if "number" in dimensions:
        return "number", frozenset(name for name in slot if _dimension(name) != "number")
    return "", slot


def _heading(bundle: frozenset[str], named: Mapping[frozenset[str], str]) -> str:
    if bundle in named:
        return named[bundle]
    order = {name: place for place, name in enumerate(_NAMES)}
    said = sorted(bundle - _UNSAID, key=lambda name: (order.get(name.partition("/")[0], len(order)), name))
    return " ".join("/".join(_NAMES.get(part, part) for part in name.split("/")) for name in said)
