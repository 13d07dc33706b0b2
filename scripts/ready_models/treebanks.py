"""Analysis and generation of running text, on the dev files of two Universal Dependencies treebanks.

They are only measured on. The tokens are the nouns, adjectives, verbs and auxiliaries, in lower case, without those
marked `Typo`, `Foreign`, `Abbr` or `Variant` and those with other signs than letters.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reinflect.api.model import Model
from reinflect.catalog.readers import comma_below
from reinflect.catalog.sources import Remote, fetch

_FILES = {
    "spa": Remote("UniversalDependencies/UD_Spanish-GSD", "es_gsd-ud-dev.conllu"),
    "ron": Remote("UniversalDependencies/UD_Romanian-RRT", "ro_rrt-ud-dev.conllu"),
}
_PARTS = ("NOUN", "ADJ", "VERB", "AUX")
_LEFT_OUT = re.compile("(Typo|Foreign|Abbr|Variant)=")


class Token(NamedTuple):
    form: str
    lemma: str
    pos: str
    features: str


def tokens(code: str) -> list[Token]:
    lines = comma_below(fetch(_FILES[code]).read_text(encoding="utf-8")).splitlines()
    rows = (line.split("\t") for line in lines if line[:1].isdigit())
    return [
        Token(form.lower(), lemma.lower(), pos, features)
        for _, form, lemma, pos, _, features, *_ in rows
        if pos in _PARTS and form.isalpha() and not _LEFT_OUT.search(features)
    ]


def first_lemmas(model: Model, text: list[Token], given_pos: bool) -> list[str]:
    """A word without a reading is its own lemma."""
    found = {}
    for pos in _PARTS if given_pos else ("",):
        forms = list(dict.fromkeys(token.form for token in text if pos in ("", token.pos)))
        for form, readings in zip(forms, model.analyze_many(forms, pos), strict=True):
            found[form, pos] = readings[0].lemma if readings else form
    return [found[token.form, token.pos if given_pos else ""] for token in text]


def outcomes(model: Model, code: str) -> Iterator[tuple[str, list[bool]]]:
    """The name of each figure, and whether each of its tokens came out right."""
    import simplemma

    text = tokens(code)

    def lemmas_right(lemmas: list[str]) -> list[bool]:
        return [lemma == token.lemma for lemma, token in zip(lemmas, text, strict=True)]

    yield "First lemma right", lemmas_right(first_lemmas(model, text, False))
    yield "The same, given the part of speech", lemmas_right(first_lemmas(model, text, True))
    language = {"spa": "es", "ron": "ro"}[code]
    yield "simplemma", lemmas_right([simplemma.lemmatize(token.form, language).lower() for token in text])
    answers = model.inflect_many((token.lemma, f"{token.pos}|{token.features}") for token in text)
    yield "Generated", [answer.form == token.form for answer, token in zip(answers, text, strict=True)]
