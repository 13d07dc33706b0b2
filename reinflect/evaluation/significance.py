"""Whether two trained models differ, from their predictions for the same items.

A lemma's forms are right or wrong together, so lemmas are resampled, not rows.
"""

from collections import Counter
from typing import Literal, TypedDict

import numpy as np

from reinflect.core.tables import nfc
from reinflect.evaluation.matching import match
from reinflect.evaluation.metrics import percent
from reinflect.evaluation.official import DEFAULT
from reinflect.evaluation.scoring import Reader, RowSource, scored_rows, signature, source_name

RESAMPLES = 10_000
_BATCH = 500  # resamples held in memory at once


Right = Literal["neither", "first", "second", "both"]
_RIGHT: dict[tuple[bool, bool], Right] = {
    (False, False): "neither",
    (True, False): "first",
    (False, True): "second",
    (True, True): "both",
}


class DifferingItem(TypedDict):
    lemma: str
    tags: str
    gold: list[str]
    first: str
    second: str
    right: Right


class FileComparison(TypedDict):
    """Two files of predictions under the default rules. The difference is the second less the first."""

    items: int
    lemmas: int
    first_accuracy: float
    second_accuracy: float
    difference: float
    interval: list[float]
    p_value: float
    signature: str
    differences: list[DifferingItem]


def compare_files(
    gold: RowSource,
    first: RowSource,
    second: RowSource,
    *,
    hyphenation: bool = False,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
) -> FileComparison:
    """Both accuracies under the default rules, and the second minus the first with its 95% interval and p-value."""
    answers, guesses = scored_rows(gold, [first, second], DEFAULT, Reader(hyphenation, encoding, lemma_column))
    one, two = (match(answers, rows, DEFAULT) for rows in guesses)
    one.warn(source_name(first, "The first predictions"))
    two.warn(source_name(second, "The second predictions"))
    sizes = Counter(nfc(row.lemma) for row in one.rows)
    gains: Counter[str] = Counter()
    differences: list[DifferingItem] = []
    for index, row in enumerate(one.rows):
        if one.guesses[index] != two.guesses[index]:
            gains[nfc(row.lemma)] += two.right[index] - one.right[index]
            differences.append(
                {
                    "lemma": row.lemma,
                    "tags": row.tags,
                    "gold": one.golds(index),
                    "first": one.guesses[index] or "",
                    "second": two.guesses[index] or "",
                    "right": _RIGHT[one.right[index], two.right[index]],
                }
            )
    lemmas = Counter((gains[lemma], size) for lemma, size in sizes.items())
    chance = np.random.default_rng(1)
    return {
        "items": len(one.rows),
        "lemmas": len(sizes),
        "first_accuracy": percent(sum(one.right), len(one.rows)),
        "second_accuracy": percent(sum(two.right), len(one.rows)),
        "difference": percent(gains.total(), len(one.rows)),
        "interval": _bootstrap_interval(lemmas, chance),
        "p_value": _permutation_p_value(gains, chance),
        "signature": signature(answers, DEFAULT, hyphenation),
        "differences": differences,
    }


def _bootstrap_interval(lemmas: Counter[tuple[int, int]], chance: np.random.Generator) -> list[float]:
    """The percentile interval of the difference. Lemmas alike in gain and size are drawn as one kind, for speed."""
    kinds, counts = np.array(list(lemmas)), np.array(list(lemmas.values()))  # (kinds, 2), (kinds,)
    batches = (chance.multinomial(counts.sum(), counts / counts.sum(), _BATCH) for _ in range(RESAMPLES // _BATCH))
    gained, items = np.concatenate([drawn @ kinds for drawn in batches]).T
    return np.percentile(100 * gained / items, [2.5, 97.5]).tolist()


def _permutation_p_value(gains: Counter[str], chance: np.random.Generator) -> float:
    """How often swapping the two systems on random lemmas gives as large a difference, in either direction."""
    totals = np.zeros(RESAMPLES, dtype=int)
    for gain, count in sorted(Counter(map(abs, gains.values())).items()):
        totals += gain * (2 * chance.binomial(count, 0.5, RESAMPLES) - count)
    return (int(np.sum(np.abs(totals) >= abs(gains.total()))) + 1) / (RESAMPLES + 1)
