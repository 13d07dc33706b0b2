"""Rows that go from one inflected form to another, which teach the way back too."""

from collections.abc import Sequence

from reinflect.core.rows import Row
from reinflect.core.tags import turned_round


def both_ways(rows: Sequence[Row]) -> list[Row]:
    """The rows, and then the reverse of each that has its source's tags, unless some row gives that item."""
    opposite = {tags: back for tags in {row.tags for row in rows} if (back := turned_round(tags))}
    given = {(lemma, tags) for lemma, _, tags in rows if tags in opposite}
    reverses = (Row(form, lemma, opposite[tags]) for lemma, form, tags in rows if tags in opposite)
    return [*rows, *(row for row in dict.fromkeys(reverses) if (row.lemma, row.tags) not in given)]
