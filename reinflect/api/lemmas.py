"""A lemma that is asked for, with all that the user and the dictionary know of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reinflect.api.doubts import Doubt
from reinflect.api.listing import Listing
from reinflect.api.slots import Bundle
from reinflect.api.words import Lemma, recase
from reinflect.core.evidence import evidence_column, is_label, with_labels
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import with_language
from reinflect.dictionary.lookup import Pattern
from reinflect.dictionary.words import part_of
from reinflect.grammar.words import Cell
from reinflect.system import Guess

if TYPE_CHECKING:
    from reinflect.api.inflection import Inflector


class Asked:
    """One lemma as one part of speech, for one batch. A `literal` one is taken just as it is, as in a shared task."""

    def __init__(self, inflector: "Inflector", given: Listing, text: str, part: str, literal: bool) -> None:
        self._inflector, self._given, self._part, self._literal = inflector, given, part, literal
        self.lemma = Lemma(text, text) if literal else inflector.spelling.lemma(text, part)
        self._given_rows = given.of(self.lemma) if given else []
        self._users_rows = self._given_rows + (inflector.overrides.of(self.lemma) if inflector.overrides else [])
        self._key, self._patterns = self._in_dictionary()
        self._is_users = any(part_of(listed.bundle.slot) == part for listed in self._users_rows)
        self.known = self._is_users or bool(self._patterns)
        if self._given_rows and not literal:
            self._patterns = self._agreeing_with_given()
        self._features = self._added_features()
        self._doubt: Doubt | None = None

    def _in_dictionary(self) -> tuple[str, list[Pattern]]:
        """The dictionary's spelling of the lemma, and its words of this part of speech."""
        dictionary, key = self._inflector.dictionary, nfc(self.lemma.plain)
        spellings = [key]
        if not (self._literal or key.islower()) and self._inflector.contents.source == "dictionary":
            spellings.append(key.lower())
        for spelling in spellings:
            if patterns := [pattern for pattern in dictionary.patterns(spelling) if pattern.pos == self._part]:
                return spelling, patterns
        if self._part in self._inflector.profile.hints:  # `niña` is filed as the feminine of `niño`
            for lemma, tags, _ in dictionary.readings(key):
                for pattern in dictionary.patterns(lemma):
                    if pattern.pos == self._part and tags == f"{next(iter(pattern.cells), '')};{pattern.gender}":
                        return lemma, [pattern]
        return key, []

    def _agreeing_with_given(self) -> list[Pattern]:
        """Given forms choose among homonyms. If a ready model has none with these forms, another word is meant."""
        key = self._inflector.spelling.key

        def agrees(pattern: Pattern) -> bool:
            cells = ((listed.form, pattern.forms(self._key, listed.bundle.slot)) for listed in self._given_rows)
            return all(key(form) in forms for form, forms in cells if forms)

        agreeing = list(filter(agrees, self._patterns))
        is_ready = self._inflector.profile.closed and self._inflector.contents.source == "dictionary"
        return agreeing if agreeing or is_ready else self._patterns

    def _added_features(self) -> str:
        """What follows the tags of each of the lemma's rows for the system: its labels, and the language."""
        inflector, added = self._inflector, ""
        if inflector.profile.evidence:
            given = {slot: label for _, (slot, _, _), label in self._given_rows if is_label(slot)}
            added = with_labels("", inflector.labels.get(self._key, {}) | given)
        return with_language(added, inflector.code) if inflector.code else added

    @property
    def doubt(self) -> Doubt:
        """What speaks against a lemma. A user who lists one of its forms vouches for it, if it is a single word."""
        if self._doubt is None:
            vouched = self.known and not self.lemma.refusal and " " not in self.lemma.plain
            trusted = self._literal or vouched or self._patterns
            self._doubt = Doubt() if trusted else self._inflector.doubts.about(self.lemma, self._part)
        return self._doubt

    def users_cell(self, bundle: Bundle) -> Cell | None:
        if not self._users_rows:
            return None
        if forms := self._given.forms(self.lemma, bundle):
            return Cell(tuple(forms), 1.0, "given")
        if forms := self._inflector.overrides.forms(self.lemma, bundle):
            return Cell(tuple(forms), 1.0, "override")
        return None

    def dictionary_cell(self, bundle: Bundle) -> Cell | None:
        """The attested forms, or the refusal of a gender that the word does not have."""
        if not self._patterns:
            return None
        pattern = self._patterns[0]
        if hint := self.stated_hint(bundle):
            pattern = next((own for own in self._patterns if own.gender == hint), pattern)
            if pattern.gender not in (hint, ""):
                genders = " or ".join(dict.fromkeys(own.gender for own in self._patterns))
                refusal = Cell((), 0.0, "none", error=f"{self.lemma.typed!r} is {genders}, not {hint}.")
                return None if self._given_rows else refusal
        forms = pattern.forms(self._key, bundle.slot)
        if forms is None:
            return None
        if self.lemma.typed != self._key and not self._literal:
            forms = [recase(form, self.lemma.typed) for form in forms]
        return Cell(tuple(forms), 1.0, self._inflector.contents.source)

    def stated_hint(self, bundle: Bundle) -> str:
        """The gender that was asked for. A treebank calls a neuter by the gender that it agrees in, so for a known
        word, or in a language with neuters, a token's gender counts only if the dictionary has such a word.
        """
        if bundle.token and bundle.hint and (self._patterns or "NEUT" in self._inflector.profile.hints[self._part]):
            return bundle.hint if any(pattern.gender == bundle.hint for pattern in self._patterns) else ""
        return bundle.hint

    def system_row(self, bundle: Bundle, literal_tags: str | None) -> Row:
        if literal_tags is not None:
            return Row(self.lemma.plain, "", literal_tags + self._features)
        profile, hint = self._inflector.profile, self.stated_hint(bundle)
        if not hint and self._patterns and self._patterns[0].gender in profile.hints.get(self._part, ()):
            hint = self._patterns[0].gender
        return Row(self.lemma.plain, "", Bundle(profile.base(bundle.slot)[1], hint).tags + self._features)

    def system_form(self, form: str, slot: str) -> str:
        """A form as the system writes it, which is without the particle of its slot."""
        if self._literal:
            return form
        return self._inflector.spelling.plain(form).removeprefix(self._inflector.profile.base(slot)[0])

    def known_rows(self) -> list[Row]:
        """The given forms, as evidence for the system."""
        profile, rows = self._inflector.profile, []
        for _, (slot, hint, _), form in self._given_rows:
            if not (is_label(slot) or (profile.closed and evidence_column(slot))):
                tags = Bundle(profile.base(slot)[1], hint).tags + self._features
                rows.append(Row(self.lemma.plain, self.system_form(form, slot), tags))
        return rows

    def written(self, guesses: Sequence[Guess], slot: str) -> list[Guess]:
        """The system's guesses without spaces at their ends, and with the slot's particle and the lemma's capitals."""
        prefix = self._inflector.profile.base(slot)[0]
        as_it_is = self._literal or self.lemma.typed.islower()
        if len(guesses) == 1 and as_it_is and not prefix and guesses[0].form == guesses[0].form.strip():
            return list(guesses)
        written: dict[str, float] = {}
        for form, probability in guesses:
            form = prefix + form.strip() if as_it_is else recase(prefix + form.strip(), self.lemma.typed)
            written[form] = min(written.get(form, 0) + probability, 1.0)
        return [Guess(form, probability) for form, probability in written.items()] or [Guess("", 0.0)]
