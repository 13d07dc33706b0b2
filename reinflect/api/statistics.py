"""Counts from the training rows that let a model go from a form back to lemmas it never saw.

They are stored as JSON, and parsed on first use, so that opening a model to inflect does not pay for them.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from reinflect.core.rows import Row
from reinflect.dictionary.words import part_of

_ANY, _START, _END = "\x01", "\x02", "\x03"
_ORDER = 5  # letters in an n-gram
_SHORTEST_STEM, _FEWEST_STEMS = 2, 3  # behind a rule that gives no word away
_RULE_WEIGHT = 0.5  # the rule and the lemma's letters both speak for its ending, so the rule does not count in full
_RAREST = 3000  # a rule that fewer than one in so many rows follow is that of an irregular word, which is known
_CACHED = 1 << 17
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
    """Nothing from which a word can be read: no letter counts, and only the rules that several stems follow."""
    stems: dict[tuple[str, Rule], set[str]] = defaultdict(set)
    for lemma, form, slot in rows:
        if rule := Rule.between(form, lemma):
            stem = lemma[len(rule.lemma_head) : len(lemma) - len(rule.lemma_tail)]
            if len(stem) >= _SHORTEST_STEM:
                stems[slot, rule].add(stem)
    words = {word for lemma, form, _ in rows for word in (lemma, form)}
    rules = defaultdict(list)
    for (slot, rule), own in sorted(stems.items()):
        root = _shared_start(stem[::-1] for stem in own)[::-1] + rule.lemma_tail  # `hacer`, of its compounds
        shown = [root, rule.lemma_head + _shared_start(own), *" ".join(rule).split()]
        if len(own) >= _FEWEST_STEMS and words.isdisjoint(shown):
            rules[slot].append((*rule, len(own)))
    return Statistics(dict(rules), {})


def _shared_start(words: Iterable[str]) -> str:
    ordered = sorted(words)
    return ordered[0][: Prefix.similarity(ordered[0], ordered[-1])]


def _pad(lemma: str) -> str:
    return _START + lemma + _END


class Change(NamedTuple):
    """The lemma's side of the rules that read a form alike, for one part of speech."""

    head: str
    tail: str  # a template for `str.format`, which puts in the kept letters from the form's tail
    part: str
    slots: list[tuple[float, str]]  # the likeliest first, each with the log of its weight


@dataclass(slots=True)
class _Ending:
    """A node in the tree of the forms' tails, which are read backwards."""

    before: dict[str, "_Ending"] = field(default_factory=dict)
    changes: dict[str, list[Change]] = field(default_factory=dict)  # by the form's head


class Rules:
    """The edit rules of every slot, found by a form's ending."""

    def __init__(self, statistics: Statistics, with_rare: bool = False) -> None:
        totals = {slot: sum(entry[-1] for entry in entries) for slot, entries in statistics.rules.items()}
        part_totals: Counter[str] = Counter()  # a slot's prior is its share of these, so large tables gain nothing
        for slot, total in totals.items():
            part_totals[part_of(slot)] += total
        weighted: dict[tuple[str, str, str, str, str], list[tuple[float, str]]] = defaultdict(list)
        for slot, entries in statistics.rules.items():
            part = part_of(slot)
            for form_head, lemma_head, form_tail, lemma_tail, times in entries:
                if times * _RAREST < totals[slot] and not with_rare:
                    continue
                weight = math.log(totals[slot] / part_totals[part]) + _RULE_WEIGHT * math.log(times / totals[slot])
                weighted[form_head, lemma_head, form_tail, lemma_tail, part].append((weight, slot))
        self._root = _Ending()
        self._longest_head = max((len(rule[0]) for rule in weighted), default=0)
        for (form_head, lemma_head, form_tail, lemma_tail, part), slots in weighted.items():
            node = self._root
            for letter in reversed(form_tail):
                node = node.before.get(letter) or node.before.setdefault(letter, _Ending())
            change = Change(lemma_head, _template(form_tail, lemma_tail), part, sorted(slots, reverse=True))
            node.changes.setdefault(form_head, []).append(change)

    def propose(self, form: str, shortest_head: int = 0) -> Iterator[tuple[str, Change]]:
        """Each lemma that a rule gives, which keeps a letter or more of the form as its stem."""
        heads = [form[:size] for size in range(shortest_head, min(self._longest_head + 1, len(form)))]
        nodes = [self._root]
        for cut in range(len(form), 0, -1):
            tail = form[cut:]
            for node in nodes:
                for head in node.changes.keys() & heads:
                    if stem := form[len(head) : cut]:
                        for change in node.changes[head]:
                            yield change.head + stem + change.tail.format(*tail), change
            nodes = [node.before[key] for node in nodes for key in (form[cut - 1], _ANY) if key in node.before]
            if not nodes:
                return


def _template(form_tail: str, lemma_tail: str) -> str:
    kept = (place for place, letter in enumerate(form_tail) if letter == _ANY)
    escaped = lemma_tail.replace("{", "{{").replace("}", "}}")
    return "".join(f"{{{next(kept)}}}" if letter == _ANY else letter for letter in escaped)


class Shapes:
    """A letter n-gram model of one part of speech's lemmas."""

    def __init__(self, grams: Mapping[str, int]) -> None:
        self._grams = list(grams)  # sorted, so the n-grams that start alike lie together
        self._before = [0, *accumulate(grams.values())]
        self._count = lru_cache(maxsize=_CACHED)(self._counted)
        self._last_letter = lru_cache(maxsize=_CACHED)(self._probability)
        self._start = lru_cache(maxsize=_CACHED)(self._log_probability)  # the lemmas of one form start alike
        self.lemmas = self._count(_START)

    def _counted(self, start: str) -> int:
        first = bisect_left(self._grams, start)
        return self._before[bisect_left(self._grams, start + "\U0010ffff", first)] - self._before[first]

    def _probability(self, gram: str) -> float:
        """Of the last letter, given those before it."""
        shorter = self._last_letter(gram[1:]) if len(gram) > 1 else 1 / 50
        context = self._count(gram[:-1])
        return (self._count(gram) + _SMOOTHING * shorter) / (context + _SMOOTHING) if context else shorter

    def _log_probability(self, start: str) -> float:
        return self._start(start[:-1]) + math.log(self._last_letter(start[-_ORDER:])) if len(start) > 1 else 0.0

    def log_probability(self, lemma: str) -> float:
        return self._log_probability(_pad(lemma))
