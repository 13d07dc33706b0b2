"""Words as people type them, and as the network reads them."""

import re
from typing import NamedTuple

from reinflect.api.profile import Profile
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.core.tables import nfc


class NotCovered(ReinflectError):
    """A well-formed word that lies outside what a ready model inflects."""


class Lemma(NamedTuple):
    """A lemma without its particle."""

    plain: str  # for the network and the lists
    typed: str  # the same letters, with the user's capitals
    part: str = ""  # the part of speech that the particle showed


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

    def lemma(self, text: str) -> Lemma:
        typed = self.tidy(" ".join(text.split()))
        if not typed:
            raise ReinflectError("The lemma is empty.")
        check_length(typed)
        return Lemma(self._lower(typed), typed)

    def for_part(self, lemma: Lemma, part: str | None) -> Lemma:
        """The lemma without the particle of that part of speech, or of any if `part` is `None`."""
        for particle in self._profile.particles:
            stem = slice(len(particle.prefix), len(lemma.plain) - len(particle.suffix))
            fits = lemma.plain.startswith(particle.prefix) and lemma.plain.endswith(particle.suffix)
            if fits and lemma.plain[stem] and part in (None, particle.part):
                plain = lemma.plain[stem] + particle.replacement
                if particle.refusal:
                    raise NotCovered(f"Use the lemma {plain!r} for {lemma.typed!r}: {particle.refusal}.")
                return Lemma(plain, recase(plain, lemma.typed), particle.part)
        return lemma

    def covers(self, lemma: str, part: str) -> bool:
        return not self._fault(lemma, part)

    def check(self, lemma: Lemma, part: str) -> None:
        """Refuse what a ready model would only guess at."""
        if fault := self._fault(lemma.plain, part):
            raise NotCovered(f"{lemma.typed!r} {fault}.")

    def _fault(self, lemma: str, part: str) -> str:
        if self._profile.closed and (" " in lemma or not any(map(str.isalpha, lemma))):
            return "is not a single word; give the lemma alone, without an article or a pronoun"
        endings = self._profile.endings.get(part)
        if endings and not lemma.endswith(tuple(endings)):
            return f"is not a lemma for {part}, which ends in -{', -'.join(endings)}; `analyze` finds a form's lemma"
        return ""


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
