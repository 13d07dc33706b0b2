"""The edit transducer and the hyphenation head."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from flax import nnx
from jax import Array

from reinflect.neural.architectures import lattice
from reinflect.neural.architectures.layers import Dense, Dropout, Encoder, Gru, Table
from reinflect.neural.inputs.shapes import Shape, round_up

Inputs = Mapping[str, Array]

LONGEST_MATCH = 4  # longer runs of copied letters look alike
FARTHEST = 6  # positions farther from the end of the lemma look alike


class Encoded(NamedTuple):
    """A lemma and its tags as the decoder reads them. The first axis is the row."""

    source: Array  # [row, i] letters
    nodes: Array  # [row, i, unit]
    context: Array  # [row, gate]
    bag: Array  # [row, feature]


def _shift(values: Array) -> Array:
    return jnp.concatenate([jnp.zeros_like(values[..., :1]), values[..., :-1]], -1)


def extend_matches(matches: Array, source: Array, letter: Array) -> Array:
    """For each i, how many letters before it equal the last ones written, once `letter` is written too."""
    return _shift(jnp.where(source == letter[..., None], matches + 1, 0))


class Evidence(nnx.Module):
    """Pools what the known forms did at each position of the lemma."""

    def __init__(self, shape: Shape) -> None:
        self.marks = Table(4 * shape.letters, shape.embedding)
        self.tags = Dense(3 * shape.features, shape.embedding)

    def __call__(self, batch: Inputs) -> Array:
        known = batch["known_bags"]
        wanted = jnp.broadcast_to(batch["bag"][:, None], known.shape)
        tags = self.tags(jnp.concatenate([known, wanted, known * wanted], -1))
        marks = self.marks(batch["marks"] + jnp.array([0, 2, 3]) * (self.marks.embedding.shape[0] // 4)).sum(3)
        each = jax.nn.relu(marks + tags[:, :, None]) * batch["known"][..., None, None]
        return each.max(1).swapaxes(0, 1)


class InflectionNetwork(nnx.Module):
    """Scores the actions at every node of the lattice."""

    def __init__(self, shape: Shape) -> None:
        hidden, embedding, joint = (
            shape.hidden,
            shape.embedding,
            round_up(shape.hidden * 2 // 3, 32),
        )
        self.letters = Table(shape.letters, embedding)
        self.from_end = Table(FARTHEST + 1, embedding)
        self.features = Table(shape.features, hidden)
        self.mix = Dense(hidden, hidden)
        self.tag_gates = Dense(hidden, 9 * hidden)
        self.evidence = Evidence(shape) if shape.evidence else None
        self.encoder = Encoder(embedding * (2 if shape.evidence else 1), hidden)
        self.read = Dense(2 * hidden, joint)
        self.summary = Dense(joint, 3 * hidden)
        self.progress = Table((LONGEST_MATCH + 1) * (FARTHEST + 1), embedding)
        self.decoder = Gru(embedding, hidden)
        self.query = Dense(hidden, shape.features)
        self.values = Table(shape.features, joint)
        self.written = Dense(hidden, joint)
        self.matched = Table(2, joint)
        self.actions = Dense(joint, shape.outputs)

    def encode(self, batch: Inputs, drop: Dropout) -> Encoded:
        source, bag = batch["source"], batch["bag"]
        length = (source != 0).sum(1)
        to_end = length - jnp.arange(source.shape[1])[:, None]
        tags = bag @ self.features.embedding[...] / 2
        tags = drop(tags + jax.nn.relu(self.mix(tags)))
        rightward, leftward, context = jnp.split(self.tag_gates(tags), 3, -1)
        inputs = drop(self.letters(source.T) + self.from_end(to_end.clip(0, FARTHEST)))
        if self.evidence is not None and "marks" in batch:
            inputs = jnp.concatenate([inputs, self.evidence(batch)], -1)
        nodes = self.read(drop(self.encoder(inputs, length, (rightward, leftward)))).swapaxes(0, 1)
        context += self.summary((nodes * (to_end.T == 0)[..., None]).sum(1))
        return Encoded(jnp.abs(source), nodes, context, bag)

    def decoder_input(self, encoded: Encoded, letter: Array, matches: Array) -> Array:
        """The last letter written, with how long a piece of the lemma it ends and where that piece lies."""
        longest = matches.max(-1)
        to_end = ((encoded.source != 0).sum(-1) - matches.argmax(-1)).clip(0, FARTHEST)
        progress = longest.clip(0, LONGEST_MATCH) * (FARTHEST + 1) + jnp.where(longest > 0, to_end, 0)
        return self.letters(letter) + self.progress(progress)

    def logits(self, encoded: Encoded, states: Array, matches: Array) -> Array:
        """[..., row, i, action], from decoder states [..., row, unit]."""
        attention = jax.nn.softmax(jnp.where(encoded.bag > 0, self.query(states), -30))
        written = self.written(states) + attention @ self.values.embedding[...]
        once, twice = self.matched.embedding[...]
        # A broadcast, written so that its gradient is a fast product.
        nodes = jnp.ones((len(states), 1)) @ encoded.nodes.reshape(1, -1)
        joint = nodes.reshape(-1, *encoded.nodes.shape) + written[..., None, :]
        joint += (matches > 0)[..., None] * once + (matches > 1)[..., None] * twice
        return self.actions(jax.nn.relu(joint))

    def log_probability(self, batch: Inputs) -> Array:
        """Of each row's form. A negative letter is hidden from the network, but can still be copied."""
        drop = Dropout(batch.get("dropout"))
        encoded = self.encode(batch, drop)
        previous = _shift(batch["target"]).T

        def step(matches: Array, letter: Array) -> tuple[Array, Array]:
            matches = extend_matches(matches, encoded.source, jnp.where(letter == 0, -1, jnp.abs(letter)))
            return matches, matches

        _, matches = jax.lax.scan(step, jnp.zeros_like(encoded.source), previous)
        states = drop(self.decoder(drop(self.decoder_input(encoded, previous, matches)), encoded.context))
        return lattice.log_probability(
            self.logits(encoded, states, matches), encoded.source, jnp.abs(batch["target"].T)
        )

    def loss(self, batch: Inputs) -> Array:
        return -self.log_probability(batch).mean()


