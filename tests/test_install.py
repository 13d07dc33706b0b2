"""The wheel, installed outside the checkout. Its dependencies come from this environment, so nothing is downloaded."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def call(*command, **options):
    finished = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a new place")
    call(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    venv.create(folder / "env", symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", folder / "env/bin/python")
    call(*pip, "install", "--no-deps", "--no-index", *folder.glob("*.whl"))
    # A folder named this way is searched last, and its own .pth files, which lead to the checkout, are not read.
    (packages,) = folder.glob("env/lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "env"


@pytest.fixture
def installed(environment, tmp_path):
    """Run one of the new environment's commands in an empty folder."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return lambda name, *arguments: call(environment / "bin" / name, *arguments, cwd=tmp_path, env=variables)


def test_the_package_and_its_data_come_from_the_wheel(installed, environment):
    tasks = installed("python", "-c", "from reinflect.core.files import bundled; print(bundled('tasks'))").strip()
    assert Path(tasks).resolve().is_relative_to(environment.resolve())


def test_the_starter_tasks_run_and_reach_a_leaderboard(installed, tmp_path):
    assert "4 of 4 runs finished" in installed("reinflect", "run", "--set=steps=5", "--set=members=1", "--jobs=1")
    installed("reinflect", "run", "--system", "affix")
    result = json.loads((tmp_path / "runs/starter/spanish/affix/seed-1/result.json").read_bytes())
    assert result["form_accuracy"] > 75
    assert "starter/romanian" in installed("reinflect", "leaderboard")


def test_a_ready_model_inflects(installed):
    assert "riego" in installed("reinflect", "inflect", "spa", "regar")
