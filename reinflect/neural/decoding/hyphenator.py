"""Hyphenation: an ensemble of encoders with a yes/no head, which cannot alter a letter."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.neural import programs
from reinflect.neural.decoding.calibration import SUREST
from reinflect.neural.decoding.chunks import Chunk, Kernel, cut
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.shapes import RUNGS, Batch
from reinflect.neural.inputs.vocabulary import Ragged, Vocabulary, code_points, text_of
from reinflect.system import Guess

_FIRST_PASS, _MEMBER = Kernel(256, 4), Kernel(64, 24)


@lru_cache(maxsize=1 << 12)
def _lower(letter: str) -> str:
    return letter.lower()[0]


def _lowered(word: str) -> str:
    lower = word.lower()
    return lower if len(lower) == len(word) else "".join(map(_lower, word))


def folded(word: str) -> str:
    """A word as the network reads it: composed and in lower case."""
    return _lowered(nfc(word))


class Words:
    """Hyphenated rows as arrays."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary, hide: float) -> None:
        self.hide = hide
        self.source = vocabulary.encode([folded(row.lemma) for row in rows])
        flags = np.zeros(len(self.source.flat), np.float32)
        for row, start in zip(rows, self.source.start.tolist(), strict=True):
            flags[[start + place for place in _breaks(folded(row.lemma), folded(row.form))]] = 1
        self.breaks = Ragged(flags, self.source.start, self.source.length)

    def arrays(self, rung: int, rows: np.ndarray, random: np.random.Generator) -> Batch:
        source = self.source.take(rows, RUNGS[rung, 0])
        source[random.random(source.shape) < self.hide] *= -1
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
class HyphenationEnsemble:
    """Members, and a much smaller network whose first pass spares them the easy words, with one vocabulary."""

    members: Sequence[Member]
    first_pass: Member | None = None
    sure: float = SUREST  # no further network is asked about a word whose answer is at least this likely

    def hyphenate(self, words: Sequence[str]) -> list[str]:
        """Each word with hyphens added."""
        return self._decided(words)[0]

    def predict(self, words: Sequence[str]) -> list[Guess]:
        """The same, with the probability that all of a word's decisions are right."""
        marked, source, logits = self._decided(words)
        return list(map(Guess, marked, np.exp(_log_chances(source, logits)).tolist()))

    def _decided(self, words: Sequence[str]) -> tuple[list[str], Ragged, np.ndarray]:
        text = " ".join(words)  # to check at once what would take a call a word
        composed = words if unicodedata.is_normalized("NFC", text) else list(map(nfc, words))
        source = self.members[0].vocabulary.encode(composed if text == text.lower() else list(map(_lowered, composed)))
        logits = self._logits(source)
        marked = _with_hyphens(composed, source, np.flatnonzero(logits > 0))
        return marked if composed is words else list(map(_as_typed, words, composed, marked)), source, logits

    def _logits(self, source: Ragged) -> np.ndarray:
        """Of a break before each letter: by the first pass, or the mean of as many members as it takes to be sure."""
        count, word_of = len(source.length), _word_of(source)
        total = np.zeros(len(word_of), np.float32)
        total[source.start[source.length > 0]] = -np.inf  # before a word's first letter
        logits, unsure = total.copy(), np.ones(count, bool)
        if self.first_pass and self.sure < 1:
            _add(self.first_pass, source, np.arange(count), logits, _FIRST_PASS)
            unsure = _log_chances(source, logits) < np.log(self.sure)
        for asked, member in enumerate(self.members, 1):
            _add(member, source, np.flatnonzero(unsure), total, _MEMBER)
            logits = np.where(unsure[word_of], total / asked, logits)
            unsure &= _log_chances(source, logits) < np.log(self.sure)
        return logits


def _log_chances(source: Ragged, logits: np.ndarray) -> np.ndarray:
    """For each word, that all its decisions are right."""
    return -np.bincount(_word_of(source), np.log1p(np.exp(-np.abs(logits))), len(source.length))


def _word_of(source: Ragged) -> np.ndarray:
    return np.repeat(np.arange(len(source.length)), source.length)


def _add(member: Member, source: Ragged, words: np.ndarray, logits: np.ndarray, kernel: Kernel) -> None:
    """Add a member's logits for some words."""

    def work(chunk: Chunk) -> None:
        rows, places = chunk.rows, np.arange(RUNGS[chunk.rung, 0])
        found = member.run("breaks", {"source": source.take(rows, len(places))}, short_job=False)  # it compiles fast
        present = places < source.length[rows, None]
        logits[(source.start[rows, None] + places)[present]] += np.asarray(found)[present]  # a repeated row adds once

    programs.in_parallel(work, cut(words, source.length, source.length, kernel))


def _with_hyphens(words: Sequence[str], source: Ragged, cuts: np.ndarray) -> list[str]:
    """The words with a hyphen at each of `cuts`, places in their joined letters, but not before a combining mark."""
    points = code_points("".join(words))
    marks = [point for point in np.unique(points[cuts]).tolist() if unicodedata.category(chr(point))[0] == "M"]
    cuts = cuts[np.isin(points[cuts], marks, invert=True)]
    text = text_of(np.insert(points, cuts, ord("-")))
    bounds = np.append(source.start, len(points))
    return [text[start:end] for start, end in pairwise((bounds + np.searchsorted(cuts, bounds)).tolist())]


def _as_typed(word: str, composed: str, marked: str) -> str:
    """The hyphens of `marked` in the word's own Unicode spelling."""
    if word == composed:
        return marked
    sizes = {len(nfc(word[:end])): end for end in range(len(word) + 1)}
    cuts = [sizes[cut] for cut in _breaks(composed, marked) if cut in sizes]
    return "-".join([word[start:end] for start, end in pairwise([0, *cuts, len(word)])])