class HyphenationNetwork(nnx.Module):
    """Says yes or no to a break before each letter."""

    def __init__(self, shape: Shape) -> None:
        self.letters = Table(shape.letters, shape.embedding)
        self.encoder = Encoder(3 * shape.embedding, shape.hidden)
        self.pair = Dense(2 * shape.hidden, shape.hidden)
        self.verdict = Dense(shape.hidden, 1)

    def logits(self, batch: Inputs) -> Array:
        """[row, letter]. The encoder reads each gap with the letter before it and the two after."""
        drop = Dropout(batch.get("dropout"))
        letters = jnp.pad(batch["source"].T, ((1, 1), (0, 0)))
        embedded = drop(self.letters(letters))
        inputs = jnp.concatenate([embedded[:-2], embedded[1:-1], embedded[2:]], -1)
        states = drop(self.encoder(inputs, (letters != 0).sum(0)))
        return self.verdict(jax.nn.relu(self.pair(states)))[..., 0].T

    def loss(self, batch: Inputs) -> Array:
        errors = optax.sigmoid_binary_cross_entropy(self.logits(batch), batch["breaks"])
        return (errors * (batch["source"] != 0)).sum(1).mean()


@cache
def blank(shape: Shape) -> tuple[nnx.GraphDef, dict[str, tuple[int, ...]]]:
    """A network's structure, and the size of each weight."""
    kind = InflectionNetwork if shape.outputs else HyphenationNetwork
    graph, state = nnx.split(nnx.eval_shape(lambda: kind(shape)))
    return graph, {".".join(map(str, path)): weight.shape for path, weight in nnx.to_flat_state(state)}


def assemble(shape: Shape, weights: Inputs) -> InflectionNetwork | HyphenationNetwork:
    flat: Any = {tuple(name.split(".")): weight for name, weight in weights.items()}
    return nnx.merge(blank(shape)[0], nnx.from_flat_state(flat))
