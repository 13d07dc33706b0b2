"""What the two neural baselines share: an alphabet, the training loop, and weights as named arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

import jax
import numpy as np
import optax
from flax import nnx

from reinflect.core.errors import ReinflectError
from reinflect.core.settings import override
from reinflect.system import Options

T = TypeVar("T")
Module = TypeVar("Module", bound=nnx.Module)

PAD, UNKNOWN = 0, 1
_EFFORT = {"quick": 0.25, "standard": 1, "best": 4}  # times the default number of steps
_LIMITS = {"steps": 10_000_000, "hidden": 1024, "batch": 16_384, "rate": 1}


class Alphabet:
    """Numbers for letters, after `PAD` and `UNKNOWN`."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.letters = "".join(sorted(set().union(*texts)))
        self._numbers = {letter: number for number, letter in enumerate(self.letters, 2)}

    def __len__(self) -> int:
        return len(self.letters) + 2

    def numbers(self, text: str) -> list[int]:
        return [self._numbers.get(letter, UNKNOWN) for letter in text]

    def matrix(self, texts: Sequence[str], width: int) -> np.ndarray:
        """A row for each text, cut or padded at its end to `width`."""
        matrix = np.full((len(texts), width), PAD, np.int32)
        for row, text in zip(matrix, texts, strict=True):
            row[: len(text)] = self.numbers(text[:width])
        return matrix

    def text(self, numbers: Iterable[int]) -> str:
        return "".join(self.letters[number - 2] for number in numbers if number != PAD)


def choose_settings(defaults: T, options: Options) -> T:
    """The defaults with the effort applied to `steps`, then the user's settings, each within its limit."""
    default: Any = defaults
    settings: Any = override(defaults, {"steps": round(default.steps * _EFFORT[options.effort]), **options.settings})
    for name, value in asdict(settings).items():
        if not 0 < value <= _LIMITS[name]:
            raise ReinflectError(f"The setting {name} must be over 0 and at most {_LIMITS[name]:,}, not {value}.")
    return settings


def train(
    build: Callable[[nnx.Rngs], Module],
    loss: Callable[..., jax.Array],
    draw: Callable[[np.random.Generator], tuple[np.ndarray, ...]],
    steps: int,
    rate: float,
    options: Options,
) -> tuple[Module, list[float]]:
    """Minimise `loss(network, *draw(chance))` with Adam. Also gives the mean loss of each tenth of the run."""
    optimizer = optax.adam(optax.warmup_cosine_decay_schedule(rate / 10, rate, steps // 20, steps), b2=0.98)
    graph = nnx.graphdef(nnx.eval_shape(lambda: build(nnx.Rngs(0))))

    @jax.jit
    def start(key: jax.Array) -> Any:
        weights: Any = nnx.state(build(nnx.Rngs(key)))
        return weights, optimizer.init(weights)

    @jax.jit(donate_argnums=(0, 1))
    def step(weights: Any, state: Any, batch: tuple[np.ndarray, ...]) -> Any:
        value, gradients = jax.value_and_grad(lambda trial: loss(nnx.merge(graph, trial), *batch))(weights)
        updates, state = optimizer.update(gradients, state)
        return optax.apply_updates(weights, updates), state, value

    chance = np.random.default_rng(options.seed % 2**64)
    weights, state = start(jax.random.key(chance.integers(2**31), impl="rbg"))
    losses = np.zeros(steps)
    for done in range(steps):
        weights, state, losses[done] = step(weights, state, draw(chance))
        options.progress("Training", done + 1, steps)
    return nnx.merge(graph, weights), [round(float(part.mean()), 4) for part in np.array_split(losses, min(steps, 10))]


def to_arrays(network: nnx.Module) -> dict[str, np.ndarray]:
    named = jax.tree.leaves_with_path(nnx.to_pure_dict(nnx.state(network)))
    return {_name(path): np.asarray(array) for path, array in named}


def from_arrays(build: Callable[[nnx.Rngs], Module], arrays: Mapping[str, np.ndarray]) -> Module:
    """The network that `build` makes, with these weights. Raises `KeyError` or `ValueError` if they do not fit."""

    def stored(path: Any, wanted: jax.ShapeDtypeStruct) -> jax.Array:
        return jax.device_put(arrays[_name(path)].reshape(wanted.shape))

    graph, state = nnx.split(nnx.eval_shape(lambda: build(nnx.Rngs(0))))
    nnx.replace_by_pure_dict(state, jax.tree.map_with_path(stored, nnx.to_pure_dict(state)))
    return nnx.merge(graph, state)


def _name(path: Any) -> str:
    return jax.tree_util.keystr(path, simple=True, separator=".")
