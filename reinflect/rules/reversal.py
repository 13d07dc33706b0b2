"""Rows that go from one inflected form to another, which teach the way back too."""

import re
from collections.abc import Sequence

from reinflect.core.rows import Row

_WITH_SOURCE = re.compile(r"(?P<target>.*);FROM\((?P<source>[^()]*)\)(?P<rest>.*)")


def both_ways(rows: Sequence[Row]) -> list[Row]:
    """The rows, and then the reverse of each that has its source's tags, unless some row gives that item."""
    matches = {tags: _WITH_SOURCE.fullmatch(tags) for tags in {row.tags for row in rows}}
    opposite = {tags: found.expand(r"\g<source>;FROM(\g<target>)\g<rest>") for tags, found in matches.items() if found}
    given = {(lemma, tags) for lemma, _, tags in rows if tags in opposite}
    reverses = (Row(form, lemma, opposite[tags]) for lemma, form, tags in rows if tags in opposite)
    return [*rows, *(row for row in dict.fromkeys(reverses) if (row.lemma, row.tags) not in given)]
