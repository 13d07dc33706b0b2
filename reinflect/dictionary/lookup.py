"""The dictionary as it is stored and searched.

One trie numbers the lemmas and another the forms. A word is stored as the edits that make its forms from its lemma, and
a form as the edits that lead back to its lemmas. Words of one inflection class share these, so each is stored once.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import count, islice
from typing import Any, NamedTuple

from marisa_trie import Trie

from reinflect.core.model_file import Sections
from reinflect.core.tables import bare_letters
from reinflect.dictionary.words import Entry, Paradigm

Edit = tuple[str, int, int | None, str]
"""A word made from another: `head + word[start:end] + tail`."""

Link = tuple[str, int, int | None, str, str, float]
"""The edit from a form to one of its lemmas, the tags, and that reading's share of the form's uses."""

WEIGHT_STEP = 1.2
"""Weights are stored as whole powers of this, so that more forms share their links."""

_MOST_SPELLINGS = 64
_parse = json.JSONDecoder().raw_decode


class Pattern(NamedTuple):
    """An inflection class."""

    pos: str
    gender: str
    cells: Mapping[str, Sequence[Edit]]

    def forms(self, lemma: str, slot: str) -> list[str] | None:
        """`None` where the cell is not attested, and no forms where it does not exist."""
        edits = self.cells.get(slot)
        return None if edits is None else [head + lemma[start:end] + tail for head, start, end, tail in edits]


class _Column:
    """A JSON value for each number. Equal values are stored once, in a trie."""

    def __init__(self, sections: Sections, name: str) -> None:
        self._values = Trie().frombytes(bytes(sections[f"{name}.values"]))
        places = memoryview(sections[f"{name}.places"])
        self.places = places.cast("H") if len(self._values) <= 1 << 16 else places.cast("I")

    def __getitem__(self, number: int) -> Any:
        return _parse(self._values.restore_key(self.places[number]))[0]


class Dictionary:
    """Attested tables by lemma and by form. Each part is opened on first use, and threads can share it."""

    def __init__(self, sections: Sections) -> None:
        self.sections = sections
        self._lemmas = Trie().frombytes(bytes(sections["lemmas"]))
        self._classes, self._patterns = _Column(sections, "classes"), _Column(sections, "patterns")
        self._read_patterns: dict[int, tuple[Pattern, ...]] = {}
        self._read_links: dict[int, tuple[Link, ...]] = {}
        self._pattern = lru_cache(maxsize=None)(lambda number: Pattern(*self._patterns[number]))
        self._letters_like = lru_cache(maxsize=1 << 12)(self._letters_for)

    def __reduce__(self) -> tuple[type, tuple[dict[str, bytes]]]:
        return Dictionary, ({name: bytes(data) for name, data in self.sections.items()},)

    def __len__(self) -> int:
        """The number of lemmas."""
        return len(self._lemmas)

    @cached_property
    def _forms(self) -> Trie:
        return Trie().frombytes(bytes(self.sections["forms"]))

    @cached_property
    def _links(self) -> _Column:
        return _Column(self.sections, "links")

    @cached_property
    def _frequencies(self) -> _Column:
        return _Column(self.sections, "frequencies")

    @cached_property
    def letters(self) -> dict[str, list[str]]:
        """The dictionary's letters, by what is left of them without case and accents."""
        letters: dict[str, list[str]] = {}
        for letter in str(self.sections["letters"], "utf-8"):
            letters.setdefault(bare_letters(letter), []).append(letter)
        return letters

    def patterns(self, lemma: str) -> tuple[Pattern, ...]:
        """The classes of the words that have this lemma, the usual word first."""
        number = self._lemmas.get(lemma)
        if number is None:
            return ()
        place = self._classes.places[number]
        if place not in self._read_patterns:
            self._read_patterns[place] = tuple(map(self._pattern, self._classes[number]))
        return self._read_patterns[place]

    def entries(self, lemma: str) -> list[Entry]:
        patterns = self.patterns(lemma)
        frequencies = self._frequencies[self._lemmas[lemma]] if patterns else []
        return [Entry(lemma, pos, gender, rate) for (pos, gender, _), rate in zip(patterns, frequencies, strict=True)]

    def paradigms(self) -> Iterator[Paradigm]:
        """Every word with its forms, the commonest lemmas first."""
        for lemma in self._by_frequency:
            for entry, pattern in zip(self.entries(lemma), self.patterns(lemma), strict=True):
                cells = {slot: pattern.forms(lemma, slot) or [] for slot in pattern.cells}
                yield Paradigm(lemma, entry.pos, cells, entry.gender, entry.frequency)

    def examples(self, slot: str, most: int) -> list[tuple[str, str]]:
        """The commonest lemmas that have a form in a slot, each with that form."""
        pairs = (
            (lemma, form)
            for lemma in self._by_frequency
            for pattern in self.patterns(lemma)
            for form in pattern.forms(lemma, slot) or ()
        )
        return list(islice(pairs, most))

    @cached_property
    def _by_frequency(self) -> list[str]:
        places = self._frequencies.places
        rates = {place: max(self._frequencies[number]) for place, number in dict(zip(places, count())).items()}
        return sorted(self._lemmas.keys(), key=lambda lemma: (-rates[places[self._lemmas[lemma]]], lemma))

    def links(self, form: str) -> Sequence[Link]:
        """The ways from a form back to its lemmas, the commonest first."""
        number = self._forms.get(form)
        if number is None:
            return ()
        return self._read_links.get(self._links.places[number]) or self._decoded_links(number)

    def links_of(self, forms: Iterable[str]) -> list[Sequence[Link]]:
        """The `links` of many forms, without a call for each."""
        read, places, decoded = self._read_links.get, self._links.places, self._decoded_links
        numbers = map(self._forms.get, forms)
        return [() if number is None else read(places[number]) or decoded(number) for number in numbers]

    def _decoded_links(self, number: int) -> Sequence[Link]:
        stored, total = self._links[number], 0.0
        for link in stored:
            link[5] = weight = WEIGHT_STEP ** link[5]
            total += weight
        for link in stored:
            link[5] /= total
        links = self._read_links[self._links.places[number]] = tuple(map(tuple, stored))
        return links

    def readings(self, form: str) -> list[tuple[str, str, float]]:
        """The lemmas and tags of a form, the commonest first, each with its share of the form's uses."""
        return [
            (head + form[start:end] + tail, tags, share) for head, start, end, tail, tags, share in self.links(form)
        ]

    def lemmas_like(self, word: str) -> list[str]:
        """The other lemmas that a word can stand for, if it was typed without accents or in another case."""
        return self._spellings(self._lemmas, word)

    def forms_like(self, word: str) -> list[str]:
        """As `lemmas_like`, for forms."""
        return self._spellings(self._forms, word)

    def _spellings(self, trie: Trie, word: str) -> list[str]:
        """Walk down the trie, trying each letter with every accent. An accent that was typed stays."""
        starts = [""]
        for typed in word:
            longer = [start + letter for start in starts for letter in self._letters_like(typed)]
            starts = [start for start in longer if next(trie.iterkeys(start), None)][:_MOST_SPELLINGS]
            if not starts:
                return []
        return sorted(spelling for spelling in starts if spelling != word and spelling in trie)

    def _letters_for(self, typed: str) -> Collection[str]:
        bare = bare_letters(typed)
        return self.letters.get(bare, ()) if bare == typed.casefold() else {typed, typed.lower(), typed.upper()}
