"""Romanian noun and adjective tables from a few of their forms."""

import re

from ready_models.lexicon import Cells

_CASES = [(case, article) for article in ("INDF", "DEF") for case in ("NOM/ACC", "GEN/DAT")]
GENDERS = ["MASC", "FEM", "NEUT"]


def slots(part: str, number: str, gender: str = "") -> list[str]:
    """Nominative and genitive without the article, then with it."""
    return [";".join(filter(None, (part, case, gender, number, article))) for case, article in _CASES]


def noun(lemma: str, gender: str, written: list[list[str]]) -> Cells:
    """`written` holds the plural, the definite singular, and the genitive singular without and with the article."""
    plurals, definite, genitive, definite_genitive = written
    tables = [_plural(plural, gender) for plural in plurals]
    plural = [[table[case] for table in tables] for case in range(len(_CASES))]
    forms = [[lemma], genitive, definite, definite_genitive, *plural]
    return dict(zip(slots("N", "SG") + slots("N", "PL"), forms, strict=True))


def adjective(lemma: str, feminine: str, masculines: str, feminines: str) -> Cells:
    """An invariable adjective, such as `gri`, has no form with the article."""
    definite = lemma + ("le" if lemma.endswith("e") else "l" if lemma.endswith("u") else "ul")
    with_article = feminine + "ua" if feminine.endswith("a") else re.sub("ă$|(?<=i)e$", "", feminine) + "a"
    genitive = (feminine if re.search("[^aeiouăâ]ie$", feminine) else feminines) + "i"
    forms = {
        ("MASC", "SG"): [lemma, lemma, definite, definite.removesuffix("e") + "ui"],
        ("FEM", "SG"): [feminine, feminines, with_article, genitive],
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
