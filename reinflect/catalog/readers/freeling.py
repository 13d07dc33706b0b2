"""Affirmative imperatives from FreeLing's Spanish lexicon, added to Durrett and DeNero's tables, which lack them."""

import re
from collections.abc import Sequence
from pathlib import Path

from reinflect.catalog.readers import durrett, morfologik
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

_IMPERATIVE = re.compile(r"V.M0([123])([SP])0")
_NUMBERS = {"S": "SG", "P": "PL"}


def read(paths: Sequence[Path]) -> list[Row]:
    """The tables, then the imperatives of their lemmas alone, so the tables' own split holds."""
    if len(paths) != 3:
        raise ReinflectError("The reader freeling-imperatives takes three files: the tables, a .dict and its .info.")
    rows = durrett.read_spanish(paths[:1])
    lemmas = {row.lemma for row in rows}
    imperatives = {
        Row(lemma, form, f"V;POS;IMP;{match[1]};{_NUMBERS[match[2]]}")
        for form, lemma, tag in morfologik.entries(*paths[1:])
        if lemma in lemmas and (match := _IMPERATIVE.fullmatch(tag))
    }
    return rows + sorted(imperatives, key=lambda row: (row.lemma, row.tags, row.form))
