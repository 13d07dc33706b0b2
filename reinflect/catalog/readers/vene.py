"""The Romanian present indicative from `vene/misc-nlp`: form, lemma and a tag such as `v.ind.prez.1sg.`."""

import re
from collections.abc import Sequence
from pathlib import Path

from reinflect.catalog.readers import comma_below, records
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

_SLOTS = {
    f"v.ind.prez.{person}{number}": f"V;IND;PRS;{person};{number.upper()}"
    for number in ("sg", "pl")
    for person in "123"
}


def read(paths: Sequence[Path]) -> list[Row]:
    """The verbs that have all six slots."""
    tables: dict[str, dict[str, dict[str, None]]] = {}
    for place, (form, lemma, tag) in records(paths, 3):
        if (slot := tag.removesuffix(".")) not in _SLOTS:
            raise ReinflectError(f"{place}: {tag!r} is not a tag of the present indicative.")
        tables.setdefault(_repair(lemma), {}).setdefault(slot, {})[_repair(form)] = None
    return [
        Row(lemma, form, tags)
        for lemma, table in tables.items()
        if len(table) == len(_SLOTS)
        for slot, tags in _SLOTS.items()
        for form in table[slot]
    ]


def _repair(word: str) -> str:
    """The source has cedillas, and `ď` for a final `î`."""
    return re.sub("ď$", "î", comma_below(word))
