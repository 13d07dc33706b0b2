"""The protocol that every network follows. A subclass gets training, search, ensembles and model files for it."""

from collections.abc import Mapping
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.randomness import hashed
from reinflect.neural.inputs.vocabulary import EDGE

Inputs = Mapping[str, Array]
"""A batch: `source` and `target` are letter numbers [row, position], and `bag` marks features [row, feature].

The number `EDGE`, 0, follows each word at least once. `UNKNOWN`, 1, stands for any letter that training lacked.
"""

IMPOSSIBLE = -1e9  # a log-probability that is finite, so that gradients stay finite


class Dropout:
    """Zeroes other values at each call in training, and does nothing otherwise."""

    def __init__(self, rate: Array | float = 0.0, seed: Array | None = None) -> None:
        self._rate, self._seed, self._drawn = rate, seed, 0

    def __call__(self, values: Array) -> Array:
        if self._seed is None:
            return values
        bits = hashed(self._seed, self._drawn, values.size)
        self._drawn += values.size
        kept = (bits >> 8).astype(jnp.int32).reshape(values.shape) >= self._rate * 2**24
        return jnp.where(kept, values / (1 - self._rate), 0)


class Network(nnx.Module):
    """A subclass writes `__init__`, `start` and `step`. All its state is in `nnx.Param`s."""

    settings: ClassVar[Mapping[str, float]] = {}
    """Its own defaults for `--set`. It may use `layers`, `heads` and `smoothing` only if it has defaults for them."""

    edits: ClassVar[bool] = False
    """Whether it copies letters by position and reads known forms. Then it gets each unseen letter's own number."""

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        """Make the layers, and draw their first weights."""

    def start(self, batch: Inputs, dropout: Dropout) -> tuple[Any, Any]:
        """What the decoder reads of the batch, and its first state, in which each array has the row as first axis."""
        raise NotImplementedError(f"{type(self).__name__} has no method `start`.")

    def step(self, encoded: Any, state: Any, letter: Array, position: Array) -> tuple[Any, Array]:
        """The state after `letter` [row], and the log-probability of each next one [row, `config.outputs`].

        `position` counts the steps before this one. `EDGE` is the letter before the first, and the one after the last.
        A network that edits adds a column for each position of the lemma, for the letters that it can only copy.
        """
        raise NotImplementedError(f"{type(self).__name__} has no method `step`.")

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        """Of each row's target. This takes a step a letter; a network may know a faster way."""
        encoded, first = self.start(batch, dropout)
        target = batch["target"]
        steps = previous_letters(target).T, jnp.arange(target.shape[1])
        _, scores = jax.lax.scan(lambda state, inputs: self.step(encoded, state, *inputs), first, steps)
        return word_sums(picked(scores.swapaxes(0, 1), target), target)

    def loss(self, batch: Inputs, dropout: Dropout) -> Array:
        """What training lowers."""
        return -self.log_probability(batch, dropout).mean()


def previous_letters(letters: Array) -> Array:
    """Each row moved one place to the right, with a zero in front."""
    return jnp.concatenate([jnp.zeros_like(letters[..., :1]), letters[..., :-1]], -1)


def picked(scores: Array, letters: Array) -> Array:
    """Each letter's own score, from scores [..., letter number]."""
    return jnp.where(letters[..., None] == jnp.arange(scores.shape[-1]), scores, 0).sum(-1)


def word_sums(values: Array, words: Array) -> Array:
    """The sum of values [row, position] over each word's letters and its end."""
    return jnp.where(up_to_end(words), values, 0).sum(1)


def up_to_end(words: Array) -> Array:
    """Marks each word's letters and the one position after them."""
    return jnp.arange(words.shape[1]) <= (words != EDGE).sum(1, keepdims=True)
