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
from reinflect.api.tokens import exact_cell, for_word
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

    def bundle(self, lemma: str, tags: str) -> Bundle:
        """The slot that tags mean for a lemma, or a cell that it has outside the tables, as an auxiliary does."""
        if not (self.profile.closed and isinstance(tags, str)):
            return self.slots.resolve(tags)
        key = self.spelling.key(lemma)
        patterns = self.dictionary.patterns(key)
        if is_universal(tags):
            inherent = [feature for feature, lemmas in self.profile.inherent.items() if key in lemmas]
            tags = for_word(tags, {pattern.pos for pattern in patterns}, inherent)
        try:
            return self.slots.resolve(tags)
        except ReinflectError:
            if cell := exact_cell((slot for pattern in patterns for slot in pattern.cells), tags):
                return Bundle(cell)
            raise

    def listing(self, rows: Iterable[Row], lenient: bool = False) -> Listing:
        """The user's rows. A `lenient` listing of a trained model takes features that the model never saw."""
        return Listing(rows, self.profile, self._lenient_bundle if lenient else self.slots.resolve)

    def answer(self, pairs: Iterable[Sequence[str]], given: Listing) -> list[Answer]:
        """An answer for each lemma and tags, as people write them. A faulty pair gets one with the reason."""
        answers: list[Answer] = []
        listings = [listing for listing in (given, self.overrides) if listing]
        for own in batches(pairs, together=lambda pair: pair[:1] if isinstance(pair, Sequence) else None):
            found = [self.short_cut(pair, listings) for pair in own]
            others = iter(self._answer([pair for pair, answer in zip(own, found, strict=True) if not answer], given))
            answers += [answer or next(others) for answer in found]
        return answers

    def short_cut(self, pair: Sequence[str], listings: Sequence[Listing]) -> Answer | None:
        """The path's commonest case, without a batch: a lemma that only the dictionary has, spelled as it is there."""
        try:
            lemma, bundle = pair[0], self.slots.resolve(pair[-1])
            if listings and any(lemma in listing for listing in listings):
                return None
            forms = self.attested(lemma, bundle)
            if not forms and self.dictionary.patterns(lemma):
                forms = self._derived(lemma, bundle)
            elif not forms and not listings:
                forms = self._reflexive(lemma, bundle)
        except (ValueError, TypeError, LookupError, AttributeError):  # the long way names the fault
            return None
        return Answer(lemma, bundle[0], forms[0], 1.0, self.contents.source, forms[1:]) if forms else None

    def attested(self, lemma: str, bundle: Bundle) -> tuple[str, ...]:
        """The dictionary's forms for the usual word of a lemma, if they are the whole answer, and else none."""
        slot, hint, token = bundle
        part = part_of(slot)
        for pattern in self.dictionary.patterns(lemma):
            if pattern.pos == part:
                break
        else:
            return ()
        if (hint and hint != pattern.gender) or (token and slot in self.profile.built):
            return ()
        edits = pattern.cells.get(slot, ())
        if len(edits) == 1 and slot not in self.variants:
            head, start, end, tail = edits[0]
            return (head + lemma[start:end] + tail,)
        cells = [pattern.forms(lemma, own) or () for own in (slot, *self.variants.get(slot, ()))]
        return tuple(dict.fromkeys(form for forms in cells for form in forms)) if all(cells) else ()

    def _derived(self, lemma: str, bundle: Bundle) -> tuple[str, ...]:
        """The forms that the grammar makes of an attested one, such as a compound tense."""
        if not self.grammar or bundle.hint or bundle.token or bundle.slot in self.variants:
            return ()
        for pattern in self.dictionary.patterns(lemma):
            if bundle.slot in pattern.cells:
                return ()
        return tuple(self.grammar.derive(bundle.slot, lambda slot: self.attested(lemma, Bundle(slot))))

    def _reflexive(self, lemma: str, bundle: Bundle) -> tuple[str, ...]:
        if not self.grammar or bundle.hint or bundle.token:
            return ()

        def plain(verb: str) -> tuple[str, ...]:
            return self.attested(verb, bundle) or self._derived(verb, bundle)

        return tuple(self.grammar.reflexive(lemma, bundle.slot, plain))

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
            return Query(typed, self.bundle(typed, tags)), ""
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
            return Query(typed, self.bundle(typed, tags))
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
