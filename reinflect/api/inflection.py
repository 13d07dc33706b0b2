"""Where a form comes from: the user's own forms, then the model's lists, then the network."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from reinflect.api.answers import Answer, Source
from reinflect.api.profile import Profile
from reinflect.api.slots import Bundle, Slots, part_of, without_language
from reinflect.api.words import Lemma, Spelling, check_length, recase
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import language, with_language
from reinflect.system import Guess, System

Listing = Mapping[str, Mapping[str, Sequence[str]]]
"""Forms by lemma (plain, in NFC) and tags."""

_GIVEN: Source = "given"
_WIDTH = 4  # of the search for alternatives


class Query(NamedTuple):
    """A request that has been checked, in the model's own spelling."""

    lemma: Lemma
    bundle: Bundle


class Listed(NamedTuple):
    forms: Sequence[str]
    source: Source


class Inflector:
    """A system and its profile, for one of its languages. Calls change nothing, so threads can share it."""

    def __init__(self, system: System, profile: Profile, code: str, overrides: Iterable[Row] = ()) -> None:
        self._system, self._code = system, code
        self.profile = profile
        self.spelling = Spelling(profile)
        own = [without_language(slot) for slot in profile.slots if language(slot) == code]
        self.slots = Slots(own, profile.hints, profile.closed)
        self._variants = {
            slot: [other for other in group if other != slot] for group in profile.variants for slot in group
        }
        self.overrides = self.listing(overrides)

    def query(self, lemma: str, tags: str) -> Query:
        bundle = self.slots.resolve(tags)
        part = part_of(bundle.slot)
        word = self.spelling.for_part(self.spelling.lemma(lemma), part)
        self.spelling.check(word, part)
        return Query(word, bundle)

    def listing(self, rows: Iterable[Row]) -> Listing:
        """A user's rows, checked and ready for look-up."""
        forms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for lemma, form, tags in rows:
            try:
                word, bundle = self.query(lemma, tags)
                check_length(form)
                if not form.strip():
                    raise ReinflectError("The form is empty.")
            except ReinflectError as error:
                raise ReinflectError(f"In the form given for {lemma[:40]!r}: {error}") from None
            forms[nfc(word.plain)][bundle.tags].append(self.spelling.tidy(form.strip()))
        return {lemma: dict(slots) for lemma, slots in forms.items()}

    @cached_property
    def training_rows(self) -> list[Row]:
        """The training forms that the file holds for this language."""
        known: Sequence[Row] = getattr(self._system, "known", ())
        return [Row(lemma, form, without_language(tags)) for lemma, form, tags in known if language(tags) == self._code]

    @cached_property
    def lists(self) -> list[tuple[Listing, Source]]:
        """What is looked up before the network is asked, in order."""
        attested: dict[str, dict[str, list[str]]] = {}
        for lemma, form, tags in self.training_rows:
            attested.setdefault(nfc(lemma), {}).setdefault(self.slots.spelled(tags), []).append(form)
        return [(self.overrides, "override"), (self.profile.exceptions, "exception"), (attested, "training")]

    def answer(self, queries: Sequence[Query], given: Listing | None = None) -> list[Answer]:
        """The answers, from one call of the network."""
        given = given or {}
        groups = list(map(self._with_variants, queries))
        listed = {cell: self._look_up(cell, given) for group in groups for cell in group}
        asked = [cell for cell, found in listed.items() if not found]
        guesses = dict(zip(asked, self._generate(asked, given), strict=True))

        def forms(cell: Query) -> list[str]:
            found = listed[cell]
            return [recase(form, cell.lemma.typed) for form in found.forms] if found else [guesses[cell][0].form]

        answers = []
        for query, group in zip(queries, groups, strict=True):
            own = forms(query) or [""]
            if len(own) + len(group) > 2 and own != [""]:
                own = list(dict.fromkeys(text for cell in group for text in forms(cell)))
            head, variants = (query.lemma.typed, query.bundle.slot, own[0]), tuple(own[1:])
            if found := listed[query]:
                answers.append(Answer(*head, 1.0, found.source, variants))
            else:
                search = partial(self._alternatives, query, given, tuple(own))
                answers.append(Answer(*head, guesses[query][0].probability, "network", variants, search))
        return answers

    def ranked(self, queries: Sequence[Query], given: Listing, nbest: int) -> list[list[Guess]]:
        """Up to `nbest` forms a query: the listed ones, or else the network's."""
        listed = [self._look_up(query, given) for query in queries]
        guesses = iter(
            self._generate([query for query, found in zip(queries, listed, strict=True) if not found], given, nbest)
        )
        return [
            [Guess(recase(form, query.lemma.typed), 1.0) for form in found.forms[:nbest] or [""]]
            if found
            else next(guesses)
            for query, found in zip(queries, listed, strict=True)
        ]

    def _with_variants(self, query: Query) -> tuple[Query, ...]:
        slots = self._variants.get(query.bundle.slot)
        return (query, *(Query(query.lemma, Bundle(slot, query.bundle.hint)) for slot in slots)) if slots else (query,)

    def _alternatives(self, query: Query, given: Listing, right: Sequence[str]) -> tuple[Guess, ...]:
        others = [guess for guess in self._generate([query], given, _WIDTH)[0] if guess.form not in right]
        return tuple(others[: _WIDTH - 1])

    def _base(self, slot: str) -> Sequence[str]:
        """The prefix that a slot adds, and the slot that it adds it to."""
        return self.profile.built.get(slot) or ("", slot)

    def _look_up(self, query: Query, given: Listing) -> Listed | None:
        lemma = nfc(query.lemma.plain)
        for listing, source in [(given, _GIVEN), *self.lists] if given else self.lists:
            if not (cells := listing.get(lemma)):
                continue
            slot, hint = query.bundle
            prefix, base = self._base(slot)
            for name in dict.fromkeys((slot, base)):
                forms = cells.get(Bundle(name, hint).tags, cells.get(name))
                if (
                    forms is None and not hint and source != "exception"
                ):  # the user's row holds with or without its hint
                    hinted = (Bundle(name, other).tags for other in self.profile.hints.get(part_of(name), ()))
                    forms = next((cells[tags] for tags in hinted if tags in cells), None)
                if forms is not None and name == slot and source != "exception":
                    return Listed(forms, source)
                if forms is not None:
                    return Listed([prefix + form.removeprefix(self._base(name)[0]) for form in forms], source)
        return None

    def _generate(self, queries: Sequence[Query], given: Listing, nbest: int = 1) -> list[list[Guess]]:
        """The network's guesses, whatever the lists say."""
        bases = {bundle: self._base(bundle.slot) for bundle in {query.bundle for query in queries}}
        asked = {bundle: Bundle(base, bundle.hint).tags for bundle, (_, base) in bases.items()}
        rows = [Row(lemma.plain, "", asked[bundle]) for lemma, bundle in queries]
        known = [
            self._evidence(lemma, form, tags)
            for lemma in (dict.fromkeys(row.lemma for row in rows) if given else ())
            for tags, forms in given.get(nfc(lemma), {}).items()
            for form in forms
        ]
        return [
            [Guess(recase(bases[bundle][0] + form, lemma.typed), chance) for form, chance in guesses]
            if bases[bundle][0] or not lemma.typed.islower()
            else guesses
            for (lemma, bundle), guesses in zip(queries, self.predict(rows, known, nbest), strict=True)
        ]

    def _evidence(self, lemma: str, form: str, tags: str) -> Row:
        slot, hint = self.slots.resolve(tags)
        prefix, base = self._base(slot)
        return Row(lemma, self.spelling.plain(form).removeprefix(prefix), Bundle(base, hint).tags)

    def predict(self, rows: Sequence[Row], known: Sequence[Row], nbest: int) -> list[list[Guess]]:
        """The system's own answers to rows as they are, in this language."""
        if self._code:
            rows, known = (
                [row._replace(tags=with_language(row.tags, self._code)) for row in part] for part in (rows, known)
            )
        return self._system.predict(rows, known, nbest) if rows else []
