"""What is wrong with a lemma that the dictionary lacks, and what the user may have meant."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from reinflect.api.profile import Profile
from reinflect.api.words import Lemma
from reinflect.core.tables import bare_letters, nfc
from reinflect.dictionary.lookup import Dictionary
from reinflect.dictionary.words import part_of

_JOINERS = "-'’\u200c\u200d"
_NAMES = {"V": "a verb", "N": "a noun", "ADJ": "an adjective", "ADV": "an adverb", "ADP": "a preposition"}


class Doubt(NamedTuple):
    """A reason to refuse a lemma, or a remark to go with its answer, or neither."""

    error: str = ""
    note: str = ""


class Doubts:
    """A ready model's dictionary is large enough to refuse by. That of any other model only gives rise to remarks."""

    def __init__(self, profile: Profile, dictionary: Dictionary, whole: bool) -> None:
        """`whole` says that the dictionary has all the model's words, and not just its exceptions."""
        self._profile, self._dictionary, self._whole = profile, dictionary, whole

    def about(self, lemma: Lemma, part: str) -> Doubt:
        word = nfc(lemma.plain)
        if fault := self.not_a_word(word):
            return Doubt(f"{lemma.typed!r} {fault}.")
        if lemma.refusal:
            return Doubt(lemma.refusal)
        mistake = self._mistake(word, part) if self._whole else ""
        if not self.has_an_ending_of(word, part):
            endings = ", -".join(self._profile.endings[part])
            fault = f"is not a lemma for {part}, which ends in -{endings}; `analyze` finds a form's lemma."
            return Doubt(f"{lemma.typed!r} {mistake or fault}")
        if mistake and self._profile.closed:
            return Doubt(f"{lemma.typed!r} {mistake} To inflect it all the same, give one of its forms with --given.")
        if mistake:
            return Doubt(note=f"{lemma.typed!r} {mistake}")
        if self._whole and (others := self._parts(word)):
            return Doubt(note=f"{lemma.typed!r} is known only as {_named(others)}.")
        return Doubt()

    def has_an_ending_of(self, word: str, part: str) -> bool:
        endings = self._profile.endings.get(part)
        return not endings or word.endswith(tuple(endings))

    def not_a_word(self, word: str) -> str:
        """Why a model of a named language takes something for no word of it. Another model reads any symbols."""
        if not self._profile.language:
            return ""
        letters = self._dictionary.letters
        if self._profile.closed and " " in word:
            return "is not a single word; give the lemma alone, without an article or a pronoun"
        if word[0] in _JOINERS[:1] or not any(map(str.isalpha, word)):
            return "is not a word"
        for character in word:
            if character in letters and character.isalpha():
                continue
            is_letter = unicodedata.category(character)[0] in "LM"
            if is_letter and self._whole and letters and not _shares_a_script(character, letters):
                return f"is not a word of this language, which has no {character!r}"
            used = character in letters and not self._profile.closed
            if not (is_letter or used or character in _JOINERS + " "):
                return f"is not a word, since it has {character!r} in it"
        return ""

    def advice(self, word: str, part: str | None = None) -> str:
        """A sentence that names the lemmas which a word is a form of, or is without their accents; or nothing."""
        accented = [lemma for lemma in self._dictionary.lemmas_like(word) if part in (None, *self._parts(lemma))]
        meant = [*self._lemmas_of([word], part), *accented] or self._lemmas_of(self._dictionary.forms_like(word), part)
        named = list(dict.fromkeys(map(repr, meant)))[:3]
        return f" Did you mean {' or '.join(named)}?" if named else ""

    def _mistake(self, word: str, part: str) -> str:
        """What the word is, if it is known as something that cannot be this lemma."""
        others, advice = self._parts(word), self.advice(word, part)
        if others and (part == "V" or others == ["V"]):  # nouns and adjectives often serve as each other
            return f"is {_named(others)}, not {_named([part])}.{advice}"
        if others or not advice:
            return ""
        if any(part_of(tags) == part for _, tags, _ in self._dictionary.readings(word)):
            return f"is no lemma, but a form of one.{advice}"
        return f"is not in the dictionary.{advice}"

    def _parts(self, lemma: str) -> list[str]:
        return list(dict.fromkeys(pattern.pos for pattern in self._dictionary.patterns(lemma)))

    def _lemmas_of(self, forms: Iterable[str], part: str | None) -> list[str]:
        readings = (reading for form in forms for reading in self._dictionary.readings(form))
        return list(dict.fromkeys(lemma for lemma, tags, _ in readings if part in (None, part_of(tags))))


def _named(parts: Iterable[str]) -> str:
    return " or ".join(_NAMES.get(part, part or "another kind of word") for part in parts)


def _shares_a_script(letter: str, letters: Iterable[str]) -> bool:
    """A letter's Unicode name starts with that of its script."""
    bare = bare_letters(letter)
    return bare in letters or not bare or any(_script(bare) == _script(other) for other in letters if other)


def _script(letter: str) -> str:
    return unicodedata.name(letter[0], "").partition(" ")[0]
