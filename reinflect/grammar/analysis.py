"""From a form that the dictionary lacks to its readings: without its pronouns, or as a form that the rules make."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from reinflect.dictionary.words import part_of
from reinflect.grammar.phrases import SEPARATOR
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.single import SingleWords, cased, compiled
from reinflect.grammar.words import Reading, Request

_MOST_PRONOUNS = 3
_MOST_WORDS = 4  # of a phrase, that are tried as its verb or in their citation form
_MOST_LEMMAS = 16
_RARE = 0.1  # the weight of a compound whose first word is no noun or adjective


class Candidate(NamedTuple):
    """Lemmas of which the first that has the form is meant."""

    pos: str
    lemmas: list[str]
    weight: float = 1
    may_be_guessed: bool = False


def respelled(form: str, pos: str, single: SingleWords) -> list[Reading]:
    """The readings of a word in an older spelling."""
    spellings = [word for word in rewrite(single.rules.spellings, form.lower()) if word != form.lower()]
    readings = (reading for word in spellings for reading in single.readings(word, pos))
    return [reading._replace(lemma=cased(reading.lemma, form)) for reading in readings]


def without_pronouns(form: str, single: SingleWords) -> list[Reading]:
    """The readings of a verb with attached pronouns, as of the verb alone."""
    for side in single.rules.attached:
        word = form.lower()
        for _ in range(_MOST_PRONOUNS):
            (shorter,) = rewrite(side.detach, word)
            if shorter == word:
                break
            word = shorter
            readings = (one for spelling in rewrite(side.restore, word) for one in single.readings(spelling, "V"))
            if found := [one._replace(source="grammar") for one in readings if compiled(side.hosts).search(one.tags)]:
                return found
    return []


def converted(form: str, pos: str, single: SingleWords) -> list[Reading]:
    """The readings of a word that is used as another part of speech, as an adjective is as a noun."""
    found = []
    for lemma, weight in {one.lemma: one.weight for one in reversed(single.readings(form))}.items():
        for tags in single.rules.conversions:
            other = single.conversion(Request(lemma, tags)) if part_of(tags) == pos else None
            if other and form.lower() in single.cell(other).forms:
                found.append(Reading(cased(lemma, form), tags, weight))
                break
    return found


def candidates(form: str, single: SingleWords) -> Iterator[Candidate]:
    """The words that might have this form."""
    pieces = SEPARATOR.split(form)
    if lemmas := [lemma for lemma in rewrite(single.rules.lemmas, form) if lemma != form]:
        yield from (Candidate(pos, lemmas, may_be_guessed=True) for pos in ("N", "ADJ"))
    if len(pieces) > 1:
        yield from _verbs(pieces, single)
        lemmas = list(_phrase_lemmas(pieces, single))
        noun, adjective = (sum(one.weight for one in single.readings(pieces[0], pos)) for pos in ("N", "ADJ"))
        if pieces[1] == " " and single.readings(pieces[2], "N"):  # an adjective there mostly leads the noun
            noun, adjective = noun + adjective, adjective * _RARE
        yield Candidate("N", lemmas, noun or _RARE)
        yield Candidate("ADJ", lemmas, adjective or _RARE)


def _verbs(pieces: list[str], single: SingleWords) -> Iterator[Candidate]:
    citations = ["{}", *(series.citation for series in single.rules.reflexives)]
    for place in range(0, len(pieces), 2)[:_MOST_WORDS]:
        readings = single.readings(pieces[place], "V") or without_pronouns(pieces[place], single)
        _, space, rest = "".join(pieces[place:]).partition(" ")
        for verb in dict.fromkeys(reading.lemma for reading in readings):
            weight = sum(reading.weight for reading in readings if reading.lemma == verb)
            yield from (Candidate("V", [citation.format(verb) + space + rest], weight) for citation in citations)


def _phrase_lemmas(pieces: list[str], single: SingleWords) -> Iterator[str]:
    """The phrase with its first words in each of their citation forms."""
    changing = range(0, len(pieces), 2)[:_MOST_WORDS]
    choices = [_citations(piece, single) if place in changing else [piece] for place, piece in enumerate(pieces)]
    return map("".join, islice(product(*choices), _MOST_LEMMAS))


def _citations(word: str, single: SingleWords) -> list[str]:
    rules, found = single.rules, []
    adjective = rules.phrases.adjectives[rules.slots["N"][0]]
    for reading in single.readings(word):
        if part_of(reading.tags) == "N":
            found.append(reading.lemma)
        elif part_of(reading.tags) == "ADJ":
            cell = single.words.listed(
                Request(reading.lemma, adjective.format("FEM" if "FEM" in reading.tags else "MASC"))
            )
            found += [*(cell.forms if cell else ()), *rewrite(rules.phrases.shortened, reading.lemma), reading.lemma]
    return list(dict.fromkeys([*(cased(form, word) for form in found), word]))
