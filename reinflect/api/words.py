"""Words as people type them, and as the network reads them."""

import re
from typing import NamedTuple

from reinflect.api.profile import Profile
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.core.tables import nfc

_UNDECODED = re.compile("[\ud800-\udfff]")


class Lemma(NamedTuple):
    """A lemma without its particle."""

    plain: str  # for the network and the lists
    typed: str  # the same letters, with the user's capitals
    part: str = ""  # the part of speech that the particle showed
    refusal: str = ""  # why the model does not inflect a lemma with this particle


def check_length(word: str) -> None:
    if len(word) > MAX_LENGTH:
        raise ReinflectError(f"{word[:20]!r}… has {len(word):,} characters; the limit is {MAX_LENGTH}.")


class Spelling:
    """One model's conventions for letters, capitals and particles."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        capitals = {typed.upper(): meant.upper() for typed, meant in profile.letters.items()}
        self._letters = str.maketrans(capitals | profile.letters)
        self._mistyped = re.compile("|".join(re.escape(chr(letter)) for letter in self._letters))  # faster to look for

    def tidy(self, word: str) -> str:
        """The word with the letters meant. An open model gets the Unicode spelling as it was typed."""
        word = nfc(word) if self._profile.closed else word
        return word.translate(self._letters) if self._letters and self._mistyped.search(word) else word

    def plain(self, word: str) -> str:
        """The word as the network reads it."""
        return self._lower(self.tidy(word))

    def _lower(self, word: str) -> str:
        lowered = word.lower()  # `İ` grows to two characters, which would shift the capitals to restore
        return word if self._profile.capitals or len(lowered) != len(word) else lowered

    def typed(self, text: str, what: str = "lemma") -> str:
        """A word from outside, checked and tidied."""
        if not isinstance(text, str) or _UNDECODED.search(text):
            raise ReinflectError(f"The {what} is {text!r:.40}, which is not text.")
        typed = self.tidy(" ".join(text.split()))
        if not typed:
            raise ReinflectError(f"The {what} is empty.")
        check_length(typed)
        return typed

    def lemma(self, typed: str, part: str | None) -> Lemma:
        """The lemma without the particle of that part of speech, or of any if `part` is `None`."""
        lemma = Lemma(self._lower(typed), typed)
        for particle in self._profile.particles:
            stem = slice(len(particle.prefix), len(lemma.plain) - len(particle.suffix))
            fits = lemma.plain.startswith(particle.prefix) and lemma.plain.endswith(particle.suffix)
            if fits and lemma.plain[stem] and part in (None, particle.part):
                plain = lemma.plain[stem] + particle.replacement
                if particle.refusal:
                    return lemma._replace(refusal=f"Use the lemma {plain!r} for {typed!r}: {particle.refusal}.")
                return Lemma(plain, recase(plain, lemma.typed), particle.part)
        return lemma

    def key(self, word: str) -> str:
        """The word as the dictionary files it."""
        return nfc(self.plain(word))


def recase(form: str, typed: str) -> str:
    """`form` with the capitals of `typed`: all, the first, or those inside the start that the two share."""
    if typed.islower():
        return form
    if typed.isupper() and len(typed) > 1:
        return form.upper()
    shared = 0
    while shared < min(len(form), len(typed)) and typed[shared].lower() == form[shared]:
        shared += 1
    form = typed[:shared] + form[shared:]
    return form[:1].title() + form[1:] if typed[:1].istitle() else form
