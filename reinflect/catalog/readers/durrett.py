"""Durrett and DeNero's (2013) Wiktionary tables: lemma, `key=value:…` and form, read with UniMorph tags."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from reinflect.catalog.readers import records
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

# In the order in which features are written. The misspellings are the source's.
_FEATURES = {
    "type=infinitive": "NFIN",
    "type=participle": "",
    **{f"form={number}": f"LGSPEC{number}" for number in "1234"},  # the four Finnish infinitives
    "mood=indicative": "IND",
    "mood=subjunctive": "SBJV",
    "mood=conditional": "COND",
    "mood=imperative": "IMP",
    "mood=potential": "POT",
    "aspect=passive": "PASS",
    "aspect=agent": "AGFOC",
    "tense=present": "PRS",
    "tense=past": "PST",
    "tense=imperfect": "PST",
    "tense=imperfect-ra": "PST",
    "tense=imperfect-se": "PST",
    "tense=future": "FUT",
    "tense=conditional": "COND",
    "polarity=negative": "NEG",
    "case=nominative": "NOM",
    "case=genative": "GEN",
    "case=partitive": "PRT",
    "case=accusative": "ACC",
    "case=inessive": "IN+ESS",
    "case=elative": "IN+ABL",
    "case=illative": "IN+ALL",
    "case=adessive": "AT+ESS",
    "case=ablative": "AT+ABL",
    "case=allative": "AT+ALL",
    "case=essive": "FRML",
    "case=translative": "TRANS",
    "case=instructive": "INS",
    "case=abessive": "PRIV",
    "case=comitative": "COM",
    **{f"person={name}": name[0] for name in ("1st", "2nd", "2st", "3rd", "3st")},
    "number=singular": "SG",
    "number=plural": "PL",
}


def read_spanish(paths: Sequence[Path]) -> list[Row]:
    """With the bundles of the 2018 shared task."""
    return _read(paths, spanish=True)


def read_finnish(paths: Sequence[Path]) -> list[Row]:
    return _read(paths, spanish=False)


def _read(paths: Sequence[Path], spanish: bool) -> list[Row]:
    rows = []
    for place, (lemma, description, form) in records(paths, 3):
        if not (tags := _tags(description, spanish)):
            raise ReinflectError(f"{place}: {description!r} is not a slot of Durrett and DeNero's tables.")
        rows.append(Row(lemma, form, tags))
    return list(dict.fromkeys(rows))


@cache
def _tags(description: str, spanish: bool) -> str:
    pairs = set(description.split(":"))
    if not pairs <= _FEATURES.keys():
        return ""
    features = [feature for pair, feature in _FEATURES.items() if pair in pairs and feature]
    if description.startswith("case="):
        return ";".join(["N", *features])
    if "type=participle" in pairs:
        return ";".join(["V.CVB" if spanish and "PRS" in features else "V.PTCP", *features])
    if "tense=conditional" in pairs:
        features = [feature for feature in features if feature != "IND"]
    last = {"tense=imperfect": "IPFV", "tense=imperfect-ra": "LGSPEC1"} | ({"tense=past": "PFV"} if spanish else {})
    return ";".join(["V", *features, *(feature for pair, feature in last.items() if pair in pairs)])
