"""Spanish syllables from `linhd-postdata/edfu`: a header, then `"word", "split word"`."""

from collections.abc import Sequence
from pathlib import Path

from reinflect.catalog.readers import records, single_splits
from reinflect.core.rows import Row


def read(paths: Sequence[Path]) -> list[Row]:
    rows = (
        Row(word.strip('" '), split.strip('" '), "")
        for _, (word, split) in records(paths, 2, ",")
        if (word, split) != ("word", "syllables")
    )
    return single_splits(rows, "aeiouyáéíóúü")
