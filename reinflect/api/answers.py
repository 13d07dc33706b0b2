"""What a model returns, and how it is shown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from reinflect.api.slots import Slots
from reinflect.core.columns import aligned
from reinflect.grammar.words import Source
from reinflect.system import Guess

if TYPE_CHECKING:
    from reinflect.rules.precedents import Precedent


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes four times as long to make
class Answer:
    """One inflected form. `str()` gives the form alone."""

    lemma: str
    tags: str  # as the model spells them
    form: str  # empty where the word has no such form, or where there is an `error`
    confidence: float  # the network's probability, or 1 for a listed form
    source: Source
    variants: tuple[str, ...] = ()  # other forms that are right too
    _search: Callable[[], tuple[Guess, ...]] = field(default=tuple, repr=False, compare=False)
    known: bool = True  # whether the model or the user lists the lemma
    error: str = ""  # why a row of a batch could not be answered
    note: str = ""  # what a person should know before trusting the form
    _explain: Callable[[], tuple["Precedent", ...]] = field(default=tuple, repr=False, compare=False)

    @property
    def alternatives(self) -> tuple[Guess, ...]:
        """The network's next guesses, in case the form is wrong. They take a wider search, made on first use."""
        found = self._search()
        self._search = partial(tuple, found)
        return found

    @property
    def like(self) -> tuple["Precedent", ...]:
        """Known words that change in the same way as this guessed one."""
        return self._explain()

    def __reduce__(self) -> tuple[type["Answer"], tuple[object, ...]]:
        """A copy or a pickle holds the alternatives and precedents, and not the model that finds them."""
        whole = replace(self, _search=partial(tuple, self.alternatives), _explain=partial(tuple, self.like))
        return Answer, tuple(getattr(whole, own.name) for own in fields(whole))

    def __str__(self) -> str:
        return self.form

    def to_json(self) -> dict[str, Any]:
        """`known`, `error`, `note` and `like` are there only where they have something to say."""
        plain = {name: getattr(self, name) for name in ("lemma", "tags", "form", "confidence", "source")}
        plain["variants"] = list(self.variants)
        plain["alternatives"] = [guess._asdict() for guess in self.alternatives]
        if not self.known:
            plain["known"] = False
        remarks = {"error": self.error, "note": self.note, "like": [word._asdict() for word in self.like]}
        return plain | {name: remark for name, remark in remarks.items() if remark}


class Analysis(NamedTuple):
    """A lemma and tags from which the model generates the form."""

    lemma: str
    tags: str
    confidence: float  # this reading's share of all the readings found
    source: Source


class Readings(list[Analysis]):
    """The analyses of one form of a batch."""

    error: str = ""  # why the form could not be analysed


class Table(Mapping[str, Answer]):
    """A lemma's answers by slot. It takes tags in any order or case, and renders as text and as HTML."""

    def __init__(self, lemma: str, answers: Sequence[Answer], slots: Slots) -> None:
        self.lemma = lemma
        self._answers = {answer.tags: answer for answer in answers}
        self._slots = slots

    def __getitem__(self, tags: str) -> Answer:
        try:
            return self._answers[tags if tags in self._answers else self._slots.resolve(tags).slot]
        except ValueError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def _cells(self) -> list[tuple[str, ...]]:
        return [
            ("slot", "form", "confidence", "source"),
            *(
                (tags, " / ".join([answer.form or "—", *answer.variants]), f"{answer.confidence:.2f}", answer.source)
                for tags, answer in self._answers.items()
            ),
        ]

    def __repr__(self) -> str:
        return aligned(self._cells(), left=None)

    def _repr_html_(self) -> str:
        def row(cells: Sequence[str], tag: str) -> str:
            inner = "".join(f'<{tag} dir="auto" style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{inner}</tr>"

        head, *body = self._cells()
        return (
            f"<table><caption>{escape(self.lemma)}</caption><thead>{row(head, 'th')}</thead>"
            f"<tbody>{''.join(row(cells, 'td') for cells in body)}</tbody></table>"
        )
