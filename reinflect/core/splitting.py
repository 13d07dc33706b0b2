"""Splits that keep all of a lemma's rows on one side."""

import random
from collections.abc import Sequence

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import by_lemma, nfc


def split_by_lemma(rows: Sequence[Row], shares: Sequence[float], seed: int = 1) -> list[list[Row]]:
    """One part a share, such as `(0.7, 0.1, 0.2)`, each with at least one lemma and with its rows in input order.

    Which lemmas go where depends on the seed and the set of lemmas, not on the order of the rows.
    """
    lemmas = sorted(by_lemma(rows))
    if len(lemmas) < len(shares):
        raise ReinflectError(f"A split in {len(shares)} parts needs {len(shares)} lemmas; there are {len(lemmas)}.")
    random.Random(seed).shuffle(lemmas)
    sizes = [max(1, round(len(lemmas) * share / sum(shares))) for share in shares]
    while excess := sum(sizes) - len(lemmas):
        sizes[sizes.index(max(sizes))] -= 1 if excess > 0 else -1
    side = dict(zip(lemmas, (part for part, size in enumerate(sizes) for _ in range(size)), strict=True))
    parts: list[list[Row]] = [[] for _ in shares]
    for row in rows:
        parts[side[nfc(row.lemma)]].append(row)
    return parts
