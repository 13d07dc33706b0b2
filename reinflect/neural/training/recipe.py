"""The one recipe for every language. It depends on the amount of data and the effort, and on nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reinflect.core.errors import ReinflectError
from reinflect.core.settings import override
from reinflect.system import Effort, Kind

Stage = Literal["only", "joint", "tuning"]
"""With outside rows, a model trains on them jointly with the task's own, and is then tuned on those alone."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Every field can be changed with `--set`."""

    steps: int
    members: int
    batch: int = 32
    hidden: int = 96
    embedding: int = 48
    rate: float = 0.006
    decay: float = 0.05
    dropout: float = 0.2
    hallucinate: float = 0.0  # the share of rows given a made-up stem
    hide: float = 0.0  # the share of copied letters read as unseen ones
    evidence: int = 0  # the most known forms that an item sees
    blind: float = 0.05  # the share of training items that see none
    mirrored: float = 0.5  # the share of members that read from right to left
    holdout: float = 0.1  # the share of rows kept as dev rows when none are given
    outside: float = 1.0  # scales the steps of the joint stage; 0 leaves outside rows unused


_FEWEST_STEPS = 400  # shortening stops here
_LIMITS = {
    **{"steps": (1, 10**8), "members": (1, 64), "batch": (1, 4096), "hidden": (4, 2048), "embedding": (4, 1024)},
    **{"dropout": (0, 0.9), "hallucinate": (0, 1), "hide": (0, 1), "evidence": (0, 64), "mirrored": (0, 1)},
    **{"holdout": (0, 0.5), "rate": (0, 1), "blind": (0, 1), "decay": (0, 1), "outside": (0, 100)},
}


def _scaled(count: int, points: Mapping[int, float]) -> float:
    """Interpolate between values set for some amounts of data."""
    return round(float(np.interp(np.log(max(count, 1)), np.log(list(points)), list(points.values()))), 3)


def choose(
    kind: Kind,
    rows: int,
    lemmas: int,
    evidence: int,
    effort: Effort,
    settings: Mapping[str, str],
    stage: Stage = "only",
) -> Recipe:
    """`evidence` is how many known forms are worth reading."""
    thorough = _scaled(rows, {100: 2, 1000: 1.5}), 2 * round(_scaled(rows, {100: 4, 10_000: 2}))
    length, members = {"quick": (0.3, 1), "standard": (1, 2), "best": thorough}[effort]
    if kind == "hyphenation":
        steps = _scaled(rows, {100: 200, 1000: 600, 10_000: 3000, 100_000: 8000})
        recipe = Recipe(steps=int(steps), members=members, batch=128, embedding=24, rate=0.008, dropout=0.1)
    else:
        steps = _scaled(rows, {10: 200, 100: 500, 500: 2300, 1300: 2600, 10_000: 7000, 40_000: 8000, 300_000: 18_000})
        recipe = Recipe(
            steps=int(steps),
            members=members,
            batch=16 if rows < 150 else 32,
            rate=_scaled(rows, {100: 0.009, 500: 0.006}),
            decay=_scaled(rows, {100: 0.3, 500: 0.05}),
            dropout=_scaled(rows, {100: 0.45 if effort == "best" else 0.3, 1000: 0.3, 10_000: 0.2, 100_000: 0.1}),
            hallucinate=_scaled(lemmas, {40: 0.8, 90: 0.4, 1000: 0.4, 5000: 0.1}),
            hide=_scaled(rows, {100: 0.05, 500: 0.02}),
            evidence=evidence,
        )
    if stage == "tuning":  # gently, or it forgets what only the outside rows show
        recipe, length = replace(recipe, rate=recipe.rate / 6), 0.6 * length
    scaled = max(min(recipe.steps, _FEWEST_STEPS), int(recipe.steps * length))
    recipe = override(replace(recipe, steps=scaled), settings)
    for name, (least, most) in _LIMITS.items():
        if not least <= getattr(recipe, name) <= most:
            raise ReinflectError(f"The setting {name} must lie between {least} and {most}.")
    return replace(recipe, steps=max(1, round(recipe.steps * recipe.outside))) if stage == "joint" else recipe


def for_scout(recipe: Recipe) -> Recipe:
    """The small network that hyphenates the easy words."""
    narrow = replace(recipe, hidden=min(recipe.hidden, 32), embedding=min(recipe.embedding, 16))
    return replace(narrow, members=1, rate=1.5 * recipe.rate, dropout=0.0)
