"""The edit transducer: it copies, skips and writes letters, and sums over all the ways to a form."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from reinflect.neural.architectures import lattice
from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.layers import Dense, Embedding, Encoder, Gru, across_positions
from reinflect.neural.architectures.network import Dropout, Inputs, Network, previous_letters
from reinflect.neural.inputs.shapes import round_up
from reinflect.neural.inputs.vocabulary import EDGE

LONGEST_MATCH = 4  # longer runs of copied letters look alike
FARTHEST = 6  # positions farther from the end of the lemma look alike


class Encoded(NamedTuple):
    """A lemma and its tags as the decoder reads them."""

    source: Array  # [row, i] letters
    nodes: Array  # [row, i, unit]
    context: Array  # [row, gate]
    bag: Array  # [row, feature]


class State(NamedTuple):
    """The decoder after some letters."""

    hidden: Array  # [row, unit]
    matches: Array  # [row, i], as `extend_matches` counts them
    flow: Array  # [row, i, action]: the chance that the next letter, or the end, comes by this action at this node


def extend_matches(matches: Array, source: Array, letter: Array) -> Array:
    """For each i, how many letters before it equal the last ones written, once `letter` is written too."""
    same = (source == letter[..., None]) & (source != EDGE)
    return previous_letters(jnp.where(same, matches + 1, 0))


class Evidence(nnx.Module):
    """Pools what the known forms did at each position of the lemma."""

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        self.marks = Embedding(4 * config.letters, config.embedding, rngs)
        self.tags = Dense(3 * config.features, config.embedding, rngs)

    def __call__(self, batch: Inputs) -> Array:
        known = batch["known_bags"]
        wanted = jnp.broadcast_to(batch["bag"][:, None], known.shape)
        tags = self.tags(jnp.concatenate([known, wanted, known * wanted], -1))
        marks = self.marks(batch["marks"] + jnp.array([0, 2, 3]) * (self.marks.embedding.shape[0] // 4)).sum(3)
        each = jax.nn.relu(marks + tags[:, :, None]) * batch["known"][..., None, None]
        return each.max(1).swapaxes(0, 1)


class Transducer(Network):
    """Scores the actions at every node of the lattice. A negative letter is hidden from it, but can be copied."""

    edits = True

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        hidden, embedding = config.hidden, config.embedding
        joint = round_up(hidden * 2 // 3, 32)
        self.letters = Embedding(config.letters, embedding, rngs)
        self.from_end = Embedding(FARTHEST + 1, embedding, rngs)
        self.features = Embedding(config.features, hidden, rngs)
        self.mix = Dense(hidden, hidden, rngs)
        self.tag_gates = Dense(hidden, 9 * hidden, rngs)
        self.evidence = Evidence(config, rngs) if config.evidence else None
        self.encoder = Encoder(embedding * (2 if config.evidence else 1), hidden, rngs)
        self.read = Dense(2 * hidden, joint, rngs)
        self.summary = Dense(joint, 3 * hidden, rngs)
        self.progress = Embedding((LONGEST_MATCH + 1) * (FARTHEST + 1), embedding, rngs)
        self.decoder = Gru(embedding, hidden, rngs)
        self.query = Dense(hidden, config.features, rngs)
        self.values = Embedding(config.features, joint, rngs)
        self.written = Dense(hidden, joint, rngs)
        self.matched = Embedding(2, joint, rngs)
        self.actions = Dense(joint, config.outputs, rngs)

    def _encode(self, batch: Inputs, dropout: Dropout) -> Encoded:
        source, bag = batch["source"], batch["bag"]
        length = (source != EDGE).sum(1)
        to_end = length - jnp.arange(source.shape[1])[:, None]
        tags = bag @ self.features.embedding[...] / 2
        tags = dropout(tags + jax.nn.relu(self.mix(tags)))
        rightward, leftward, context = jnp.split(self.tag_gates(tags), 3, -1)
        inputs = across_positions(dropout, self.letters(source.T) + self.from_end(to_end.clip(0, FARTHEST)))
        if self.evidence is not None and "marks" in batch:
            inputs = jnp.concatenate([inputs, self.evidence(batch)], -1)
        states = across_positions(dropout, self.encoder(inputs, length, (rightward, leftward)))
        nodes = self.read(states).swapaxes(0, 1)
        context += self.summary((nodes * (to_end.T == 0)[..., None]).sum(1))
        return Encoded(jnp.abs(source), nodes, context, bag)

    def _decoder_input(self, encoded: Encoded, letter: Array, matches: Array) -> Array:
        """The last letter written, with how long a piece of the lemma it ends and where that piece lies."""
        longest = matches.max(-1)
        to_end = ((encoded.source != EDGE).sum(-1) - matches.argmax(-1)).clip(0, FARTHEST)
        progress = longest.clip(0, LONGEST_MATCH) * (FARTHEST + 1) + jnp.where(longest > 0, to_end, 0)
        return self.letters(letter) + self.progress(progress)

    def _logits(self, encoded: Encoded, states: Array, matches: Array) -> Array:
        """[j, row, i, action], from decoder states [j, row, unit]."""
        attention = jax.nn.softmax(jnp.where(encoded.bag > 0, self.query(states), -30))
        written = self.written(states) + attention @ self.values.embedding[...]
        once, twice = self.matched.embedding[...]
        # A broadcast, written so that its gradient is a fast product.
        nodes = jnp.ones((len(states), 1)) @ encoded.nodes.reshape(1, -1)
        matched = jnp.where(matches[..., None] > 1, once + twice, jnp.where(matches[..., None] > 0, once, 0))
        joint = matched + nodes.reshape(-1, *encoded.nodes.shape) + written[..., None, :]
        return self.actions(jnp.where(joint > 0, joint, 0))  # as a ReLU, XLA would make a pass for each term

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        encoded = self._encode(batch, dropout)
        previous = previous_letters(batch["target"]).T

        def match(matches: Array, letter: Array) -> tuple[Array, Array]:
            matches = extend_matches(matches, encoded.source, jnp.abs(letter))
            return matches, matches

        _, matches = jax.lax.scan(match, jnp.zeros_like(encoded.source), previous)
        inputs = across_positions(dropout, self._decoder_input(encoded, previous, matches))
        states = across_positions(dropout, self.decoder(inputs, encoded.context))
        logits = self._logits(encoded, states, matches)
        return lattice.log_probability(logits, encoded.source, jnp.abs(batch["target"].T))

    def start(self, batch: Inputs, dropout: Dropout) -> tuple[Encoded, State]:
        source = batch["source"]
        hidden = jnp.zeros((len(source), self.decoder.kernel.shape[0]))
        flow = jnp.zeros((*source.shape, self.actions.bias.shape[0]))
        return self._encode(batch, dropout), State(hidden, jnp.zeros_like(source), flow)

    def step(self, encoded: Encoded, state: State, letter: Array, position: Array) -> tuple[State, Array]:
        matches = extend_matches(state.matches, encoded.source, letter)
        hidden = self.decoder.step(state.hidden, self._decoder_input(encoded, letter, matches), encoded.context)
        arrived = lattice.arrivals(state.flow, encoded.source, letter)
        flow = lattice.flow(arrived, self._logits(encoded, hidden[None], matches[None])[0], encoded.source)
        return State(hidden, matches, flow), lattice.next_letters(flow, encoded.source)
