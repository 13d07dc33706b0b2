"""Romanian noun and adjective tables from a few of their forms."""

import re
from collections.abc import Sequence

from ready_models.lexicon import Cells

_CASES = [(case, article) for article in ("INDF", "DEF") for case in ("NOM/ACC", "GEN/DAT")]
GENDERS = ["MASC", "FEM", "NEUT"]


def slots(part: str, number: str, gender: str = "") -> list[str]:
    """Nominative and genitive without the article, then with it."""
    return [";".join(filter(None, (part, case, gender, number, article))) for case, article in _CASES]


def noun(
    lemma: str, gender: str, plurals: list[str] | None, definite: Sequence[str] = (), genitive: Sequence[str] = ()
) -> Cells:
    """`definite` and `genitive` are the singulars with the article; those left out follow from the lemma and plurals.

    Without `plurals`, the cells that depend on them are left out.
    """
    definite = list(definite) or [with_article(lemma, gender)]
    if gender != "FEM":
        genitive, bare_genitive = genitive or [re.sub("(?<=l)e$", "", form) + "ui" for form in definite], [lemma]
    else:
        genitive = genitive or [_feminine_genitive(lemma, plural) for plural in plurals or ()]
        bare_genitive = [_without_article(form, plurals or []) for form in genitive]
    singular = ([lemma], bare_genitive, definite, genitive)
    cells = {slot: list(dict.fromkeys(own)) for slot, own in zip(slots("N", "SG"), singular, strict=True) if own}
    if plurals is not None:
        tables = [_plural(plural, gender) for plural in plurals]
        cells |= {slot: [table[case] for table in tables] for case, slot in enumerate(slots("N", "PL"))}
    return cells


def with_article(lemma: str, gender: str) -> str:
    if gender != "FEM":
        return lemma + ("le" if lemma.endswith("e") else "l" if lemma.endswith("u") else "ul")
    return lemma + "ua" if lemma.endswith("a") else re.sub("ă$|(?<=i)e$", "", lemma) + "a"


def _feminine_genitive(singular: str, plural: str) -> str:
    return (singular if re.search("[^aeiouăâ]ie$", singular) else plural) + "i"


def _without_article(genitive: str, plurals: list[str]) -> str:
    if re.search("[^aeiouăâ]iei$", genitive) and genitive[:-1] not in plurals:
        return genitive.removesuffix("iei") + "ii"
    return genitive[:-1]


def adjective(lemma: str, feminine: str, masculines: str, feminines: str) -> Cells:
    """An invariable adjective, such as `gri`, has no form with the article."""
    definite = with_article(lemma, "MASC")
    forms = {
        ("MASC", "SG"): [lemma, lemma, definite, definite.removesuffix("e") + "ui"],
        ("FEM", "SG"): [feminine, feminines, with_article(feminine, "FEM"), _feminine_genitive(feminine, feminines)],
        ("MASC", "PL"): _plural(masculines, "MASC"),
        ("FEM", "PL"): _plural(feminines, "FEM"),
    }
    invariable = lemma == feminine == masculines
    return {
        slot: [] if invariable and slot.endswith(";DEF") else [form]
        for (gender, number), table in forms.items()
        for slot, form in zip(slots("ADJ", number, gender), table, strict=True)
    }


def _plural(form: str, gender: str) -> list[str]:
    return [form, form, form + ("i" if gender == "MASC" else "le"), form + "lor"]
