"""The object that `reinflect.load` and `reinflect.train` return."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reinflect.api.answers import Analysis, Answer, Table
from reinflect.api.extras import read_profile
from reinflect.api.hyphenation import Hyphenator, Margins
from reinflect.api.inflection import Inflector, Query
from reinflect.api.slots import part_of
from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row
from reinflect.core.tags import language as language_of
from reinflect.system import System

if TYPE_CHECKING:
    from reinflect.api.analysis import Analyzer


class Model:
    """Inflects, analyses and hyphenates. One model can serve several threads at once.

    `overrides` are rows that win over everything in the model; a row without tags is a `hy-phen-at-ed` word.
    `language` chooses one language of a model of several. `extras` replaces the data stored with the system.
    """

    def __init__(
        self,
        system: System,
        *,
        overrides: Iterable[Row] = (),
        language: str = "",
        extras: Mapping[str, Any] | None = None,
    ) -> None:
        self.system = system
        self._extras = getattr(system, "extras", {}) if extras is None else extras
        self._overrides = [Row(*row) for row in overrides]
        self.profile = read_profile(system, self._extras)
        codes = dict.fromkeys(map(language_of, self.profile.slots)) or {"": None}
        self.languages = [code for code in codes if code]
        if language and language not in (*codes, self.profile.language):
            raise ReinflectError(
                f"The model has no language {language!r}.{suggest(language, self.languages)} "
                f"It has: {', '.join(self.languages) or self.profile.language or 'one, without a code'}."
            )
        self._code = (
            language if language in codes else "" if "" in codes else next(iter(codes)) if len(codes) == 1 else None
        )
        if any(row.tags for row in self._overrides):
            self.inflector  # noqa: B018, faulty overrides are refused now and not at the first call

    @property
    def inflects(self) -> bool:
        kind = getattr(self.system, "kind", "inflection")
        return getattr(self.system, "inflector", kind == "inflection" or None) is not None

    @property
    def hyphenates(self) -> bool:
        return getattr(self.system, "hyphenator", not self.inflects or None) is not None

    @property
    def card(self) -> Mapping[str, Any]:
        """A ready model's sources, credits and licences."""
        return self.profile.card

    @cached_property
    def inflector(self) -> Inflector:
        if not self.inflects:
            raise ReinflectError("This model only hyphenates.")
        if self._code is None:
            raise ReinflectError(
                f"The model has several languages; choose one with --language: {', '.join(self.languages)}."
            )
        return Inflector(self.system, self.profile, self._code, [row for row in self._overrides if row.tags])

    @cached_property
    def _analyzer(self) -> "Analyzer":
        from reinflect.api.analysis import Analyzer

        return Analyzer(self.inflector, self._extras.get("statistics", {}).get(self._code))

    @cached_property
    def _hyphenator(self) -> Hyphenator:
        if not self.hyphenates:
            raise ReinflectError("This model does not hyphenate; `train --hyphenation` makes one that does.")

        def by_rows(words: list[str]) -> list[str]:
            return [guesses[0].form for guesses in self.system.predict([Row(word, "", "") for word in words])]

        listed = [row.form for row in self._overrides if not row.tags]
        return Hyphenator(getattr(self.system, "hyphenate", by_rows), self.profile, listed)

    def for_language(self, code: str) -> "Model":
        """The same model, speaking one of its `languages`."""
        return Model(self.system, overrides=self._overrides, language=code, extras=self._extras)

    def slots(self, tags: str = "") -> list[str]:
        """The bundles that the model knows: all of them, or those with every feature of `tags`, such as `V;IND`."""
        return [bundle.slot for bundle in self.inflector.slots.having(tags)]

    def inflect(self, lemma: str, tags: str, *, given: Mapping[str, str] | None = None) -> Answer:
        """One form. `given` maps tags to known forms of this lemma, which guide the network."""
        (answer,) = self.inflect_many([(lemma, tags)], known=_rows(lemma, given))
        if not answer.form and answer.source != "network":
            raise ReinflectError(f"{answer.lemma!r} has no form for {answer.tags}.")
        return answer

    def inflect_many(self, pairs: Iterable[tuple[str, str]], *, known: Iterable[Row] = ()) -> list[Answer]:
        """An answer for each lemma and tags, in batches. Where a word has no such form, the form is empty."""
        inflector = self.inflector
        given, queries = inflector.listing(known), (inflector.query(lemma, tags) for lemma, tags in pairs)
        return [answer for batch in batches(queries) for answer in inflector.answer(batch, given)]

    def table(self, lemma: str, pos: str = "", *, given: Mapping[str, str] | None = None) -> Table:
        """Every form of a lemma. `pos` is its part of speech, which is inferred if left out.

        More features narrow the table (`V;IND`) or give a hint (`N;FEM`).
        """
        inflector = self.inflector
        bundles = inflector.slots.having(pos)
        if not bundles:
            raise ReinflectError("This model lists no slots, so it needs the tags of one form.")
        known = inflector.listing(_rows(lemma, given))
        parts = list(dict.fromkeys(part_of(bundle.slot) for bundle in bundles))
        word = inflector.spelling.lemma(lemma)
        if len(parts) > 1:
            shown = [inflector.spelling.for_part(word, None).part] if not known else map(part_of, *known.values())
            parts = (
                [part for part in shown if part and part in parts][:1]
                or [part for part in parts if inflector.spelling.covers(word.plain, part)]
                or parts[:1]
            )
        part = parts[0] if len(parts) == 1 else self._analyzer.part(word, parts)
        word = inflector.spelling.for_part(word, part)
        inflector.spelling.check(word, part)
        queries = [Query(word, bundle) for bundle in bundles if part_of(bundle.slot) == part]
        return Table(word.typed, inflector.answer(queries, known), inflector.slots)

    def analyze(self, form: str) -> list[Analysis]:
        """The lemmas and tags from which the model generates `form`, the likeliest first."""
        return self.analyze_many([form])[0]

    def analyze_many(self, forms: Iterable[str]) -> list[list[Analysis]]:
        return self._analyzer.analyze(list(forms))

    def hyphenate(self, text: str, *, margins: Margins | None = None) -> list[str]:
        """The syllables of a word. Longer text is cut only inside its words, and the pieces join to the text again.

        `margins` gives line-break points instead, with at least so many letters before the first and after the last.
        """
        return self.hyphenate_many([text], margins=margins)[0]

    def hyphenate_many(self, texts: Iterable[str], *, margins: Margins | None = None) -> list[list[str]]:
        return self._hyphenator.split(list(texts), margins)

    def save(self, path: str | Path) -> None:
        """Write the model as one file, atomically. Overrides are not part of it."""
        self.system.save(Path(path))

    def __repr__(self) -> str:
        facts = [
            ", ".join(self.languages) or self.profile.language,
            f"{len(self.profile.slots)} slots" * self.inflects,
            "hyphenation" * self.hyphenates,
        ]
        return f"<Model: {'; '.join(filter(None, facts))}>"


def _rows(lemma: str, given: Mapping[str, str] | None) -> list[Row]:
    return [Row(lemma, form, tags) for tags, form in (given or {}).items()]
