"""Spanish plurals and feminines from the spelling rules, with the hard cases in `labels/`."""

import re
from functools import cache

from ready_models.lexicon import Cells, labels, written_tables
from ready_models.spanish_syllables import accented, plain, syllables

NOUN_SLOTS = ["N;SG", "N;PL"]
ADJECTIVE_SLOTS = [f"ADJ;{gender};{number}" for number in ("SG", "PL") for gender in ("MASC", "FEM")]


def noun(lemma: str) -> Cells:
    return dict(zip(NOUN_SLOTS, [[lemma], _plurals(lemma)], strict=True))


def adjective(lemma: str) -> Cells:
    feminine = _feminine(lemma)
    return dict(zip(ADJECTIVE_SLOTS, [[lemma], [feminine], _plurals(lemma), _plurals(feminine)], strict=True))


@cache
def written(key: str) -> dict[str, list[str]]:
    """The lemmas under `plurals` or `feminines` in `labels/`, with their forms."""
    return {lemma: cells[0] for lemma, cells in written_tables(labels("spa-nouns")[key]).items()}


def _plurals(word: str) -> list[str]:
    if word in written("plurals"):
        return written("plurals")[word]
    if word[-1] in "íú":
        return [word + "es", word + "s"]
    if word[-1] in "aeiouáéó":
        return [word + "s"]
    parts = syllables(word)
    marked = [index for index, part in enumerate(parts) if part != plain(part)]
    stress = len(parts) - marked[0] if marked else 2 if word[-1] in "ns" and len(parts) > 1 else 1  # from the end
    if word[-1] in "sx" and stress > 1:
        return [word]
    if not re.search("[aeiouáéíóú][dljnrsxyz]$", word):  # loanwords
        return [word + "s"]
    if stress > 2:
        return [word]
    if stress == 2 and not marked:  # `examen`, `exámenes`
        parts[-2] = re.sub("[aeo]|[iu](?![aeiou])", lambda vowel: accented(vowel[0]), parts[-2], count=1)
    return [re.sub("z$", "c", _lengthened("".join(parts))) + "es"]


def _feminine(word: str) -> str:
    if word in written("feminines"):
        return written("feminines")[word][0]
    if word.endswith("o"):
        return word[:-1] + "a"
    if re.search("((?<!eri)or|ón|án|ín|és)$", word) and not word.endswith("color"):
        return _lengthened(word) + "a"
    return word


def _lengthened(word: str) -> str:
    """A word before one more syllable: its last loses the accent, unless that marks a hiatus, as in `países`."""
    return re.sub("(?:[áéó]|(?<![aeo])[íú])[ns]$", lambda end: plain(end[0]), word)
