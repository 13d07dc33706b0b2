"""What the words in a header say of their column."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal

from reinflect.core.schema import in_schema, is_unimorph

Cells = Sequence[str]
Role = Literal["lemma", "slot", "word class", "feature", "class", "gender", "stem", "root", "gloss", "other"]
"""A gloss is left alone, as any other column is, but it tells homonyms apart."""

EVIDENCE: tuple[Role, ...] = ("class", "gender", "stem", "root")
NO_LEMMA = "none"
"""What `--lemma-column` takes for a sheet without citation forms."""

LEMMA = {"lemma", "lemmas", "lemmata", "lema", "lexeme", "headword", "citation form", "dictionary form"}
LEMMA_STAND_INS = ("infinitive", "base form", "base", "stem", "root")
"""These name the lemma in a sheet that has no column of `LEMMA`."""
FORM = {"form", "forms", "forma", "word form", "wordform", "inflected", "inflected form", "inflection", "prediction"}
TAGS = {"tags", "tag", "features", "feats", "msd", "slot", "label", "labels", "bundle", "unimorph"}
COUNT = {"count", "counts", "frequency", "freq", "tokens"}
RATING = {"rating", "ratings", "judgement", "judgment", "acceptability", "score"}

_NAMES: dict[Role, set[str]] = {
    "word class": {"pos", "part of speech", "word class", "category"},
    "feature": {"tense", "mood", "tam", "person", "number", "case", "polarity", "voice", "definiteness", "cell"} | TAGS,
    "class": {"paradigm", "pattern", "group", "type", "binyan", "aspect", "animacy", "transitivity", "valency"},
    "gloss": {"gloss", "glosses", "meaning", "sense", "translation", "english", "definition", "speaker", "dialect"},
    "other": {"example", "note", "notes", "comment", "comments", "remarks", "source", "date", "page", "id", "no", "no."}
    | {"status", "checked"}
    | COUNT
    | RATING,
}
_PATTERNS: dict[Role, re.Pattern[str]] = {
    "feature": re.compile(r"^feature:"),
    "class": re.compile(r"^class:|\b(class|classe|clase|klasse|[ck]on[ij]uga\w+|d[eé][ck]l[ie]n\w+|(conj|decl|cl)\.)$"),
    "gender": re.compile(r"\b(gender|genus|genre|g[éê]nero|genere)$"),
    "stem": re.compile(r"\bstem(\b|\d)"),
    "root": re.compile(r"\broot\b"),
}
_GLOSS = re.compile(r""" (\([^()]+\)|'[^']+'|‘[^‘]+’|"[^"]+"|“[^“]+”) *$""")
_GRAMMAR_WORDS = re.compile(
    r"[123][sp]|1st|2nd|3rd|first|second|third|person|sing(ular)?|plur(al)?|dual|pres(ent)?|past|future|pret(erite?)?"
    r"|(im|plu)?perf(ect(ive)?)?|impf|aor(ist)?|inf(initive)?|ptcp|participle|gerund|subj(unctive)?|indicative"
    r"|imperative|conditional|nominative|accusative|genitive|dative|loc(ative)?|ablative|vocative|instrumental"
    r"|(in)?definite|masculine|feminine|neuter|negative|active|passive"
)


def heading(cell: str) -> str:
    """A header cell without its letter case, spacing and decoration."""
    return " ".join(cell.casefold().replace("_", " ").strip(' *:#"\ufeff').split())


def without_gloss(lemma: str, letters: Collection[str] = ()) -> str:
    """`cantar` for `cantar (sing)` or `cantar 'sing'`, unless that mark is among the `letters` of the forms."""
    gloss = _GLOSS.search(lemma)
    return lemma[: gloss.start()].rstrip() if gloss and gloss[1][0] not in letters else lemma


def find_column(cells: Cells, names: Collection[str]) -> int | None:
    return next((column for column, cell in enumerate(cells) if heading(cell) in names), None)


def named_role(label: str) -> Role | None:
    """The role that a label gives its column, if it gives one. A final `;` declares a slot."""
    label, name = label.strip(), heading(label)
    if label.startswith("#"):
        return "other"
    if label.endswith(";"):
        return "slot"
    for role, names in _NAMES.items():
        if name in names:
            return role
    return next((role for role, pattern in _PATTERNS.items() if ";" not in name and pattern.search(name)), None)


@lru_cache(maxsize=1 << 12)
def names_slot(label: str) -> bool:
    """Whether a label is all grammar: `V;PST`, `1sg`, `nom.pl`, `past participle`."""
    words = [word for word in re.split(r"[\s;.,:_/-]+", label.casefold()) if word]
    known = (_GRAMMAR_WORDS.fullmatch(word) or in_schema((word.lstrip("123") or word).upper()) for word in words)
    return is_unimorph(label.upper()) or (bool(words) and all(known))
