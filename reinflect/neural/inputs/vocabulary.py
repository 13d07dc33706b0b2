"""Letters and features as numbers."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features

EDGE, UNKNOWN, FIRST_LETTER = 0, 1, 2
UNSEEN = 1 << 21  # an unseen letter's number is this plus its code point, so that it can be copied and written back

NormalForm = Literal["NFC", "NFD", "mixed"]


class Ragged(NamedTuple):
    """Sequences of different lengths, end to end."""

    flat: np.ndarray
    start: np.ndarray
    length: np.ndarray

    def take(self, rows: np.ndarray, width: int) -> np.ndarray:
        """The chosen sequences, padded with zeros."""
        places = np.arange(width)
        taken = self.flat.take(self.start[rows][..., None] + places, axis=0, mode="clip")
        taken[places >= self.length[rows][..., None]] = 0
        return taken


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def text_of(points: np.ndarray) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def normal_form_of(texts: Iterable[str]) -> NormalForm:
    """The Unicode normal form that all the texts are in, if there is one."""
    joined = "\n".join(texts)
    if unicodedata.is_normalized("NFC", joined):
        return "NFC"
    return "NFD" if unicodedata.is_normalized("NFD", joined) else "mixed"


@dataclass(frozen=True)
class Vocabulary:
    """What training saw. Text is decomposed, so `á` shares `a` and the accent, unless that would lose its spelling."""

    letters: str = ""
    features: Sequence[str] = ()
    spelling: NormalForm = "mixed"

    def inner(self, text: str) -> str:
        """Text as the network reads it."""
        return text if self.spelling == "mixed" else unicodedata.normalize("NFD", text)

    def outer(self, text: str) -> str:
        """Text as the training file spells it."""
        return text if self.spelling == "mixed" else unicodedata.normalize(self.spelling, text)

    def spelled(self, rows: Sequence[Row]) -> list[Row]:
        """Rows as the network reads them."""
        inner = self.inner
        return [Row(inner(lemma), inner(form), tags) for lemma, form, tags in rows]

    def grown(self, first: Iterable[str], texts: Iterable[str], bundles: Iterable[str] = ()) -> "Vocabulary":
        """With new letters and features added; the letters of `first` get the lowest numbers."""
        letters = dict.fromkeys([*first, *self.letters, *sorted(set("".join(texts)))])  # no order that spells a word
        found = sorted({feature for tags in bundles for feature in features(tags)})
        return Vocabulary("".join(letters), list(dict.fromkeys([*self.features, *found])), self.spelling)

    @cached_property
    def _numbers(self) -> np.ndarray:
        points = code_points(self.letters)
        table = np.zeros(points.max(initial=0) + 2, np.int32)
        table[points] = np.arange(len(points)) + FIRST_LETTER
        return table

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    def numbers(self, text: str) -> np.ndarray:
        points = code_points(text)
        known = self._numbers.take(points, mode="clip")
        return np.where(known > 0, known, points + UNSEEN)

    def encode(self, texts: Sequence[str]) -> Ragged:
        length = np.fromiter(map(len, texts), np.int32, len(texts))
        return Ragged(self.numbers("".join(texts) + " "), length.cumsum() - length, length)

    def decode(self, numbers: np.ndarray) -> list[str]:
        """The text of each row of a matrix, which is padded with `EDGE`."""
        known = code_points("\0" * FIRST_LETTER + self.letters).take(numbers, mode="clip")
        text = text_of(np.where(numbers >= UNSEEN, numbers - UNSEEN, known))
        width = numbers.shape[1]
        return [text[row * width : row * width + size] for row, size in enumerate((numbers > 0).sum(1).tolist())]

    def bags(self, bundles: Sequence[str], width: int) -> tuple[np.ndarray, np.ndarray]:
        """A row of zeros and ones for each distinct bundle, without unseen features, and each bundle's row."""
        rows: dict[str, int] = {}
        index = np.array([rows.setdefault(tags, len(rows)) for tags in bundles], np.int32)
        bags = np.zeros((len(rows), width), np.float32)
        for tags, row in rows.items():
            bags[row, [self._columns[name] for name in features(tags) if name in self._columns]] = 1
        return bags, index
