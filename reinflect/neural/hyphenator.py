"""Hyphenation: an ensemble of encoders with a yes/no head, which cannot alter a letter."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from reinflect.data.rows import Row
from reinflect.data.tables import nfc
from reinflect.neural import programs
from reinflect.neural.decoding import Member, in_batches
from reinflect.neural.shapes import RUNGS, Batch
from reinflect.neural.vocabulary import Ragged, Vocabulary
from reinflect.system import Guess

_SURE = 6.0  # the first member answers alone when every logit of a word is this far from zero


@lru_cache(maxsize=1 << 12)
def _lower(letter: str) -> str:
    return letter.lower()[0]


def folded(word: str) -> str:
    """A word as the network reads it: composed and in lower case."""
    composed = nfc(word)
    lower = composed.lower()
    return lower if len(lower) == len(composed) else "".join(map(_lower, composed))


class Words:
    """Hyphenated rows as arrays."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary) -> None:
        self.source = vocabulary.encode([folded(row.lemma) for row in rows])
        flags = np.zeros(len(self.source.flat), np.float32)
        for row, start in zip(rows, self.source.start.tolist(), strict=True):
            flags[[start + place for place in _breaks(folded(row.lemma), folded(row.form))]] = 1
        self.breaks = Ragged(flags, self.source.start, self.source.length)

    def batch(self, rung: int, rows: np.ndarray, random: np.random.Generator, hide: float) -> Batch:
        source = self.source.take(rows, RUNGS[rung, 0])
        source[random.random(source.shape) < hide] *= -1
        return {"source": source, "breaks": self.breaks.take(rows, RUNGS[rung, 0])}


def _breaks(word: str, hyphenated: str) -> list[int]:
    """The places of the letters that follow a break. A hyphen of the word itself is a letter."""
    places, place = [], 0
    for letter in hyphenated:
        if word[place : place + 1] == letter:
            place += 1
        elif letter == "-" and place < len(word):
            places.append(place)
    return places


@dataclass(frozen=True)
class Hyphenator:
    """Members of one shape and vocabulary."""

    members: Sequence[Member]

    def predict(self, words: Sequence[str]) -> list[Guess]:
        """Each word with hyphens added, and the probability that all its decisions are right."""
        composed = [nfc(word) for word in words]
        source = self.members[0].vocabulary.encode([folded(word) for word in composed])
        logits = np.zeros(len(source.flat), np.float32)
        self._add(self.members[0], source, np.arange(len(words)), logits)
        word_of = np.append(np.repeat(np.arange(len(words)), source.length), len(words))
        inside = np.append(False, word_of[1:] == word_of[:-1])  # no break before a word's first letter
        unsure = np.unique(word_of[inside & (np.abs(logits) < _SURE)])
        for member in self.members[1:]:
            self._add(member, source, unsure, logits)
        logits[np.isin(word_of, unsure)] /= len(self.members)
        chances = np.exp(-np.bincount(word_of, np.logaddexp(0, -np.abs(logits)) * inside)).tolist()
        places = np.flatnonzero(inside & (logits > 0))
        cuts = (places - source.start[word_of[places]]).tolist()
        ends = np.searchsorted(word_of[places], np.arange(len(words) + 1)).tolist()
        return [
            Guess(_with_hyphens(word, composed[number], cuts[ends[number] : ends[number + 1]]), chances[number])
            for number, word in enumerate(words)
        ]

    @staticmethod
    def _add(member: Member, source: Ragged, words: np.ndarray, logits: np.ndarray) -> None:
        length = source.length[words]
        in_batches(length, length, 256, partial(_add_batch, member, source, words, logits))


def _add_batch(
    member: Member, source: Ragged, words: np.ndarray, logits: np.ndarray, rung: int, chosen: np.ndarray
) -> Sequence[None]:
    rows, places = words[chosen], np.arange(RUNGS[rung, 0])
    found = programs.run("breaks", member.shape, member.on_device, {"source": source.take(rows, len(places))})
    present = places < source.length[rows, None]
    logits[(source.start[rows, None] + places)[present]] += np.asarray(found)[present]  # a repeated row adds once
    return ()


def _with_hyphens(word: str, composed: str, cuts: list[int]) -> str:
    """Cut the word as it was typed, and never between a letter and its combining mark."""
    if not word.isascii():
        cuts = [cut for cut in cuts if not unicodedata.category(composed[cut]).startswith("M")]
    if word != composed:
        sizes = {len(nfc(word[:end])): end for end in range(len(word) + 1)}
        cuts = [sizes[cut] for cut in cuts if cut in sizes]
    return "-".join([word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)])
