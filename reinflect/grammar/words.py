"""What the grammar asks of a model about single words, and what it answers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from reinflect.dictionary.words import Entry

Source = Literal["given", "override", "dictionary", "exception", "training", "grammar", "network", "none"]


class Request(NamedTuple):
    """One slot of a lemma, which has the capitals, spaces and particles that it was typed with."""

    lemma: str
    slot: str
    hint: str = ""


class Cell(NamedTuple):
    """A slot's forms, the usual one first. Without any, there is no such form, or `error` says why there is none."""

    forms: tuple[str, ...]
    confidence: float = 1.0
    source: Source = "dictionary"
    known: bool = True
    error: str = ""
    note: str = ""


class Reading(NamedTuple):
    """A lemma and tags of a form. Weights compare the readings of one form."""

    lemma: str
    tags: str
    weight: float
    source: Source = "dictionary"


class Words(Protocol):
    """A model without its grammar."""

    def entries(self, lemma: str) -> Sequence[Entry]:
        """The dictionary's entries for a lemma in lower case."""

    def listed(self, request: Request) -> Cell | None:
        """A cell from given forms, overrides or the dictionary."""

    def cells(self, requests: Sequence[Request]) -> list[Cell]:
        """The forms of single words, listed or from one call of the network."""

    def readings(self, form: str) -> Sequence[Reading]:
        """The dictionary's readings of exactly this form."""
