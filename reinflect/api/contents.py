"""What a model holds beside its system: a profile, and each language's dictionary, labels and statistics."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from reinflect.api.profile import Profile
from reinflect.api.slots import Slots, without_language
from reinflect.api.words import Spelling
from reinflect.core.evidence import evidence_column, labels_by_lemma, without_labels
from reinflect.core.model_file import Sections
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.core.tags import language
from reinflect.dictionary.lookup import Dictionary
from reinflect.dictionary.words import Paradigm, paradigms_of, part_of
from reinflect.grammar.words import Source
from reinflect.system import Facts, Hyphenating, Kind, System, facts

if TYPE_CHECKING:
    from reinflect.api.statistics import Statistics


@dataclass(frozen=True)
class Contents:
    """The sections' names start with the code of their language, which is empty in a model of one."""

    profile: Profile
    kinds: Sequence[Kind]
    sections: Sections
    source: Source = "dictionary"  # what answers call the dictionary; files of version 0.2.0 had other names for it

    @classmethod
    def from_paradigms(
        cls,
        profile: Profile,
        paradigms: Iterable[Paradigm],
        shares: Mapping[str, float] | None = None,
        guessing_rows: Iterable[Row] | None = None,
        kinds: Sequence[Kind] = ("inflection", "hyphenation"),
    ) -> Self:
        """A ready model's. `shares` says how common each slot is. Unknown words are analysed by what `guessing_rows`
        show, which are all the paradigms' unless given.
        """
        from reinflect.api.statistics import count

        whole = [_with_built_cells(paradigm, profile) for paradigm in paradigms]
        if guessing_rows is None:
            slots = set(profile.slots)
            guessing_rows = (row for paradigm in whole for row in paradigm.rows() if row.tags in slots)
        return cls(profile, kinds, _sections("", profile, whole, count(guessing_rows), shares))

    @classmethod
    def from_rows(cls, profile: Profile, rows: Sequence[Row], slots: Sequence[str] = (), private: bool = False) -> Self:
        """A trained inflector's. `slots` are those that its system knows besides. A private one holds no word."""
        from reinflect.api.statistics import count, count_privately

        rows = [row for row in rows if row.form]
        named = [without_labels(tags) for tags in dict.fromkeys([*(row.tags for row in rows), *slots])]
        if not rows:  # it learnt from other languages alone
            named += map(without_language, list(named))
        real = [tags for tags in dict.fromkeys(named) if not evidence_column(tags)]
        columns = [without_language(tags) for tags in named if evidence_column(tags)]
        profile = replace(
            profile,
            slots=profile.slots or real,
            evidence=list(dict.fromkeys(columns)),
            capitals=profile.capitals or _has_capitals(row for row in rows if not evidence_column(row.tags)),
        )
        sections: dict[str, bytes | memoryview] = {}
        for code, own in _by_language(profile, rows).items():
            forms = [row for row in own if not evidence_column(row.tags)]
            sound = [row for row in forms if row.tags not in profile.colliding]
            normal = [Row(lemma, nfc(form), tags) for lemma, form, tags in forms]
            if private:
                sections |= _sections(code, profile, [], count_privately(normal))
            else:
                sections |= _sections(code, profile, paradigms_of(sound), count(normal))
                sections[f"{code}/labels"] = _packed(labels_by_lemma(own))
        return cls(profile, ("inflection",), sections)

    @classmethod
    def from_words(cls, rows: Iterable[Row]) -> Self:
        """A trained hyphenator's."""
        return cls(Profile(capitals=_has_capitals(rows)), ("hyphenation",), {})

    @classmethod
    def from_system(cls, system: System) -> Self:
        """For a file without sections, as version 0.2.0 wrote them: its training forms, or its lists of exceptions."""
        told = facts(system)
        stored = dict(told.extras.get("profile", {}))
        exceptions, parts = stored.pop("exceptions", {}), stored.pop("parts", {})
        profile = Profile.from_json(stored)
        contents = cls.from_rows(replace(profile, slots=profile.slots or list(told.slots)), told.known)
        sections = dict(contents.sections)
        if exceptions or parts:
            sections |= _sections("", profile, _listed_paradigms(profile, exceptions, parts), ({}, {}))
        for code, texts in told.extras.get("statistics", {}).items():
            sections[f"{code}/statistics"] = f"[{texts['rules']},{texts['letters']}]".encode()
        source: Source = "exception" if exceptions else "training"
        return cls(contents.profile, _kinds(system, told), sections, source)

    @classmethod
    def from_sections(cls, sections: Sections) -> Self:
        stored = json.loads(bytes(sections["profile"]))
        return cls(Profile.from_json(stored["profile"]), stored["kinds"], sections, stored["source"])

    def to_sections(self) -> dict[str, bytes]:
        described = {"profile": self.profile.to_json(), "kinds": self.kinds, "source": self.source}
        sections = {name: bytes(data) for name, data in self.sections.items()}
        return sections | {"profile": json.dumps(described, ensure_ascii=False).encode()}

    def __reduce__(self) -> tuple[object, ...]:
        return Contents.from_sections, (self.to_sections(),)

    def dictionary(self, code: str) -> Dictionary:
        start = f"{code}/dictionary/"
        own = {name.removeprefix(start): data for name, data in self.sections.items() if name.startswith(start)}
        return Dictionary(own) if own else _dictionary(Profile(), [], None)

    def statistics(self, code: str) -> "Statistics":
        from reinflect.api.statistics import Statistics

        return Statistics(*self._unpacked(f"{code}/statistics") or ({}, {}))

    def labels(self, code: str) -> dict[str, dict[str, str]]:
        """By lemma, what a sheet's class or gender columns said."""
        return self._unpacked(f"{code}/labels") or {}

    def _unpacked(self, name: str) -> Any:
        data = bytes(self.sections.get(name, b"[]"))
        return json.loads(data if data.startswith(b"[") else zlib.decompress(data))


