"""The Spanish rule rows of Barros, Gkatzia and Lloret (2017): what their columns mean, and the forms that they give."""

import csv
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reinflect.core.tags import features

ANY, NULL = "ANY", "NULL"  # a part that is left as it is, and a part that the verb lacks
_VOWEL = re.compile("[aeiouáéíóúü]")

# The codes for tense and mood, by the features that name them. The first that a bundle holds counts.
_TENSES = {
    "NFIN": "03",
    "V.PTCP;PST": "13",
    "V.CVB": "23",
    "COND": "40",
    "IND;PRS": "00",
    "IND;PST;IPFV": "10",
    "IND;FUT": "20",
    "IND;PST;PFV": "30",
    "SBJV;PRS": "01",
    "SBJV;PST": "11",
    "SBJV;FUT": "21",
    "IMP;2": "02",
    "IMP": "01",  # the rows have the second person only; the others are the present subjunctive's forms
}


class Pattern(NamedTuple):
    """The three parts of an infinitive: `regar` is `ar`, `g`, `e`."""

    ending: str
    endingstem: str  # the letters just before the ending
    pen_syllable: str  # the syllable before those, or its vowel

    def split(self, verb: str) -> tuple[str, str] | None:
        """The verb's letters before and after `pen_syllable` that no rule rewrites; None if it does not fit."""
        stem, ending = verb[:-2], verb[-2:]
        if ending.replace("í", "i") != self.ending:
            return None
        if self.pen_syllable.endswith("í"):  # in oír and reír, the ending's vowel is part of it
            stem = verb[:-1]
        last, syllable = ("" if part in (ANY, NULL) else part for part in self[1:])
        if not stem.endswith(last):
            return None
        before, after = stem.removesuffix(last), ""
        if syllable:
            before, found, after = before.rpartition(syllable)
            if not found or _VOWEL.search(after):
                return None
        return None if self.pen_syllable == NULL and before else (before, after)


class Outcome(NamedTuple):
    """What the five classifiers predict."""

    suff1: str
    suff2: str
    stem1: str
    stem2: str
    stem3: str


class Rule(NamedTuple):
    pattern: Pattern
    cell: str  # a digit each for person, number, tense and mood
    outcome: Outcome


def read_rules(path: Path) -> list[Rule]:
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return [Rule(Pattern(*row[:3]), "".join(row[3:7]), Outcome(*row[7:])) for row in rows]


@lru_cache(maxsize=1024)
def cell_of(tags: str) -> str:
    """A UniMorph bundle in the rows' codes, or an empty string if they have none for it."""
    bundle = features(tags)
    tense = next((code for name, code in _TENSES.items() if features(name) <= bundle), "")
    if not tense or "NEG" in bundle:
        return ""
    if tense.endswith("3"):
        return "" if bundle & {"FEM", "PL"} else "00" + tense
    person = next((person for person in "123" if person in bundle), "")
    return person and person + str(int("PL" in bundle)) + tense


def rebuild(verb: str, pattern: Pattern, outcome: Outcome) -> list[str]:
    """Every predicted stem with every predicted suffix, for a verb that fits the pattern."""
    before, after = pattern.split(verb) or ("", "")
    if pattern.pen_syllable in (ANY, NULL):
        stems = [""]
    else:
        stems = [stem for stem in outcome[2:] if stem != ANY] or [pattern.pen_syllable]
    suffixes = [suffix for suffix in outcome[:2] if suffix != ANY] or [""]
    return list(dict.fromkeys(before + stem + after + suffix for stem in stems for suffix in suffixes))
