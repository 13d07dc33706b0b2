"""The object that `reinflect.load` and `reinflect.train` return."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from reinflect.api.answers import Analysis, Answer, Readings, Table
from reinflect.api.contents import Contents
from reinflect.api.inflection import Inflector
from reinflect.api.profile import Profile
from reinflect.api.systems import StoredSystem, file_bytes
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.evidence import evidence_column
from reinflect.core.rows import DataFrame, Row, Rows, as_rows
from reinflect.core.tags import language as language_of
from reinflect.dictionary.lookup import Dictionary
from reinflect.dictionary.words import Entry
from reinflect.system import Guess, Hyphenating, Kind, PairScorer, System, facts

if TYPE_CHECKING:
    from reinflect.api.analysis import Analyzer
    from reinflect.api.hyphenation import Hyphenator, Margins, Pieces

log = logging.getLogger(__name__)

_SEVERAL = 2


class Model:
    """Inflects, analyses and hyphenates. One model can serve several threads at once, and can be pickled.

    `overrides` are rows that win over everything in the model; a row without tags is a `hy-phen-at-ed` word.
    `language` chooses one language of a model of several.
    """

    def __init__(
        self,
        system: System | StoredSystem,
        contents: Contents | None = None,
        *,
        overrides: Rows = (),
        language: str = "",
    ) -> None:
        self._system = system
        self.contents = contents or Contents.from_system(self.system)
        self.profile = self.contents.profile
        self._overrides = as_rows(overrides)
        codes = list(dict.fromkeys(map(language_of, self.profile.slots))) or [""]
        self.languages = [code for code in codes if code]
        self._code = self._chosen_code(language, codes)
        if any(row.tags for row in self._overrides):
            self.inflector  # noqa: B018, faulty overrides are refused now and not at the first call

    @classmethod
    def trained(cls, system: System, rows: Sequence[Row], kind: Kind = "inflection") -> Self:
        """A system that has learnt from `rows`, which become its dictionary."""
        if kind == "hyphenation":
            return cls(system, Contents.from_words(rows))
        return cls(system, Contents.from_rows(Profile(), rows, facts(system).slots))

    def _chosen_code(self, language: str, codes: Sequence[str]) -> str | None:
        """The code that the system's tags carry, or `None` while one of several is still to be chosen."""
        if language in codes:
            return language
        if not language or language == self.profile.language:
            return codes[0] if len(codes) == 1 else None
        from reinflect.catalog.languages import language_code

        for code in codes:  # `es` is `spa`
            if language_code((code or self.profile.language).lower()) == language_code(language.lower()):
                return code
        fault = f"The model has no language {language!r}.{suggest(language, self.languages)}"
        if len(self.languages) < _SEVERAL:
            raise ReinflectError(f"{fault} It has: {', '.join(self.languages) or self.profile.language or 'no code'}.")
        log.warning(f"{fault} It answers by what {', '.join(self.languages)} share, which is often wrong.")
        return language

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self._system, self.contents, self._overrides, self._code or "")

    @property
    def system(self) -> System:
        return self._system.system if isinstance(self._system, StoredSystem) else self._system

    @property
    def inflects(self) -> bool:
        return "inflection" in self.contents.kinds

    @property
    def hyphenates(self) -> bool:
        return "hyphenation" in self.contents.kinds

    @property
    def card(self) -> Mapping[str, object]:
        """A ready or built model's sources, credits and licences."""
        return self.profile.card

    @property
    def dictionary(self) -> Dictionary:
        return self.inflector.dictionary

    @cached_property
    def inflector(self) -> Inflector:
        if not self.inflects:
            raise ReinflectError("This model only hyphenates.")
        if self._code is None:
            raise ReinflectError(
                f"The model has several languages; choose one with --language: {', '.join(self.languages)}."
            )
        return Inflector(self._system, self.contents, self._code, [row for row in self._overrides if row.tags])

    @cached_property
    def _analyzer(self) -> "Analyzer":
        from reinflect.api.analysis import Analyzer

        return Analyzer(self.inflector)

    @cached_property
    def _hyphenator(self) -> "Hyphenator":
        from reinflect.api.hyphenation import Hyphenator

        if not self.hyphenates:
            raise ReinflectError("This model does not hyphenate; `train --hyphenation` makes one that does.")
        return Hyphenator(self._split_words, self.profile, [row.form for row in self._overrides if not row.tags])

    def _split_words(self, words: list[str]) -> list[str]:
        if isinstance(self.system, Hyphenating):
            return self.system.hyphenate(words)
        return [guesses[0].form for guesses in self.system.predict([Row(word, "", "") for word in words])]

    def for_language(self, code: str) -> "Model":
        """The same model, speaking one of its `languages`. A model of several guesses at any other, and warns."""
        return Model(self._system, self.contents, overrides=self._overrides, language=code)

    def slots(self, tags: str = "") -> list[str]:
        """The bundles that the model knows: all of them, or those with every feature of `tags`, such as `V;IND`."""
        return [bundle.slot for bundle in self.inflector.slots.having(tags)]

    def lookup(self, lemma: str) -> list[Entry]:
        """The dictionary's words with this lemma, each with its part of speech, gender and frequency."""
        return self.inflector.entries(lemma)

    def attested(self) -> Iterator[Row]:
        """Every form in the dictionary, and its words' labels, the commonest lemmas first."""
        for paradigm in self.dictionary.paradigms():
            yield from (row for row in paradigm.rows() if row.tags in self.inflector.slots)
        for lemma, labels in self.inflector.labels.items():
            yield from (Row(lemma, label, tags) for tags, label in labels.items())

    def inflect(self, lemma: str, tags: str, *, given: Mapping[str, str] | None = None) -> Answer:
        """One form. `given` maps tags to known forms of this lemma, which guide the network."""
        inflector = self.inflector
        if not (given or inflector.overrides) and (answer := inflector.short_cut((lemma, tags), ())):
            return answer
        inflector.bundle(inflector.spelling.typed(lemma), tags)  # a batch would answer for faulty tags as best it can
        (answer,) = inflector.answer([(lemma, tags)], inflector.listing(self._given_rows(lemma, given)))
        if answer.error or (not answer.form and answer.source != "network"):
            raise ReinflectError(answer.error or f"{answer.lemma!r} has no form for {answer.tags}.")
        return answer

    def inflect_many(self, pairs: Iterable[Sequence[str]] | DataFrame, *, known: Rows = ()) -> list[Answer]:
        """An answer for each lemma and tags. Where there is no form it is empty, and `error` says why if it failed."""
        given = self.inflector.listing(_with_forms(known), lenient=True)
        return self.inflector.answer(as_rows(pairs) if isinstance(pairs, DataFrame) else pairs, given)

    def predict(self, rows: Rows, known: Rows = (), nbest: int = 1) -> list[list[Guess]]:
        """Up to `nbest` forms a row. A trained model takes lemmas and tags as they are, as in a shared task."""
        if not self.inflects:
            return self.system.predict([Row(row.lemma, "", "") for row in as_rows(rows)], (), nbest)
        return [guesses for guesses, _ in self.inflector.predict(as_rows(rows), _with_forms(known), nbest)]

    def score(self, rows: Rows, *, known: Rows = ()) -> list[float]:
        """The log-probability that the system gives each row's form, whatever the dictionary says, or else NaN."""
        inflector, system = self.inflector, self.system
        if not isinstance(system, PairScorer):
            raise ReinflectError("This model's system cannot score forms.")
        rows = as_rows(rows)
        pairs, evidence = inflector.system_pairs(rows, _with_forms(known))
        scores = dict(zip(pairs, system.score(list(pairs.values()), evidence) if pairs else (), strict=True))
        return [scores.get(place, math.nan) for place in range(len(rows))]

    def table(self, lemma: str, pos: str = "", *, given: Mapping[str, str] | None = None) -> Table:
        """Every form of a lemma. `pos` is its part of speech, which is looked up or inferred if left out.

        More features narrow the table (`V;IND`) or give a hint (`N;FEM`).
        """
        from reinflect.api.tables import whole_table

        known = self.inflector.listing(self._given_rows(lemma, given))
        return whole_table(self.inflector, lemma, pos, known, lambda *asked: self._analyzer.guesser.part(*asked))

    def analyze(self, form: str, pos: str = "") -> list[Analysis]:
        """The lemmas and tags of a form, the likeliest first. `pos` keeps those of one part of speech."""
        (readings,) = self._analyzer.analyze([form], pos)
        if readings.error:
            self.inflector.spelling.typed(form, "form")  # what is no word has no readings, but no text is an error
        return readings

    def analyze_many(self, forms: Iterable[str], pos: str = "") -> list[Readings]:
        """The readings of each form. Where there are none because the form is faulty, their `error` says why."""
        if isinstance(forms, str):
            raise ReinflectError("`analyze_many` takes a list of forms; `analyze` takes one.")
        return self._analyzer.analyze(list(forms), pos)

    def change(self, form: str, features: str) -> Answer:
        """The form of the same word that has these features, and keeps its others: `casas` and `SG` give `casa`."""
        from reinflect.api.changing import changed_form

        return changed_form(self.inflector, form, features, self.analyze)

    def hyphenate(self, text: str, *, margins: "Margins | None" = None) -> list[str]:
        """The syllables of a word. Longer text is cut only inside its words, and the pieces join to the text again.

        `margins` gives line-break points instead, with at least so many letters before the first and after the last.
        """
        (pieces,) = self.hyphenate_many([text], margins=margins)
        if pieces.error:
            raise ReinflectError(pieces.error)
        return pieces

    def hyphenate_many(self, texts: Iterable[str], *, margins: "Margins | None" = None) -> list["Pieces"]:
        """The pieces of each text. Where a text is faulty, their `error` says why."""
        return self._hyphenator.split(list(texts), margins)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write the model as one file, without its overrides. Only `force` replaces a file that is no model."""
        model_file.write_bytes(Path(path), file_bytes(self._system, self.contents.to_sections()), force)

    def export(self, path: str | Path, format: str = "unimorph", *, force: bool = False) -> None:
        """Write the attested forms, and no guess: as UniMorph's rows, or with `paralex` as a package in a folder."""
        from reinflect.formats.paralex import write_paralex
        from reinflect.formats.writing import write_unimorph

        if format not in ("unimorph", "paralex"):
            raise ReinflectError(f"The format is unimorph or paralex, not {format!r}.")
        rows = list(self.attested())
        if not rows:
            raise ReinflectError("This model holds no forms.")
        if format == "paralex":
            title = str(self.card.get("name") or Path(path).name)
            write_paralex(Path(path), rows, title=title, language=self._code or self.profile.language, force=force)
        else:
            write_unimorph(path, (row for row in rows if not evidence_column(row.tags)), force)

    def _given_rows(self, lemma: str, given: Mapping[str, str] | None) -> list[Row]:
        """A key is tags, or the name of a column of evidence in the training sheet."""
        columns = {evidence_column(tags).casefold(): tags for tags in self.profile.evidence}
        return [Row(lemma, form, columns.get(str(key).casefold(), key)) for key, form in (given or {}).items()]

    def __repr__(self) -> str:
        described = [", ".join(self.languages) or self.profile.language]
        if self.inflects:
            described.append(f"{len(self.profile.slots)} slots")
        if self.hyphenates:
            described.append("hyphenation")
        return f"<Model: {'; '.join(filter(None, described))}>"


def _restored(system: System | StoredSystem, contents: Contents, overrides: Sequence[Row], language: str) -> Model:
    return Model(system, contents, overrides=overrides, language=language)


def _with_forms(rows: Rows) -> list[Row]:
    return [row for row in as_rows(rows) if isinstance(row.form, str) and row.form.strip()]
