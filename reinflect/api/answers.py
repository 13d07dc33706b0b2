"""What a model returns, and how it is shown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from html import escape
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any, NamedTuple

from reinflect.api.slots import Slots
from reinflect.core.columns import aligned
from reinflect.grammar.words import Source
from reinflect.system import Guess

if TYPE_CHECKING:
    from reinflect.grammar.layout import Grid
    from reinflect.rules.precedents import Precedent

_NOTEBOOK_COLUMNS = 5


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
    """A lemma's answers by slot. It takes tags in any order or case.

    `str()` lists the slots, a line each. A Python prompt and a notebook show the table as a grammar book would.
    """

    def __init__(
        self, lemma: str, answers: Sequence[Answer], slots: Slots, headings: Mapping[str, str] | None = None
    ) -> None:
        self.lemma = lemma
        self._answers = {answer.tags: answer for answer in answers}
        self._slots, self._headings = slots, headings or {}

    def __getitem__(self, tags: str) -> Answer:
        try:
            return self._answers[tags if tags in self._answers else self._slots.resolve(tags).slot]
        except ValueError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._answers)

    def __len__(self) -> int:
        return len(self._answers)

    def __str__(self) -> str:
        rows = [(tags, _forms(own), f"{own.confidence:.2f}", own.source) for tags, own in self._answers.items()]
        return aligned([("slot", "form", "confidence", "source"), *rows], left=None)

    def __repr__(self) -> str:
        return self.grid(get_terminal_size().columns)

    def grid(self, width: int = 80) -> str:
        """Persons by tenses, or cases by number. Columns that do not fit in `width` go on in a block below."""
        blocks = [self.lemma]
        for grid in self._grids():
            start = 0
            while start < len(grid.columns):
                end = start + 1
                while end < len(grid.columns) and _width(self._text(grid.part(start, end + 1))) <= width:
                    end += 1
                blocks.append(self._text(grid.part(start, end)))
                start = end
        return "\n\n".join([*blocks, *self._legend()])

    def _repr_html_(self) -> str:
        def cell(text: str, tag: str) -> str:
            return f'<{tag} dir="auto" style="text-align:left">{escape(text)}</{tag}>'

        tables: list[str] = []
        for grid in self._grids():
            for start in range(0, len(grid.columns), _NOTEBOOK_COLUMNS):
                head, *body = self._rows(grid.part(start, start + _NOTEBOOK_COLUMNS))
                rows = [cell(heading, "th") + "".join(cell(form, "td") for form in forms) for heading, *forms in body]
                caption = "" if tables else f"<caption>{escape(self.lemma)}</caption>"
                tables.append(
                    f"<table>{caption}<thead><tr>{''.join(cell(name, 'th') for name in head)}</tr></thead>"
                    f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"
                )
        return "".join([*tables, *(f"<p>{escape(line)}</p>" for line in self._legend())])

    def _grids(self) -> list["Grid"]:
        from reinflect.grammar.layout import grids

        return grids(self._answers, self._headings)

    def _rows(self, grid: "Grid") -> list[list[str]]:
        """Two slots that are each other's variants show each its own form."""
        pairs = {(own.form, variant) for own in self._answers.values() for variant in own.variants}

        def shown(slot: str) -> str:
            answer = self._answers[slot]
            variants = tuple(variant for variant in answer.variants if (variant, answer.form) not in pairs)
            return _forms(replace(answer, variants=variants)) + (" ?" if _is_guess(answer) else "")

        body = [[heading, *(shown(slot) if slot else "" for slot in slots)] for heading, slots in grid.rows.items()]
        return [["", *grid.columns], *body]

    def _text(self, grid: "Grid") -> str:
        return aligned(self._rows(grid), left=None).lstrip("\n")

    def _legend(self) -> list[str]:
        return ["? marks a guess."] if any(map(_is_guess, self._answers.values())) else []


def _forms(answer: Answer) -> str:
    return " / ".join([answer.form or "—", *answer.variants])


def _is_guess(answer: Answer) -> bool:
    return bool(answer.form) and (answer.source == "network" or answer.confidence < 1)


def _width(text: str) -> int:
    return max(map(len, text.splitlines()))
