"""The gold forms that the ready models are measured on. None of these sources is trained on."""

import re
from collections import defaultdict
from pathlib import Path

from ready_models import sources
from ready_models.lexicon import PERSONS
from ready_models.spanish_verbs import TENSES
from reinflect.catalog.loading import split
from reinflect.core.rows import Row

_WORD = re.compile("[a-záéíóúüñ]+")
_FINITE = {
    **{"IP": "present", "II": "imperfect", "IS": "preterite", "IF": "future", "IC": "conditional"},
    **{"SP": "subjunctive", "SI": "past_se", "SF": "future_subjunctive"},
}
_GENDERS = {"M": ["MASC"], "F": ["FEM"], "C": ["MASC", "FEM"]}
_NUMBERS = {"S": ["SG"], "P": ["PL"], "N": ["SG", "PL"]}


def phrases(code: str, part: str) -> list[tuple[str, Row]]:
    """The kind and the row of each model-labelled phrase. A slash in its form separates variants."""
    lines = (Path(__file__).parent / "phrases" / f"{code}-{part}.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [(kind, Row(lemma, form, tags)) for kind, lemma, tags, form in rows]


def freeling(part: str) -> list[Row]:
    """One side of FreeLing's Spanish lexicon, split by lemma, without the slots that only repeat the lemma."""
    entries = sources.languagetool("es", "spanish")
    words = [Row(lemma, form, tag) for form, lemma, tag in entries if _WORD.fullmatch(lemma)]
    entries_of_part = split(words)[part]
    genders = defaultdict(set)  # `niñas` is listed under `niño`, and is not its plural
    for lemma, form, tag in entries_of_part:
        if tag.startswith("NC") and form == lemma and tag[3] in "SN":
            genders[lemma].add(tag[2])
    rows = (
        Row(lemma, form, slot)
        for lemma, form, tag in entries_of_part
        for slot in _slots(tag, form, genders[lemma])
        if slot != "ADJ;MASC;SG" and (tag[0] != "V" or lemma.endswith(("ar", "er", "ir", "ír")))
    )
    return list(dict.fromkeys(rows))


def _slots(tag: str, form: str, genders: set[str]) -> list[str]:
    """The bundles of an EAGLES tag."""
    if tag.startswith("NC"):
        return ["N;PL"] if tag[2] in genders and tag[3] in "PN" else []
    if re.match("A[QO]0", tag):
        return [f"ADJ;{gender};{number}" for gender in _GENDERS[tag[3]] for number in _NUMBERS[tag[4]]]
    if match := re.fullmatch("V.P00([SP])([MF])", tag):
        return [f"V.PTCP;PST;{_GENDERS[match[2]][0]};{_NUMBERS[match[1]][0]}"]
    if match := re.fullmatch("V.(..)([123])([SP])0", tag):
        person = f"{match[2]};{_NUMBERS[match[3]][0]}"
        if match[1] == "M0":
            return [f"V;POS;IMP;{person}"]
        in_ra = match[1] == "SI" and re.search("ra(s|mos|is|n)?$", form)
        return [TENSES["past_ra" if in_ra else _FINITE[match[1]]][PERSONS.index(person)]]
    return TENSES["gerund"] if re.match("V.G", tag) else []
