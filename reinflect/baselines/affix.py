"""The non-neural baseline of CoNLL-SIGMORPHON 2017 and 2018, by Mans Hulden: prefix and suffix rules for each slot.

The first guess is the baseline's. Further guesses and all probabilities are our addition: the rules' relative
frequencies, interpolated from the longest matching tail down to the empty one (Witten-Bell).
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple, Self

from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import by_slot, check_task, training_rows
from reinflect.core.rows import Row
from reinflect.core.settings import override
from reinflect.core.tags import features
from reinflect.rules.alignment import GAP, Change, align, change, is_prefixing, shared_start
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "affix"
_DIRECTION_ROWS = 10_000  # about this many rows, evenly spaced, decide whether a language prefixes
_FLOOR = 1e-30  # the probability of a form that no rule gives


@dataclass(frozen=True)
class Settings:
    """The baseline has none."""


class _Tail(NamedTuple):
    """The suffix rules with one left side."""

    shares: dict[Change, float]
    rest: float  # the probability left to shorter tails
    best: Change


@lru_cache(maxsize=1 << 16)
def _suffix_rules(top: str, bottom: str, length: int) -> tuple[Change, ...]:
    """The rules whose left side has `length` letters, from an alignment without its matching start."""
    tails = [(top[i:].replace(GAP, ""), bottom[i:].replace(GAP, "")) for i in range(len(top) + 1)]
    return tuple(change(*tail) for tail in tails if len(tail[0]) == length) or (change(*tails[0]),)


class _Slot:
    """One slot's rules. Rows are sorted by reversed lemma, so a tail is a range, counted when a word first needs it."""

    def __init__(self, pairs: Sequence[Sequence[str]]) -> None:
        prefixes: Counter[tuple[str, str]] = Counter()
        stems = []
        for lemma, form in pairs:
            top, bottom = align(lemma, form)
            start = len(top) - min(len(top.lstrip(GAP)), len(bottom.lstrip(GAP)))
            # The baseline also counts each prefix rule with context, but never more often than without it.
            prefixes[top[:start].replace(GAP, ""), bottom[:start].replace(GAP, "")] += 1
            same = start + shared_start(top[start:], bottom[start:])
            stems.append((top[start:].replace(GAP, "")[::-1], (top[same:], bottom[same:])))
        stems.sort(key=lambda stem: stem[0])
        self._keys = [key for key, _ in stems]
        self._endings = [ending for _, ending in stems]
        self._prefixes = prefixes.most_common()
        self._tails: dict[str, _Tail] = {}

    def _matching_tails(self, lemma: str) -> list[_Tail]:
        """Every tail of the lemma that has rules, the longest first."""
        backwards = lemma[::-1]
        at = bisect_left(self._keys, backwards)
        longest = max(shared_start(backwards, key) for key in self._keys[max(at - 1, 0) : at + 1])
        return [self._tail(backwards[:length]) for length in range(longest, -1, -1)]

    def _tail(self, key: str) -> _Tail:
        if key not in self._tails:
            first = bisect_left(self._keys, key)
            last = bisect_right(self._keys, key, lo=first, key=lambda other: other[: len(key)])
            counts: Counter[Change] = Counter()
            for ending, count in Counter(self._endings[first:last]).items():
                for rule in _suffix_rules(*ending, len(key)):
                    counts[rule] += count
            total = counts.total() + len(counts)
            best = max(counts, key=lambda rule: (counts[rule], len(rule.add) - rule.cut))
            self._tails[key] = _Tail({rule: n / total for rule, n in counts.items()}, len(counts) / total, best)
        return self._tails[key]

    def _matching_prefixes(self, word: str) -> list[tuple[str, float]]:
        """What each prefix rule makes of a word, with its probability, the most frequent first."""
        found = [(new + word[len(old) :], count) for (old, new), count in self._prefixes if word.startswith(old)]
        total = sum(count for _, count in found)
        return [(form, count / total) for form, count in found] or [(word, 1.0)]

    @staticmethod
    def _suffix_probability(tails: list[_Tail], rule: Change) -> float:
        probability = 0.0
        for tail in reversed(tails):
            probability = tail.shares.get(rule, 0.0) + tail.rest * probability
        return probability

    def probability(self, lemma: str, form: str) -> float:
        tails = self._matching_tails(lemma)
        words = [form, *(old + form[len(new) :] for (old, new), _ in self._prefixes if form.startswith(new))]
        suffixes = {word: self._suffix_probability(tails, change(lemma, word)) for word in words}
        return sum(
            suffix * prefix
            for word, suffix in suffixes.items()
            if suffix
            for result, prefix in self._matching_prefixes(word)
            if result == form
        )

    def guesses(self, lemma: str, nbest: int) -> list[Guess]:
        tails = self._matching_tails(lemma)
        first = self._matching_prefixes(tails[0].best.apply(lemma))[0][0]
        ceiling = self.probability(lemma, first)
        others: dict[str, float] = defaultdict(float)
        if nbest > 1:
            for rule in dict.fromkeys(rule for tail in tails for rule in tail.shares):
                suffix = self._suffix_probability(tails, rule)
                for form, prefix in self._matching_prefixes(rule.apply(lemma)):
                    if form and form != first:
                        others[form] += suffix * prefix
        ranked = nlargest(nbest - 1, others, key=others.__getitem__)
        return [Guess(first, ceiling), *(Guess(form, min(others[form], ceiling)) for form in ranked)]


class Affix:
    """Applies the suffix rule with the longest match, then the most frequent prefix rule. Ignores known forms."""

    kind = "inflection"

    def __init__(self, pairs: dict[str, list[tuple[str, str]]], prefixing: bool) -> None:
        self._pairs = pairs  # lemmas and forms, by slot
        self._step = -1 if prefixing else 1  # a prefixing language is read backwards
        self._slots = {
            features(name): _Slot([(lemma[:: self._step], form[:: self._step]) for lemma, form in slot])
            for name, slot in pairs.items()
            if slot
        }
        self.details = {"direction": "prefixing" if prefixing else "suffixing", "slots": len(self._slots)}
        self.slots = list(pairs)

    @property
    def known(self) -> list[Row]:
        """The training rows."""
        return [Row(lemma, form, tags) for tags, slot in self._pairs.items() for lemma, form in slot]

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        override(Settings(), settings)

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "inflection", data, options)
        override(Settings(), options.settings)
        rows = training_rows(NAME, data)
        pairs = {tags: [rows[place][:2] for place in places] for tags, places in by_slot(rows).items()}
        spaced = [pair for slot in pairs.values() for pair in slot][:: max(len(rows) // _DIRECTION_ROWS, 1)]
        return cls(pairs, is_prefixing(spaced))

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """An unseen slot gives the lemma, with probability 0."""
        answers = []
        for row in rows:
            if slot := self._slots.get(features(row.tags)):
                guesses = slot.guesses(row.lemma[:: self._step], nbest)
                answers.append([Guess(form[:: self._step], probability) for form, probability in guesses])
            else:
                answers.append([Guess(row.lemma, 0.0)])
        return answers

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        scores = []
        for row in rows:
            slot = self._slots.get(features(row.tags))
            probability = slot.probability(row.lemma[:: self._step], row.form[:: self._step]) if slot else 0.0
            scores.append(math.log(max(probability, _FLOOR)))
        return scores

    def save(self, path: Path) -> None:
        """The file holds the training pairs, which are smaller than the rules that they give."""
        write_model(path, NAME, {"pairs": self._pairs, "prefixing": self._step < 0}, {})

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, _):
            return cls(content["pairs"], content["prefixing"])
