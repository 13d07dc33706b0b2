"""Romanian common nouns from LanguageTool's lexicon: its six stored slots, and the two that follow from them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reinflect.catalog.readers import comma_below, morfologik
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

_NOUN = re.compile(r"S([mfn])([sp])3(aa|an|ga)c000")  # gender, number, then case and definiteness
_GENDERS = {"m": "MASC", "f": "FEM", "n": "NEUT"}
_SLOTS = {
    number + case + article: f"N;{case_name};{number_name};{article_name}"
    for number, number_name in (("s", "SG"), ("p", "PL"))
    for case, case_name in (("a", "NOM/ACC"), ("g", "GEN/DAT"))
    for article, article_name in (("n", "INDF"), ("a", "DEF"))
}
_STORED = 6

_Table = dict[str, list[str]]


def read_nouns(paths: Sequence[Path]) -> list[Row]:
    """A noun of several genders has the forms of them all as variants."""
    return list(dict.fromkeys(row for row, _ in _nouns(paths)))


def read_gendered_nouns(paths: Sequence[Path]) -> list[Row]:
    """With the gender in the tags, as a dictionary gives it."""
    return list(dict.fromkeys(row._replace(tags=f"{row.tags};{_GENDERS[gender]}") for row, gender in _nouns(paths)))


def _nouns(paths: Sequence[Path]) -> Iterator[tuple[Row, str]]:
    if len(paths) != 2:
        raise ReinflectError("The languagetool readers take two files: a .dict and its .info.")
    nouns: dict[str, dict[str, _Table]] = {}
    for form, lemma, tag in morfologik.entries(*paths):
        if match := _NOUN.fullmatch(tag):
            table = nouns.setdefault(comma_below(lemma), {}).setdefault(match[1], {})
            table.setdefault(match[2] + match[3], []).append(comma_below(form))
    for lemma, genders in sorted(nouns.items()):
        for gender, stored in genders.items():
            if len(stored) == _STORED:
                table = _extended(stored, gender)
                yield from ((Row(lemma, form, tags), gender) for slot, tags in _SLOTS.items() for form in table[slot])


def _extended(table: _Table, gender: str) -> _Table:
    """With the indefinite genitive-dative, which differs from the nominative in the feminine singular alone."""
    singular = [_without_article(form, table["pan"]) for form in table["sga"]] if gender == "f" else table["san"]
    return table | {"sgn": singular, "pgn": table["pan"]}


def _without_article(definite: str, plurals: list[str]) -> str:
    if definite.endswith("iei") and definite[:-1] not in plurals:
        return definite.removesuffix("iei") + "ii"
    return definite[:-1]
