"""The attested words that a guess follows: those that change in the same way, and end most like its own word."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from reinflect.rules.alignment import shared_start

Edits = tuple[tuple[str, str], ...]
"""The old and the new letters before, between and after the pieces that two words share."""

_COPY = "\0"  # stands for the whole word in the new letters, so that reduplications are alike


class Precedent(NamedTuple):
    """An attested word, and the form made from it."""

    word: str
    form: str

    def __str__(self) -> str:
        return f"{self.word} → {self.form}"


@lru_cache(maxsize=1 << 17)
def edits(word: str, form: str) -> Edits:
    """`pensar`, `pienso` gives `("", ""), ("", "i"), ("ar", "o")`, and so does `cerrar`, `cierro`."""
    found = _edits_from_left(word, form)
    if len(found) <= 2:
        return found
    mirrored = _edits_from_left(word[::-1], form[::-1])  # a prefix that begins like the word is one piece only so
    return min(found, tuple((old[::-1], new[::-1]) for old, new in reversed(mirrored)), key=len)


def _edits_from_left(word: str, form: str) -> Edits:
    found = []
    in_word = in_form = 0
    for block in Indel.opcodes(word, form).as_matching_blocks():  # the last block is empty, and stands at the end
        old, new = word[in_word : block.a], form[in_form : block.b]
        found.append((old, new.replace(word, _COPY) if len(word) > 2 else new))
        in_word, in_form = block.a + block.size, block.b + block.size
    return tuple(found)


class Precedents:
    """Attested pairs of one kind, such as every lemma with its form for one slot. Make one for each slot asked for."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._by_edits: dict[Edits, list[Precedent]] = defaultdict(list)
        for word, form in sorted(set(pairs), key=lambda pair: (pair[0][::-1], pair[1])):
            self._by_edits[edits(word, form)].append(Precedent(word, form))

    def of(self, word: str, form: str, count: int = 2) -> tuple[Precedent, ...]:
        """Up to `count` other words that change as `word` does in `form`, the nearest first. There may be none."""
        alike = self._by_edits.get(edits(word, form), [])
        ending = word[::-1]
        place = bisect(alike, ending, key=lambda precedent: precedent.word[::-1])
        near = [other for other in alike[max(place - count - 1, 0) : place + count] if other.word != word]
        near.sort(key=lambda other: -shared_start(other.word[::-1], ending))
        return tuple(near[:count])
