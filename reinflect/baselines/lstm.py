"""One slot's LSTM encoder-decoder: it reads a lemma, and writes how many letters to cut and the new ending.

A lemma comes reversed and padded, so that cutting it to a width loses its start. An ending is padded too, and its
first `PAD` ends it.
"""

import jax
import jax.numpy as jnp
from flax import nnx

from reinflect.baselines.networks import PAD, UNKNOWN

IMPOSSIBLE = -1e9
_EMBEDDING = 16

State = tuple[jax.Array, jax.Array]  # an LSTM's cell and output, each (rows, hidden)


class EndingNetwork(nnx.Module):
    """The encoder's last state is all that the decoder sees of the lemma; there is no attention."""

    def __init__(self, letters: int, cuts: int, hidden: int, rngs: nnx.Rngs) -> None:
        spread = nnx.initializers.lecun_uniform()
        unit = nnx.initializers.variance_scaling(_EMBEDDING, "fan_in", "uniform", out_axis=0)
        self.letters, self.hidden = letters, hidden
        self.embed = nnx.Embed(
            letters + cuts, _EMBEDDING, embedding_init=unit, rngs=rngs
        )  # the cuts follow the letters
        self.encoder, self.decoder = (
            nnx.OptimizedLSTMCell(_EMBEDDING, hidden, kernel_init=spread, recurrent_kernel_init=spread, rngs=rngs)
            for _ in range(2)
        )
        self.cut = nnx.Linear(hidden, cuts, kernel_init=spread, rngs=rngs)
        self.letter = nnx.Linear(hidden, letters, kernel_init=spread, rngs=rngs)

    def _read(self, lemmas: jax.Array) -> tuple[State, jax.Array]:
        """The state after each lemma's last letter, and the log-probability of each cut, (rows, cuts)."""

        def step(state: State, inputs: tuple[jax.Array, jax.Array]) -> tuple[State, None]:
            letter, started = inputs
            (cell, output), _ = self.encoder(state, letter)
            return (cell * started, output * started), None

        zeros = jnp.zeros((len(lemmas), self.hidden))
        inputs = self.embed(lemmas.T), (lemmas.T != PAD)[..., None]
        state, _ = jax.lax.scan(step, (zeros, zeros), inputs, reverse=True)
        fits = jnp.arange(self.cut.out_features) <= (lemmas != PAD).sum(1, keepdims=True)
        return state, nnx.log_softmax(jnp.where(fits, self.cut(state[1]), IMPOSSIBLE))

    def log_probability(self, lemmas: jax.Array, cuts: jax.Array, endings: jax.Array) -> jax.Array:
        """(rows, width), (rows,), (rows, length) -> (rows,)."""
        state, cut_scores = self._read(lemmas)
        before = jnp.concatenate([self.letters + cuts[None], endings.T[:-1]])  # (length, rows)
        _, outputs = jax.lax.scan(lambda state, letter: self.decoder(state, letter), state, self.embed(before))
        letter_scores = _pick(nnx.log_softmax(self.letter(outputs)), endings.T)
        return _pick(cut_scores, cuts) + (letter_scores * (before != PAD)).sum(0)

    def search(self, lemmas: jax.Array, beam: int, length: int) -> tuple[jax.Array, jax.Array, jax.Array]:
        """Beam search. Gives cuts (rows, beam), endings (rows, beam, length) and log-probabilities, best first."""
        state, cut_scores = self._read(lemmas)
        spare = jnp.pad(
            cut_scores, ((0, 0), (0, beam)), constant_values=IMPOSSIBLE
        )  # there may be fewer cuts than beams
        scores, cuts = jax.lax.top_k(spare, beam)
        cuts = cuts.clip(max=self.cut.out_features - 1)
        written = jnp.full((*cuts.shape, length + 1), PAD).at[..., 0].set(self.letters + cuts)
        state = jax.tree.map(lambda part: part[:, None].repeat(beam, 1), state)
        stay = jnp.full(self.letters, IMPOSSIBLE).at[PAD].set(0)

        def unfinished(carry: tuple) -> jax.Array:
            at, _, written, scores = carry
            return (at < length) & ((written[..., at] != PAD) & (scores > IMPOSSIBLE / 2)).any()

        def step(carry: tuple) -> tuple:
            at, state, written, scores = carry
            state, output = self.decoder(state, self.embed(written[..., at]))
            following = nnx.log_softmax(self.letter(output)).at[..., UNKNOWN].set(IMPOSSIBLE)
            following = jnp.where(written[..., at, None] == PAD, stay, following)
            scores, best = jax.lax.top_k((scores[..., None] + following).reshape(len(lemmas), -1), beam)
            parent, letter = jnp.divmod(best, self.letters)
            state, written = jax.tree.map(
                lambda part: jnp.take_along_axis(part, parent[..., None], 1), (state, written)
            )
            return at + 1, state, written.at[..., at + 1].set(letter), scores

        _, _, written, scores = jax.lax.while_loop(unfinished, step, (0, state, written, scores))
        return written[..., 0] - self.letters, written[..., 1:], scores


def _pick(scores: jax.Array, chosen: jax.Array) -> jax.Array:
    return (scores * jax.nn.one_hot(chosen, scores.shape[-1])).sum(-1)
