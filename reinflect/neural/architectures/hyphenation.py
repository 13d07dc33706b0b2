"""The hyphenation head: an encoder that says yes or no to a break before each letter, and so cannot alter one."""

import jax
import jax.numpy as jnp
import optax
from flax import nnx
from jax import Array

from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.layers import Dense, Embedding, Encoder, across_positions
from reinflect.neural.architectures.network import Dropout, Inputs, Network


class BreakNetwork(Network):
    """A network that hyphenates. It has `logits` in place of a decoder, and a batch has `breaks` for a target."""

    def logits(self, batch: Inputs, dropout: Dropout) -> Array:
        """The log-odds of each break."""
        raise NotImplementedError


class HyphenationNetwork(BreakNetwork):
    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        self.letters = Embedding(config.letters, config.embedding, rngs)
        self.encoder = Encoder(3 * config.embedding, config.hidden, rngs)
        self.pair = Dense(2 * config.hidden, config.hidden, rngs)
        self.verdict = Dense(config.hidden, 1, rngs)

    def logits(self, batch: Inputs, dropout: Dropout) -> Array:
        """[row, letter]. The encoder reads each gap with the letter before it and the two after."""
        letters = jnp.pad(batch["source"].T, ((1, 1), (0, 0)))
        embedded = across_positions(dropout, self.letters(letters))
        inputs = jnp.concatenate([embedded[:-2], embedded[1:-1], embedded[2:]], -1)
        states = across_positions(dropout, self.encoder(inputs, (letters != 0).sum(0)))
        return self.verdict(jax.nn.relu(self.pair(states)))[..., 0].T

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        errors = optax.sigmoid_binary_cross_entropy(self.logits(batch, dropout), batch["breaks"])
        return -(errors * (batch["source"] != 0)).sum(1)
