import jax
import numpy as np
from flax import nnx
from scipy import stats

from reinflect.neural.architectures.randomness import key_of


def test_first_weights_are_normal_and_unrelated_across_layers_and_seeds():
    streams = [nnx.Rngs(key_of(np.uint32(seed))) for seed in (0, 1)]
    keys = [rngs.params() for rngs in streams for _ in range(3)]
    draws = np.array([jax.random.normal(key, (20_000,)) for key in [*keys, *jax.random.split(keys[0])]])
    assert min(stats.kstest(draw, "norm").pvalue for draw in draws) > 0.001
    assert np.abs(np.corrcoef([*draws, np.roll(draws[0], 1)]) - np.eye(9)).max() < 0.03
