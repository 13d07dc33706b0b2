"""The one recipe for every language. It depends on the amount of data and the effort, and on nothing else."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from reinflect.core.errors import ReinflectError
from reinflect.core.settings import override
from reinflect.neural.training.mixture import OWN_IN_REHEARSAL
from reinflect.system import Effort, Kind

Stage = Literal["only", "joint", "tuning", "rehearsal"]
"""With outside rows, a model trains on them jointly with the task's own, and is then tuned on those alone.

Where the outside rows are of other languages, a rehearsal takes the place of tuning: it keeps a few of them in the mix.
"""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Every field can be changed with `--set`."""

    steps: int
    members: int = 1
    batch: int = 32
    hidden: int = 96
    embedding: int = 48
    layers: int = 0
    heads: int = 0
    rate: float = 0.006
    warmup: int = 60  # steps over which the rate rises; at most a fifth of all
    decay: float = 0.05
    dropout: float = 0.2
    smoothing: float = 0.0  # of the labels
    hallucinate: float = 0.0  # the share of rows given a made-up stem
    hide: float = 0.0  # the share of copied letters read as unseen ones
    evidence: int = 0  # the most known forms that an item sees
    blind: float = 0.05  # the share of training items that see none
    mirrored: float = 0.5  # the share of members that read from right to left
    holdout: float = 0.1  # the share of rows kept as dev rows when none are given
    outside: float = 1.0  # scales the steps of the joint stage; 0 leaves outside rows unused


class Amounts(NamedTuple):
    """How much there is to learn from."""

    rows: int
    lemmas: int = 1
    evidence: int = 0  # how many known forms are worth reading
    foreign: int = 0  # outside rows of other languages


class Needs(NamedTuple):
    """What the recipe must know of an architecture; see `Network`."""

    edits: bool = True
    settings: Mapping[str, float] = {}


_STEPS_BY_ROWS = {10: 200, 100: 500, 500: 2300, 1300: 2600, 10_000: 7000, 15_000: 7300, 33_000: 10_000, 300_000: 23_000}
_FOREIGN = 0.15  # the share of its steps that a row of another language gets in the joint stage
_FEWEST_STEPS = 400  # shortening stops here
_LIMITS = {
    **{"steps": (1, 10**8), "members": (1, 64), "batch": (1, 4096), "outside": (0, 100), "holdout": (0, 0.5)},
    **{"hidden": (4, 2048), "embedding": (4, 1024), "layers": (0, 24), "heads": (0, 64), "evidence": (0, 64)},
    **{"rate": (0, 1), "warmup": (1, 10**8), "decay": (0, 1), "dropout": (0, 0.9), "smoothing": (0, 0.5)},
    **{"hallucinate": (0, 1), "hide": (0, 1), "blind": (0, 1), "mirrored": (0, 1)},
}
_ONLY_IF_DECLARED = ("layers", "heads", "smoothing")  # in the architecture's own settings


def _scaled(count: int, points: Mapping[int, float]) -> float:
    """Interpolate between values set for some amounts of data."""
    return round(float(np.interp(np.log(max(count, 1)), np.log(list(points)), list(points.values()))), 3)


def choose(
    kind: Kind, needs: Needs, amounts: Amounts, effort: Effort, settings: Mapping[str, str], stage: Stage = "only"
) -> Recipe:
    """A setting takes the place of a default, so a stage changes both alike."""
    recipe = _for_hyphenation(amounts.rows) if kind == "hyphenation" else _for_inflection(amounts, effort)
    if not needs.edits:
        recipe = _without_copying(recipe, amounts.rows)
    recipe = override(recipe, needs.settings)
    if effort == "quick":
        recipe = replace(_shortened(recipe, 0.3), members=1)
    elif effort == "best":
        longer = int(recipe.steps * _scaled(amounts.rows, {100: 2, 1000: 1.5}))
        recipe = replace(recipe, steps=longer, members=2 * round(_scaled(amounts.rows, {100: 4, 10_000: 2})))
    recipe = override(recipe, settings)
    _check(recipe, needs)
    if stage == "tuning":  # gently, or it forgets what only the outside rows show
        return replace(_shortened(recipe, 0.6), rate=recipe.rate / 6)
    if stage == "rehearsal":
        return replace(recipe, steps=round(recipe.steps / OWN_IN_REHEARSAL))
    if stage == "joint":
        steps = _shortened(recipe, 1 - (1 - _FOREIGN) * amounts.foreign / amounts.rows).steps
        return replace(recipe, steps=max(1, round(steps * recipe.outside)))
    return recipe


def _for_hyphenation(rows: int) -> Recipe:
    steps = _scaled(rows, {100: 200, 1000: 600, 10_000: 3000, 100_000: 8000})
    return Recipe(steps=int(steps), members=2, batch=128, embedding=24, rate=0.008, dropout=0.1)


def _for_inflection(amounts: Amounts, effort: Effort) -> Recipe:
    rows = amounts.rows
    steps = _scaled(rows, _STEPS_BY_ROWS)
    return Recipe(
        steps=int(steps),
        members=2,
        batch=16 if rows < 150 else 32,
        rate=_scaled(rows, {100: 0.009, 500: 0.006}),
        decay=_scaled(rows, {100: 0.3, 500: 0.05}),
        dropout=_scaled(rows, {100: 0.45 if effort == "best" else 0.3, 1000: 0.3, 10_000: 0.2, 100_000: 0.1}),
        hallucinate=_scaled(amounts.lemmas, {40: 0.8, 90: 0.4, 1000: 0.4, 5000: 0.1}),
        hide=_scaled(rows, {100: 0.05, 500: 0.02}),
        evidence=amounts.evidence,
    )


def _without_copying(recipe: Recipe, rows: int) -> Recipe:
    """A network that must first learn to copy needs more steps, and more made-up stems."""
    steps = _scaled(rows, {100: 2500, 1000: 4000, 10_000: 6000, 300_000: 20_000})
    hallucinate = _scaled(rows, {100: 0.8, 1000: 0.6, 10_000: 0.3})
    return replace(recipe, steps=int(steps), batch=32, decay=0.05, dropout=0.1, hallucinate=hallucinate, evidence=0)


def _shortened(recipe: Recipe, share: float) -> Recipe:
    return replace(recipe, steps=max(min(recipe.steps, _FEWEST_STEPS), int(recipe.steps * share)))


def _check(recipe: Recipe, needs: Needs) -> None:
    values = asdict(recipe)
    for name, (least, most) in _LIMITS.items():
        if not least <= values[name] <= most:
            raise ReinflectError(f"The setting {name} must lie between {least} and {most}.")
    unused = [name for name in _ONLY_IF_DECLARED if values[name] and name not in needs.settings]
    if recipe.evidence and not needs.edits:
        unused.append("evidence")
    if unused:
        raise ReinflectError(f"This network has no use for the setting {unused[0]}.")


def for_first_pass(recipe: Recipe) -> Recipe:
    """The small network that hyphenates the easy words."""
    narrow = replace(recipe, hidden=min(recipe.hidden, 32), embedding=min(recipe.embedding, 16))
    return replace(narrow, members=1, rate=1.5 * recipe.rate, dropout=0.0)
