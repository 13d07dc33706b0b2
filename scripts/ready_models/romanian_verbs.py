"""Whole Romanian verb tables. The lexicon says how each stem behaves, and the endings are added by rule.

Its own endings are not copied because some hundreds of them are misspelled or carry another slot's tag.
"""

import re
from collections.abc import Mapping
from functools import cache

from ready_models.lexicon import Cells, labels, tense, variants, written_tables

INFINITIVE, GERUND, PARTICIPLE = "V;NFIN", "V.CVB;PRS", "V.PTCP;PST"
COMMAND, PROHIBITION = "V;POS;IMP;2;SG", "V;NEG;IMP;2;SG"
TENSES = {
    "present": tense("V;IND;PRS;{}"),
    "imperfect": tense("V;IND;PST;{};IPFV"),
    "perfect": tense("V;IND;PST;{};PFV"),
    "pluperfect": tense("V;IND;PST;{};PRF"),
    "subjunctive": tense("V;SBJV;PRS;{}"),
    "imperative": [COMMAND, "V;POS;IMP;2;PL"],
    "negative": [PROHIBITION, "V;NEG;IMP;2;PL"],
    "participle": [PARTICIPLE],
    "gerund": [GERUND],
}
SLOTS = [INFINITIVE, *(slot for slots in TENSES.values() for slot in slots)]
_PRESENT, _SUBJUNCTIVE = TENSES["present"], TENSES["subjunctive"]
STEM_SLOTS = [_PRESENT[0], _PRESENT[1], _PRESENT[2], _PRESENT[5], _SUBJUNCTIVE[2], COMMAND]
_STEM_TAGS = ["0s1000iz", "0s2000iz", "0s3000iz", "0p3000iz", "0s3000cz", "0s2000m0"]
_PARTICLES = {"subjunctive": "să ", "negative": "nu "}


def conjugate(lemma: str, listed: Mapping[str, list[str]], counts: Mapping[str, float]) -> Cells:
    """The table of a verb, given the lexicon's forms by the middle of their tags. Slots that it leaves open are out."""
    cells = _stem_forms(lemma, listed, counts) | _other_forms(lemma, listed)
    for name, text in labels("ron-verbs")["irregular"].get(lemma, {}).items():
        forms = [[_PARTICLES.get(name, "") + form for form in variants(cell)] for cell in text.split()]
        cells |= dict(zip(TENSES[name], forms, strict=True))
    if cells.get(_PRESENT[0]) == []:  # impersonal
        cells |= {slot: [] for slot in cells if re.search(";[12];", slot)}
    return cells


def written_lemmas() -> set[str]:
    return {*written_stems(), *labels("ron-verbs")["suffixed"].split()}


@cache
def written_stems() -> dict[str, list[list[str]]]:
    return written_tables(labels("ron-verbs")["stems"])


def _stem_forms(lemma: str, listed: Mapping[str, list[str]], counts: Mapping[str, float]) -> Cells:
    """The forms that depend on whether the verb takes a suffix such as `-ez` or `-esc`, and on its vowel changes."""
    written = labels("ron-verbs")
    found = [listed.get(tag, []) for tag in _STEM_TAGS]
    suffixed = [[form] for form in _suffixed(lemma)]
    if lemma in written_stems():
        found = written_stems()[lemma]
    elif lemma in written["suffixed"].split():
        found = suffixed
    elif suffixed and any(cell[0] in found[0] + found[2] for cell in suffixed):
        unsuffixed = [[form for form in forms if [form] != cell] for forms, cell in zip(found, suffixed, strict=True)]
        is_usual = all(len(forms) == 1 for forms in unsuffixed) and suffixed[2][0] not in counts
        found = unsuffixed if is_usual and unsuffixed[2][0] in counts else suffixed
    elif any(len(cell) > 1 for cell in found):
        return {}
    if not found[2]:
        return {}
    found = [*found[:4], [f"să {form}" for form in found[4]], found[5]]
    if lemma not in written_stems():
        found[5] = _command(lemma, found[1], found[2], found[5])
    return {slot: forms for slot, forms in zip(STEM_SLOTS, found, strict=True) if forms or lemma in written_stems()}


