"""Pair accuracy: how well a system tells a lemma's own form from a wrong one.

This is our reconstruction of the measure of Şulea, Dinu and Dumitru, whose paper does not say how it made bad pairs.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple, cast

from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.core.tables import by_item
from reinflect.core.tags import features
from reinflect.evaluation.scores import PairScores
from reinflect.system import Dataset, PairScorer

KINDS = ("mismatched", "near_miss")


class Trial(NamedTuple):
    """One item's gold pair, and the bad pair set against it."""

    good: Row
    bad: Row


@lru_cache(maxsize=1024)
def _slot(tags: str) -> frozenset[str]:
    """The features that name a cell of the table. A noun's gender belongs to its lemma, so it is not one of them."""
    bundle = features(tags)
    return bundle - {"MASC", "FEM", "NEUT"} if "N" in bundle else bundle


def _endings(lemma: str, form: str) -> tuple[str, str]:
    """What is left of both after their common prefix: `purta`, `porți` leave `urta`, `orți`."""
    kept = next((at for at, letter in enumerate(lemma) if form[at : at + 1] != letter), len(lemma))
    return lemma[kept:], form[kept:]


class BadPairs:
    """Makes wrong forms from the endings that training rows of the same slot have, each as often as it occurs."""

    def __init__(self, train: Sequence[Row]) -> None:
        self._changes: dict[tuple[frozenset[str], str], Counter[str]] = defaultdict(Counter)  # slot, old -> new
        self._form_endings: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
        for row in train:
            if row.form:
                old, new = _endings(row.lemma, row.form)
                self._changes[_slot(row.tags), old][new] += 1
                self._form_endings[_slot(row.tags)][new] += 1

    def trials(self, gold: Sequence[Row], kind: str, seed: int) -> list[Trial]:
        """A trial for each item that has a wrong form of this kind. A bad pair is never one of the item's variants."""
        chance = random.Random(seed)
        trials = []
        for good, *others in by_item(row for row in gold if row.form).values():
            barred = {"", good.form, *(row.form for row in others)}
            found = {"mismatched": self._mismatched, "near_miss": self._near_misses}[kind](good)
            wrong = [(form, count) for form, count in found if form not in barred and len(form) <= MAX_LENGTH]
            if wrong:
                forms, counts = zip(*wrong, strict=True)
                trials.append(Trial(good, good._replace(form=chance.choices(forms, counts)[0])))
        return trials

    def _mismatched(self, row: Row) -> list[tuple[str, int]]:
        """The row's own stem with other lemmas' form endings."""
        stem = row.lemma.removesuffix(_endings(row.lemma, row.form)[0])
        return [(stem + new, count) for new, count in self._form_endings.get(_slot(row.tags), {}).items()]

    def _near_misses(self, row: Row) -> list[tuple[str, int]]:
        """What each change that applies to the row's lemma makes of it."""
        return [
            (row.lemma[:kept] + new, count)
            for kept in range(len(row.lemma) + 1)
            for new, count in self._changes.get((_slot(row.tags), row.lemma[kept:]), {}).items()
        ]


def best_threshold(trials: Sequence[tuple[float, float]]) -> float:
    """From good and bad pairs' scores, the score above which to accept so that most are judged right.

    It lies midway between two of the scores, where that is a number.
    """
    gains: dict[float, int] = defaultdict(int)  # what rejecting the pairs with a score gains
    for good, bad in trials:
        gains[good] -= 1
        gains[bad] += 1
    scores = sorted(gains)
    gained = list(accumulate(gains[score] for score in scores))
    at = gained.index(max(gained))
    middle = fmean(scores[at : at + 2])
    return middle if math.isfinite(middle) else scores[at]


def pair_accuracy(
    system: PairScorer, data: Dataset, test: Sequence[Row], test_known: Sequence[Row] = (), seed: int = 1
) -> PairScores:
    """The percentage of test pairs judged right, averaged over slots, for each of `KINDS`.

    Each kind has one threshold, chosen on `data.dev`; a kind with no dev or no test trial is left out. `seed` draws
    the bad pairs, so keep it the same for the systems that you compare.
    """
    maker = BadPairs(data.train)
    dev = {kind: maker.trials(data.dev, kind, seed) for kind in KINDS}
    final = {kind: trials for kind in KINDS if dev[kind] and (trials := maker.trials(test, kind, seed))}
    if not final:
        return {}
    dev_scores, scores = _scores(system, dev, data.dev_known), _scores(system, final, test_known)
    accuracies = {}
    for kind, trials in final.items():
        threshold = best_threshold([(dev_scores[good], dev_scores[bad]) for good, bad in dev[kind]])
        right: dict[frozenset[str], list[bool]] = defaultdict(list)
        for good, bad in trials:
            right[_slot(good.tags)] += [scores[good] > threshold, scores[bad] <= threshold]
        accuracies[kind] = 100 * fmean(fmean(slot) for slot in right.values())
    return cast(PairScores, accuracies)


def _scores(system: PairScorer, trials: dict[str, list[Trial]], known: Sequence[Row]) -> dict[Row, float]:
    """Each distinct pair's score. They are asked in sorted order, which does not tell the good from the bad."""
    rows = sorted({row for kind in trials.values() for trial in kind for row in trial})
    return dict(zip(rows, system.score(rows, known), strict=True))
