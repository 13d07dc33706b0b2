import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.catalog.tasks import find_task
from reinflect.experiments.outside import Outside
from reinflect.experiments.results import find_results, read_result
from reinflect.experiments.runs import Run, attempt

RUN = Path("runs/toy/nouns/probe/seed-1")


def edit(name, old, new):
    path = Path(name)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def kept():
    return sorted(RUN.parent.glob("seed-1.old-*"))


@pytest.mark.parametrize(
    ("why", "change"),
    [
        ("data", lambda: edit("train.tsv", "gato", "pato")),
        ("data", lambda: edit("test.tsv", "luces", "luzes")),
        ("scoring", lambda: edit("toy.toml", "conll2018", "sigmorphon2022")),
        ("settings", lambda: {"settings": {"steps": "1"}}),
        ("effort", lambda: {"effort": "quick"}),
        ("outside-data", lambda: {"also": (Outside.at("train.tsv"),)}),
    ],
)
def test_a_change_makes_a_new_run_and_keeps_the_old_one_whole(do, why, change):
    first = do().result
    (RUN / "notes.txt").write_text("mine")
    before = contents(RUN)
    assert do().reused
    options = change() or {}
    second = do(**options)
    assert not second.reused and do(**options).reused
    assert (second.result["identity"] == first["identity"]) == (why == "scoring")
    assert [folder.name for folder in kept()] == [f"seed-1.old-{why}-{first['fingerprint'][:8]}"]
    assert contents(kept()[0]) == before


def test_seeds_share_an_identity_and_tasks_a_recipe(do):
    first, second = do().result, do(seed=2, label="again").result
    other = do("starter/spanish").result
    assert first["identity"] == second["identity"] != other["identity"]
    assert first["recipe"] == other["recipe"] and first["fingerprint"] != second["fingerprint"]


def test_a_change_of_code_or_version_is_noticed(cli, stored):
    arguments = ("run", "toy.toml", "--system", "probe")
    cli(*arguments)
    edit("site/probe.py", '"suffix", "s"', '"suffix", "es"')
    assert "earlier run is kept as seed-1.old-code-" in cli(*arguments).err
    assert stored()["form_accuracy"] == 0
    edit("site/probe-1.0.dist-info/METADATA", "Version: 1.0", "Version: 1.1")
    cli(*arguments)
    assert len(kept()) == 2


def test_force_trains_again_in_place(do):
    do()
    (RUN / "predictions.tsv").write_text("edited")
    assert do().reused
    assert not do(force=True).reused
    assert "libros" in (RUN / "predictions.tsv").read_text() and not kept()


def test_a_run_that_lacks_a_file_is_done_again(do):
    do()
    (RUN / "predictions.tsv").unlink()
    assert not do().reused and (RUN / "predictions.tsv").exists()


def test_a_damaged_result_is_set_aside(do):
    do()
    edit(RUN / "result.json", "}", "")
    assert not do().reused
    assert find_results(Path("runs")) == [RUN / "result.json"]
    assert {"damaged-result.json", "model.safetensors"} <= set(contents(kept()[0]))


def test_a_result_of_format_1_is_kept_as_one_of_older_code(do):
    folder = Path("runs/toy/nouns/affix/seed-1")
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "result-format-1.json", folder / "result.json")
    do(system="affix")
    (old,) = folder.parent.glob("seed-1.old-code-*/result.json")
    assert read_result(old)["version"] == "0.1.0"


def test_a_result_of_a_newer_format_is_left_alone(do):
    do()
    edit(RUN / "result.json", '"format": 2', '"format": 3')
    before = contents(RUN)
    assert "has result format 3, and this release reads up to 2" in do().error
    assert contents(RUN) == before


def test_another_run_spares_the_checkpoint_of_an_interrupted_one(do):
    do()
    (RUN / "checkpoint-0123.safetensors").write_text("hours of training")
    do(settings={"suffix": "x"})
    assert (RUN / "checkpoint-0123.safetensors").read_text() == "hours of training"


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), min_size=2, max_size=6))
def test_every_run_is_kept_once_and_trained_again_only_by_force(folder, tmp_path_factory, steps):
    task, seen = find_task(str(folder / "toy.toml")), set()
    with chdir(tmp_path_factory.mktemp("steps")):
        for suffix, force in steps:
            outcome = attempt(
                Run(task=task, out=Path("runs"), system="probe", settings={"suffix": suffix}, force=force)
            )
            assert outcome.reused == (suffix in seen and not force)
            assert read_result(RUN / "result.json")["settings"] == {"suffix": suffix}
            seen.add(suffix)
        found = [(read_result(path)["settings"]["suffix"], path.parent) for path in find_results(Path("runs"))]
        assert sorted(suffix for suffix, _ in found) == sorted(seen)
        assert all(f"libro{suffix}\t" in (run / "predictions.tsv").read_text() for suffix, run in found)