def _suffixed(lemma: str) -> list[str]:
    """The six stem forms that the verb would have with `-ez`, `-esc` or `-ăsc`."""
    stem = lemma[:-1]
    if lemma.endswith("î"):
        endings = "ăsc ăști ăște ăsc ască ăște"
    elif re.search("[aeouăâ]i$", lemma):
        endings = "iesc iești iește iesc iască iește"
    elif lemma.endswith("i"):
        endings = f"esc ești ește esc {'ască' if stem.endswith('i') else 'ească'} ește"
    elif lemma.endswith("ia"):
        endings = "ez ezi ază ază eze ază"
    elif lemma.endswith("a"):
        stem, endings = re.sub("(?<=[cg])$", "h", re.sub("(?<=[cg]h)e$", "", stem)), "ez ezi ează ează eze ează"
    else:
        return []
    return [stem + ending for ending in endings.split()]


def _command(lemma: str, second: list[str], third: list[str], listed: list[str]) -> list[str]:
    """The singular imperative is the third person, or in many intransitive verbs the second."""
    for ending, command in (("face", "fă"), ("duce", "du"), ("zice", "zi"), ("veni", "vino")):
        if lemma.endswith(ending) and not third[0].endswith("ește"):
            return [lemma.removesuffix(ending) + command]
    return second if listed == second and lemma not in labels("ron-verbs")["transitive"].split() else third


def _other_forms(lemma: str, listed: Mapping[str, list[str]]) -> Cells:
    stem = lemma[:-1]
    participle = listed.get("ms3000p0", [])
    if lemma.endswith("e") or (lemma.endswith("ea") and not re.search("(ch|gh|r|d|pl)eat$", "".join(participle))):
        stem = lemma.removesuffix("a").removesuffix("e")
        written = [listed.get(tag, []) for tag in ("0s3000is", "ms3000p0", "000000g0")]
        written = written_tables(labels("ron-verbs")["pasts"]).get(lemma, written)
        perfect = "".join(written[0][:1])
        past = _unstressed(perfect[:-1]) + "e" if perfect.endswith("e") else perfect
        participle, gerund = written[1:]
        we, you, imperfect = stem + "em", stem + "eți", _unstressed(stem) + ("a" if stem.endswith("i") else "ea")
    elif lemma.endswith("a"):
        soft = re.search("(ia|[cg]hea)$", lemma)
        past, imperfect, you = lemma, lemma, lemma + "ți"
        perfect = stem.removesuffix("e") + "e" if soft else stem + "ă"
        we, participle = perfect + "m", [lemma + "t"]
        gerund = [re.sub("(?<=[aeouăâ])i$|e$", "", stem) + "ind" if soft else stem + "ând"]
    else:
        past, perfect = stem + ("â" if lemma.endswith("î") else "i"), lemma
        imperfect = (
            lemma + "a" if re.search("[aeouăâ]i$", lemma) else stem + ("a" if lemma.endswith(("î", "ii")) else "ea")
        )
        we, you, participle, gerund = past + "m", past + "ți", [past + "t"], [past + "nd"]
    forms = {INFINITIVE: f"a {lemma}", PROHIBITION: f"nu {lemma}", _PRESENT[3]: we, _PRESENT[4]: you}
    forms |= zip(TENSES["imperfect"], (imperfect + end for end in ("m", "i", "", "m", "ți", "u")), strict=True)
    if past:
        plural = perfect if perfect.endswith("se") else past  # `scosei`, but `scoase` and `scoaserăm`
        perfects = (past + "i", past + "și", perfect, plural + "răm", plural + "răți", plural + "ră")
        forms |= zip(TENSES["perfect"], perfects, strict=True)
        endings = ("sem", "seși", "se", "serăm", "serăți", "seră")
        forms |= zip(TENSES["pluperfect"], (past + end for end in endings), strict=True)
    listed_cells = {slot: cell for slot, cell in ((PARTICIPLE, participle), (GERUND, gerund)) if len(cell) == 1}
    return {slot: [form] for slot, form in forms.items()} | listed_cells


def _unstressed(stem: str) -> str:
    """A stem before a stressed ending: `scoat` gives `scot`, and `fac` gives `făc`."""
    return re.sub("(?<=.)a(?=[^aeiouăâ]+$)", "ă", re.sub("oa(?=[^aeiouăâ]+$)", "o", stem))
