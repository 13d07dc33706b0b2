"""How the two neural baselines use the shared training loop."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from reinflect.core.errors import ReinflectError
from reinflect.core.settings import override
from reinflect.neural.architectures.config import Config
from reinflect.neural.inputs.shapes import Batch, Weights
from reinflect.neural.training import loop
from reinflect.neural.training.recipe import Recipe
from reinflect.system import Dataset, Options

_EFFORT = {"quick": 0.25, "standard": 1, "best": 4}  # times the default number of steps
_LIMITS = {"steps": 10_000_000, "hidden": 1024, "batch": 16_384, "rate": 1}


@dataclass(frozen=True, kw_only=True)
class Settings:
    steps: int
    hidden: int
    batch: int
    rate: float

    def chosen(self, options: Options) -> "Settings":
        """These defaults with the effort applied to `steps`, then the user's settings, each within its limit."""
        settings = override(self, {"steps": round(self.steps * _EFFORT[options.effort]), **options.settings})
        for name, value in asdict(settings).items():
            if not 0 < value <= _LIMITS[name]:
                raise ReinflectError(f"The setting {name} must be over 0 and at most {_LIMITS[name]:,}, not {value}.")
        return settings


def train(
    config: Config, settings: Settings, draw: Callable[[np.random.Generator], Batch], data: Dataset, options: Options
) -> tuple[Weights, dict[str, object]]:
    """One network, trained with Adam on a batch from `draw` at each step."""
    recipe = Recipe(steps=settings.steps, rate=settings.rate, warmup=settings.steps // 20 + 1, decay=0, dropout=0)
    learner = loop.Learner(
        loop.initial_weights(config, options.seed), lambda steps, random: [draw(random) for _ in steps]
    )
    (weights,), details = loop.train(config, recipe, [learner], options, (settings, data))
    return weights, {"settings": asdict(settings), **details}
