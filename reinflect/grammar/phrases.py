"""Compounds and phrases of nouns and adjectives: which word is the head, and which others agree with it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from reinflect.dictionary.words import part_of
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.single import SingleWords, cased, combined, compiled
from reinflect.grammar.words import Cell, Reading, Request

SEPARATOR = re.compile("([ -])")

_FUNCTION_WORDS = ("ADP", "ART", "CONJ", "DET", "PART", "PRO")
# The odds that weigh an adjective before its noun against a noun before its adjective.
_USUAL_LEADER, _OTHER_LEADER, _APPOSITION, _ADJECTIVE_AS_NOUN = 5.0, 0.05, 0.2, 0.05
_CLEAR = 0.85  # a reading of the phrase that is this likely counts as certain
_UNCLEAR = 0.5
_LIKELY = 0.8

Role = Literal["head", "articled head", "leading", "adjective", "noun"]


class _Part(NamedTuple):
    """A word that changes."""

    place: int  # among the pieces of the phrase
    lemma: str
    role: Role


class _Phrase(NamedTuple):
    pieces: list[str]  # words and separators in turn
    parts: list[_Part]
    gender: str = ""
    doubt: Cell = Cell(("",))  # how sure this reading of the phrase is, or why there is none


def _doubt(confidence: float, note: str) -> Cell:
    return Cell(("",), confidence, "grammar", note=note)


class NounPhrases:
    def __init__(self, single: SingleWords) -> None:
        self._single, self._rules = single, single.rules.phrases
        self._parse = cache(self._parsed)

    def cell(self, request: Request) -> Cell:
        lemma, slot, hint = request
        phrase = self._parse(lemma, part_of(slot))
        pieces, cells = list(phrase.pieces), []
        for number, part in enumerate(phrase.parts):
            own = self._rules.later.get(slot, slot) if number else slot
            cell = self._part(part, own, hint, hint or phrase.gender)
            cells.append(cell)
            pieces[part.place] = cell.forms[0] if cell.forms else ""
        forms = ["".join(pieces)]
        if len(phrase.parts) == 1:
            place = phrase.parts[0].place
            forms += ["".join([*pieces[:place], form, *pieces[place + 1 :]]) for form in cells[0].forms[1:]]
        return combined(forms, [*cells, phrase.doubt])

    def part_of_speech(self, lemma: str) -> str:
        """That of the word that would be the head."""
        pieces = SEPARATOR.split(lemma)
        first = self._first(pieces)
        joined = " " not in lemma and self._share(pieces[-1], "ADJ") > self._share(pieces[-1], "N")
        if joined and self._share(pieces[first], "N") <= self._share(pieces[first], "ADJ"):
            return "ADJ"
        leads = first + 2 < len(pieces) and self._share(pieces[first + 2], "N") > 0
        return "ADJ" if not leads and self._share(pieces[first], "ADJ") > self._share(pieces[first], "N") else "N"

    def _part(self, part: _Part, slot: str, hint: str, gender: str) -> Cell:
        single, rules = self._single, self._rules
        if part.role == "articled head":
            return single.cell(Request(part.lemma, rules.articled.get(slot, slot), hint))
        if part_of(slot) == "ADJ":
            return single.cell(Request(part.lemma, slot))
        if part.role == "head":
            return single.cell(Request(part.lemma, slot, gender if gender in single.genders(part.lemma) else hint))
        if part.role == "noun":
            return single.cell(Request(part.lemma, slot, hint if hint in single.genders(part.lemma) else ""))
        cell = single.cell(Request(part.lemma, rules.adjectives[slot].format(gender)))
        if not cell.forms and slot in rules.later:  # an invariable adjective has no form with the article
            cell = single.cell(Request(part.lemma, rules.adjectives[rules.later[slot]].format(gender)))
        if part.role == "leading" and cell.forms:
            return cell._replace(forms=(cased(rewrite(rules.shortened, cell.forms[0].lower())[0], part.lemma),))
        return cell

    def _parsed(self, lemma: str, pos: str) -> _Phrase:
        pieces = SEPARATOR.split(lemma)
        first = self._first(pieces)
        if not all(pieces):
            return _Phrase(pieces, [], doubt=Cell((), error=f"{lemma!r} has a hyphen without a word on each side."))
        may_lead = any(
            self._fits(self._rules.leading, one.lemma) for one in self._single.readings(pieces[first], "ADJ")
        )
        is_link = pos == "ADJ" and self._fits(self._rules.links, pieces[first])
        if " " in lemma and self._is_function_word(pieces[first]) and not may_lead and not is_link:
            error = f"{lemma!r} starts with {pieces[first]!r}; give the lemma without an article or a pronoun."
            return _Phrase(pieces, [], doubt=Cell((), error=error))
        return self._adjective_phrase(pieces, first) if pos == "ADJ" else self._noun_phrase(pieces, first)

    def _first(self, pieces: list[str]) -> int:
        """The place of the first word after any prefixes."""
        place = 0
        while place + 2 < len(pieces) and self._fits(self._rules.prefixes, pieces[place] + pieces[place + 1]):
            place += 2
        return place

    def _adjective_phrase(self, pieces: list[str], head: int) -> _Phrase:
        """Of adjectives joined by hyphens, the last one changes."""
        if compiled(self._rules.invariable).match("".join(pieces).lower()):
            return _Phrase(pieces, [], doubt=Cell(("",), source="grammar"))
        while head + 2 < len(pieces) and (pieces[head + 1] == "-" or self._fits(self._rules.links, pieces[head])):
            head += 2
        linked = [
            _Part(place, pieces[place], "adjective")
            for place in range(head + 4, len(pieces), 4)[:1]
            if self._fits(self._rules.links, pieces[place - 2]) and self._share(pieces[place], "ADJ")
        ]
        return _Phrase(pieces, [_Part(head, pieces[head], "head"), *linked])

    def _noun_phrase(self, pieces: list[str], head: int) -> _Phrase:
        parts, doubts = [], [Cell(("",))]
        while head + 2 < len(pieces):
            leader, chance = self._leader(pieces[head], pieces[head + 2])
            if 1 - _CLEAR < chance < _CLEAR:
                note = f"Either {pieces[head]!r} or {pieces[head + 2]!r} could be the head."
                doubts.append(_doubt(max(chance, 1 - chance), note))
            if chance < 0.5:
                break
            parts.append(_Part(head, cased(leader, pieces[head]), "leading"))
            head += 2
        word = pieces[head]
        noun = self._head(head, pieces)
        genders = self._single.genders(noun.lemma)
        is_known = self._single.readings(word) or self._single.class_of(Request(word, self._single.rules.slots["N"][0]))
        if not is_known and self._nouns_follow(pieces, head):
            doubts.append(_doubt(_UNCLEAR, f"{word!r} is not in the dictionary, and may not be the head."))
        # A noun of two genders has the one that its adjectives show.
        neighbours = [pieces[place] for place in (head - 2, head + 2) if 0 <= place < len(pieces)]
        choices = genders or [*rewrite(self._rules.gender, word), "MASC", "FEM"]
        shown = (gender for gender in choices for other in neighbours if self._adjective(other, gender))
        gender = next(shown, choices[0])
        following = list(self._following(pieces, head, gender, doubts))
        return _Phrase(pieces, [*parts, noun, *following], gender, combined([""], doubts))

    def _head(self, place: int, pieces: list[str]) -> _Part:
        """In a compound such as `floarea-soarelui` or a name such as `Marea Neagră`, the head keeps its article."""
        word = pieces[place]
        is_name = word[0].isupper() and pieces[-1][0].isupper()
        if (is_name or " " not in pieces) and not self._single.genders(word):
            for reading in self._single.readings(word, "N"):
                if reading.tags == self._rules.articled.get(self._single.rules.slots["N"][0]):
                    return _Part(place, cased(reading.lemma, word), "articled head")
        return _Part(place, word, "head")

    def _nouns_follow(self, pieces: list[str], head: int) -> bool:
        after = pieces[head + 2 : head + 3]
        return any(not self._is_function_word(word) and not self._share(word, "ADJ") for word in after)

    def _leader(self, first: str, second: str) -> tuple[str, float]:
        """The lemma of `first` as an adjective before the noun `second`, and the chance that it is one."""
        genders = [] if self._is_function_word(second) else self._single.genders(second) or ["MASC", "FEM"]
        adjective = next(filter(None, (self._adjective(first, gender) for gender in genders)), None)
        if adjective is None:
            return "", 0
        is_usual = self._fits(self._rules.leading, adjective.lemma)
        noun, other_adjective = self._share(second, "N"), self._share(second, "ADJ")
        if not self._single.readings(second):
            noun, other_adjective = _UNCLEAR, _UNCLEAR
        lead = (noun + _ADJECTIVE_AS_NOUN * other_adjective) * (_USUAL_LEADER if is_usual else _OTHER_LEADER)
        lead *= 1 if is_usual else self._share(first, "ADJ")
        first_as_noun = self._share(first, "N") + _ADJECTIVE_AS_NOUN * self._share(first, "ADJ")
        follow = first_as_noun * (other_adjective + _APPOSITION * noun)
        return adjective.lemma, lead / (lead + follow) if lead else 0

    def _following(self, pieces: list[str], head: int, gender: str, doubts: list[Cell]) -> Iterator[_Part]:
        """The words after the head that agree with it. Doubts about them are added to `doubts`."""
        single, rules = self._single, self._rules
        for place in range(head + 2, len(pieces), 2):
            word = pieces[place]
            is_name = not word.islower() and (pieces[head].islower() or not single.readings(word, "ADJ"))
            is_link = place + 2 < len(pieces) and self._fits(rules.links, word)
            if is_link or (is_name and word.isupper()):
                continue
            rest = "".join(pieces[place:]).lower()
            if is_name or not word.isalpha() or self._is_function_word(word) or compiled(rules.invariable).match(rest):
                return
            genders = single.genders(word)
            if self._fits(rules.apart, word):
                continue
            if adjective := self._adjective(word, gender):
                yield _Part(place, cased(adjective.lemma, word), "adjective")
            elif genders and (self._fits(rules.agreeing, word) or self._names_people(pieces[head], word)):
                yield _Part(place, word, "noun")
            elif any(reading.lemma != word.lower() for reading in single.readings(word, "N")) and not genders:
                return  # a noun in a case of its own
            elif not genders and (lemmas := rewrite(rules.adjective_lemma, word.lower())):
                doubts.append(_doubt(_LIKELY, f"{word!r} is not in the dictionary, and was taken for an adjective."))
                yield _Part(place, cased(lemmas[0], word), "adjective")
            else:
                doubts.append(_doubt(_LIKELY if genders else _UNCLEAR, f"{word!r} was taken to stay as it is."))
                return

    def _names_people(self, *words: str) -> bool:
        return all({"MASC", "FEM"} <= set(self._single.genders(word)) for word in words)

    def _adjective(self, word: str, gender: str) -> Reading | None:
        """The word as an adjective that agrees with the lemma of a noun of this gender."""
        single = self._single
        slot = self._rules.adjectives[single.rules.slots["N"][0]].format(gender)
        # `gran` is a lemma too, but only `grande` has every form.
        for reading in sorted(single.readings(word), key=lambda one: not self._fits(self._rules.leading, one.lemma)):
            noun = single.conversion(Request(reading.lemma, slot)) if part_of(reading.tags) == "N" else None
            if reading.tags == slot or (noun and single.cell(noun).forms[:1] == (word.lower(),)):
                return reading
        return None

    def _share(self, word: str, pos: str) -> float:
        """How much of the word's use as a noun or an adjective is as `pos`."""
        weights = {name: sum(one.weight for one in self._single.readings(word, name)) for name in ("N", "ADJ")}
        return weights[pos] / sum(weights.values()) if weights[pos] else 0

    def _is_function_word(self, word: str) -> bool:
        usual = self._single.readings(word)[:1]
        return any(part_of(reading.tags) in _FUNCTION_WORDS for reading in usual)

    @staticmethod
    def _fits(pattern: str, word: str) -> bool:
        return compiled(pattern).fullmatch(word.lower()) is not None
