"""The character Transformer of Wu, Cotterell and Hulden (2021), "Applying the Transformer to Character-level
Transduction". Features have no positions, so neither their order nor their number moves the letters.

`embedding` is the width of the model, and `hidden` that of its feed-forward layers. Arrays are [row, position, unit].
"""

from typing import ClassVar, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from reinflect.core.errors import ReinflectError
from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.layers import Dense, Embedding
from reinflect.neural.architectures.network import (
    IMPOSSIBLE,
    Dropout,
    Inputs,
    Network,
    picked,
    previous_letters,
    up_to_end,
    word_sums,
)

KeysAndValues = tuple[Array, Array]  # each [row, head, position, unit]


class Encoded(NamedTuple):
    """The features and the lemma, as each decoder layer attends to them."""

    by_layer: list[KeysAndValues]
    visible: Array  # [row, 1, 1, position]


def sinusoids(positions: int, width: int) -> np.ndarray:
    angles = np.arange(positions)[:, None] / 10_000 ** (np.arange(width) // 2 * 2 / width)
    return np.where(np.arange(width) % 2, np.cos(angles), np.sin(angles)).astype(np.float32)


class Attention(nnx.Module):
    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        self.heads = config.heads
        self.query = Dense(config.embedding, config.embedding, rngs)
        self.key_and_value = Dense(config.embedding, 2 * config.embedding, rngs)
        self.output = Dense(config.embedding, config.embedding, rngs)

    def _by_head(self, values: Array) -> Array:
        return values.reshape(*values.shape[:2], self.heads, -1).swapaxes(1, 2)

    def keys_and_values(self, states: Array) -> KeysAndValues:
        keys, values = jnp.split(self.key_and_value(states), 2, -1)
        return self._by_head(keys), self._by_head(values)

    def __call__(self, states: Array, seen: KeysAndValues, visible: Array) -> Array:
        keys, values = seen
        queries = self._by_head(self.query(states)) / np.sqrt(keys.shape[-1])
        weights = jax.nn.softmax(jnp.where(visible, queries @ keys.swapaxes(2, 3), IMPOSSIBLE))
        return self.output((weights @ values).swapaxes(1, 2).reshape(states.shape))


class Layer(nnx.Module):
    """Each part normalises its input, and adds its result to it. A decoder's layer also attends to the encoder."""

    def __init__(self, config: Config, decoder: bool, rngs: nnx.Rngs) -> None:
        self.own_norm = nnx.LayerNorm(config.embedding, rngs=rngs)
        self.own = Attention(config, rngs)
        if decoder:
            self.cross_norm = nnx.LayerNorm(config.embedding, rngs=rngs)
            self.cross = Attention(config, rngs)
        self.forward_norm = nnx.LayerNorm(config.embedding, rngs=rngs)
        self.widen = Dense(config.embedding, config.hidden, rngs)
        self.narrow = Dense(config.hidden, config.embedding, rngs)

    def attend_to_itself(self, states: Array, visible: Array, dropout: Dropout) -> Array:
        normal = self.own_norm(states)
        return states + dropout(self.own(normal, self.own.keys_and_values(normal), visible))

    def attend_to_cache(self, states: Array, cache: KeysAndValues, position: Array) -> tuple[Array, KeysAndValues]:
        """The same for one more position, given the keys and values of the earlier ones."""
        normal = self.own_norm(states)
        new = self.own.keys_and_values(normal)
        cache = jax.tree.map(lambda all_, one: jax.lax.dynamic_update_slice_in_dim(all_, one, position, 2), cache, new)
        return states + self.own(normal, cache, jnp.arange(cache[0].shape[2]) <= position), cache

    def attend_to_encoder(self, states: Array, seen: KeysAndValues, visible: Array, dropout: Dropout) -> Array:
        return states + dropout(self.cross(self.cross_norm(states), seen, visible))

    def feed_forward(self, states: Array, dropout: Dropout) -> Array:
        return states + dropout(self.narrow(jax.nn.relu(self.widen(self.forward_norm(states)))))


class Transformer(Network):
    settings: ClassVar = {
        "embedding": 96,
        "hidden": 192,
        "layers": 2,
        "heads": 4,
        "rate": 0.004,
        "warmup": 300,
        "smoothing": 0.1,
    }

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        if not config.layers or not config.heads or config.embedding % config.heads:
            raise ReinflectError("The Transformer needs layers, and a number of heads that divides its embedding.")
        self.config = config
        self.source_letters = Embedding(config.letters, config.embedding, rngs)
        self.features = Embedding(config.features, config.embedding, rngs)
        self.types = Embedding(2, config.embedding, rngs)  # a feature, or a letter
        self.encoder = nnx.List([Layer(config, False, rngs) for _ in range(config.layers)])
        self.encoder_norm = nnx.LayerNorm(config.embedding, rngs=rngs)
        self.target_letters = Embedding(config.letters, config.embedding, rngs)
        self.decoder = nnx.List([Layer(config, True, rngs) for _ in range(config.layers)])
        self.decoder_norm = nnx.LayerNorm(config.embedding, rngs=rngs)
        self.letters = Dense(config.embedding, config.outputs, rngs)

    def _encode(self, batch: Inputs, dropout: Dropout) -> Encoded:
        source = batch["source"]
        present, features = jax.lax.top_k(batch["bag"], self.config.bundle)
        places = sinusoids(1 + source.shape[1], self.config.embedding)
        feature_type, letter_type = self.types.embedding[...]
        feature_states = self.features(features) + feature_type + places[0]
        letter_states = self.source_letters(source) + letter_type + places[1:]
        states = dropout(jnp.concatenate([feature_states, letter_states], 1))
        visible = jnp.concatenate([present > 0, up_to_end(source)], 1)[:, None, None]
        for layer in self.encoder:
            states = layer.feed_forward(layer.attend_to_itself(states, visible, dropout), dropout)
        states = self.encoder_norm(states)
        return Encoded([layer.cross.keys_and_values(states) for layer in self.decoder], visible)

    def _next_letters(self, states: Array) -> Array:
        return jax.nn.log_softmax(self.letters(self.decoder_norm(states)))

    def _all_steps(self, batch: Inputs, dropout: Dropout) -> Array:
        """What `step` gives at every position of the target, at once."""
        encoded, length = self._encode(batch, dropout), batch["target"].shape[1]
        letters = self.target_letters(previous_letters(batch["target"]))
        states = dropout(letters + sinusoids(length, self.config.embedding))
        for layer, seen in zip(self.decoder, encoded.by_layer, strict=True):
            states = layer.attend_to_itself(states, jnp.tri(length, dtype=bool), dropout)
            states = layer.feed_forward(layer.attend_to_encoder(states, seen, encoded.visible, dropout), dropout)
        return self._next_letters(states)

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        return word_sums(picked(self._all_steps(batch, dropout), batch["target"]), batch["target"])

    def loss(self, batch: Inputs, dropout: Dropout) -> Array:
        scores, smoothing = self._all_steps(batch, dropout), self.config.smoothing
        smoothed = (1 - smoothing) * picked(scores, batch["target"]) + smoothing * scores.mean(-1)
        return -word_sums(smoothed, batch["target"]).mean()

    def start(self, batch: Inputs, dropout: Dropout) -> tuple[Encoded, list[KeysAndValues]]:
        config = self.config
        rows, positions = batch["source"].shape
        empty = jnp.zeros((rows, config.heads, positions + config.growth, config.embedding // config.heads))
        return self._encode(batch, dropout), [(empty, empty)] * config.layers

    def step(
        self, encoded: Encoded, state: list[KeysAndValues], letter: Array, position: Array
    ) -> tuple[list[KeysAndValues], Array]:
        places = jnp.asarray(sinusoids(state[0][0].shape[2], self.config.embedding))
        states, caches = self.target_letters(letter[:, None]) + places[position], []
        for layer, seen, cache in zip(self.decoder, encoded.by_layer, state, strict=True):
            states, cache = layer.attend_to_cache(states, cache, position)
            states = layer.feed_forward(layer.attend_to_encoder(states, seen, encoded.visible, Dropout()), Dropout())
            caches.append(cache)
        return caches, self._next_letters(states[:, 0])
