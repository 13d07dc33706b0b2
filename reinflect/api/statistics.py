"""Counts from the training rows that let a model go from a form back to lemmas it never saw.

They are stored as JSON, and parsed on first use, so that opening a model to inflect does not pay for them.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from reinflect.core.rows import Row
from reinflect.dictionary.words import part_of

_ANY, _START, _END = "\x01", "\x02", "\x03"
_ORDER = 5  # letters in an n-gram
_SHORTEST_STEM, _FEWEST_STEMS = 2, 3  # behind a rule that gives no word away
_SMOOTHING = 20.0  # how many observations the next shorter context is worth


class Rule(NamedTuple):
    """An edit from form to lemma around a kept stem of any length.

    In a tail, a wildcard is one kept letter: `riegues` to `regar` is `i??ues` to `??ar`, which also fits `niegues`.
    """

    form_head: str
    lemma_head: str
    form_tail: str
    lemma_tail: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "Rule | None":
        """The rule of one pair, or `None` if the two share no letter."""
        kept = Levenshtein.editops(form, lemma).as_matching_blocks()[:-1]
        if not kept:
            return None
        form_marked, lemma_marked = list(form), list(lemma)
        for block in kept[1:]:
            form_marked[block.a : block.a + block.size] = lemma_marked[block.b : block.b + block.size] = (
                _ANY * block.size
            )
        stem = kept[0]
        tails = "".join(form_marked[stem.a + stem.size :]), "".join(lemma_marked[stem.b + stem.size :])
        return cls(form[: stem.a], lemma[: stem.b], *tails)

    def apply(self, form: str) -> str | None:
        """The lemma, if the rule fits the form."""
        cut = len(form) - len(self.form_tail)
        if cut <= len(self.form_head) or not form.startswith(self.form_head):
            return None
        pairs = list(zip(self.form_tail, form[cut:], strict=True))
        if any(wanted not in (_ANY, letter) for wanted, letter in pairs):
            return None
        kept = (letter for wanted, letter in pairs if wanted == _ANY)
        tail = "".join(next(kept) if letter == _ANY else letter for letter in self.lemma_tail)
        return self.lemma_head + form[len(self.form_head) : cut] + tail


class Statistics(NamedTuple):
    rules: Mapping[str, Sequence[tuple[str, str, str, str, int]]]  # by slot: a rule, and how many rows follow it
    letters: Mapping[str, Mapping[str, int]]  # by part of speech: the sorted n-grams of its lemmas, counted


def count(rows: Iterable[Row]) -> Statistics:
    """`rows` have slots for tags."""
    rules: dict[str, Counter[Rule]] = defaultdict(Counter)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for lemma, form, slot in dict.fromkeys(rows):
        lemmas[part_of(slot)].add(lemma)
        if rule := Rule.between(form, lemma):
            rules[slot][rule] += 1
    grams = {
        part: Counter(padded[start : start + _ORDER] for padded in map(_pad, words) for start in range(len(padded)))
        for part, words in lemmas.items()
    }
    return Statistics(
        {slot: [(*rule, times) for rule, times in counts.items()] for slot, counts in rules.items()},
        {part: dict(sorted(counts.items())) for part, counts in grams.items()},
    )


def count_privately(rows: Sequence[Row]) -> Statistics:
    """Nothing from which a word can be read: no letter counts, and only the rules that several unlike stems follow."""
    stems: dict[tuple[str, Rule], set[str]] = defaultdict(set)
    for lemma, form, slot in rows:
        if rule := Rule.between(form, lemma):
            stem = lemma[len(rule.lemma_head) : len(lemma) - len(rule.lemma_tail)]
            if len(stem) >= _SHORTEST_STEM:
                stems[slot, rule].add(stem)
    words = {word for lemma, form, _ in rows for word in (lemma, form)}
    rules = defaultdict(list)
    for (slot, rule), own in sorted(stems.items()):
        one_root = len({stem[0] for stem in own}) == 1 or len({stem[-1] for stem in own}) == 1  # hacer, deshacer
        if len(own) >= _FEWEST_STEMS and not one_root and words.isdisjoint(" ".join(rule).split()):
            rules[slot].append((*rule, len(own)))
    return Statistics(dict(rules), {})


def _pad(lemma: str) -> str:
    return _START + lemma + _END


class Rules:
    """The edit rules of every slot, found by a form's ending."""

    def __init__(self, statistics: Statistics) -> None:
        self.totals: Counter[str] = Counter()
        self._by_ending: dict[str, dict[Rule, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for slot, entries in statistics.rules.items():
            for entry in entries:
                rule, times = Rule._make(entry[:-1]), entry[-1]
                self._by_ending[rule.form_tail.rpartition(_ANY)[2]][rule][slot] = times
                self.totals[slot] += times

    def propose(self, form: str) -> Iterator[tuple[str, str, int]]:
        """Each lemma and slot that a rule gives, with the number of training rows that follow the rule."""
        for start in range(len(form) + 1):
            for rule, slots in self._by_ending.get(form[start:], {}).items():
                if lemma := rule.apply(form):
                    yield from ((lemma, slot, times) for slot, times in slots.items())


class Shapes:
    """A letter n-gram model of one part of speech's lemmas."""

    def __init__(self, grams: Mapping[str, int]) -> None:
        self._grams = list(grams)  # sorted, so the n-grams that start alike lie together
        self._before = [0, *accumulate(grams.values())]
        self._last_letter = lru_cache(maxsize=1 << 16)(self._probability)
        self.lemmas = self._count(_START)

    def _count(self, start: str) -> int:
        return (
            self._before[bisect_left(self._grams, start + "\U0010ffff")] - self._before[bisect_left(self._grams, start)]
        )

    def _probability(self, gram: str) -> float:
        """Of the last letter, given those before it."""
        shorter = self._last_letter(gram[1:]) if len(gram) > 1 else 1 / 50
        return (self._count(gram) + _SMOOTHING * shorter) / (self._count(gram[:-1]) + _SMOOTHING)

    def log_probability(self, lemma: str) -> float:
        padded = _pad(lemma)
        return sum(math.log(self._last_letter(padded[max(0, end - _ORDER) : end])) for end in range(2, len(padded) + 1))
