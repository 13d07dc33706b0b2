from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.catalog.loading import sample
from reinflect.core.rows import Row
from reinflect.experiments.grids import rank_on_dev
from reinflect.experiments.planning import plan

PROBE = ("run", "toy.toml", "--system", "probe", "--jobs", 1)


def test_a_grid_is_chosen_on_dev_and_shows_no_other_test_score(cli, folder):
    Path("dev.tsv").write_text("sol\tsoles\tN;PL\n")  # here dev prefers what test does not
    done = cli(*PROBE, "--grid", "suffix=s, es", "--seed", 1, "--seed", 2, "--name", "plurals")
    assert [line.split() for line in done.out.splitlines()[1:3]] == [
        ["toy", "probe", "(plurals)", "suffix=es", "2", "100.00", "0.00"],
        ["toy", "probe", "(plurals)", "suffix=s", "2", "0.00"],
    ]
    assert "75.00" not in done.out + done.err
    assert Path("runs/toy/nouns/probe+plurals+suffix=s/seed-2/result.json").exists()
    wider = cli(*PROBE, "--grid", "suffix=s,es,i", "--seed", 1, "--seed", 2, "--name", "plurals")
    assert "6 of 6 runs finished (4 earlier)" in wider.out


def test_tasks_weigh_alike_and_a_point_that_lacks_one_comes_last():
    dev = {"a": {"x": [90, 90, 90], "y": [10]}, "b": {"x": [60], "y": [60]}, "c": {"x": [99]}}
    assert rank_on_dev(dev) == ["b", "a", "c"]


def test_train_sizes_are_sorted_as_numbers_and_skip_short_tasks(folder, caplog):
    runs = plan(["toy.toml", "starter/spanish"], Path("runs"), systems=["affix"], train_sizes=[100, 2, 50])
    assert [run.name for run in runs] == [
        "toy/nouns/affix+2-rows/seed-1",
        *(f"starter/spanish/affix+{size}-rows/seed-1" for size in (2, 50, 100)),
    ]
    assert "The size 50 is skipped for 1 of the tasks, such as toy/nouns" in caplog.text


def test_a_sample_is_the_same_for_every_seed_and_is_all_that_a_system_trains_on(do):
    results = [do(train_size=2, seed=seed).result for seed in (1, 2)]
    shown = [{form for _, form, _ in result["details"]["shown"]} & {"gatos", "casas", "perros"} for result in results]
    assert shown[0] == shown[1] and len(shown[0]) == results[0]["train_rows"] == 2
    assert results[0]["identity"] == results[1]["identity"] != do(train_size=1).result["identity"]


words = st.text("abc", min_size=1, max_size=3)


@given(st.lists(st.builds(Row, words, words, words), unique=True), st.integers(1, 9), st.integers(0, 9))
def test_samples_are_nested_whatever_the_order_of_the_file(rows, size, more):
    small = sample(rows, size)
    assert len(small) == min(size, len(rows))
    assert set(small) == set(sample(rows[::-1], size)) <= set(sample(rows, size + more))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--grid", "halucinate=0,1"], "Did you mean 'hallucinate'"),
        (["--grid", "steps=10,many"], "not 'many'"),
        (["--system", "affix", "--grid", "steps=1,2"], "affix: Unknown setting 'steps'"),
        (["--grid", "steps=1,,2"], "lacks a value for steps"),
        (["--grid", "steps"], "--grid takes KEY=A,B"),
        (["--grid", "steps=1,2", "--set", "steps=3"], "both fixed and in the grid"),
        (["--grid", "steps=1", "--grid", "steps=2"], "steps"),
        (["--train-size", "1,000"], "such as 50,100,1000"),
        (["--train-size", "2,4"], "No task has 4 training rows: toy/nouns has 3"),
        (["--system", "probe", "--grid", "suffix=s,S"], "would share the folder"),
        ([f"--grid=key{number}=1,2" for number in range(20)], "1,048,576 runs"),
    ],
)
def test_a_bad_experiment_fails_before_any_training(cli, folder, arguments, message):
    done = cli("run", "toy.toml", *arguments)
    assert (done.status, done.out) == (2, "") and message in done.err
    assert not Path("runs").exists()


def test_a_grid_needs_dev_rows(cli, folder):
    Path("toy.toml").write_text(Path("toy.toml").read_text().replace('dev = "dev.tsv"\n', ""))
    assert "toy/nouns has no dev rows" in cli(*PROBE, "--grid", "suffix=s,es").err


def test_names_become_safe_and_distinct_folders(folder):
    def variant(system="probe", name="", **grid):
        (run,) = plan(["toy.toml"], Path("runs"), systems=[system], name=name, grid=grid)
        return run.folder.relative_to(folder / "runs/toy/nouns").parts[:-1]

    assert variant("./site/probe.py:Probe") == variant(f"{folder}/site/probe.py:Probe") == ("site.probe.Probe",)
    assert variant("probe:Probe") == ("probe.Probe",)
    odd = [variant(name=name) for name in ("../up", "a b", "a/b", "a-b", "x" * 300, "x" * 301)]
    odd.append(variant(suffix=["/../s"]))
    assert len(set(odd)) == len(odd) and all(len(parts) == 1 for parts in odd)
