"""The layers that our networks share. The GRUs' sequences are laid out [position, row, unit]."""

from functools import partial

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from reinflect.neural.architectures.network import Dropout
from reinflect.neural.inputs.vocabulary import UNKNOWN


def across_positions(dropout: Dropout, values: Array) -> Array:
    """Dropout under which a row loses the same units at every position."""
    return values * dropout(jnp.ones(values.shape[1:]))


def _normal(rngs: nnx.Rngs, size: tuple[int, int], deviation: float) -> nnx.Param:
    return nnx.Param(deviation * jax.random.normal(rngs.params(), size))


class Embedding(nnx.Module):
    """A number outside the table, such as an unseen or a hidden letter, reads the row `UNKNOWN`."""

    def __init__(self, rows: int, width: int, rngs: nnx.Rngs) -> None:
        self.embedding = _normal(rngs, (rows, width), 0.5)

    def __call__(self, numbers: Array) -> Array:
        table = self.embedding[...]
        return table.at[jnp.where((numbers < 0) | (numbers >= len(table)), UNKNOWN, numbers)].get(mode="clip")


class Dense(nnx.Module):
    """A linear layer that runs as one matrix product, whatever the leading axes. Missing last inputs are zeros."""

    def __init__(self, inputs: int, outputs: int, rngs: nnx.Rngs) -> None:
        self.kernel = _normal(rngs, (inputs, outputs), inputs**-0.5)
        self.bias = nnx.Param(jnp.zeros(outputs))

    def __call__(self, values: Array) -> Array:
        flat = values.reshape(-1, values.shape[-1]) @ self.kernel[: values.shape[-1]] + self.bias[...]
        return flat.reshape(*values.shape[:-1], -1)


def _cell(state: Array, gates: Array, own: Array, present: Array | float) -> Array:
    def sigmoid(values: Array) -> Array:
        return 0.5 * jnp.tanh(0.5 * values) + 0.5  # tanh is the faster primitive on a CPU

    reset, keep, new = jnp.split(gates, 3, -1)
    own_reset, own_keep, own_new = jnp.split(own, 3, -1)
    proposal = jnp.tanh(new + sigmoid(reset + own_reset) * own_new)
    return (proposal + sigmoid(keep + own_keep) * (state - proposal)) * present


def _forward(backwards: bool, kernel: Array, gates: Array, present: Array) -> tuple[Array, tuple[Array, ...]]:
    def step(state: Array, item: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
        own = state @ kernel
        state = _cell(state, item[0], own, item[1])
        return state, (state, own)

    first = jnp.zeros((gates.shape[1], len(kernel)))
    states, own = jax.lax.scan(step, first, (gates, present), reverse=backwards)[1]
    return states, (kernel, gates, present, states, own)


def _backward(backwards: bool, saved: tuple[Array, ...], outer: Array) -> tuple[Array, Array, None]:
    """Unlike automatic differentiation, this leaves only one small product inside the loop."""
    kernel, gates, present, states, own = saved
    zeros = jnp.zeros_like(states[:1])
    before = jnp.concatenate([states[1:], zeros] if backwards else [zeros, states[:-1]])
    transposed = kernel.T

    def step(later: Array, item: tuple[Array, ...]) -> tuple[Array, tuple[Array, Array]]:
        by_state, by_gates, by_own, _ = jax.vjp(_cell, *item[1:])[1](later + item[0])
        return by_state + by_own @ transposed, (by_gates, by_own)

    by_gates, by_own = jax.lax.scan(step, zeros[0], (outer, before, gates, own, present), reverse=not backwards)[1]
    return before.reshape(-1, len(kernel)).T @ by_own.reshape(-1, kernel.shape[1]), by_gates, None


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _recur(backwards: bool, kernel: Array, gates: Array, present: Array) -> Array:
    return _forward(backwards, kernel, gates, present)[0]


_recur.defvjp(_forward, _backward)


class Gru(nnx.Module):
    """A GRU whose input projection is done for all positions at once, outside the recurrence."""

    def __init__(self, inputs: int, hidden: int, rngs: nnx.Rngs) -> None:
        self.gates = Dense(inputs, 3 * hidden, rngs)
        self.kernel = _normal(rngs, (hidden, 3 * hidden), hidden**-0.5)

    def step(self, state: Array, inputs: Array, context: Array) -> Array:
        return _cell(state, self.gates(inputs) + context, state @ self.kernel[...], 1.0)

    def __call__(self, inputs: Array, context: Array | float = 0.0, present: Array | None = None) -> Array:
        """All states. With `present`, it runs backwards and starts at each row's last present position."""
        mask = jnp.ones((len(inputs), 1, 1)) if present is None else present[..., None]
        return _recur(present is not None, self.kernel[...], self.gates(inputs) + context, mask)


class Encoder(nnx.Module):
    """A bidirectional GRU over a word's letters and its end."""

    def __init__(self, inputs: int, hidden: int, rngs: nnx.Rngs) -> None:
        self.rightward = Gru(inputs, hidden, rngs)
        self.leftward = Gru(inputs, hidden, rngs)

    def __call__(self, inputs: Array, length: Array, contexts: tuple[Array | float, ...] = (0.0, 0.0)) -> Array:
        present = (jnp.arange(len(inputs))[:, None] <= length).astype(inputs.dtype)
        return jnp.concatenate([self.rightward(inputs, contexts[0]), self.leftward(inputs, contexts[1], present)], -1)