def _has_capitals(rows: Iterable[Row]) -> bool:
    text = "".join(row.lemma + row.form for row in rows)
    return text != text.lower()


def _packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def _sections(
    code: str,
    profile: Profile,
    paradigms: Iterable[Paradigm],
    statistics: tuple[object, object],
    shares: Mapping[str, float] | None = None,
) -> dict[str, bytes | memoryview]:
    dictionary = _dictionary(profile, paradigms, shares)
    sections = {f"{code}/dictionary/{name}": data for name, data in dictionary.sections.items()}
    return sections | {f"{code}/statistics": _packed(statistics)}


def _dictionary(profile: Profile, paradigms: Iterable[Paradigm], shares: Mapping[str, float] | None) -> Dictionary:
    from reinflect.dictionary.building import build_dictionary

    return build_dictionary(paradigms, shares, profile.slot_particles)


def _by_language(profile: Profile, rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Each language's rows, with lemmas in NFC and each bundle spelled one way."""
    spelled = Slots(profile.slots, {}, closed=False).spelled
    plain = Spelling(profile).key
    by_code: dict[str, list[Row]] = {}
    for lemma, form, tags in rows:
        by_code.setdefault(language(tags), []).append(Row(plain(lemma), form, without_language(spelled(tags))))
    return by_code


def _with_built_cells(paradigm: Paradigm, profile: Profile) -> Paradigm:
    built = {
        slot: [prefix + form.removeprefix(profile.base(base)[0]) for form in paradigm.cells[base]]
        for slot, (prefix, base) in profile.built.items()
        if base in paradigm.cells and slot not in paradigm.cells
    }
    if not built:
        return paradigm
    cells = {**paradigm.cells, **built}
    return replace(paradigm, cells={slot: cells[slot] for slot in (*profile.slots, *cells) if slot in cells})


def _listed_paradigms(
    profile: Profile, exceptions: Mapping[str, Mapping[str, list[str]]], parts: Mapping[str, str]
) -> list[Paradigm]:
    """The exceptions of a profile of format 1. Those whose tags have a gender make a second word."""
    slots = Slots(profile.slots, profile.hints, closed=False)
    tables: dict[tuple[str, str, str], dict[str, list[str]]] = {(lemma, part, ""): {} for lemma, part in parts.items()}
    for lemma, cells in exceptions.items():
        bundles = {tags: (tags, "") if tags in profile.slots else slots.resolve(tags)[:2] for tags in cells}
        for tags, (slot, hint) in sorted(bundles.items(), key=lambda pair: pair[1][1]):
            usual = tables.setdefault((lemma, part_of(slot), ""), {})
            prefix = profile.base(slot)[0]
            forms = [prefix + form.removeprefix(prefix) for form in cells[tags]]
            tables.setdefault((lemma, part_of(slot), hint), dict(usual))[slot] = forms
    paradigms = (Paradigm(lemma, part, cells, hint) for (lemma, part, hint), cells in tables.items())
    return [_with_built_cells(paradigm, profile) for paradigm in paradigms]


def _kinds(system: System, told: Facts) -> tuple[Kind, ...]:
    if told.kind:
        return (told.kind,)
    return ("inflection", "hyphenation") if isinstance(system, Hyphenating) else ("inflection",)
