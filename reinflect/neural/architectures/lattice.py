"""The probability of a form, summed over every monotonic alignment with its lemma.

At node (i, j), i letters of the lemma are read and j are written. The actions are to skip letter i, to copy it, or to
write a letter. Skipping the end of the lemma stops. Values are log-probabilities. A mass has i as its first axis.
"""

import jax
import jax.numpy as jnp
from jax import Array

SKIP, COPY = 0, 1  # every other action writes the letter with its number
IMPOSSIBLE = -1e9  # finite, so that gradients stay finite


def start(nodes: tuple[int, ...]) -> Array:
    return jnp.full(nodes, IMPOSSIBLE).at[0].set(0)


def after_skips(arrived: Array, skip: Array) -> Array:
    """The mass at each node, counting what reaches it by skipping from earlier ones."""
    places = jnp.arange(len(skip))
    gap = (places - places[:, None]).reshape(len(skip), len(skip), *[1] * (skip.ndim - 1))  # [from, to]
    skipped = (skip[:, None] * (gap > 0)).sum(0)
    return jax.nn.logsumexp(jnp.where(gap >= 0, (arrived - skipped)[:, None], IMPOSSIBLE), 0) + skipped


def after_letter(mass: Array, write: Array, copy: Array) -> Array:
    """The mass that arrives at each node once the next letter is written or copied."""
    copied = jnp.concatenate([jnp.full_like(mass[:1], IMPOSSIBLE), (mass + copy)[:-1]])
    return jnp.maximum(jnp.logaddexp(mass + write, copied), IMPOSSIBLE)


def letter_actions(logits: Array, total: Array, source: Array, letter: Array) -> tuple[Array, Array, Array]:
    """Skip, write and copy at each node, given the logits [..., i, action], their log-sum and the next letter."""
    letter = letter[..., None]
    written = jnp.where(letter[..., None] == jnp.arange(logits.shape[-1]), logits, 0).sum(-1)
    write = jnp.where((letter > COPY) & (letter < logits.shape[-1]), written - total, IMPOSSIBLE)
    copy = jnp.where((source == letter) & (letter > COPY), logits[..., COPY] - total, IMPOSSIBLE)
    return logits[..., SKIP] - total, write, copy


def log_probability(logits: Array, source: Array, target: Array) -> Array:
    """For each row, given logits [j, row, i, action], lemmas [row, i] and forms [j, row], both padded with zeros."""
    actions = letter_actions(logits, jax.nn.logsumexp(logits, -1), source, target)
    skip, write, copy = (action.swapaxes(1, 2) for action in actions)

    def step(arrived: Array, actions: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        mass = after_skips(arrived, actions[0])
        return after_letter(mass, *actions[1:]), mass

    _, mass = jax.lax.scan(step, start(source.T.shape), (skip, write, copy))
    last_i = jnp.arange(source.shape[1])[:, None] == (source != 0).sum(1)
    last_j = jnp.arange(len(target))[:, None] == (target != 0).sum(0)
    return jnp.where(last_i & last_j[:, None], mass + skip, 0).sum((0, 1))
