"""Whole Spanish verb tables from a verb's stem change, the spelling rules, and the irregular verbs in `labels/`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ready_models.lexicon import Cells, labels, tense, variants
from ready_models.spanish_syllables import accented, plain, syllables

TENSES = {
    "infinitive": ["V;NFIN"],
    "gerund": ["V.CVB;PRS"],
    "participle": [f"V.PTCP;PST;{gender};{number}" for number in ("SG", "PL") for gender in ("MASC", "FEM")],
    "present": tense("V;IND;PRS;{}"),
    "imperfect": tense("V;IND;PST;{};IPFV"),
    "preterite": tense("V;IND;PST;{};PFV"),
    "future": tense("V;IND;FUT;{}"),
    "conditional": tense("V;COND;{}"),
    "subjunctive": tense("V;SBJV;PRS;{}"),
    "past_ra": tense("V;SBJV;PST;{};LGSPEC1"),
    "past_se": tense("V;SBJV;PST;{}"),
    "future_subjunctive": tense("V;SBJV;FUT;{}"),
    "imperative": tense("V;POS;IMP;{}")[1:],
}
LEARNED = [slot for slots in TENSES.values() for slot in slots]
SLOTS = [*LEARNED, *tense("V;NEG;IMP;{}")[1:]]
_PRESENT = {"a": "o as a amos áis an", "e": "o es e emos éis en", "i": "o es e imos ís en"}
_STRESSED = (0, 1, 2, 5)  # the persons whose present is stressed on the stem
_CHANGES = {  # the letter to change, and what it becomes under the stress
    "": ("$", ""),
    "ie": ("e(?=[^e]*$)", "ie"),
    "ue": ("o(?=[^o]*$)", "ue"),
    "i": ("e(?=[^e]*$)", "i"),
    "í": ("(?<=[aeo])i(?=[^aeiou]+$)|(?<=h)i(?=[^aeiou]+$)|i$", "í"),
    "ú": ("(?<=[aeh])u(?=[^aeiou]+$)|(?<![gq])u$", "ú"),
}


def conjugate(lemma: str, change: str = "") -> Cells:
    """The table of a verb with the given stem change, which `labels/` overrules."""
    prefix, irregular = _irregular(lemma)
    given = {key: [prefix + form for form in value.split()] for key, value in irregular.items() if key != "change"}
    change = irregular.get("change", _listed_changes().get(lemma, change))
    stem, vowel = lemma[:-2], plain(lemma[-2])
    strong, weak = _stems(lemma, change)
    strong, weak = given.get("stressed", [strong])[0], given.get("unstressed", [weak])[0]

    def attach(stems: list[str], endings: str) -> list[str]:
        return [_join(lemma, start, ending) for start, ending in zip(stems, endings.split(), strict=True)]

    forms = {"infinitive": [lemma]}
    forms["present"] = attach([strong if person in _STRESSED else stem for person in range(6)], _PRESENT[vowel])
    stems = [strong if person in _STRESSED else weak for person in range(6)]
    forms["subjunctive"] = attach(stems, "e es e emos éis en" if vowel == "a" else "a as a amos áis an")
    if "first" in given:
        forms["present"][0] = given["first"][0]
        forms["subjunctive"] = _add(given["first"][0][:-1], "a as a amos áis an")
    if vowel == "a":
        forms["gerund"] = [stem + "ando"]
        forms["imperfect"] = _add(stem, "aba abas aba ábamos abais aban")
        forms["preterite"] = attach([stem] * 6, "é aste ó amos asteis aron")
    else:
        forms["gerund"] = attach([weak], "iendo")
        forms["imperfect"] = attach([stem] * 6, "ía ías ía íamos íais ían")
        forms["preterite"] = attach([stem, stem, weak, stem, stem, weak], "í iste ió imos isteis ieron")
    if "past_stem" in given:
        past = given["past_stem"][0]
        forms["preterite"] = [re.sub("co$", "zo", form) for form in _add(past, "e iste o imos isteis ieron")]
        forms["preterite"][5] = forms["preterite"][5].replace("jieron", "jeron")
    future = given.get("future_stem", [plain(lemma)])[0]
    forms["future"] = _add(future, "é ás á emos éis án")
    forms["conditional"] = _add(future, "ía ías ía íamos íais ían")
    forms |= {name: given[name] for name in forms if name in given}

    base = forms["preterite"][5].removesuffix("ron")
    for name, mark in (("past_ra", "ra"), ("past_se", "se"), ("future_subjunctive", "re")):
        forms[name] = _add(base, f"{mark} {mark}s {mark} {mark}mos {mark}is {mark}n")
        forms[name][3] = f"{base[:-1]}{accented(base[-1])}{mark}mos"
    polite = forms["subjunctive"]
    singular = given.get("command", [forms["present"][2]])[0]
    forms["imperative"] = given.get("imperative", [singular, polite[2], polite[3], lemma[:-1] + "d", polite[5]])
    participles = _participles(lemma) or attach([stem], "ado" if vowel == "a" else "ido")
    forms["participle"] = ["/".join(form[:-1] + end for form in participles) for end in ("o", "a", "os", "as")]
    return {
        slot: [_respell(form) for form in variants(cell)]
        for name, slots in TENSES.items()
        for slot, cell in zip(slots, forms[name], strict=True)
    }


def possible_changes(lemma: str) -> list[str]:
    """The stem changes that a verb's spelling allows, with none first."""
    allowed = (change for change, (pattern, _) in _CHANGES.items() if re.search(pattern, lemma[:-2]))
    return [change for change in allowed if change != "i" or lemma.endswith(("ir", "ír"))]


