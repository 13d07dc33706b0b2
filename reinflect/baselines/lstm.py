"""An LSTM encoder-decoder for each slot: it reads a lemma, and writes how many letters to cut and the new ending.

A lemma comes reversed, so that cutting it to a width loses its start. The cuts are numbered after the letters.
"""

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.network import IMPOSSIBLE, Dropout, Inputs, Network, picked
from reinflect.neural.inputs.vocabulary import EDGE, UNKNOWN

State = tuple[Array, Array]  # an LSTM's cell and output, each [row, unit]


class EndingNetworks(Network):
    """Each weight has a first axis for the slot, and `config.features` counts the slots. There is no attention.

    A batch's `slots` says which networks its rows are for, in equal parts. Its `cut` and `target` are what to write.
    """

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        def layers(
            key: Array,
        ) -> tuple[nnx.Embed, nnx.OptimizedLSTMCell, nnx.OptimizedLSTMCell, nnx.Linear, nnx.Linear]:
            rngs, width, hidden = nnx.Rngs(key), config.embedding, config.hidden
            spread = nnx.initializers.lecun_uniform()
            unit = nnx.initializers.variance_scaling(width, "fan_in", "uniform", out_axis=0)
            return (
                nnx.Embed(config.outputs, width, embedding_init=unit, rngs=rngs),
                nnx.OptimizedLSTMCell(width, hidden, kernel_init=spread, recurrent_kernel_init=spread, rngs=rngs),
                nnx.OptimizedLSTMCell(width, hidden, kernel_init=spread, recurrent_kernel_init=spread, rngs=rngs),
                nnx.Linear(hidden, config.outputs - config.letters, kernel_init=spread, rngs=rngs),
                nnx.Linear(hidden, config.letters, kernel_init=spread, rngs=rngs),
            )

        self.config = config
        keys = jax.random.split(rngs(), config.features)
        self.embed, self.encoder, self.decoder, self.cut, self.letter = jax.vmap(layers)(keys)

    def _of_slots(self, slots: Array) -> "EndingNetworks":
        return jax.tree.map(lambda weights: weights[slots], self)

    def _read(self, lemmas: Array) -> tuple[State, Array]:
        """The state after each lemma's last letter, and the log-probability of each cut [row, cut]."""

        def step(state: State, inputs: tuple[Array, Array]) -> tuple[State, None]:
            letter, started = inputs
            (cell, output), _ = self.encoder(state, letter)
            return (cell * started, output * started), None

        zeros = jnp.zeros((len(lemmas), self.config.hidden))
        inputs = self.embed(lemmas.T), (lemmas.T != EDGE)[..., None]
        state, _ = jax.lax.scan(step, (zeros, zeros), inputs, reverse=True)
        fits = jnp.arange(self.cut.out_features) <= (lemmas != EDGE).sum(1, keepdims=True)
        return state, nnx.log_softmax(jnp.where(fits, self.cut(state[1]), IMPOSSIBLE))

    def _of_one_slot(self, lemmas: Array, cuts: Array, endings: Array) -> Array:
        state, cut_scores = self._read(lemmas)
        before = jnp.concatenate([self.config.letters + cuts[None], endings.T[:-1]])  # [position, row]
        _, outputs = jax.lax.scan(lambda state, letter: self.decoder(state, letter), state, self.embed(before))
        letter_scores = picked(nnx.log_softmax(self.letter(outputs)), endings.T)
        return picked(cut_scores, cuts) + (letter_scores * (before != EDGE)).sum(0)

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        slots = batch["slots"]
        parts = (batch[name].reshape(len(slots), -1, *batch[name].shape[1:]) for name in ("source", "cut", "target"))
        return jax.vmap(EndingNetworks._of_one_slot)(self._of_slots(slots), *parts).ravel()

    def start(self, batch: Inputs, dropout: Dropout) -> tuple[tuple["EndingNetworks", Array], State]:
        own = self._of_slots(batch["slots"][0])
        state, cut_scores = own._read(batch["source"])
        return (own, cut_scores), state

    def step(
        self, encoded: tuple["EndingNetworks", Array], state: State, letter: Array, position: Array
    ) -> tuple[State, Array]:
        """The first step writes the cut, and the others letters."""
        own, cut_scores = encoded
        following, output = own.decoder(state, own.embed(letter))
        letter_scores = nnx.log_softmax(own.letter(output)).at[:, UNKNOWN].set(IMPOSSIBLE)
        first = position == 0
        scores = [jnp.where(first, IMPOSSIBLE, letter_scores), jnp.where(first, cut_scores, IMPOSSIBLE)]
        return jax.tree.map(lambda old, new: jnp.where(first, old, new), state, following), jnp.concatenate(scores, 1)
