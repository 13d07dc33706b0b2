"""Romanian syllables from `adrianulbona/rosil`: the split word, the word and a note."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.catalog.columns import lines
from reinflect.catalog.readers import comma_below, single_splits
from reinflect.core.rows import Row


def read(paths: Sequence[Path]) -> list[Row]:
    """Lower-case words with one split. A note with `struc` marks an alternative, morphological split."""
    rows = []
    for path in paths:
        for _, line in lines(path):
            split, _tab, rest = comma_below(line).partition("\t")
            word, _tab, note = rest.partition("\t")  # a few rows have no note, or two
            if word.islower() and "struc" not in note:
                rows.append(Row(word, split, ""))
    return single_splits(rows, "aeiouăâîy")
