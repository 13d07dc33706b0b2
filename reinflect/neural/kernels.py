"""The pure functions that get compiled. Each takes a network's shape, then arrays."""

import math
from typing import cast

import jax
import jax.numpy as jnp
import optax
from jax import Array

from reinflect.neural.architectures.network import HyphenationNetwork, InflectionNetwork, Inputs, assemble, blank
from reinflect.neural.decoding import search as beam
from reinflect.neural.inputs.shapes import Shape


def score(shape: Shape, weights: Inputs, batch: Inputs) -> Array:
    return cast(InflectionNetwork, assemble(shape, weights)).log_probability(batch)


def search(shape: Shape, weights: Inputs, batch: Inputs, width: int) -> tuple[Array, ...]:
    return beam.search(cast(InflectionNetwork, assemble(shape, weights)), batch, width)


def breaks(shape: Shape, weights: Inputs, batch: Inputs) -> Array:
    return cast(HyphenationNetwork, assemble(shape, weights)).logits(batch)


def update(shape: Shape, state: Inputs, batch: Inputs) -> dict[str, Array]:
    """One step of AdamW. The weights are one vector, in the order of their names, so the optimiser is a few loops."""
    sizes = dict(sorted(blank(shape)[1].items()))

    def loss(vector: Array) -> Array:
        pieces = jax.lax.split(vector, [math.prod(size) for size in sizes.values()])
        weights = {name: piece.reshape(size) for (name, size), piece in zip(sizes.items(), pieces, strict=True)}
        return assemble(shape, weights).loss(batch)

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
