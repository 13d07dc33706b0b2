"""The one answering path: the user's own forms, then the grammar and the dictionary, then the system."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reinflect.api.answers import Answer
from reinflect.api.doubts import Doubt
from reinflect.api.listing import Listing
from reinflect.api.slots import Bundle
from reinflect.api.words import Lemma, recase
from reinflect.core.evidence import is_label, with_labels
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import with_language
from reinflect.dictionary.lookup import Pattern
from reinflect.dictionary.words import Entry, part_of
from reinflect.grammar.words import Cell, Reading, Request, Source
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
        self._given = given or inflector.listing(())
        self._listings: list[tuple[Listing, Source]] = [(self._given, "given"), (inflector.overrides, "override")]
        self._listings = [(listing, source) for listing, source in self._listings if listing]
        self._guesses: dict[Query, list[Guess]] = {}
        self._doubts: dict[tuple[Lemma, str], Doubt] = {}

    def answers(self, queries: Sequence[Query]) -> list[Answer]:
        answers = []
        for query, cell in zip(queries, self.find(queries), strict=True):
            lemma, slot = self._lemma(query).typed, query.bundle.slot
            form, *variants = cell.forms or [""]
            answer = Answer(lemma, slot, form, cell.confidence, cell.source, tuple(variants), tuple, cell.known)
            answer.error, answer.note = cell.error, cell.note
            if cell.source == "network" and form:
                answer._search = partial(_alternatives, self._inflector, self._given, query, cell.forms)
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
        """What the grammar makes of several words or cells goes through it, unless the user has listed the whole."""
        grammar = self._inflector.grammar
        if not grammar:
            return self.single_words(queries)
        every = {query: Request(query.lemma, query.bundle.slot, self._stated_hint(query)) for query in queries}
        requests = {
            query: request
            for query, request in every.items()
            if not self._is_listed(query) and grammar.takes(request, self)
        }
        plain = [query for query in queries if query not in requests]
        cells = dict(zip(plain, self.single_words(plain), strict=True))
        for query, cell in zip(
            requests, grammar.inflect(list(requests.values()), self) if requests else (), strict=True
        ):
            cells[query] = self._finished(query, cell, ())
        return [cells[query] for query in queries]

    def cells(self, requests: Sequence[Request]) -> list[Cell]:
        return self.single_words([Query(lemma, Bundle(slot, hint)) for lemma, slot, hint in requests])

    def listed(self, request: Request) -> Cell | None:
        query = Query(request.lemma, Bundle(request.slot, request.hint))
        cell = self._look_up(query, doubting=False)
        return cell if cell and not cell.error else None

    def entries(self, lemma: str) -> Sequence[Entry]:
        return self._inflector.dictionary.entries(lemma)

    def readings(self, form: str) -> Sequence[Reading]:
        return [Reading(*reading) for reading in self._inflector.dictionary.readings(form)]

    def single_words(self, queries: Sequence[Query]) -> list[Cell]:
        """Single words in single slots, each with the forms of the slots that are its variants."""
        others = {query: self._variant_queries(query) for query in queries if self._inflector.variants}
        wanted = dict.fromkeys([*queries, *(other for own in others.values() for other in own)])
        found = {query: cell for query in wanted if (cell := self._look_up(query))}
        asked = [query for query in wanted if query not in found]
        for query, guesses in zip(asked, self._guess(asked), strict=True):
            self._guesses[query] = guesses
            found[query] = self._guessed_cell(query, guesses[0])
        return [self._finished(query, found[query], [found[own] for own in others.get(query, ())]) for query in queries]

    def _variant_queries(self, query: Query) -> list[Query]:
        slots = self._inflector.variants.get(query.bundle.slot, ())
        return [Query(query.lemma, query.bundle._replace(slot=slot)) for slot in slots]

    def _finished(self, query: Query, cell: Cell, variants: Sequence[Cell]) -> Cell:
        if variants and cell.forms:
            cell = cell._replace(forms=tuple(dict.fromkeys(form for own in (cell, *variants) for form in own.forms)))
        if query.bundle.token and "NEG" not in query.bundle.slot:
            particle = self._inflector.profile.base(query.bundle.slot)[0]
            words = (form[len(particle) :] if form.lower().startswith(particle) else form for form in cell.forms)
            cell = cell._replace(forms=tuple(recase(word, query.lemma) if particle else word for word in words))
        return cell

    def _lemma(self, query: Query) -> Lemma:
        if query.literal_tags is not None:
            return Lemma(query.lemma, query.lemma)
        return self._inflector.spelling.lemma(query.lemma, part_of(query.bundle.slot))

    def _is_listed(self, query: Query) -> bool:
        """Whether the user or the dictionary has this very cell."""
        lemma = self._lemma(query)
        if any(listing.forms(lemma, query.bundle) for listing, _ in self._listings):
            return True
        return self._inflector.attested(query.lemma, query.bundle) is not None

    def _look_up(self, query: Query, doubting: bool = True) -> Cell | None:
        """The listed forms, or a refusal. `None` leaves the query to the system."""
        inflector, lemma, bundle = self._inflector, self._lemma(query), query.bundle
        for listing, source in self._listings:
            if forms := listing.forms(lemma, bundle):
                return Cell(tuple(forms), 1.0, source)
        if query.literal_tags is not None:
            return self._dictionary_cell(nfc(lemma.typed), inflector.dictionary.patterns(nfc(lemma.typed)), bundle.slot)
        key, patterns = inflector.words(lemma, part_of(bundle.slot))
        if not patterns:
            error = self._doubt(lemma, part_of(bundle.slot)).error if doubting else ""
            return Cell((), 0.0, "none", known=False, error=error) if error else None
        chosen = [pattern for pattern in patterns if pattern.gender == bundle.hint and bundle.hint]
        if not chosen and bundle.hint and not bundle.token and patterns[0].gender:
            genders = " or ".join(dict.fromkeys(pattern.gender for pattern in patterns))
            error = f"{lemma.typed!r} is {genders}, not {bundle.hint}."
            return None if self._given.of(lemma) else Cell((), 0.0, "none", error=error)
        cell = self._dictionary_cell(key, (chosen or patterns)[:1], bundle.slot)
        if cell and lemma.typed != key:
            return cell._replace(forms=tuple(recase(form, lemma.typed) for form in cell.forms))
        return cell

    def _dictionary_cell(self, lemma: str, patterns: Sequence[Pattern], slot: str) -> Cell | None:
        for pattern in patterns:
            if (forms := pattern.forms(lemma, slot)) is not None:
                return Cell(tuple(forms), 1.0, self._inflector.contents.source)
        return None

    def _doubt(self, lemma: Lemma, part: str) -> Doubt:
        """A user who lists a form of a lemma vouches for it."""
        if not self._doubting:
            return Doubt()
        if (lemma, part) not in self._doubts:
            vouched = self._is_users(lemma, part) and not lemma.refusal and " " not in lemma.plain
            self._doubts[lemma, part] = Doubt() if vouched else self._inflector.doubts.about(lemma, part)
        return self._doubts[lemma, part]

    def _is_users(self, lemma: Lemma, part: str) -> bool:
        return any(part_of(own.bundle.slot) == part for listing, _ in self._listings for own in listing.of(lemma))

    def _guessed_cell(self, query: Query, guess: Guess) -> Cell:
        if query.literal_tags is not None:
            return Cell((guess.form,), guess.probability, "network", known=False)
        lemma, slot = self._lemma(query), query.bundle.slot
        known = bool(self._inflector.words(lemma, part_of(slot))[1])
        note = "" if known else self._doubt(lemma, part_of(slot)).note
        if slot in self._inflector.profile.colliding:
            note = f"The model's source mixes the forms of several slots under {slot}, so this may be another's."
        return Cell(
            (guess.form,), guess.probability, "network", known or self._is_users(lemma, part_of(slot)), "", note
        )

    def _stated_hint(self, query: Query) -> str:
        """The gender to inflect by. A treebank calls a neuter by the gender that it agrees in, so where a model has
        neuters, a token's gender is trusted only if the dictionary has such a word.
        """
        slot, hint, token = query.bundle
        if not (token and hint):
            return hint
        patterns = self._inflector.words(self._lemma(query), part_of(slot))[1]
        if patterns or "NEUT" in self._inflector.profile.hints[part_of(slot)]:
            return hint if any(pattern.gender == hint for pattern in patterns) else ""
        return hint

    def system_rows(self, queries: Sequence[Query]) -> tuple[list[Row], list[Row]]:
        """The queries as the system reads them, and the known forms of their lemmas."""
        rows: list[Row] = []
        evidence: dict[Lemma, list[Row]] = {}
        for query in queries:
            lemma = self._lemma(query)
            labels = self._labels(lemma)
            rows.append(Row(lemma.plain, "", self._system_tags(self._asked_tags(query, lemma), labels)))
            if lemma not in evidence:
                known = self._known_forms(lemma, literal=query.literal_tags is not None)
                evidence[lemma] = [row._replace(tags=self._system_tags(row.tags, labels)) for row in known]
        return rows, list(dict.fromkeys(row for known in evidence.values() for row in known))

    def _asked_tags(self, query: Query, lemma: Lemma) -> str:
        if query.literal_tags is not None:
            return query.literal_tags
        inflector, part = self._inflector, part_of(query.bundle.slot)
        hint = self._stated_hint(query)
        if not hint and (hints := inflector.profile.hints.get(part)):
            hint = next((own.gender for own in inflector.words(lemma, part)[1][:1] if own.gender in hints), "")
        return Bundle(inflector.profile.base(query.bundle.slot)[1], hint).tags

    def _known_forms(self, lemma: Lemma, literal: bool) -> list[Row]:
        rows = []
        for _, (slot, hint, _), form in self._given.of(lemma) if self._given else ():
            prefix, base = self._inflector.profile.base(slot)
            plain = form if literal else self._inflector.spelling.plain(form).removeprefix(prefix)
            if not is_label(slot):
                rows.append(Row(lemma.plain, plain, Bundle(base, hint).tags))
        return rows

    def _labels(self, lemma: Lemma) -> dict[str, str]:
        if not self._inflector.profile.evidence:
            return {}
        given = {listed.bundle.slot: listed.form for listed in self._given.of(lemma) if is_label(listed.bundle.slot)}
        return self._inflector.labels.get(nfc(lemma.plain), {}) | given

    def _system_tags(self, tags: str, labels: dict[str, str]) -> str:
        tags = with_labels(tags, labels) if labels else tags
        return with_language(tags, self._inflector.code) if self._inflector.code else tags

    def _guess(self, queries: Sequence[Query]) -> list[list[Guess]]:
        if not queries:
            return []
        rows, known = self.system_rows(queries)
        guesses = self._inflector.system.predict(rows, known, self._nbest)
        return [self._written(query, own) for query, own in zip(queries, guesses, strict=True)]

    def _written(self, query: Query, guesses: Sequence[Guess]) -> list[Guess]:
        """Without spaces at their ends, and with the slot's particle and the lemma's capitals."""
        prefix = self._inflector.profile.base(query.bundle.slot)[0]
        recased = query.literal_tags is None and not query.lemma.islower()
        written: dict[str, float] = {}
        for form, probability in guesses:
            form = prefix + form.strip()
            form = recase(form, self._lemma(query).typed) if recased else form
            written[form] = min(written.get(form, 0) + probability, 1.0)
        return [Guess(form, probability) for form, probability in written.items()] or [Guess("", 0.0)]


def _alternatives(inflector: "Inflector", given: Listing, query: Query, right: Sequence[str]) -> tuple[Guess, ...]:
    batch = Batch(inflector, given, _WIDTH)
    guesses = batch.candidates(query, *batch.find([query]))
    return tuple(guess for guess in guesses if guess.form not in right)[: _WIDTH - 1]
