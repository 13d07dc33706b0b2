"""Spanish plurals, feminines and genders from the spelling rules, with the hard cases in `labels/`."""

import re
from collections.abc import Mapping
from functools import cache

from ready_models.lexicon import Cells, labels, written_tables
from ready_models.spanish_syllables import accented, plain, syllables

NOUN_SLOTS = ["N;SG", "N;PL"]
ADJECTIVE_SLOTS = [f"ADJ;{gender};{number}" for number in ("SG", "PL") for gender in ("MASC", "FEM")]

_FEMININE = re.compile("(a|[csx]ión|[dt]ad|tud|umbre|..ez|[aeioó]sis|itis|triz)$")
_SURELY_FEMININE = re.compile("((?<!m)(?<!st)(?<!cid)(?<![aeo]t)a|[cs]ión|[dt]ad|tud|umbre|itis)$")
_SURELY_MASCULINE = re.compile("(o|or|aje|(?<![iz])ón|ín|án|és)$")


def noun(lemma: str, counted: Mapping[str, int] | None = None) -> Cells:
    """`counted` says how often each form stood for this word, and puts an attested plural in -s before the rule's."""
    if lemma in listed("plural_only"):
        return {"N;SG": [], "N;PL": [lemma]}
    found, counted = plurals(lemma), counted or {}
    is_settled = lemma in written("plurals") or lemma[-1] in "íús"
    if not is_settled and counted.get(f"{lemma}s", 0) > max(counted.get(found[0], 0), 5):
        found = [f"{lemma}s"]
    return {"N;SG": [lemma], "N;PL": found}


def adjective(lemma: str) -> Cells:
    own = feminine(lemma)
    return dict(zip(ADJECTIVE_SLOTS, [[lemma], [own], plurals(lemma), plurals(own)], strict=True))


def genders(lemma: str, is_checked: bool) -> list[str]:
    """A noun's genders, the usual one first. An unchecked noun whose ending leaves it open gets `[""]`."""
    written = labels("spa-nouns")["genders"]
    if lemma in _words(written["both"]) or (lemma.endswith("ista") and lemma not in _words(written["not_people"])):
        return ["MASC", "FEM"]
    for gender in ("FEM", "MASC"):
        if f"{lemma}/" in _words(written[gender]):
            return ["FEM", "MASC"] if lemma in _words(written["usually_feminine"]) else ["MASC", "FEM"]
        if lemma in _words(written[gender]):
            return [gender]
    if is_checked or _SURELY_FEMININE.search(lemma) or _SURELY_MASCULINE.search(lemma):
        return ["FEM" if _FEMININE.search(lemma) else "MASC"]
    return [""]


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def listed(key: str) -> frozenset[str]:
    return _words(labels("spa-nouns")[key])


@cache
def written(key: str) -> dict[str, list[str]]:
    """The lemmas under a key such as `plurals` in `labels/`, with their forms."""
    return {lemma: cells[0] for lemma, cells in written_tables(labels("spa-nouns")[key]).items()}


def plurals(word: str) -> list[str]:
    if word in written("plurals"):
        return written("plurals")[word]
    if word in listed("loans"):
        return [word + "s"]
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


def feminine(word: str) -> str:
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
