import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from reinflect.core.rows import Row
from reinflect.neural import programs
from reinflect.neural.decoding import chunks
from reinflect.neural.inputs.known_forms import Attested
from reinflect.neural.system import NeuralSystem

STORED = Path(__file__).parent / "stored"
ASK = """
import sys
from reinflect.neural.system import NeuralSystem
print(*NeuralSystem.load(sys.argv[1]).hyphenate(["baktuma"]), "flax" in sys.modules)
"""


def ask(cache, **environment):
    command = [sys.executable, "-c", ASK, STORED / "format-1.safetensors"]
    variables = os.environ | {"REINFLECT_CACHE": str(cache)} | environment
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout.split()


def test_a_later_process_loads_the_program_and_a_damaged_one_is_compiled_again(tmp_path):
    assert ask(tmp_path) == ["bak-tu-ma", "True"]
    assert ask(tmp_path) == ["bak-tu-ma", "False"]
    (stored,) = tmp_path.glob("programs/*/*")
    stored.write_bytes(stored.read_bytes()[:-9] + b"123456789")
    assert ask(tmp_path) == ["bak-tu-ma", "True"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
@pytest.mark.parametrize("exposure", ["file", "folder", "owner", "name", None])
def test_a_program_that_another_user_could_have_written_is_not_loaded(tmp_path, exposure):
    path = tmp_path / "programs" / "key"
    path.parent.mkdir(0o755)
    content = f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.".encode()
    path.touch(0o644)
    path.write_bytes(programs._digest((b"other" if exposure == "name" else b"key") + content).encode() + content)
    if exposure == "owner":
        if os.geteuid():
            pytest.skip("only root can give a file away")
        os.chown(path, 12345, 12345)
    elif exposure in ("file", "folder"):
        (path if exposure == "file" else path.parent).chmod(0o775)
    with suppress(TypeError):  # the pickle is no program
        programs._stored(path, 1)
    assert (tmp_path / "ran").exists() == (exposure is None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_after_a_prediction_is_told_to_spawn():
    code = """
import multiprocessing, sys
from reinflect.neural.system import NeuralSystem
model = NeuralSystem.load(sys.argv[1])
model.hyphenate(["baktuma"])
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(model.hyphenate, [["baktuma"]]).get(60)
"""
    done = subprocess.run([sys.executable, "-c", code, STORED / "format-1.safetensors"], capture_output=True, text=True)
    assert "ReinflectError: This process was forked after a network had run" in done.stderr
    assert '"spawn"' in done.stderr


def test_inference_asks_accelerators_for_float32(monkeypatch):
    (member,) = NeuralSystem.load(STORED / "format-1.safetensors").hyphenator.members[:1]
    monkeypatch.setattr(programs, "program", lambda config, key, lower, short: lambda *_: lower().as_text())
    products = re.findall("dot_general.*", member.run("breaks", {"source": np.ones((1, 8), np.int32)}))
    assert products and all("precision = [HIGHEST, HIGHEST]" in product for product in products)


@pytest.mark.slow
def test_the_cache_that_a_program_gave_jax_does_not_spoil_ours(tmp_path):
    theirs = {"JAX_COMPILATION_CACHE_DIR": str(tmp_path / "jax"), "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0"}
    assert [ask(tmp_path / name, **theirs)[0] for name in ("first", "second", "second")] == ["bak-tu-ma"] * 3


def test_a_form_that_is_looked_up_needs_no_jax():
    code = "import sys, reinflect; print(reinflect.load(sys.argv[1]).inflect('badar', 'V;PRS;1'), 'jax' in sys.modules)"
    command = [sys.executable, "-c", code, STORED / "format-1.safetensors"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == ["bado", "False"]


def test_only_options_that_the_compiler_knows_are_passed():
    assert programs._is_known(("xla_backend_optimization_level", 2))
    assert not programs._is_known(("xla_no_such_option", 2))


def test_every_row_is_in_one_job_and_a_long_word_pads_no_other():
    lengths = np.array([5] * 3000 + [200] + [7] * 1000)
    cut = list(chunks.cut(np.arange(len(lengths)), lengths, lengths, chunks.Kernel(128, 1)))
    assert chunks.by_row(lambda job: job.rows.tolist(), cut) == list(range(len(lengths)))
    assert {(job.rung, len(job.rows), job.short_job) for job in cut} == {(0, 128, False), (8, 1, True)}


def test_a_large_job_answers_as_a_small_one(toy, monkeypatch):
    model = NeuralSystem.fit(toy.data, toy.options({"evidence": "2", "steps": "30", "members": "1", "holdout": "0"}))
    (member,) = model.inflector.members
    rows = [Row(row.lemma, "", "V;PRS") for row in (*toy.test[::3], *toy.train[:9:3])]
    known = Attested(toy.train, member.vocabulary).known(rows, Attested([], member.vocabulary))
    small = member.search(rows, known, 1, 5)
    monkeypatch.setattr(chunks, "MANY", 10)
    assert member.search(rows, known, 1, 5) == [[(form, pytest.approx(score, abs=1e-3))] for ((form, score),) in small]
    assert small[-1] != member.search(rows, {}, 1, 5)[-1]
