"""The pure functions that get compiled. Each takes a network's config, its weights by name, and a batch."""

import math
from functools import cache
from pkgutil import resolve_name
from typing import Any

import jax
import jax.numpy as jnp
import optax
from flax import nnx
from jax import Array

from reinflect.core.errors import ReinflectError
from reinflect.neural.architectures.config import BUILT_IN, Config
from reinflect.neural.architectures.hyphenation import BreakNetwork
from reinflect.neural.architectures.network import Dropout, Inputs, Network
from reinflect.neural.architectures.randomness import key_of
from reinflect.neural.decoding import search as beam
from reinflect.neural.inputs.vocabulary import UNKNOWN
from reinflect.system import find_class


def network_class(architecture: str) -> type[Network]:
    return resolve_name(BUILT_IN[architecture]) if architecture in BUILT_IN else find_class(architecture)


def _named(network: Network) -> dict[str, Any]:
    return {".".join(map(str, path)): weight.get_value() for path, weight in nnx.to_flat_state(nnx.state(network))}


@cache
def _blank(config: Config) -> Network:
    """A network whose weights have sizes, and no values."""
    network = nnx.eval_shape(lambda: network_class(config.architecture)(config, nnx.Rngs(0)))
    if others := nnx.to_flat_state(nnx.state(network, nnx.Not(nnx.Param))).paths:
        raise ReinflectError(
            f"{config.architecture} keeps state that is not an nnx.Param, in {others[0][0]!r}. "
            "For dropout, call the `dropout` that its methods are given."
        )
    return network


def weight_sizes(config: Config) -> dict[str, tuple[int, ...]]:
    return {name: weight.shape for name, weight in sorted(_named(_blank(config)).items())}


def _assembled(config: Config, weights: Inputs) -> Network:
    graph, state = nnx.split(_blank(config))
    filled: Any = {path: weights[".".join(map(str, path))] for path in nnx.to_flat_state(state).paths}
    return nnx.merge(graph, nnx.from_flat_state(filled))


def _readable(config: Config, batch: Inputs) -> Inputs:
    """Only a network that edits tells one unseen or hidden letter from another."""
    if _blank(config).edits:
        return batch
    words = {name: batch[name] for name in ("source", "target") if name in batch}
    known = {name: (letters >= 0) & (letters < config.letters) for name, letters in words.items()}
    return {**batch, **{name: jnp.where(known[name], letters, UNKNOWN) for name, letters in words.items()}}


def initialize(config: Config, weights: Inputs, batch: Inputs) -> Inputs:
    _blank(config)
    return _named(network_class(config.architecture)(config, nnx.Rngs(key_of(batch["seed"]))))


def score(config: Config, weights: Inputs, batch: Inputs) -> Array:
    return _assembled(config, weights).log_probability(_readable(config, batch), Dropout())


def search(config: Config, weights: Inputs, batch: Inputs, width: int) -> tuple[Array, ...]:
    return beam.search(_assembled(config, weights), _readable(config, batch), width)


def breaks(config: Config, weights: Inputs, batch: Inputs) -> Array:
    network = _assembled(config, weights)
    assert isinstance(network, BreakNetwork)
    return network.logits(_readable(config, batch), Dropout())


def update(config: Config, state: Inputs, batch: Inputs) -> dict[str, Array]:
    """One step of AdamW. The weights are one vector, in the order of their names, so the optimiser is a few loops."""
    sizes = weight_sizes(config)

    def loss(vector: Array) -> Array:
        pieces = jax.lax.split(vector, [math.prod(size) for size in sizes.values()])
        weights = {name: piece.reshape(size) for (name, size), piece in zip(sizes.items(), pieces, strict=True)}
        return _assembled(config, weights).loss(_readable(config, batch), Dropout(batch["dropout"], batch["seed"]))

    value, gradient = jax.value_and_grad(loss)(state["weights"])
    gradient, _ = optax.clip_by_global_norm(1.0).update(gradient, optax.EmptyState())
    moments = optax.ScaleByAdamState(state["step"], state["mean"], state["variance"])
    direction, moments = optax.scale_by_adam(b2=0.98).update(gradient, moments)
    return {
        "weights": state["weights"] - batch["rate"] * (direction + batch["decay"] * state["weights"]),
        "step": moments.count,
        "mean": moments.mu,
        "variance": moments.nu,
        "loss": state["loss"] + (value - state["loss"]) / jnp.minimum(moments.count, 50),
    }
