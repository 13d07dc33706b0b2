import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import jax
import numpy as np
import pytest
from jax import export

from reinflect.neural import programs
from reinflect.neural.architectures.config import Config
from reinflect.neural.inputs.shapes import BLOCK_STEPS
from reinflect.neural.training import batcher, cohorts, loop
from reinflect.neural.training.recipe import Recipe
from reinflect.system import Options

CONFIG = Config("transducer", 16, 4, 4, 16, 8, 2)
TRANSFORMER = Config("transformer", 16, 8, 4, 16, 8, layers=1, heads=2, bundle=4, growth=8)


def batch(seed, source=4, target=5, known=2, rows=3):
    """Random words that leave a place for their end, with some letters hidden."""
    random = np.random.default_rng(seed)

    def words(width):
        letters = random.integers(3, 8, (rows, width)) * random.choice([1, 1, 1, -1], (rows, width))
        return (letters * (np.arange(width) < random.integers(1, width, (rows, 1)))).astype(np.int32)

    def flags(*sizes):
        return (random.random((rows, *sizes)) < 0.7).astype(np.float32)

    return {
        **{"source": words(source), "target": words(target), "bag": flags(8), "known": flags(known)},
        **{"marks": random.integers(0, 16, (rows, known, source, 3), np.int32), "known_bags": flags(known, 8)},
        **{"dropout": np.float32(0.3), "seed": np.uint32(7), "rate": np.float32(0.01), "decay": np.float32(0.1)},
    }


def fresh(seed, config=CONFIG):
    return loop.first_state(loop.initial_weights(config, seed))


def test_a_block_holds_its_batches_padded():
    short, long = batch(1), batch(2, source=6)
    (block,) = batcher.blocks([short, long])
    assert block["real"].tolist() == [True, True] + [False] * (BLOCK_STEPS - 2)
    for field, array in long.items():
        np.testing.assert_array_equal(block[field][1], array, strict=True)
    assert block["source"][0].tolist() == np.pad(short["source"], ((0, 0), (0, 2))).tolist()


def test_batches_with_fewer_rows_get_blocks_of_their_own():
    found = batcher.blocks([*[batch(1)] * 9, batch(2, rows=2), batch(3)])
    assert [(int(block["real"].sum()), len(block["real"])) for block in found] == [(9, BLOCK_STEPS), (1, 5), (1, 5)]


def together(states, lessons, monkeypatch):
    """Train members on a list of batches each. Each gives its state and its cohort's size, or its error."""
    monkeypatch.setattr(batcher, "_PATIENCE", 60)
    shared = batcher.Batcher()
    shared._members = len(states)

    def train(state, batches):
        try:
            return shared.update(CONFIG, 4, state, *batcher.blocks(batches))
        finally:
            with shared._changed:
                shared._members -= 1
                shared._changed.notify()

    with ThreadPoolExecutor(len(states)) as pool:
        futures = [pool.submit(train, *member) for member in zip(states, lessons, strict=True)]
    return [future.exception() or future.result() for future in futures]


def test_a_failed_cohort_fails_only_its_own_members(monkeypatch):
    def failing(states, blocks):
        raise MemoryError("too long")

    def counting(states, blocks):
        return [{"step": state["step"] + real.sum()} for state, real in zip(states, blocks["real"], strict=True)]

    monkeypatch.setattr(programs, "program", lambda _, key, *more: failing if "6)" in str(key) else counting)
    failed, *others = together([{"step": 0}] * 3, [[batch(1, source=6)], [batch(2)] * 2, [batch(3)] * 3], monkeypatch)
    assert str(failed) == "too long"
    assert others == [({"step": 2}, 2), ({"step": 3}, 2)]


@pytest.mark.slow
def test_a_member_learns_the_same_in_any_company_and_as_on_one_cpu(monkeypatch):
    lesson, other = [batch(seed) for seed in range(3)], [batch(seed) for seed in range(3, 8)]
    diverged = fresh(2) | {"weights": fresh(2)["weights"] * np.nan}
    (companion, _), (joined, size) = together([diverged, fresh(1)], [other, lesson], monkeypatch)
    assert (size, companion["step"], joined["step"]) == (2, 5, 3) and np.isnan(companion["loss"])
    [(by_itself, _)] = together([fresh(1)], [lesson], monkeypatch)
    np.testing.assert_equal(jax.device_get(joined), jax.device_get(by_itself))
    on_cpu = fresh(1)
    for each in lesson:
        on_cpu = programs.run("update", CONFIG, on_cpu, each)
    for name in ("mean", "variance", "loss"):
        np.testing.assert_allclose(joined[name], on_cpu[name], rtol=1e-3, atol=1e-6)
    assert np.abs(joined["weights"] - on_cpu["weights"]).mean() < 1e-5


@pytest.mark.slow
def test_a_stopped_batched_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "has_accelerator", lambda: True)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", 0)
    learners = [
        loop.Learner(loop.initial_weights(CONFIG, seed), lambda steps, random: [batch(random) for _ in steps])
        for seed in range(4)
    ]

    def train(**options):
        trained = loop.train(CONFIG, Recipe(steps=240), learners, Options(**options), "the same data")
        return trained.weights, trained.details["curves"]

    def stop(label, done, total):
        if done > 0.6 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(checkpoint=tmp_path / "state", progress=stop)
    seen = []
    resumed = train(checkpoint=tmp_path / "state", progress=lambda label, done, total: seen.append(done / total))
    assert 0.5 < seen[0] < seen[-1] == 1
    np.testing.assert_equal(resumed, train())
    assert [point["step"] for point in resumed[1][0]] == [60, 120, 180, 240]


@pytest.mark.parametrize(
    ("platform", "capability", "expected"),
    [("cpu", "", "float32"), ("gpu", "7.5", "float32"), ("gpu", "10.0", "BF16_BF16_F32"), ("tpu", "", "BF16_BF16_F32")],
)
def test_bfloat16_is_for_accelerators_that_have_it(platform, capability, expected):
    assert cohorts.precision_on(SimpleNamespace(platform=platform, compute_capability=capability)) == expected


@pytest.mark.parametrize("config", [CONFIG, TRANSFORMER])
def test_the_batched_step_lowers_for_cuda_and_tpu_with_every_product_in_bfloat16(config):
    state, count = fresh(1, config), 2 * jax.device_count()
    stacked = batcher.stacked(list(batcher.blocks([batch(1)])), count)
    function = cohorts.update_together(config, cohorts.ACCELERATOR_PRECISION)
    for platform in ("cuda", "tpu"):
        exported = export.export(function, platforms=[platform])([state] * count, stacked)
        assert exported.platforms == (platform,)
        assert [result.shape for result in exported.out_avals] == [state[name].shape for name in sorted(state)] * count
        products = re.findall(r"stablehlo\.dot_general.*", exported.mlir_module())
        assert products and all(re.search("lhs_precision_type = bf16.*accumulation_type = f32", op) for op in products)
