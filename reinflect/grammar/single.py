"""The forms of one word: listed, derived from another slot, or given by its class."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache

from reinflect.dictionary.words import part_of
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.rules import Derived, Pattern, Rules, WordClass
from reinflect.grammar.words import Cell, Reading, Request, Source, Words

_TELLING_SOURCES: tuple[Source, ...] = ("network", "grammar", "given", "override")
_FEMININE = "FEM"
_LIKELY_PERSON = 0.85  # that an unknown noun with a person's ending names one
_LIKELY_WORD = 0.7  # that a short word in capitals is the everyday one


class Unanswered(Exception):
    """The network must be asked for a cell before the work can go on."""

    def __init__(self, request: Request) -> None:
        self.request = request


@cache
def compiled(pattern: Pattern) -> re.Pattern[str]:
    return re.compile(pattern or "(?!)")


def combined(forms: Iterable[str], cells: Sequence[Cell]) -> Cell:
    """Forms made of several cells. They are as sure as all of those together."""
    for cell in cells:
        if not cell.forms:
            return cell
    sources = [cell.source for cell in cells]
    source = next((name for name in _TELLING_SOURCES if name in sources), sources[0])
    confidence = math.prod(cell.confidence for cell in cells)
    note = next((cell.note for cell in cells if cell.note), "")
    return Cell(tuple(dict.fromkeys(forms)), confidence, source, all(cell.known for cell in cells), note=note)


class SingleWords:
    """Serves one batch. Cells that the network must guess are gathered, so that it is called once for all."""

    def __init__(self, rules: Rules, words: Words) -> None:
        self.rules, self.words = rules, words
        self._listed = cache(words.listed)
        self._guessed: dict[Request, Cell] = {}

    def guess(self, requests: Iterable[Request]) -> None:
        asked = list(dict.fromkeys(requests))
        self._guessed |= zip(asked, self.words.cells(asked), strict=True)

    def cell(self, request: Request) -> Cell:
        """Raises `Unanswered` until `guess` has been called for what it needs."""
        listed = self._listed(request)
        if listed and (request.lemma.islower() or listed.source in ("given", "override")):
            return listed
        if kind := self.class_of(request):
            forms = tuple(rewrite(kind.forms[request.slot], request.lemma))
            return Cell(forms, kind.confidence, "grammar", bool(kind.members), note=kind.note.format(request.lemma))
        if listed and self.may_be_an_acronym(request):
            note = f"{request.lemma!r} was taken for the word {request.lemma.lower()!r}, and not for an acronym."
            return listed._replace(confidence=listed.confidence * _LIKELY_WORD, note=note)
        if listed:
            return listed
        if rule := self.rules.derived.get(request.slot):
            return self.derived(request, rule)
        if other := self.conversion(request):
            return self.cell(other)
        if other := self.feminine(request):
            cell = self._plain(other)
            return cell._replace(confidence=cell.confidence * _LIKELY_PERSON)
        return self._plain(request)

    def _plain(self, request: Request) -> Cell:
        if request not in self._guessed:
            raise Unanswered(request)
        return self._guessed[request]

    def derived(self, request: Request, rule: Derived) -> Cell:
        lemma = request.lemma.lower()
        if rule.needs and (needed := self._listed(Request(lemma, rule.needs))) and not needed.forms:
            return needed
        base = self.cell(Request(lemma, rule.base, request.hint))
        forms = [cased(new, request.lemma) for form in base.forms for new in rewrite(rule.changes, form)]
        return Cell(tuple(dict.fromkeys(forms)), *base[1:])

    def class_of(self, request: Request) -> WordClass | None:
        lemma, slot, hint = request
        for kind in self.rules.classes:
            other_gender = hint and kind.gender and hint != kind.gender
            if slot not in kind.forms or other_gender or not compiled(kind.shape).fullmatch(lemma):
                continue
            if f" {lemma.lower()} " in kind.members or (not kind.members and self._frequency(lemma) < kind.yields_to):
                return kind
        return None

    def may_be_an_acronym(self, request: Request) -> bool:
        """Whether a word in capitals has the shape of a class that yields only to everyday words."""
        kinds = (kind for kind in self.rules.classes if kind.yields_to and request.slot in kind.forms)
        return request.lemma.isupper() and any(compiled(kind.shape).fullmatch(request.lemma) for kind in kinds)

    def _frequency(self, word: str) -> float:
        """Of the commonest word that has this form, or -1 if there is none."""
        lemmas = {reading.lemma for reading in self.readings(word)}
        return max((entry.frequency for lemma in lemmas for entry in self.words.entries(lemma)), default=-1)

    def conversion(self, request: Request) -> Request | None:
        """The cell that serves when a word is used as another part of speech, as an adjective is as a noun."""
        lemma, slot, hint = request
        conversions, pos = self.rules.conversions, part_of(slot)
        target = conversions.get(f"{slot};{hint}" if hint else slot)
        if not target or any(entry.pos == pos for entry in self.words.entries(lemma.lower())):
            return None
        table = (Request(lemma, *other) for tags, other in conversions.items() if part_of(tags) == pos)
        return Request(lemma, *target) if all(map(self._listed, table)) else None

    def feminine(self, request: Request) -> Request | None:
        """The feminine noun that is meant by an unknown masculine one."""
        lemma, slot, hint = request
        if hint != _FEMININE or not self.rules.feminine or self.words.entries(lemma.lower()):
            return None
        found = rewrite(self.rules.feminine, lemma.lower())
        return Request(cased(found[0], lemma), slot, hint) if found else None

    def readings(self, word: str, pos: str = "") -> list[Reading]:
        return [one for one in self.words.readings(word.lower()) if not pos or part_of(one.tags) == pos]

    def genders(self, lemma: str) -> list[str]:
        """Of the nouns with this lemma, the usual one first."""
        return [entry.gender for entry in self.words.entries(lemma.lower()) if entry.pos == "N" and entry.gender]


def cased(form: str, typed: str) -> str:
    """`form` with a first capital or all capitals, if `typed` has them."""
    if typed.isupper() and len(typed) > 1:
        return form.upper()
    return form[:1].upper() + form[1:] if typed[:1].isupper() else form
