"""Array sizes. They come from short ladders, so that languages share compiled programs."""

from itertools import combinations

import numpy as np

Weights = dict[str, np.ndarray]
Batch = dict[str, np.ndarray]

# Padded (lemma, form) lengths. The last holds the longest word allowed, even if each letter decomposes into four.
RUNGS = np.array(
    [(8, 12), (12, 16), (16, 20), (20, 28), (28, 40), (40, 56), (64, 80), (128, 160), (256, 288), (1024, 1280)]
)
BLOCK_STEPS = 50  # training steps whose batches are made at once
_MOST_CELLS = 64 * 40 * 56  # lattice cells in a batch


def round_up(count: int, step: int) -> int:
    return max(1, -(-count // step)) * step


def rows_that_fit(rung: int, wanted: int) -> int:
    """The batch size for a rung: smaller than wanted for very long words, to bound memory."""
    return int(np.clip(_MOST_CELLS // RUNGS[rung].prod(), 1, wanted))


def _work(rung: int) -> float:
    source, target = RUNGS[rung]
    return source + target + source * target / 8


def group_by_length(source: np.ndarray, target: np.ndarray, passes: float, overhead: float) -> dict[int, np.ndarray]:
    """Row numbers by rung, trading padding against the number of shapes.

    Each row is run `passes` times, and each shape costs as much as `overhead` short rows.
    """
    own = np.maximum(np.searchsorted(RUNGS[:, 0], source, "right"), np.searchsorted(RUNGS[:, 1], target, "right"))
    counts = np.bincount(own)
    *lower, top = map(int, np.flatnonzero(counts))

    def cost(rungs: tuple[int, ...]) -> float:
        padded = sum(counts[rung] * _work(min(r for r in rungs if r >= rung)) for rung in (*lower, top))
        return passes * padded + overhead * _work(1) * len(rungs)

    best = min(((*some, top) for size in range(len(lower) + 1) for some in combinations(lower, size)), key=cost)
    chosen = np.searchsorted(best, own)
    return {rung: np.flatnonzero(chosen == place) for place, rung in enumerate(best)}
