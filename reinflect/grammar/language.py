"""The one object through which a model applies its grammar."""

from collections.abc import Mapping, Sequence

from reinflect.grammar.words import Cell, Reading, Request, Words


class Grammar:
    def __init__(self, stored: Mapping[str, object]) -> None:
        self._stored = stored

    def takes(self, lemma: str, slot: str, hint: str = "") -> bool:
        """Whether the answer may need more than one cell of one word."""
        return False

    def inflect(self, requests: Sequence[Request], words: Words) -> list[Cell]:
        return words.cells(requests)

    def parts(self, lemma: str, words: Words) -> list[str]:
        """The parts of speech of a lemma that is no plain word, the likeliest first."""
        return []

    def analyze(self, form: str, words: Words) -> list[Reading]:
        """The readings of a form that the dictionary lacks."""
        return []
