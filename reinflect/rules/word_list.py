"""What a list of a language's words says of a form: whether it occurs, and whether words like it do."""

import math
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from reinflect.rules.alignment import longest_start, neighbours, shared_start

_RARE_MARK = 1e-4  # a mark that is a smaller share of the list's letters is one that its spelling leaves out
_RHYMES = 60  # on either side of a lemma, in the order of the words' endings
_NEARER = 1.5  # how much more a rhyme counts for each further letter that it shares
_CONTEXT = 6  # letters beyond which nothing more is counted
_LOG_COUNT = 5  # the unit of a count's logarithm


class ListClues(NamedTuple):
    """What a word list says of one candidate. All are 0 without a list."""

    has_list: float = 0
    is_lemma: float = 0  # the list then says little, as the lemma may be there for its own sake
    listed: float = 0
    commonness: float = 0  # the log of its count
    commoner: float = 0  # by how much that exceeds the lemma's, which suggests another word
    missing: float = 0  # it is not listed: the lemma's commonness
    rhymes: float = 0  # the log of the share of the lemma's rhymes that are also listed with this change
    new_start: float = 0  # the letters left after the longest start that it shares with a listed word
    listed_end: float = 0  # the length of the longest end that it shares with one
    stem_listed: float = 0  # other words begin as it does, past where it leaves the lemma: those of its class
    stem_missing: float = 0  # it changes the stem as no listed word does


class WordList:
    """Counted words. They are compared in any letter case, and without the marks that the list does not write."""

    def __init__(self, counts: Mapping[str, float]) -> None:
        self.counts = counts

    def __contains__(self, form: object) -> bool:
        """A form of several words is listed if each of them is."""
        return all(word in self._counts for word in self._words(str(form)))

    def clues(self, lemma: str, forms: Sequence[str]) -> list[ListClues]:
        """A form of several words is judged by its rarest, beside the lemma's word that begins most like it."""
        bases, found = self._words(lemma), []
        for form in forms:
            word = min(self._words(form), key=lambda word: (self._counts.get(word, 0), -len(word)))
            base = max(bases, key=lambda base: shared_start(base, word))
            found.append(self._clues(base, word))
        return found

    def _clues(self, lemma: str, word: str) -> ListClues:
        kept, start = shared_start(lemma, word), longest_start(self._by_start, word)
        clues = ListClues(
            has_list=1,
            missing=0 if word in self._counts else self._commonness(lemma),
            new_start=min(len(word) - start, _CONTEXT) / 3,
        )
        if word == lemma:
            return clues._replace(is_lemma=1)
        return clues._replace(
            listed=word in self._counts,
            commonness=self._commonness(word),
            commoner=max(self._commonness(word) - self._commonness(lemma), 0),
            rhymes=math.log(self._share_of_rhymes(lemma, len(lemma) - kept, word[kept:]) + 0.005),
            listed_end=min(longest_start(self._by_end, word[::-1]), _CONTEXT + 2) / 3,
            stem_listed=start > kept,
            stem_missing=start <= kept < len(lemma) - 1,
        )

    def _commonness(self, word: str) -> float:
        return math.log(max(self._counts.get(word, 0) / self._least_count, 1)) / _LOG_COUNT

    def _share_of_rhymes(self, lemma: str, cut: int, ending: str) -> float:
        """Of the other words that end like the lemma: how many are listed with `ending` for their last letters."""
        backwards = lemma[::-1]
        near = neighbours(self._by_end, backwards, _RHYMES)
        shared = {other: shared_start(other, backwards) for other in near if other != backwards}
        longest = min(max(shared.values(), default=0), _CONTEXT)
        weights = {other: _NEARER ** (min(size, _CONTEXT) - longest) for other, size in shared.items() if size >= cut}
        changed = sum(weight for other, weight in weights.items() if other[cut:][::-1] + ending in self._counts)
        return changed / (sum(weights.values()) + 1)

    def _words(self, text: str) -> list[str]:
        return self._plain(_decomposed(text)).split() or [""]

    def _plain(self, text: str) -> str:
        return "".join(letter for letter in text if letter in self._usual or not unicodedata.combining(letter))

    @cached_property
    def _usual(self) -> set[str]:
        letters = Counter(_decomposed("".join(self.counts)))
        return {letter for letter, count in letters.items() if count >= _RARE_MARK * letters.total()}

    @cached_property
    def _counts(self) -> dict[str, float]:
        text = _decomposed("\n".join(word.replace("\n", " ") for word in self.counts))
        for mark in filter(unicodedata.combining, set(text) - self._usual):
            text = text.replace(mark, "")
        counts: dict[str, float] = {}
        for word, count in zip(text.split("\n"), self.counts.values(), strict=True):
            counts[word] = counts.get(word, 0) + count
        return counts

    @cached_property
    def _least_count(self) -> float:
        return min((count for count in self._counts.values() if count > 0), default=1)

    @cached_property
    def _by_start(self) -> list[str]:
        return sorted(self._counts)

    @cached_property
    def _by_end(self) -> list[str]:
        """The words written backwards."""
        return sorted(word[::-1] for word in self._counts)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text.casefold())
