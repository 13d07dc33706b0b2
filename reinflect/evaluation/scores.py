"""What scoring returns. These are plain dictionaries, so they are also what `--json` prints and a run stores."""

from typing import NotRequired, TypedDict

LEVEL = 0.05
"""The p-value below which a difference is called significant."""


class Share(TypedDict):
    """One group of items, and the percentage of it that is right."""

    items: int
    accuracy: float


class Scores(TypedDict, total=False):
    """The figures of one file of predictions. Accuracies and F1 are percentages."""

    # Always there
    items: int
    correct: int
    signature: str
    missing: int
    extra: int
    repeated: int
    # Inflection
    form_accuracy: float
    levenshtein: float
    table_accuracy: float
    tables: int
    cells_per_table: float
    sampled_tables: bool
    by_pos: dict[str, Share]
    by_slot: dict[str, Share]
    # With the training rows
    by_seen: dict[str, Share]
    by_error: dict[str, int]
    # With counts
    token_accuracy: float
    tokens: float
    # Under the rules of 2016
    normalized_levenshtein: float
    mean_reciprocal_rank: float
    # Hyphenation
    word_accuracy: float
    position_accuracy: float
    boundary_f1: float


class PairScores(TypedDict):
    """Pair accuracy by the kind of bad pair. A kind that the data cannot make is left out."""

    mismatched: NotRequired[float]
    near_miss: NotRequired[float]


def accuracy(scores: Scores) -> float:
    """The figure that systems are ranked on: forms for inflection, and words for hyphenation."""
    return scores["word_accuracy"] if "word_accuracy" in scores else scores["form_accuracy"]
