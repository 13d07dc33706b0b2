"""The one answering path: the user's own forms, then the grammar and the dictionary, then the system."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reinflect.api.answers import Answer
from reinflect.api.lemmas import Asked
from reinflect.api.listing import Listing
from reinflect.api.slots import Bundle
from reinflect.api.words import recase
from reinflect.core.rows import Row
from reinflect.dictionary.words import Entry, part_of
from reinflect.grammar.words import Cell, Reading, Request
from reinflect.system import Guess

if TYPE_CHECKING:
    from reinflect.api.inflection import Inflector

_WIDTH = 4  # of the search for alternatives


class Query(NamedTuple):
    """A lemma as it was typed, and its slot."""

    lemma: str
    bundle: Bundle
    literal_tags: str | None = None  # if set, the system gets these and the lemma just as they are, as in a shared task


class Batch:
    """Queries that are answered together, with one call of the system. To the grammar it is the model's `Words`."""

    def __init__(
        self, inflector: "Inflector", given: Listing | None = None, nbest: int = 1, doubting: bool = True
    ) -> None:
        """Without `doubting`, an unknown lemma is taken for what it is said to be."""
        self._inflector, self._nbest, self._doubting = inflector, nbest, doubting
        self._given = given or inflector.nothing_given
        self._lemmas: dict[tuple[str, str, bool], Asked] = {}
        self._guesses: dict[Query, list[Guess]] = {}

    def answers(self, queries: Sequence[Query]) -> list[Answer]:
        answers = []
        for query, cell in zip(queries, self.find(queries), strict=True):
            lemma, slot = self._asked(query).lemma.typed, query.bundle.slot
            forms, confidence, source, known, error, note = cell
            form = forms[0] if forms else ""
            answer = Answer(lemma, slot, form, confidence, source, forms[1:], tuple, known, error, note)
            if source == "network" and form:
                answer._search = partial(_alternatives, self._inflector, self._given, query, forms)
                answer._explain = partial(self._inflector.precedents, lemma, slot, form)
            answers.append(answer)
        return answers

    def candidates(self, query: Query, cell: Cell) -> list[Guess]:
        """Up to `nbest` forms of a query that `find` has answered with `cell`."""
        guesses = self._guesses.get(query)
        if guesses and cell.forms[:1] == (guesses[0].form,):
            return guesses
        return [Guess(form, cell.confidence) for form in cell.forms[: self._nbest] or [""]]

    def find(self, queries: Sequence[Query]) -> list[Cell]:
        """What the grammar makes of several words or cells goes through it, unless the whole is listed."""
        grammar = self._inflector.grammar
        if not grammar:
            return self.single_words(queries)
        requests: dict[int, Request] = {}
        for place, query in enumerate(queries):
            asked = self._asked(query)
            request = Request(query.lemma, query.bundle.slot, asked.stated_hint(query.bundle))
            is_listed = asked.users_cell(query.bundle) or self._inflector.attested(query.lemma, query.bundle)
            if not is_listed and grammar.takes(request, self):
                requests[place] = request
        made = dict(zip(requests, grammar.inflect(list(requests.values()), self), strict=True)) if requests else {}
        single = iter(self.single_words([query for place, query in enumerate(queries) if place not in made]))
        return [
            self._as_a_token(query, made[place]) if place in made else next(single)
            for place, query in enumerate(queries)
        ]

    def cells(self, requests: Sequence[Request]) -> list[Cell]:
        return self.single_words([Query(lemma, Bundle(slot, hint)) for lemma, slot, hint in requests])

    def listed(self, request: Request) -> Cell | None:
        bundle = Bundle(request.slot, request.hint)
        asked = self._asked(Query(request.lemma, bundle))
        cell = asked.users_cell(bundle) or asked.dictionary_cell(bundle)
        if not cell or cell.error:
            return None
        return self.cells([request])[0] if request.slot in self._inflector.variants else cell

    def entries(self, lemma: str) -> Sequence[Entry]:
        return self._inflector.dictionary.entries(lemma)

    def readings(self, form: str) -> Sequence[Reading]:
        return [Reading(*reading) for reading in self._inflector.dictionary.readings(form)]

    def knows(self, query: Query) -> bool:
        """Whether the user or the dictionary lists the lemma."""
        return self._asked(query).known

    def single_words(self, queries: Sequence[Query]) -> list[Cell]:
        """Single words in single slots, each with the forms of the slots that are its variants."""
        variants = self._inflector.variants
        places, others = [], []
        for place, (lemma, bundle, _) in enumerate(queries if variants else ()):
            for slot in variants.get(bundle.slot, ()):
                places.append(place)
                others.append(Query(lemma, bundle._replace(slot=slot)))
        cells = self._own_cells([*queries, *others])
        for place, variant in zip(places, cells[len(queries) :], strict=True):
            if cells[place].forms:
                cells[place] = cells[place]._replace(forms=tuple(dict.fromkeys(cells[place].forms + variant.forms)))
        return list(map(self._as_a_token, queries, cells))

    def system_rows(self, queries: Sequence[Query], forms: Sequence[str]) -> tuple[list[Row], list[Row]]:
        """The queries with these forms as the system reads them, and the known forms of their lemmas."""
        lemmas = list(map(self._asked, queries))
        rows = [
            asked.system_row(bundle, tags)._replace(form=asked.system_form(form, bundle.slot))
            for asked, (_, bundle, tags), form in zip(lemmas, queries, forms, strict=True)
        ]
        return rows, _known_rows(lemmas)

    def _own_cells(self, queries: Sequence[Query]) -> list[Cell]:
        """The order of the sources: the user, the dictionary, a refusal, and last the system."""
        cells: dict[int, Cell] = {}
        waiting: dict[int, Asked] = {}
        for place, query in enumerate(queries):
            asked = self._asked(query)
            if cell := asked.users_cell(query.bundle) or asked.dictionary_cell(query.bundle):
                cells[place] = cell
            elif self._doubting and asked.doubt.error:
                cells[place] = Cell((), 0.0, "none", known=False, error=asked.doubt.error)
            else:
                waiting[place] = asked
        if waiting:
            rows = [asked.system_row(queries[at].bundle, queries[at].literal_tags) for at, asked in waiting.items()]
            guessed = self._inflector.system.predict(rows, _known_rows(waiting.values()), self._nbest)
            for (place, asked), guesses in zip(waiting.items(), guessed, strict=True):
                cells[place] = self._guessed_cell(queries[place], asked, guesses)
        return [cells[place] for place in range(len(queries))]

    def _guessed_cell(self, query: Query, asked: Asked, guesses: Sequence[Guess]) -> Cell:
        slot = query.bundle.slot
        written = asked.written(guesses, slot)
        if self._nbest > 1:
            self._guesses[query] = written
        note = asked.doubt.note if self._doubting else ""
        if slot in self._inflector.profile.colliding:
            note = (
                f"The model's source has several forms under {slot} for most words, so this one may be another slot's."
            )
        return Cell((written[0].form,), written[0].probability, "network", asked.known, "", note)

    def _as_a_token(self, query: Query, cell: Cell) -> Cell:
        """A treebank's features ask for the word without the particle of its slot, unless they ask for its negative."""
        if not query.bundle.token or "NEG" in query.bundle.slot:
            return cell
        particle = self._inflector.profile.base(query.bundle.slot)[0]
        if not particle:
            return cell
        words = (form[len(particle) :] if form.lower().startswith(particle) else form for form in cell.forms)
        return cell._replace(forms=tuple(recase(word, query.lemma) for word in words))

    def _asked(self, query: Query) -> Asked:
        key = query.lemma, part_of(query.bundle.slot), query.literal_tags is not None
        asked = self._lemmas.get(key)
        if asked is None:
            asked = self._lemmas[key] = Asked(self._inflector, self._given, *key)
        return asked


def _known_rows(lemmas: Iterable[Asked]) -> list[Row]:
    return list(dict.fromkeys(row for asked in dict.fromkeys(lemmas) for row in asked.known_rows()))


def _alternatives(inflector: "Inflector", given: Listing, query: Query, right: Sequence[str]) -> tuple[Guess, ...]:
    batch = Batch(inflector, given, _WIDTH)
    guesses = batch.candidates(query, *batch.find([query]))
    return tuple(guess for guess in guesses if guess.form not in right)[: _WIDTH - 1]
