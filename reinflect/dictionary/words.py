"""What goes into a dictionary, and what comes out of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from reinflect.core.rows import Row
from reinflect.core.schema import DIMENSION, part_of_speech
from reinflect.core.tags import features


class Entry(NamedTuple):
    """A word that a dictionary holds."""

    lemma: str
    pos: str  # empty where the tags name no part of speech
    gender: str
    frequency: float  # in a billion words of text, or 0 where it is not known
    labels: Mapping[str, str] = {}  # what a sheet's other columns say of it, such as its class


@dataclass(frozen=True)
class Paradigm:
    """A word with its attested forms. Of a lemma's paradigms of one part of speech, the first is the usual one."""

    lemma: str  # in NFC
    pos: str
    cells: Mapping[str, Sequence[str]]  # forms by slot, the usual one first; none says that no such form exists
    gender: str = ""
    frequency: float = 0.0
    counts: Mapping[str, float] = field(default_factory=dict)  # how often a form stands for this word, where known
    also: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by slot, forms to recognise and never to produce

    def rows(self) -> list[Row]:
        return [Row(self.lemma, form, slot) for slot, forms in self.cells.items() for form in forms]


@lru_cache(maxsize=1 << 14)
def part_of(tags: str) -> str:
    """The part of speech whose table a slot is in: `V` for `V.PTCP;PST` too, and empty for private labels."""
    return part_of_speech(tags).partition(".")[0]


def paradigms_of(rows: Iterable[Row]) -> list[Paradigm]:
    """Rows grouped by lemma and part of speech. A noun has a gender if all of its tags agree on one."""
    tables: dict[tuple[str, str], dict[str, list[str]]] = {}
    for lemma, form, tags in dict.fromkeys(rows):
        tables.setdefault((lemma, part_of(tags)), {}).setdefault(tags, []).append(form)
    return [
        Paradigm(lemma, pos, cells, _shared_gender(cells) if pos == "N" else "")
        for (lemma, pos), cells in tables.items()
    ]


def _shared_gender(slots: Iterable[str]) -> str:
    genders = {feature for slot in slots for feature in features(slot) if DIMENSION.get(feature) == "gender"}
    return genders.pop() if len(genders) == 1 else ""
