"""The one object through which a model applies its grammar."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from reinflect.dictionary.words import part_of
from reinflect.grammar import analysis, verbs
from reinflect.grammar.phrases import SEPARATOR, NounPhrases
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.rules import Rules
from reinflect.grammar.single import SingleWords, Unanswered, cased
from reinflect.grammar.words import Cell, Reading, Request, Words

_FURTHER_SLOT = 0.25  # each further slot of a lemma with the same form counts for so much less


class Grammar:
    """Calls change nothing, so threads can share it."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._stored = stored
        self._verb_phrase = lru_cache(maxsize=1 << 12)(lambda lemma: verbs.parse(lemma, self.rules))

    @cached_property
    def rules(self) -> Rules:
        return Rules.from_json(self._stored)

    def takes(self, request: Request, words: Words) -> bool:
        """Whether the answer needs more than this cell of this word."""
        if request.slot in self.rules.derived:
            return True
        if part_of(request.slot) == "V":
            phrase = self._verb_phrase(request.lemma)
            return bool(phrase.reflexive or phrase.rest)
        if SEPARATOR.search(request.lemma):
            return True
        single = SingleWords(self.rules, words)
        checks = single.class_of, single.may_be_an_acronym, single.conversion, single.feminine
        return any(check(request) for check in checks)

    def derive(self, slot: str, attested: Callable[[str], Sequence[str]]) -> list[str]:
        """A short cut for a derived slot of a plain word. `attested` gives the forms of a slot, if any."""
        rule = self.rules.derived.get(slot)
        if not rule or (rule.needs and not attested(rule.needs)):
            return []
        bases = attested(rule.base)
        if len(bases) == 1:
            return rewrite(rule.changes, bases[0])
        return list(dict.fromkeys(form for base in bases for form in rewrite(rule.changes, base)))

    def reflexive(self, lemma: str, slot: str, plain: Callable[[str], Sequence[str]]) -> Sequence[str]:
        """A short cut for a reflexive verb in its citation form. `plain` gives a verb's forms in this slot, if any."""
        verb, series, _ = self._verb_phrase(lemma)
        if not series or part_of(slot) != "V" or series.citation.format(verb) != lemma:
            return ()
        return verbs.with_pronoun(plain(verb), slot, series)

    def inflect(self, requests: Sequence[Request], words: Words) -> list[Cell]:
        single = SingleWords(self.rules, words)
        verb_phrases, noun_phrases = verbs.Verbs(single, self._verb_phrase), NounPhrases(single)

        def cell(request: Request) -> Cell:
            if part_of(request.slot) == "V":
                return verb_phrases.cell(request)
            if SEPARATOR.search(request.lemma) and not words.listed(request) and not single.class_of(request):
                return noun_phrases.cell(request)
            return single.cell(request)

        cells: dict[Request, Cell] = {}
        waiting = list(requests)
        while waiting:
            needs = {}
            for request in waiting:
                try:
                    cells[request] = cell(request)
                except Unanswered as gap:
                    needs[request] = gap.request
            waiting = list(needs)
            if needs:
                single.guess(needs.values())
        return [cells[request] for request in requests]

    def parts(self, lemma: str, words: Words) -> list[str]:
        """The part of speech of a lemma that is no plain word."""
        single = SingleWords(self.rules, words)
        if single.class_of(Request(lemma, self.rules.slots["N"][0])):
            return ["N"]
        if words.entries(lemma.lower()):
            return []
        phrase = self._verb_phrase(lemma)
        if phrase.reflexive or (phrase.rest and self._starts_with_verb(lemma, phrase, single)):
            return ["V"]
        if not SEPARATOR.search(lemma) or (lemma.lower().endswith(f" {phrase.verb}") and not phrase.rest):
            return []
        return [NounPhrases(single).part_of_speech(lemma)]

    def _starts_with_verb(self, lemma: str, phrase: verbs.VerbPhrase, single: SingleWords) -> bool:
        """`ser humano` and `poder judicial` are nouns, though their first word is more often a verb."""
        if not lemma.lower().startswith(phrase.verb + " "):
            return True  # it has its particle
        kinds = {entry.pos for entry in single.words.entries(phrase.verb)}
        following = single.words.entries(phrase.rest.split()[0].lower())[:1]
        return "V" in kinds and not ("N" in kinds and any(entry.pos == "ADJ" for entry in following))

    def analyze(self, form: str, words: Words, pos: str = "") -> list[Reading]:
        """The readings of a form that the dictionary lacks."""
        single = SingleWords(self.rules, words)
        if found := analysis.respelled(form, pos, single):
            return found
        if pos in ("", "V") and (found := analysis.without_pronouns(form, single)):
            return found
        if pos and (found := analysis.converted(form, pos, single)):
            return found
        readings = [
            reading
            for candidate in analysis.candidates(form, single)
            if pos in ("", candidate.pos)
            for reading in self._confirmed(form, candidate, words)
        ]
        # `he regado` is a tense of `regar` before it is a phrase of `haber`.
        fewest = min((reading.lemma.count(" ") for reading in readings if part_of(reading.tags) == "V"), default=0)
        kept = (one for one in readings if part_of(one.tags) != "V" or one.lemma.count(" ") == fewest)
        return sorted(kept, key=lambda one: -one.weight)

    def _confirmed(self, form: str, candidate: analysis.Candidate, words: Words) -> list[Reading]:
        """The slots in which the first fitting lemma gives the form back."""
        slots, source = self.rules.slots[candidate.pos], words if candidate.may_be_guessed else _Listed(words)
        for lemma in candidate.lemmas:
            cells = self.inflect([Request(lemma, slot) for slot in slots], source)
            found = [
                (slot, cell)
                for slot, cell in zip(slots, cells, strict=True)
                if form.lower() in map(str.lower, cell.forms)
            ]
            if found:
                return [
                    Reading(
                        cased(lemma, form), slot, candidate.weight * cell.confidence * _FURTHER_SLOT**place, cell.source
                    )
                    for place, (slot, cell) in enumerate(found)
                ]
        return []


class _Listed:
    """A model's words without its network."""

    def __init__(self, words: Words) -> None:
        self.entries, self.listed, self.readings = words.entries, words.listed, words.readings

    def cells(self, requests: Sequence[Request]) -> list[Cell]:
        return [Cell((), known=False)] * len(requests)