def fitting_change(lemma: str, attested: Mapping[str, set[str]]) -> str | None:
    """The stem change that agrees best with the attested forms, or None if they leave it open or no table fits."""
    if lemma in listed_verbs() or _irregular(lemma)[1]:
        return ""
    scores = {}
    for change in possible_changes(lemma):
        table = conjugate(lemma, change)
        scores[change] = sum(table[slot][0] in forms for slot, forms in attested.items())
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    decided = all(scores[other] < scores[best] for other in others)
    return best if decided and scores[best] >= 0.8 * len(attested) else None


@cache
def listed_verbs() -> frozenset[str]:
    """Every verb that `labels/` names."""
    written = labels("spa-verbs")
    compounds = (
        prefix.strip("-") + root
        for root, entry in written["irregular"].items()
        for prefix in entry.get("prefixes", "-").split()
    )
    return frozenset([*_listed_changes(), *compounds, *written["common"].split()])


@cache
def _listed_changes() -> dict[str, str]:
    lists = labels("spa-verbs")["changes"]
    return {lemma: change.replace("none", "") for change, text in lists.items() for lemma in text.split()}


@cache
def _irregular(lemma: str) -> tuple[str, dict[str, Any]]:
    """The prefix and the entry of the longest irregular root that the verb is a compound of."""
    roots = labels("spa-verbs")["irregular"]
    for cut in range(len(lemma)):
        entry = dict(roots.get(lemma[cut:], {}))
        prefixes, is_open = entry.pop("prefixes", "-").split(), entry.pop("open", False)
        if entry and (is_open or (lemma[:cut] or "-") in prefixes):
            return lemma[:cut], entry
    return "", {}


def _participles(lemma: str) -> list[str]:
    endings = labels("spa-verbs")["participles"]
    ending = max((ending for ending in endings if f"^{lemma}".endswith(ending)), key=len, default=None)
    return [] if ending is None else [f"^{lemma}".removesuffix(ending)[1:] + form for form in variants(endings[ending])]


def _stems(lemma: str, change: str) -> tuple[str, str]:
    """The stem under the stress, and the stem before an ending such as `-ió` or `-amos`."""
    stem = lemma[:-2]
    if lemma.endswith("eír"):
        return stem[:-1] + "í", stem[:-1] + "i"
    pattern, stressed = _CHANGES[change]
    strong = re.sub(pattern, stressed, stem)
    if change == "ue":
        strong = re.sub("^ue", "hue", re.sub("g" + pattern, "güe", stem) if re.search("g" + pattern, stem) else strong)
    raises = lemma.endswith("ir") and change in ("ie", "ue", "i") and not lemma.endswith(("cernir", "hendir"))
    weak = re.sub(pattern, "u" if change == "ue" else "i", stem) if raises else stem
    return re.sub("^ie", "ye", strong), weak


def _join(lemma: str, stem: str, ending: str) -> str:
    """A stem and an ending, spelled so that the stem keeps its sound."""
    if lemma.endswith("ar"):
        swaps = {"gu$": "gü", "c$": "qu", "g$": "gu", "z$": "c"} if ending[0] in "eé" else {}
    elif re.search("(?<![gq])[uúü]$|ü$", stem) and re.match("[aeoá]|i[eó]", ending):
        return f"{stem.replace('ü', 'u')}y{ending.removeprefix('i')}"
    elif re.match("i[eó]", ending) and re.search("(ñ|ll|[aeio])$", stem):
        return stem + ("y" if stem[-1] in "aeo" else "") + ending[1:]
    elif ending[0] == "i" and stem.endswith(("a", "e", "o")):
        return f"{stem}í{ending[1:]}"
    else:
        soft = "z" if re.fullmatch("(re)?mecer|.*cocer|.*[^aeiou]c[ei]r", lemma) and lemma != "estremecer" else "zc"
        swaps = {"gu$": "g", "qu$": "c", "g$": "j", "c$": soft} if ending[0] in "aoá" else {}
    return next((re.sub(old, new, stem) for old, new in swaps.items() if re.search(old, stem)), stem) + ending


def _add(stem: str, endings: str) -> list[str]:
    return [stem + ending for ending in endings.split()]


def _respell(form: str) -> str:
    """A word of one syllable has no accent (`vio`, `ten`, `guie`), except to tell it from another."""
    return plain(form) if len(form) < 8 and form not in ("dé", "sé") and len(syllables(form)) == 1 else form
