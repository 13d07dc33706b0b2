import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import jax
import numpy as np
import pytest
from jax import export

from reinflect.neural import programs, training
from reinflect.neural.inputs.shapes import Shape
from reinflect.neural.training import batcher, blocks, cohorts, seats
from reinflect.neural.training.loop import Pupil, Training, initial_weights
from reinflect.neural.training.recipe import Recipe
from reinflect.system import Options

SHAPE = Shape(16, 4, 4, 16, 8, 2)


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
        **{"dropout": flags(SHAPE.dropout_units) / np.float32(0.7), "rate": np.float32(0.01), "decay": np.float32(0.1)},
    }


def fresh(seed):
    weights = np.concatenate([array.ravel() for array in initial_weights(SHAPE, [seed]).values()])
    return {
        "weights": weights,
        "mean": weights * 0,
        "variance": weights * 0,
        "step": np.int32(0),
        "loss": np.float32(0),
    }


def test_a_block_gives_back_its_batches_padded():
    short, long = batch(1), batch(2, source=6)
    long["marks"][0, 0, 0, 0] = 300  # too large for a byte
    (block,) = blocks.pack([short, long])
    assert block["live"].tolist() == [True, True] + [False] * (blocks.STEPS - 2)
    first, second = (blocks.unpack({field: array[step] for field, array in block.items()}) for step in (0, 1))
    for field, array in long.items():
        np.testing.assert_array_equal(second[field], array, strict=True)
    assert first["source"].tolist() == np.pad(short["source"], ((0, 0), (0, 2))).tolist()


def test_batches_with_fewer_rows_get_blocks_of_their_own():
    full, few, rest = blocks.pack([*[batch(1)] * 9, batch(2, rows=2), batch(3)])
    assert [int(block["live"].sum()) for block in (full, few, rest)] == [9, 1, 1]
    assert blocks.fits(rest, full) and not blocks.fits(full, rest) and not blocks.fits(few, full)


@pytest.fixture
def shared(monkeypatch):
    """This process's batcher, made to wait for all its members."""
    monkeypatch.setattr(batcher, "_PATIENCE", 60)
    return seats._own_batcher()


def together(states, lessons):
    """Train members, led by the first, on a list of batches each. Each gives its cohorts and state, or its error."""

    def train(seat, batches):
        with closing(seat):
            return seat.train(batches), seat.state()

    taken = [seats.Seat(SHAPE, len(states), state) for state in states]
    for seat in taken:
        seat.state()  # answered once the batcher knows the member
    with ThreadPoolExecutor(len(taken)) as pool:
        first = pool.submit(train, taken[0], lessons[0])
        while not seats._own_batcher()._waiting and not first.done():
            time.sleep(0.01)
        futures = [first, *(pool.submit(train, *other) for other in zip(taken[1:], lessons[1:], strict=True))]
    return [future.exception() or future.result() for future in futures]


def test_a_failed_cohort_fails_only_its_leader(shared, monkeypatch):
    def program(states, stacked):
        if stacked["source"].shape[-1] > 4:
            raise MemoryError("too long")
        return [{"step": state["step"] + live.sum()} for state, live in zip(states, stacked["live"], strict=True)]

    monkeypatch.setattr(shared, "_program", lambda member, block: program)
    failed, *others = together([{"step": 0}] * 3, [[batch(1, source=6)], [batch(2)] * 2, [batch(3)] * 3])
    assert str(failed) == "MemoryError: too long"
    assert others == [([2], {"step": 2}), ([2], {"step": 3})]


@pytest.mark.slow
def test_padding_and_a_diverged_companion_do_not_change_what_a_member_learns(shared, monkeypatch):
    lesson, long = [batch(seed) for seed in range(3)], [batch(seed, 7, 9, 3) for seed in range(5)]
    program, (block,) = shared._program, blocks.pack(long)
    monkeypatch.setattr(shared, "_program", lambda member, _: program(member, block))  # saves compiling
    diverged = fresh(2) | {"weights": fresh(2)["weights"] * np.nan}
    (_, leader), (sizes, joined) = together([diverged, fresh(1)], [long, lesson])
    alone = fresh(1)
    for each in lesson:
        alone = programs.run("update", SHAPE, alone, each)
    assert (sizes, leader["step"], joined["step"]) == ([2], 5, 3) and np.isnan(leader["loss"])
    for name in ("mean", "variance", "loss"):
        np.testing.assert_allclose(joined[name], alone[name], rtol=1e-3, atol=1e-6)
    assert np.abs(joined["weights"] - alone["weights"]).mean() < 1e-5


@pytest.mark.slow
def test_a_stopped_batched_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(seats, "batched", lambda: True)
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_SAVES", 0)
    schedule = SimpleNamespace(rows=lambda step: (0, None))
    pupils = [
        Pupil(initial_weights(SHAPE, [seed]), schedule, lambda _, rows, random: batch(random, 7, 9, 3), None, [seed])
        for seed in (1, 2)
    ]

    def train(**options):
        return Training(SHAPE, Recipe(steps=240, members=2), pupils, Options(**options), "same").run()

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


def test_the_batched_step_lowers_for_cuda_and_tpu_with_every_product_in_bfloat16():
    state, count = fresh(1), 2 * jax.device_count()
    stacked = blocks.stack(list(blocks.pack([batch(1)])), count)
    function = cohorts.update_together(SHAPE, cohorts.ACCELERATOR_PRECISION)
    for platform in ("cuda", "tpu"):
        exported = export.export(function, platforms=[platform])([state] * count, stacked)
        assert exported.platforms == (platform,)
        assert [result.shape for result in exported.out_avals] == [state[name].shape for name in sorted(state)] * count
        products = re.findall(r"stablehlo\.dot_general.*", exported.mlir_module())
        assert products and all(re.search("lhs_precision_type = bf16.*accumulation_type = f32", op) for op in products)
