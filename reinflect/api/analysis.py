"""From a form to its lemmas and tags: by the user's overrides, the dictionary, the grammar, or else by guessing."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reinflect.api.answers import Analysis, Readings
from reinflect.api.batch import Batch, Query
from reinflect.api.inflection import Inflector
from reinflect.api.slots import Bundle, Selection
from reinflect.api.words import recase
from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.dictionary.words import part_of
from reinflect.grammar.words import Reading

if TYPE_CHECKING:
    from reinflect.api.guessing import Guesser

_GUESSED_AT_ONCE = 2000  # forms, each of which makes several rows for the system
_BEHIND = 0.1  # what a later source's readings weigh together, against the last of an earlier one's
_NAME_ODDS = 10


class Analyzer:
    def __init__(self, inflector: Inflector) -> None:
        self._inflector = inflector
        self._whole = inflector.contents.source == "dictionary"  # the lists of version 0.2.0 have only some readings

    @cached_property
    def guesser(self) -> "Guesser":
        from reinflect.api.guessing import Guesser

        return Guesser(self._inflector)

    def analyze(self, forms: Sequence[str], pos: str = "") -> list[Readings]:
        wanted = self._inflector.slots.selection(pos)
        short_cut = self._whole and not self._inflector.overrides
        found = self._exact(forms, wanted if pos else None) if short_cut else [Readings() for _ in forms]
        places: dict[str, list[int]] = {}  # of the other forms, which a text repeats
        for place in [place for place, readings in enumerate(found) if not readings]:
            try:
                places.setdefault(self._inflector.spelling.typed(forms[place], "form"), []).append(place)
            except ReinflectError as error:
                found[place].error = str(error)
        for own in batches(places, _GUESSED_AT_ONCE) if places else ():
            for form, (readings, fault) in zip(own, self._sought(own, wanted), strict=True):
                for place in places[form]:
                    found[place] += readings
                    if fault:
                        found[place].error = fault
        return found

    def _exact(self, forms: Sequence[str], wanted: Selection | None) -> list[Readings]:
        """The dictionary's readings of forms that are written as it has them. Most words end here, so it is lean."""
        dictionary, new = self._inflector.dictionary, tuple.__new__
        try:
            links = dictionary.links_of(forms)
        except (TypeError, UnicodeError):  # the long way names the fault
            links = dictionary.links_of(form if isinstance(form, str) and form.isprintable() else "" for form in forms)
        found = [Readings() for _ in forms]
        for form, own, readings in zip(forms, links, found, strict=True):
            for head, start, end, tail, tags, share in own:
                readings.append(new(Analysis, (head + form[start:end] + tail, tags, share, "dictionary")))
        if wanted:
            return [_as_shares([own for own in readings if wanted(own.tags)]) for readings in found]
        return found

    def _sought(self, forms: Sequence[str], wanted: Selection) -> list[tuple[Readings, str]]:
        """The readings of each form, or why it is no word."""
        listed = {form: self._listed(form, wanted) for form in forms}
        faults = {form: self._fault(form) for form, readings in listed.items() if not readings}
        unknown = [form for form, own in listed.items() if not (own and self._whole) and not faults.get(form)]
        guessed = self.guesser.guess(list(map(self._inflector.spelling.key, unknown)), wanted) if unknown else []
        for form, guesses in zip(unknown, guessed, strict=True):
            listed[form] = _joined(listed[form], self._as_typed(guesses, form))
        return [(_as_shares(listed[form]), f"{form!r} {faults[form]}." if faults.get(form) else "") for form in forms]

    def _as_typed(self, guesses: list[Reading], typed: str) -> list[Reading]:
        """With the form's capitals. In a language of small letters, an unknown word with a capital is often a name."""
        if typed.islower():
            return guesses
        may_be_a_name = typed.istitle() and not self._inflector.profile.capitals
        readings = []
        for lemma, tags, weight, source in guesses:
            lemma = recase(lemma, typed)
            if may_be_a_name and lemma == typed and part_of(tags) == "N":
                weight *= _NAME_ODDS
            readings.append(Reading(lemma, tags, weight, source))
        return readings

    def _fault(self, form: str) -> str:
        """Why no lemma is guessed for a form. It may be a phrase, as `no riegues` is."""
        return self._inflector.doubts.not_a_word(self._inflector.spelling.key(form).replace(" ", "") or form)

    def _listed(self, typed: str, wanted: Selection) -> list[Reading]:
        inflector = self._inflector
        key = inflector.spelling.key(typed)
        readings = self._in_dictionary([key], typed, wanted)
        if not readings and not key.islower():
            readings = self._in_dictionary([key.lower()], typed, wanted)
        if not readings and inflector.grammar:
            readings = [
                own for own in inflector.grammar.analyze(typed, Batch(inflector), wanted.part) if wanted(own.tags)
            ]
        if not readings and self._whole:
            readings = self._in_dictionary(inflector.dictionary.forms_like(key), typed, wanted)
        if not inflector.overrides:
            return readings
        overrides = [own for own in self._overrides.get(key.lower(), ()) if wanted(own.tags)]
        return _joined(overrides, [own for own in readings if not self._is_overridden(own)])

    def _in_dictionary(self, spellings: Sequence[str], typed: str, wanted: Selection) -> list[Reading]:
        """The readings of several spellings are weighed by how common their words are."""
        dictionary, source = self._inflector.dictionary, self._inflector.contents.source
        found = []
        for spelling in spellings:
            readings = [reading for reading in dictionary.readings(spelling) if wanted(reading[1])]
            weight = 1.0
            if readings and len(spellings) > 1:
                weight += max((entry.frequency for entry in dictionary.entries(readings[0][0])), default=0)
            found += [Reading(recase(lemma, typed), tags, share * weight, source) for lemma, tags, share in readings]
        return _joined(found, []) if len(spellings) > 1 else found

    @cached_property
    def _overrides(self) -> dict[str, list[Reading]]:
        """The user's readings, by form. A row also fills the slots that are built on its own."""
        inflector = self._inflector
        built = inflector.profile.built
        queries = [
            Query(lemma, Bundle(slot, bundle.hint))
            for lemma, bundle, _ in inflector.overrides
            for slot in (bundle.slot, *(other for other, (_, base) in built.items() if base == bundle.slot))
        ]
        readings: dict[str, list[Reading]] = {}
        for query in dict.fromkeys(queries):
            word = inflector.spelling.lemma(query.lemma, part_of(query.bundle.slot))
            particle = inflector.profile.slot_particles.get(query.bundle.slot, "")
            for form in inflector.overrides.forms(word, query.bundle):
                key = inflector.spelling.key(form).lower()
                for spelling in {key, key.removeprefix(particle)}:
                    readings.setdefault(spelling, []).append(Reading(query.lemma, query.bundle.tags, 1, "override"))
        return readings

    def _is_overridden(self, reading: Reading) -> bool:
        inflector = self._inflector
        if reading.lemma not in inflector.overrides:
            return False
        try:
            bundle = inflector.slots.resolve(reading.tags)
        except ReinflectError:  # the dictionary has forms that fill no slot
            return False
        return bool(inflector.overrides.forms(inflector.spelling.lemma(reading.lemma, part_of(bundle.slot)), bundle))


def _joined(first: Iterable[Reading], later: Iterable[Reading]) -> list[Reading]:
    """The readings of two sources, each once and the likeliest first, with all of the first before the others."""
    readings: dict[tuple[str, str], Reading] = {}
    for reading in sorted(first, key=lambda reading: -reading.weight):
        readings.setdefault((reading.lemma, reading.tags), reading)
    new = sorted((own for own in later if (own.lemma, own.tags) not in readings), key=lambda own: -own.weight)
    room = _BEHIND * min((reading.weight for reading in readings.values()), default=1)
    total = sum(reading.weight for reading in new)
    scaled = (Reading(lemma, tags, room * weight / total, source) for lemma, tags, weight, source in new)
    return [*readings.values(), *scaled]


def _as_shares(readings: Sequence[Reading | Analysis]) -> Readings:
    total = sum(weight for _, _, weight, _ in readings)
    return Readings([Analysis(lemma, tags, weight / total, source) for lemma, tags, weight, source in readings])
