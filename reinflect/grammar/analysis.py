"""From a form that the dictionary lacks to its readings: without its pronouns, or as a form that the rules make."""

from collections.abc import Iterator
from itertools import islice, product

from reinflect.dictionary.words import part_of
from reinflect.grammar.phrases import SEPARATOR
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.single import SingleWords, cased, compiled
from reinflect.grammar.words import Reading, Request

_MOST_PRONOUNS = 3
_MOST_WORDS = 4  # of a phrase, that are tried as its verb or in their citation form
_MOST_LEMMAS = 40


def without_pronouns(form: str, single: SingleWords) -> list[Reading]:
    """The readings of a verb with attached pronouns, as of the verb alone."""
    rules, word = single.rules, form.lower()
    for _ in range(_MOST_PRONOUNS):
        (shorter,) = rewrite(rules.detach, word)
        if shorter == word:
            break
        word = shorter
        found = [
            reading._replace(source="grammar")
            for spelling in rewrite(rules.restore, word)
            for reading in single.readings(spelling, "V")
            if compiled(rules.hosts).search(reading.tags)
        ]
        if found:
            return found
    return []


def candidates(form: str, single: SingleWords) -> list[Request]:
    """The cells that might have this form."""
    pieces, slots = SEPARATOR.split(form), single.rules.slots
    lemmas = {"V": [], "N": [lemma for lemma in rewrite(single.rules.lemmas, form) if lemma != form]}
    if len(pieces) > 1:
        lemmas["V"] += _verb_lemmas(pieces, single)
        lemmas["N"] += _phrase_lemmas(pieces, single)
    lemmas["ADJ"] = lemmas["N"]
    return [Request(lemma, slot) for pos, own in lemmas.items() for lemma in dict.fromkeys(own) for slot in slots[pos]]


def _verb_lemmas(pieces: list[str], single: SingleWords) -> Iterator[str]:
    """The last word that can be a verb is tried first, since an auxiliary comes before it."""
    citations = ["{}", *(series.citation for series in single.rules.reflexives)]
    for place in reversed(range(0, len(pieces), 2)[:_MOST_WORDS]):
        readings = single.readings(pieces[place], "V") or without_pronouns(pieces[place], single)
        _, space, rest = "".join(pieces[place:]).partition(" ")
        for verb in dict.fromkeys(reading.lemma for reading in readings):
            yield from (citation.format(verb) + space + rest for citation in citations)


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
