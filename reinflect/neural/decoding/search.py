"""The one beam search, over letters. It knows a network only by `start` and `step`."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from reinflect.core.rows import MAX_LENGTH
from reinflect.neural.architectures.network import IMPOSSIBLE, Dropout, Inputs, Network
from reinflect.neural.inputs.vocabulary import EDGE, UNKNOWN

_EMPTY_FORM = -1e4  # its log-probability, which only a network with no other choice prefers


class _Beam(NamedTuple):
    """The hypotheses after some steps. Arrays are [hypothesis, row, ...]."""

    steps: Array
    score: Array
    done: Array
    letter: Array
    state: Any
    letters: Array  # [step, hypothesis, row]: what each step wrote
    parents: Array  # [step, hypothesis, row]: the hypothesis of the step before that it continued


def search(network: Network, batch: Inputs, width: int) -> tuple[Array, ...]:
    """The scores [hypothesis, row], the number of steps, and each step's letters and parents. Width 1 is greedy.

    `batch["letters"]` is how many letter numbers are in use, and `batch["longest"]` where each row must stop.
    """
    encoded, first = network.start(batch, Dropout())
    source = batch["source"]
    rows, positions = source.shape
    step_each = jax.vmap(network.step, in_axes=(None, 0, 0, None))

    def advance(beam: _Beam) -> _Beam:
        state, gains = step_each(encoded, beam.state, beam.letter, beam.steps)
        choices, allowed = _choices(batch, gains.shape[-1], network.edits)
        stop = jnp.arange(choices.shape[1]) == EDGE
        going_on = allowed & (beam.steps < batch["longest"])[:, None]
        gains = jnp.where(going_on | stop, gains, IMPOSSIBLE)
        gains = jnp.where(stop & (beam.steps == 0), _EMPTY_FORM, gains)
        gains = jnp.where(beam.done[..., None], jnp.where(stop, 0, IMPOSSIBLE), gains)
        totals = (beam.score[..., None] + gains).swapaxes(0, 1).reshape(rows, -1)
        score, best = (part.T for part in jax.lax.top_k(totals, width))
        parent, choice = jnp.divmod(best, choices.shape[1])
        letter = choices[jnp.arange(rows), choice]
        if width > 1:
            state = jax.tree.map(lambda values: values[parent, jnp.arange(rows)], state)
        done = (letter == EDGE) | (score < IMPOSSIBLE / 2)
        letters, parents = beam.letters.at[beam.steps].set(letter), beam.parents.at[beam.steps].set(parent)
        return _Beam(beam.steps + 1, score, done, letter, state, letters, parents)

    trail = jnp.zeros((positions + MAX_LENGTH, width, rows), jnp.int32)
    beam = _Beam(
        steps=jnp.array(0),
        score=jnp.full((width, rows), IMPOSSIBLE).at[0].set(0),
        done=jnp.zeros((width, rows), bool),
        letter=jnp.full((width, rows), EDGE, jnp.int32),
        state=jax.tree.map(lambda values: jnp.broadcast_to(values, (width, *values.shape)), first),
        letters=trail,
        parents=trail,
    )
    beam = jax.lax.while_loop(lambda beam: ~beam.done.all(), advance, beam)
    return beam.score, beam.steps, beam.letters, beam.parents


def _choices(batch: Inputs, columns: int, edits: bool) -> tuple[Array, Array]:
    """The letter that each column of a step's scores stands for [row, column], and whether it may be written."""
    source = batch["source"]
    copies = source if edits else source[:, :0]
    outputs = columns - copies.shape[1]
    written = jnp.broadcast_to(jnp.arange(outputs), (len(source), outputs))
    has_unknown = (source == UNKNOWN).any(1, keepdims=True)
    allowed = jnp.where(written == UNKNOWN, has_unknown, written < batch["letters"])
    return jnp.concatenate([written, copies], 1), jnp.concatenate([allowed, copies != EDGE], 1)
