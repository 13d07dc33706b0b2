import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.neural.architectures import lattice, layers

ACTIONS, WIDTH = 4, 4  # letters 2 and 3 can be written; 9 can only be copied
value_and_gradient = jax.jit(jax.value_and_grad(lambda *arrays: lattice.log_probability(*arrays)[0]))


def alignments(source, target, i=0, j=0):
    """Every sequence of (j, i, action) that turns the source into the target."""
    if i == len(source) and j == len(target):
        yield [(j, i, lattice.SKIP)]
    moves = []
    if i < len(source):
        moves.append((lattice.SKIP, i + 1, j))
    if j < len(target) and target[j] < ACTIONS:
        moves.append((target[j], i, j + 1))
    if i < len(source) and j < len(target) and source[i] == target[j]:
        moves.append((lattice.COPY, i + 1, j + 1))
    for action, *node in moves:
        yield from ([(j, i, action), *rest] for rest in alignments(source, target, *node))


def brute_force(logits, source, target):
    chances = np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)
    total, gradient = 0.0, np.zeros_like(logits)
    for path in alignments(source, target):
        weight = np.prod([chances[step] for step in path])
        total += weight
        for j, i, action in path:
            gradient[j, i] += weight * (np.eye(ACTIONS)[action] - chances[j, i])
    return total, gradient


words = st.lists(st.sampled_from([2, 3, 9]), max_size=WIDTH - 1)


@given(words, words, st.integers(0, 1000))
def test_loss_and_gradient_equal_the_sum_over_all_alignments(source, target, seed):
    logits = 2 * np.random.default_rng(seed).standard_normal((WIDTH, WIDTH, ACTIONS))
    padded = [np.array([[*word, *[0] * (WIDTH - len(word))]]) for word in (source, target)]
    value, gradient = value_and_gradient(logits[:, None], padded[0], padded[1].T)
    total, expected = brute_force(logits, source, target)
    assert np.isfinite(gradient).all()
    if total == 0:
        assert value < -1e6
    else:
        assert value == pytest.approx(np.log(total), abs=1e-4)
        np.testing.assert_allclose(gradient[:, 0], expected / total, atol=1e-4)


def test_the_count_of_alignments_is_a_delannoy_number():
    assert len(list(alignments([2, 2], [2, 2]))) == 13


@pytest.mark.parametrize("backwards", [False, True])
def test_the_written_gru_gradient_equals_the_automatic_one(backwards):
    random = np.random.default_rng(0)
    kernel, gates, outer = (random.standard_normal(size) for size in [(3, 9), (5, 2, 9), (5, 2, 3)])
    present = (np.arange(5)[:, None, None] < np.array([[5], [3]])).astype(np.float32)

    def gradients(states):
        return jax.jit(jax.grad(lambda *arrays: jnp.sum(states(*arrays) * outer), (0, 1)))(kernel, gates)

    written = gradients(lambda *arrays: layers._recur(backwards, *arrays, present))
    automatic = gradients(lambda *arrays: layers._forward(backwards, *arrays, present)[0])
    for ours, theirs in zip(written, automatic, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
