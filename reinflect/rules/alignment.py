"""Aligning a lemma with its form, as the CoNLL-SIGMORPHON 2017 baseline does (Cotterell et al. 2017)."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple, TypeVar

T = TypeVar("T", str, tuple[str, str])

GAP = "\0"
_GAP_COST, _SWAP_COST = 10, 11  # 1 and 1.1 in whole numbers, so that ties are exact


class Change(NamedTuple):
    """Cut some letters from the end of a word, then add others."""

    cut: int
    add: str

    def apply(self, word: str) -> str:
        return word[: max(len(word) - self.cut, 0)] + self.add


def shared_start(first: str, second: str) -> int:
    """The length of the common prefix."""
    return sum(takewhile(bool, map(eq, first, second)))


def neighbours(ordered: Sequence[T], value: T, count: int) -> Sequence[T]:
    """Up to `count` values on either side of where this one belongs among these, which are sorted."""
    place = bisect_left(ordered, value)
    return ordered[max(place - count, 0) : place + count]


def longest_start(ordered: Sequence[str], word: str) -> int:
    """The most first letters that the word shares with any of these, which are sorted."""
    return max(shared_start(word, other) for other in neighbours(ordered, word, 1))


def change(lemma: str, form: str) -> Change:
    """The shortest change that gives the form: `purta`, `porți` is `Change(4, "orți")`."""
    kept = shared_start(lemma, form)
    return Change(len(lemma) - kept, form[kept:])


def align(lemma: str, form: str) -> tuple[str, str]:
    """Both words padded with `GAP` to one length, at the least edit cost.

    From the left, ties go to a match or substitution, then an insertion, then a deletion.
    """
    kept = shared_start(lemma, form)
    top, bottom = _align_rest(lemma[kept:], form[kept:])
    return lemma[:kept] + top, form[:kept] + bottom


@lru_cache(maxsize=1 << 14)
def _align_rest(lemma: str, form: str) -> tuple[str, str]:
    rows, columns = len(lemma), len(form)
    cost = [[_GAP_COST * (rows - i + columns - j) for j in range(columns + 1)] for i in range(rows + 1)]
    for i in reversed(range(rows)):  # cost[i][j] aligns lemma[i:] with form[j:]
        here, below, letter = cost[i], cost[i + 1], lemma[i]
        for j in reversed(range(columns)):
            if letter == form[j]:
                here[j] = below[j + 1]
            else:
                here[j] = min(below[j + 1] + _SWAP_COST, here[j + 1] + _GAP_COST, below[j] + _GAP_COST)

    top, bottom, i, j = "", "", 0, 0
    while i < rows and j < columns:
        if cost[i][j] == cost[i + 1][j + 1] + _SWAP_COST * (lemma[i] != form[j]):
            top, bottom, i, j = top + lemma[i], bottom + form[j], i + 1, j + 1
        elif cost[i][j] == cost[i][j + 1] + _GAP_COST:
            top, bottom, j = top + GAP, bottom + form[j], j + 1
        else:
            top, bottom, i = top + lemma[i], bottom + GAP, i + 1
    return top + lemma[i:] + GAP * (columns - j), bottom + GAP * (rows - i) + form[j:]


def is_prefixing(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether lemmas and forms, slid to where they differ least, overhang more at the start than at the end."""
    start = end = 0
    for lemma, form in pairs:
        if not {" ", "-"} & set(lemma + form):
            offset = _best_offset(lemma, form)
            start += abs(offset)
            end += abs(offset + len(lemma) - len(form))
    return start > end


def _best_offset(lemma: str, form: str) -> int:
    """Where in the form the lemma starts when the fewest positions differ; the leftmost, of equals."""
    if form.startswith(lemma):
        return 0
    matches = [0] * (len(lemma) + len(form) + 1)
    for i, letter in enumerate(lemma):
        j = form.find(letter)
        while j >= 0:
            matches[j - i + len(lemma)] += 1
            j = form.find(letter, j + 1)
    offsets = range(-len(lemma), len(form) + 1)
    return min(offsets, key=lambda at: max(at + len(lemma), len(form)) - min(at, 0) - matches[at + len(lemma)])
