"""The probability of a form, summed over every monotonic alignment with its lemma.

At node (i, j), i letters of the lemma are read and j are written. The actions are to skip letter i, to copy it, or to
write a letter. Skipping the end of the lemma stops.
"""

import jax
import jax.numpy as jnp
from jax import Array

from reinflect.neural.architectures.network import IMPOSSIBLE, picked, previous_letters, up_to_end
from reinflect.neural.inputs.vocabulary import EDGE

SKIP, COPY = 0, 1  # every other action writes the letter with its number
_TINY = 1e-30


def log_probability(logits: Array, source: Array, target: Array) -> Array:
    """For each row, given logits [j, row, i, action], lemmas [row, i] and forms [j, row], both padded with zeros."""
    total, letter = jax.nn.logsumexp(logits, -1), target[..., None]
    skip = logits[..., SKIP] - total
    write = jnp.where((letter > COPY) & (letter < logits.shape[-1]), picked(logits, letter) - total, IMPOSSIBLE)
    copy = jnp.where((source == letter) & (letter > COPY), logits[..., COPY] - total, IMPOSSIBLE)
    skip, write, copy = (action.swapaxes(1, 2) for action in (skip, write, copy))  # [j, i, row]

    def step(arrived: Array, actions: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        mass = _after_skips(arrived, actions[0])
        return _after_letter(mass, *actions[1:]), mass

    first = jnp.full(source.T.shape, IMPOSSIBLE).at[0].set(0)
    _, mass = jax.lax.scan(step, first, (skip, write, copy))
    last_i = jnp.arange(source.shape[1])[:, None] == (source != EDGE).sum(1)
    last_j = jnp.arange(len(target))[:, None] == (target != EDGE).sum(0)
    return jnp.where(last_i & last_j[:, None], mass + skip, 0).sum((0, 1))


def _after_skips(arrived: Array, skip: Array) -> Array:
    """The log-probability of each node [i, row], counting what reaches it by skipping from earlier ones."""
    places = jnp.arange(len(skip))
    gap = (places - places[:, None])[..., None]  # [from, to, 1]
    skipped = (skip[:, None] * (gap > 0)).sum(0)
    return jax.nn.logsumexp(jnp.where(gap >= 0, (arrived - skipped)[:, None], IMPOSSIBLE), 0) + skipped


def _after_letter(mass: Array, write: Array, copy: Array) -> Array:
    """What arrives at each node once the next letter is written or copied."""
    copied = jnp.concatenate([jnp.full_like(mass[:1], IMPOSSIBLE), (mass + copy)[:-1]])
    return jnp.maximum(jnp.logaddexp(mass + write, copied), IMPOSSIBLE)


# Search takes one j at a time. Its chances are conditional on the letters so far, so they need no logarithms.


def arrivals(flow: Array, source: Array, letter: Array) -> Array:
    """The chance of being at each node [row, i] just after a letter. Before the first, all is at node 0."""
    letter = letter[:, None]
    arrived = picked(flow, letter) + previous_letters(jnp.where(source == letter, flow[..., COPY], 0))
    arrived = jnp.where(letter == EDGE, jnp.arange(source.shape[1]) == 0, arrived)
    return arrived / (arrived.sum(1, keepdims=True) + _TINY)


def flow(arrived: Array, logits: Array, source: Array) -> Array:
    """The chance of each action at each node [row, i, action], counting the skips that lead there."""
    odds = jnp.exp(logits - logits.max(-1, keepdims=True))
    total = odds.sum(-1)
    mass, reach, distance = arrived, previous_letters(odds[..., SKIP] / total), 1
    while distance < source.shape[1]:  # `reach` is the chance of skipping `distance` nodes to get here
        shifted_mass, shifted_reach = (jnp.pad(part, ((0, 0), (distance, 0)))[:, :-distance] for part in (mass, reach))
        mass, reach, distance = mass + reach * shifted_mass, reach * shifted_reach, 2 * distance
    return odds * jnp.where(up_to_end(source), mass / total, 0)[..., None]


def next_letters(flow: Array, source: Array) -> Array:
    """Log-probabilities as `Network.step` gives them. A letter that can only be copied is at its first position."""
    positions, outputs = flow.shape[1:]
    places, columns = jnp.arange(positions), jnp.arange(outputs + positions)
    first = (source[:, :, None] == source[:, None]).argmax(-1)
    column = jnp.where(source < outputs, source, outputs + first)
    copied = jnp.where(column[..., None] == columns, flow[..., COPY, None], 0).sum(1)
    chances = jnp.pad(flow.sum(1), ((0, 0), (0, positions))) + copied
    at_end = places == (source != EDGE).sum(1, keepdims=True)
    chances = jnp.where(columns == EDGE, (flow[..., SKIP] * at_end).sum(1, keepdims=True), chances)
    writable = jnp.broadcast_to(columns[:outputs] != COPY, (len(source), outputs))
    possible = jnp.concatenate([writable, (first == places) & (source >= outputs)], 1)
    return jnp.where(possible, jnp.log(chances + _TINY), IMPOSSIBLE)
