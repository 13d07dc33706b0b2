"""Which blanks are most worth asking a speaker about."""

from collections.abc import Mapping

import numpy as np

from reinflect.core.tables import Item

_TABLE_SHARE = 0.5  # of the doubt that a cell shares with another of its table, what an answer is taken to settle
_SLOT_SHARE = 0.1  # the same for another cell of its slot


def worth_asking(confidence: Mapping[Item, float], count: int = 10) -> list[Item]:
    """The cells whose answers should put right the most guesses, best first.

    An answer settles its own cell, and part of the doubt that the cell shares with the rest of its table and of its
    slot. Each choice lowers the doubt that is left, which spreads the questions over tables.
    """
    cells = list(confidence)
    doubt = 1 - np.array([confidence[cell] for cell in cells], float)
    groups = [
        (_numbered([lemma for lemma, _ in cells]), _TABLE_SHARE),
        (_numbered([slot for _, slot in cells]), _SLOT_SHARE),
    ]
    chosen: list[int] = []
    for _ in range(min(count, len(cells))):
        gain = doubt + sum(share * _shared(doubt, group) for group, share in groups)
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        asked = doubt[best]
        for group, share in groups:
            doubt -= share * np.minimum(doubt, asked) * (group == group[best])
        doubt[groups[0][0] == groups[0][0][best]] *= _TABLE_SHARE  # a second answer in one table repeats the first
        doubt[best] = 0
    return [cells[index] for index in chosen]


def _numbered(keys: list) -> np.ndarray:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys], int)


def _shared(doubt: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each cell, the sum over the others of its group of the lesser of the two doubts."""
    order = np.lexsort((doubt, group))
    values, groups = doubt[order], group[order]
    first, end = np.searchsorted(groups, groups), np.searchsorted(groups, groups, side="right")
    before = np.cumsum(values) - values
    shared = np.empty_like(doubt)
    shared[order] = before - before[first] + values * (end - np.arange(len(values)) - 1)
    return shared
