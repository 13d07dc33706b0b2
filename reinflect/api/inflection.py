"""One language of a model: its parts, and how rows of any kind become queries for the answering path."""

from collections.abc import Iterable, Sequence, Sized
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from reinflect.api.answers import Answer
from reinflect.api.batch import Batch, Query
from reinflect.api.contents import Contents
from reinflect.api.doubts import Doubts
from reinflect.api.listing import Listing
from reinflect.api.slots import Bundle, Slots, without_language
from reinflect.api.systems import StoredSystem
from reinflect.api.words import Spelling
from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import features, language
from reinflect.dictionary.words import Entry, part_of
from reinflect.formats.conllu import is_universal, unimorph_tags
from reinflect.system import Guess, System

if TYPE_CHECKING:
    from reinflect.grammar.language import Grammar
    from reinflect.rules.precedents import Precedent, Precedents

_PRECEDENTS = 5000  # the commonest words of a slot, among which those that a guess follows are sought


class Inflector:
    """One language of a model. Calls change nothing, so threads can share it."""

    def __init__(self, system: System | StoredSystem, contents: Contents, code: str, overrides: Sequence[Row]) -> None:
        self._system, self.contents, self.code = system, contents, code
        self.profile = profile = contents.profile
        self.spelling = Spelling(profile)
        own = [slot for slot in profile.slots if language(slot) == code] or profile.slots
        self.slots = Slots([without_language(slot) for slot in own], profile.hints, profile.closed)
        self.dictionary = contents.dictionary(code)
        self.doubts = Doubts(profile, self.dictionary, whole=contents.source == "dictionary")
        self.variants = {slot: [other for other in own if other != slot] for own in profile.variants for slot in own}
        self.overrides = self.listing(overrides)
        self.nothing_given = self.listing(())
        self._literal = lru_cache(maxsize=1 << 14)(self._literal_slot)
        self._precedents = lru_cache(maxsize=None)(self._precedents_of)

    @property
    def system(self) -> System:
        return self._system.system if isinstance(self._system, StoredSystem) else self._system

    @cached_property
    def grammar(self) -> "Grammar | None":
        if not self.profile.grammar:
            return None
        from reinflect.grammar.language import Grammar

        return Grammar(self.profile.grammar)

    @cached_property
    def labels(self) -> dict[str, dict[str, str]]:
        return self.contents.labels(self.code)

    def listing(self, rows: Iterable[Row], lenient: bool = False) -> Listing:
        """The user's rows. A `lenient` listing of a trained model takes features that the model never saw."""
        return Listing(rows, self.profile, self._lenient_bundle if lenient else self.slots.resolve)

    def answer(self, pairs: Iterable[Sequence[str]], given: Listing) -> list[Answer]:
        """An answer for each lemma and tags, as people write them. A faulty pair gets one with the reason."""
        answers: list[Answer] = []
        for pairs_of_batch in batches(pairs):
            found = [self._short_cut(pair, given) for pair in pairs_of_batch]
            others = [place for place, answer in enumerate(found) if answer is None]
            for place, answer in zip(others, self._answer([pairs_of_batch[at] for at in others], given), strict=True):
                found[place] = answer
            answers += filter(None, found)
        return answers

    def _short_cut(self, pair: Sequence[str], given: Listing) -> Answer | None:
        try:
            lemma = pair[0]
            if (given or self.overrides) and (lemma in given or lemma in self.overrides):
                return None
            return self.attested(lemma, self.slots.resolve(pair[-1]))
        except (ValueError, TypeError, LookupError, AttributeError):  # the long way names the fault
            return None

    def _answer(self, pairs: Sequence[Sequence[str]], given: Listing) -> list[Answer]:
        if not pairs:
            return []
        queries: dict[int, Query] = {}
        remarks: dict[int, str] = {}
        for place, pair in enumerate(pairs):
            try:
                queries[place], remarks[place] = self._query(*_lemma_and_tags(pair))
            except ReinflectError as error:
                remarks[place] = str(error)
        answers = dict(zip(queries, Batch(self, given).answers(list(queries.values())), strict=True))
        for place, answer in answers.items():
            answer.note = remarks[place] or answer.note
        return [answers.get(place) or _refused(pair, remarks[place]) for place, pair in enumerate(pairs)]

    def _query(self, lemma: str, tags: str) -> tuple[Query, str]:
        """With a remark, where a trained model answers for tags that are not its own."""
        typed = self.spelling.typed(lemma)
        try:
            return Query(typed, self.slots.resolve(tags)), ""
        except ReinflectError as error:
            if self.profile.closed or not isinstance(tags, str) or not features(tags):
                raise
            return self._row_query(typed, tags), f"{error} It is answered all the same."

    def predict(self, rows: Sequence[Row], known: Iterable[Row], nbest: int = 1) -> list[tuple[list[Guess], str]]:
        """The candidates for each row of a file, and the reason if it cannot be answered."""
        queries, faults = self._row_queries(rows)
        batch = Batch(self, self._row_listing(known), nbest)
        cells = batch.find(list(queries.values()))
        answered = iter(
            zip(map(batch.candidates, queries.values(), cells), (cell.error for cell in cells), strict=True)
        )
        return [([Guess("", 0.0)], faults[place]) if place in faults else next(answered) for place in range(len(rows))]

    def system_pairs(self, rows: Sequence[Row], known: Iterable[Row]) -> tuple[dict[int, Row], list[Row]]:
        """The sound rows by their places, with their forms as the system writes them, and the known forms."""
        queries, forms = self._row_queries(rows)[0], {}
        for place in queries:
            with suppress(ReinflectError):
                forms[place] = self.spelling.typed(rows[place].form, "form")
        batch = Batch(self, self._row_listing(known))
        pairs, evidence = batch.system_rows([queries[place] for place in forms], list(forms.values()))
        return dict(zip(forms, pairs, strict=True)), evidence

    def _row_queries(self, rows: Sequence[Row]) -> tuple[dict[int, Query], dict[int, str]]:
        queries, faults = {}, {}
        for place, (lemma, _, tags) in enumerate(rows):
            try:
                queries[place] = self._row_query(lemma, tags)
            except ReinflectError as error:
                faults[place] = str(error)
        return queries, faults

    def _row_query(self, lemma: str, tags: str) -> Query:
        """A trained model takes a row as it is, whatever its features."""
        typed = self.spelling.typed(lemma)
        if self.profile.closed or not isinstance(tags, str):
            return Query(typed, self.slots.resolve(tags))
        return Query(lemma, *self._literal(tags))

    def _literal_slot(self, tags: str) -> tuple[Bundle, str]:
        """Where to look a row up, and the tags that the system gets for it."""
        if tags in self.slots or not is_universal(tags):
            return Bundle(self.slots.spelled(tags)), tags
        bundle = self._lenient_bundle(tags)
        return bundle, bundle.tags

    def _row_listing(self, known: Iterable[Row]) -> Listing:
        if self.profile.closed:
            return self.listing(known)
        return Listing(known, self.profile, lambda tags: self._literal(tags)[0], exact=True)

    def _lenient_bundle(self, tags: str) -> Bundle:
        try:
            return self.slots.resolve(tags, quietly=True)
        except ReinflectError:
            if self.profile.closed or not isinstance(tags, str):
                raise
            return Bundle(unimorph_tags(tags))

    def entries(self, lemma: str) -> list[Entry]:
        """The dictionary's words with a lemma as it was typed."""
        key = nfc(self.spelling.lemma(self.spelling.typed(lemma), None).plain)
        entries = self.dictionary.entries(key) or self.dictionary.entries(key.lower())
        if not self.profile.evidence:
            return entries
        labels = {evidence_column(tags): label for tags, label in self.labels.get(key, {}).items()}
        gender = next((label for column, label in labels.items() if column.casefold() == "gender"), "")
        return [entry._replace(gender=entry.gender or gender, labels=labels) for entry in entries]

    def attested(self, lemma: str, bundle: Bundle) -> Answer | None:
        """A short cut through the path, for its commonest case: a lemma of the dictionary with one form in the slot."""
        slot, hint, token = bundle
        patterns = self.dictionary.patterns(lemma)
        if not patterns or slot in self.variants or (token and slot in self.profile.built):
            return None
        pattern = patterns[0]
        if slot not in pattern.cells:
            pattern = next((own for own in patterns if own.pos == part_of(slot)), pattern)
        edits = pattern.cells.get(slot, ())
        if len(edits) != 1 or (hint and hint != pattern.gender):
            return None
        head, start, end, tail = edits[0]
        return Answer(lemma, slot, head + lemma[start:end] + tail, 1.0, self.contents.source)

    def precedents(self, lemma: str, slot: str, form: str) -> tuple["Precedent", ...]:
        return self._precedents(slot).of(self.spelling.key(lemma), self.spelling.key(form))

    def _precedents_of(self, slot: str) -> "Precedents":
        from reinflect.rules.precedents import Precedents

        return Precedents(self.dictionary.examples(slot, _PRECEDENTS))


def _lemma_and_tags(pair: Sequence[str]) -> tuple[str, str]:
    """A row with a form between the two serves too."""
    if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) not in (2, 3):
        raise ReinflectError(f"Expected a lemma and tags, not {pair!r:.60}.")
    lemma, *_, tags = pair
    return lemma, tags


def _refused(pair: Sequence[str], error: str) -> Answer:
    lemma, tags = "", ""
    with suppress(ReinflectError):
        lemma, tags = (text if isinstance(text, str) else "" for text in _lemma_and_tags(pair))
    return Answer(lemma, tags, "", 0.0, "none", known=False, error=error)
