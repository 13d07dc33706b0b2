"""How like the attested words a candidate form is, in its letters, its beginning and its end."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.alignment import Change, change, longest_start, neighbours, shared_start

_LEAST_STEM = 5  # letters; a shorter shared beginning is chance
_LONGEST_END = 12  # letters beyond which a shared end says no more
_RHYMES = 10  # lemmas on either side of one, in the order of their endings

Slot = frozenset[str]

_change = lru_cache(maxsize=1 << 16)(change)


class LikenessClues(NamedTuple):
    """What the attested words say of one candidate. All are 0 where there are none."""

    odd_runs: float = 0  # its runs of three letters that neither the lemma nor any training word has
    odd_in_slot: float = 0  # those that neither the lemma, its known forms nor any training form of its slot has
    seen_stem: float = 0  # for a lemma without known forms: a training word begins like it, past where the lemma does
    seen_end: float = 0  # the length of the longest end that it shares with a training form, as compounds do
    rhyme: float = 0  # the same between its lemma and one that changes alike in this slot


def runs_of_three(word: str) -> list[str]:
    """A word's edges count as letters."""
    padded = f"\n{word}\n"
    return [padded[start : start + 3] for start in range(len(word))]


def _runs_in(words: Sequence[str]) -> set[str]:
    return set(runs_of_three("\n".join(words)))


class Likeness:
    """The training rows by slot, indexed on first use."""

    def __init__(self, rows: Mapping[Slot, Sequence[Row]]) -> None:
        self._rows = rows
        self._slots: dict[Slot, tuple[set[str], list[tuple[str, str]]]] = {}

    def clues(self, row: Row, forms: Sequence[str], known: Sequence[Row]) -> list[LikenessClues]:
        """For each of the forms proposed for a row, whose lemma has these `known` forms."""
        if not self._rows:
            return [LikenessClues()] * len(forms)
        slot_runs, by_ending = self._slot(features(row.tags))
        lemma_runs, table_runs = _runs_in([row.lemma]), _runs_in([other.form for other in known])
        rhymes = _rhymes(by_ending, row.lemma)
        found = []
        for form in forms:
            new_runs = _runs_in([form]) - lemma_runs
            own_stem = max(shared_start(row.lemma, form) + 1, _LEAST_STEM)
            clues = LikenessClues(
                odd_runs=len(new_runs - self._runs),
                odd_in_slot=len(new_runs - table_runs - slot_runs) / 2 if slot_runs else 0,
                seen_stem=not known and longest_start(self._words, form) >= own_stem,
                seen_end=min(longest_start(self._forms_backwards, form[::-1]), _LONGEST_END) / 3,
                rhyme=min(rhymes.get(change(row.lemma, form), 0), _LONGEST_END) / 3,
            )
            found.append(clues)
        return found

    def _slot(self, slot: Slot) -> tuple[set[str], list[tuple[str, str]]]:
        """The runs in a slot's forms, and its lemmas, backwards and in order, with their forms."""
        if slot not in self._slots:
            rows = self._rows.get(slot, ())
            by_ending = sorted((lemma[::-1], form) for lemma, form, _ in rows)
            self._slots[slot] = _runs_in([row.form for row in rows]), by_ending
        return self._slots[slot]

    @cached_property
    def _words(self) -> list[str]:
        return sorted({word for rows in self._rows.values() for row in rows for word in row[:2]})

    @cached_property
    def _runs(self) -> set[str]:
        return _runs_in(self._words)

    @cached_property
    def _forms_backwards(self) -> list[str]:
        return sorted({row.form[::-1] for rows in self._rows.values() for row in rows})


def _rhymes(by_ending: Sequence[tuple[str, str]], lemma: str) -> dict[Change, int]:
    """The changes of the lemmas that end most like this one, each with the most letters that such a lemma shares."""
    backwards = lemma[::-1]
    longest: dict[Change, int] = {}
    for other, form in neighbours(by_ending, (backwards, ""), _RHYMES):
        own = _change(other[::-1], form)
        longest[own] = max(longest.get(own, 0), shared_start(other, backwards))
    return longest
