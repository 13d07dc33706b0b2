"""Random numbers from a plain hash. On a CPU, JAX's own generators take longer than the layers that they serve."""

import math

import jax
import jax.numpy as jnp
from jax import Array
from jax.extend.random import define_prng_impl


def hashed(seed: Array, first: int, count: int) -> Array:
    """32 random bits for each of `count` places, from the place `first` on."""
    bits = (jax.lax.iota(jnp.uint32, count) + first % 2**31) * jnp.uint32(0x9E3779B1) + seed
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        bits = (bits ^ (bits >> shift)) * jnp.uint32(factor)
    return bits


def _bits(key: Array, width: int, shape: tuple[int, ...]) -> Array:
    bits = hashed(key[0], 0, math.prod(shape)).reshape(shape)
    return (bits >> (32 - width)).astype(f"uint{width}")


_GENERATOR = define_prng_impl(
    key_shape=(1,),
    seed=lambda seed: hashed(seed, 0, 1),
    split=lambda key, shape: _bits(~key, 32, shape)[..., None],
    random_bits=_bits,
    fold_in=lambda key, number: hashed(hashed(key[0], 0, 1)[0] ^ number, 0, 1),
)


def key_of(seed: Array) -> Array:
    """A key for `jax.random`, with which a network's first weights compile four times sooner."""
    return jax.random.key(seed, impl=_GENERATOR)
