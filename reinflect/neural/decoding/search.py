"""Beam search over letters. Each hypothesis carries its mass at every lemma position, so its probability is exact."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from reinflect.core.rows import MAX_LENGTH
from reinflect.neural.architectures import lattice
from reinflect.neural.architectures.layers import Dropout
from reinflect.neural.architectures.network import InflectionNetwork, Inputs, extend_matches
from reinflect.neural.inputs.vocabulary import EDGE, FIRST_LETTER


class _Beam(NamedTuple):
    """Each field is laid out [hypothesis, row, ...]."""

    score: Array
    done: Array
    letter: Array
    state: Array
    matches: Array
    arrived: Array  # the lattice mass, as a share of `score`


def _nodes_last(function: Callable[..., Array], *arrays: Array) -> Array:
    return jnp.moveaxis(function(*(jnp.moveaxis(array, -1, 0) for array in arrays)), 0, -1)


def search(network: InflectionNetwork, batch: Inputs, width: int) -> tuple[Array, ...]:
    """The scores [hypothesis, row], the number of steps, and each step's letters and parents. Width 1 is greedy.

    `batch["letters"]` is how many letter numbers are in use, and `batch["longest"]` where each row must stop.
    """
    encoded = network.encode(batch, Dropout())
    source = encoded.source
    rows, positions = source.shape
    outputs = network.actions.bias.shape[0]
    places = jnp.arange(positions)
    at_end = places == (source != EDGE).sum(1, keepdims=True)
    inside = at_end | (source != EDGE)

    # The choices are stopping, the letters that can be written, and the lemma's other letters, once each.
    choices = jnp.concatenate([jnp.broadcast_to(jnp.arange(outputs), (rows, outputs)), source], 1)
    first = (source[:, :, None] == source[:, None]).argmax(-1)
    writable = (choices[:, :outputs] >= FIRST_LETTER) & (choices[:, :outputs] < batch["letters"])
    allowed = jnp.concatenate([writable, (first == places) & (source >= outputs)], 1)
    copied_as = jnp.where(source < outputs, source, outputs + first)
    stop = jnp.arange(outputs + positions) == EDGE

    def advance(loop: tuple[Array, _Beam, Array, Array]) -> tuple[Array, _Beam, Array, Array]:
        step, beam, letters, parents = loop
        state = network.decoder.step(
            beam.state, network.decoder_input(encoded, beam.letter, beam.matches), encoded.context
        )
        logits = network.logits(encoded, state, beam.matches)
        peak = logits.max(-1)
        odds = jnp.exp(logits - peak[..., None])
        total = peak + jnp.log(odds.sum(-1))
        skip = logits[..., lattice.SKIP] - total
        mass = _nodes_last(lattice.after_skips, beam.arrived, skip)
        flow = odds * jnp.where(inside, jnp.exp(mass + peak - total), 0)[..., None]
        chances = jnp.pad(flow.sum(-2), ((0, 0), (0, 0), (0, positions)))
        chances = jax.vmap(lambda own, copy: own.at[jnp.arange(rows)[:, None], copied_as].add(copy))(
            chances, flow[..., lattice.COPY]
        )
        going_on = allowed & (step < batch["longest"])[:, None]
        gains = jnp.where(going_on, jnp.log(chances + 1e-30), lattice.IMPOSSIBLE)
        stopping = jnp.where(at_end, mass + skip, 0).sum(-1)
        gains = jnp.where(stop, jnp.where(step > 0, stopping, -1e4)[..., None], gains)  # a form is never empty
        gains = jnp.where(beam.done[..., None], jnp.where(stop, 0, lattice.IMPOSSIBLE), gains)
        totals = (beam.score[..., None] + gains).swapaxes(0, 1).reshape(rows, -1)
        score, best = (part.T for part in jax.lax.top_k(totals, width))
        parent, choice = jnp.divmod(best, choices.shape[1])
        letter = choices[jnp.arange(rows), choice]

        def follow(values: Array) -> Array:
            return values if width == 1 else values[parent, jnp.arange(rows)]

        _, write, copy = lattice.letter_actions(follow(logits), follow(total), source, letter)
        arrived = _nodes_last(lattice.after_letter, follow(mass), write, copy) - (score - follow(beam.score))[..., None]
        done = (letter == EDGE) | (score < lattice.IMPOSSIBLE / 2)
        matches = extend_matches(follow(beam.matches), source, letter)
        beam = _Beam(score, done, letter, follow(state), matches, jnp.minimum(arrived, 0))
        return step + 1, beam, letters.at[step].set(letter), parents.at[step].set(parent)

    size = (width, rows)
    beam = _Beam(
        score=lattice.start(size),
        done=jnp.zeros(size, bool),
        letter=jnp.zeros(size, jnp.int32),
        state=jnp.zeros((*size, network.decoder.kernel.shape[0])),
        matches=jnp.zeros((*size, positions), jnp.int32),
        arrived=jnp.moveaxis(lattice.start((positions, *size)), 0, -1),
    )
    trail = jnp.zeros((positions + MAX_LENGTH, *size), jnp.int32)
    loop = (jnp.array(0), beam, trail, trail)
    steps, beam, letters, parents = jax.lax.while_loop(lambda loop: ~loop[1].done.all(), advance, loop)
    return beam.score, steps, letters, parents
