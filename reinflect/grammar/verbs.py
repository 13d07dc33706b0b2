"""Reflexive verbs, and verbs with more words after them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reinflect.core.tags import features
from reinflect.dictionary.words import part_of
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.rules import Reflexive, Rules
from reinflect.grammar.single import SingleWords, cased, compiled
from reinflect.grammar.words import Cell, Request


class VerbPhrase(NamedTuple):
    verb: str  # in lower case
    reflexive: Reflexive | None
    rest: str  # as it was typed


def parse(lemma: str, rules: Rules) -> VerbPhrase:
    text, series = lemma.lower(), None
    for candidate in rules.reflexives:
        if match := compiled(candidate.lemma).fullmatch(text):
            text, series = "".join(match.groups("")), candidate
            break
    else:
        text = compiled(rules.particle).sub("", text)
    verb, _, rest = text.partition(" ")
    return VerbPhrase(verb, series, lemma[len(lemma) - len(rest) :])


def with_pronoun(forms: Sequence[str], slot: str, reflexive: Reflexive) -> Sequence[str]:
    """A participle takes none."""
    if slot not in reflexive.pronouns:
        return forms
    pronoun, placement = reflexive.pronouns[slot]
    return [new for form in forms for new in rewrite(reflexive.placements[placement], f"{pronoun}+{form}")]


class Verbs:
    def __init__(self, single: SingleWords, parsed: Callable[[str], VerbPhrase]) -> None:
        self._single, self._parse = single, parsed

    def cell(self, request: Request) -> Cell:
        lemma, slot, _ = request
        verb, reflexive, rest = self._parse(lemma)
        cell = self._single.cell(Request(verb, slot))
        if verb == lemma:
            return cell
        forms = with_pronoun(cell.forms, slot, reflexive) if reflexive else cell.forms
        if rest:
            rest = self._agreeing(rest) if reflexive and "PL" in features(slot) else rest
            forms = [f"{form} {rest}" for form in forms]
        return Cell(tuple(cased(form, lemma) for form in forms), *cell[1:])

    def _agreeing(self, rest: str) -> str:
        """An adjective after a reflexive verb describes the subject: `nos volvemos locos`."""
        first, space, others = rest.partition(" ")
        single = self._single
        request = Request(first, single.rules.phrases.complement)
        usual = single.readings(first)[:1]
        plural = single.words.listed(single.conversion(request) or request)
        if plural and plural.forms and any(part_of(reading.tags) in ("ADJ", "N", "V") for reading in usual):
            return plural.forms[0] + space + others
        return rest
