"""A GRU encoder-decoder with attention. Train it with `--system attention.py:Attention`."""

import jax
import jax.numpy as jnp
from flax import nnx

from reinflect.neural.architectures.network import IMPOSSIBLE, Network, up_to_end


class Attention(Network):
    settings = {"hidden": 128, "embedding": 64, "rate": 0.005}  # noqa: RUF012

    def __init__(self, config, rngs):
        hidden, embedding = config.hidden, config.embedding
        self.letters = nnx.Embed(config.letters, embedding, embedding_init=nnx.initializers.normal(1), rngs=rngs)
        self.features = nnx.Linear(config.features, hidden, rngs=rngs)
        self.encoder = nnx.GRUCell(embedding, hidden, rngs=rngs)
        self.decoder = nnx.GRUCell(embedding + 2 * hidden, hidden, rngs=rngs)
        self.query = nnx.Linear(hidden, hidden, rngs=rngs)
        self.output = nnx.Linear(2 * hidden, config.outputs, rngs=rngs)

    def start(self, batch, dropout):
        """Read the lemma from right to left, so that each position knows what follows it."""
        tags = self.features(batch["bag"])  # [row, unit]
        letters = dropout(self.letters(batch["source"].T))  # [position, row, unit]
        present = up_to_end(batch["source"])  # [row, position]

        def read(state, inputs):
            letter, is_present = inputs
            state = jnp.where(is_present[:, None], self.encoder(state, letter)[0], state)
            return state, state

        whole, states = jax.lax.scan(read, tags, (letters, present.T), reverse=True)
        encoded = dropout(states.swapaxes(0, 1)), present, tags
        return encoded, (whole, jnp.zeros_like(whole))

    def step(self, encoded, state, letter, position):
        """Take in the last letter, look at the lemma, and score the next letter."""
        lemma, present, tags = encoded
        hidden, seen = state
        hidden, _ = self.decoder(hidden, jnp.concatenate([self.letters(letter), seen, tags], -1))
        interest = jnp.einsum("rpu,ru->rp", lemma, self.query(hidden))
        weights = jax.nn.softmax(jnp.where(present, interest, IMPOSSIBLE))
        seen = jnp.einsum("rp,rpu->ru", weights, lemma)
        return (hidden, seen), jax.nn.log_softmax(self.output(jnp.concatenate([hidden, seen], -1)))
