import os
import subprocess
import sys

import jax
import numpy as np
import pytest
from jax import export

from reinflect.neural import programs
from reinflect.neural.shapes import Shape
from reinflect.neural.system import Transducer
from reinflect.neural.training import initial_weights


@pytest.mark.slow
def test_members_spread_over_devices_learn_what_they_do_on_one(toy, tmp_path):
    (tmp_path / "train.tsv").write_text("".join("\t".join(row) + "\n" for row in toy.train), encoding="utf-8")
    settings = {**toy.options().settings, "steps": "20", "members": "4", "holdout": "0", "evidence": "0"}
    command = [sys.executable, "-m", "reinflect", "train", tmp_path / "train.tsv"]
    command += [f"--set={key}={value}" for key, value in settings.items()]
    models = []
    for devices in (1, 2):
        environment = os.environ | {"JAX_NUM_CPU_DEVICES": str(devices)}
        subprocess.run([*command, "-o", tmp_path / "model"], env=environment, check=True)
        models.append(Transducer.load(tmp_path / "model"))
    assert [model.details["device"] for model in models] == ["cpu", "2 × cpu"]
    for one, spread in zip(*(model.inflector.members for model in models), strict=True):
        for name, weights in one.weights.items():
            assert np.abs(spread.weights[name] - weights).mean() < 1e-3, name


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_the_training_step_lowers_for_accelerators(platform):
    shape = Shape(128, 32, 16, 32, 64, 4)
    size = sum(array.size for array in initial_weights(shape, [1]).values())

    def members(*sizes, kind="float32"):
        return jax.ShapeDtypeStruct((8, *sizes), kind)

    state = {name: members(size) for name in ("weights", "mean", "variance")}
    state |= {"step": members(kind="int32"), "loss": members()}
    batch = {"source": members(32, 12, kind="int32"), "target": members(32, 16, kind="int32"), "bag": members(32, 64)}
    batch |= {"marks": members(32, 4, 12, 3, kind="int32"), "known_bags": members(32, 4, 64), "known": members(32, 4)}
    batch |= {"dropout": members(32, shape.dropout_units), "rate": members(), "decay": members()}
    exported = export.export(programs.kernel("update_together", shape), platforms=[platform])(state, batch)
    assert exported.platforms == (platform,)
    assert {result.shape for result in exported.out_avals} == {(8,), (8, size)}
