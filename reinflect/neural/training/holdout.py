"""Dev rows for a training that was given none."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tables import Item, item

_FEWEST, _MOST = 20, 1000  # fewer would choose checkpoints by chance, and more are better spent on training
_KEPT = 2  # rows of every slot that stay for training


def hold_out(rows: Sequence[Row], share: float) -> tuple[list[Row], list[Row]]:
    """Train and dev rows. Half of dev is whole lemmas and half single cells, since users ask for both."""
    wanted = min(int(share * len(rows)), _MOST)
    random = np.random.default_rng(0)
    items = Counter(map(item, rows))
    by_lemma: dict[str, list[Item]] = {}
    for cell in items:
        by_lemma.setdefault(cell[0], []).append(cell)
    left = Counter(slot for _, slot in items)
    held: set[Item] = set()
    for groups, target in ((list(by_lemma.values()), wanted // 2), ([[cell] for cell in items], wanted)):
        for place in random.permutation(len(groups)):
            group = groups[place]
            if len(held) + len(group) <= target and all(left[cell[1]] > _KEPT and cell not in held for cell in group):
                held.update(group)
                left.subtract(slot for _, slot in group)
    if len(held) < _FEWEST:
        return list(rows), []
    marks = [item(row) in held for row in rows]
    train, dev = ([row for row, mark in zip(rows, marks, strict=True) if mark == side] for side in (False, True))
    return train, dev
