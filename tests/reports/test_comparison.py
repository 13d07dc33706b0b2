"""`compare` on folders of runs."""

import json

import pytest
from scipy import stats

from reinflect.core.errors import ReinflectError
from reinflect.reports import report
from reinflect.reports.comparison import compare

LANGUAGES = ["spa", "ron", "deu", "fin", "tur", "rus"]
GAINS = [3, 1, 4, -1, 5, 0]


@pytest.fixture
def sweep(add_run, tmp_path):
    def add(into, gains, seeds=(1,), **changes):
        for language, gain in zip(LANGUAGES, gains, strict=False):
            for seed in seeds:
                add_run(f"mine/{language}", 60 + gain, seed=seed, into=into, **changes)
        return tmp_path / into

    return add


@pytest.fixture
def one_language(add_run, tmp_path):
    """Runs on 50 lemmas of 4 forms each. A seed is given as the numbers of the items that it gets wrong."""

    def add(into, *seeds, task="mine", **changes):
        for seed, wrong in enumerate(seeds):
            errors = "".join(f"w{item // 4}\tC{item % 4}\tgood\tbad\n" for item in wrong)
            folder = add_run(task, 100 - len(wrong) / 2, items=200, seed=seed, errors=errors, into=into, **changes)
            (folder / "predictions.tsv").write_text("".join(f"w{item // 4}\tx\tC{item % 4}\n" for item in range(200)))
        return tmp_path / into

    return add


def test_with_one_seed_it_is_the_paired_t_test_over_languages_and_says_what_it_cannot_tell(sweep, cli):
    first, second = sweep("a", [0] * 6), sweep("b", GAINS)
    found, expected = json.loads(cli("compare", first, second, "--json").out), stats.ttest_1samp(GAINS, 0)
    assert (found["difference"], found["p_value"]) == (pytest.approx(2), pytest.approx(expected.pvalue))
    assert found["interval"] == pytest.approx(list(expected.confidence_interval()))
    assert (found["wins"], found["losses"], found["ties"]) == (4, 1, 1)
    assert found["by_language"][0]["language"] == "tur"
    printed = cli("compare", first, second).out
    assert "The second wins in 4 languages, loses in 1 and ties in 1." in printed
    assert "With one seed of each, this cannot tell" in printed


def test_a_seed_that_is_lucky_in_every_language_is_no_evidence(sweep):
    first = sweep("a", [0] * 6, seeds=(1, 2, 3))
    for seed, luck in {1: 9, 2: -2, 3: -1}.items():
        lucky = sweep("b", [luck + gain / 10 for gain in GAINS], seeds=[seed])
    steady = sweep("c", [2 + gain / 10 for gain in GAINS], seeds=(1, 2, 3))
    assert compare(first, lucky)["difference"] == pytest.approx(compare(first, steady)["difference"])
    assert compare(first, lucky)["p_value"] > 0.5
    assert compare(first, steady)["p_value"] < 0.001 and compare(first, steady)["caveats"] == []


def test_the_sizes_of_one_language_are_not_several_languages(add_run, tmp_path):
    for size in ("low", "medium", "high"):
        add_run(f"conll2018/spanish/{size}", 50, into="a")
        add_run(f"conll2018/spanish/{size}", 55, into="b")
    found = compare(tmp_path / "a", tmp_path / "b")
    assert (found["tasks"], found["languages"], found["significant"]) == (3, 1, False)
    assert (found["p_value"], found["interval"]) == (1, [-100, 100])


def test_one_seed_of_one_language_is_never_called_significant(one_language, cli):
    first, second = one_language("a", range(0, 200, 4)), one_language("b", [])
    found = compare(first, second)
    assert found["p_value"] < 0.001 and not found["significant"]
    printed = cli("compare", first, second).out
    assert "inconclusive" in printed and "cannot tell a better system from a luckier seed" in printed


def test_errors_in_few_lemmas_are_weaker_evidence(one_language):
    perfect = one_language("perfect", [], [], [])
    together = compare(perfect, one_language("together", *[range(12)] * 3))
    apart = compare(perfect, one_language("apart", *[range(0, 48, 4)] * 3))
    assert together["difference"] == apart["difference"] == -6
    assert apart["significant"] and not together["significant"]


def test_two_languages_that_agree_exactly_are_no_surer_than_their_lemmas(one_language):
    for task in ("mine/spa", "mine/ron"):
        first, second = one_language("a", [0], [0], task=task), one_language("b", [], [], task=task)
    found = compare(first, second)
    assert found["interval"][0] < 0 < found["difference"] and found["p_value_these_languages"] > 0.1


def test_languages_that_agree_by_the_luck_of_a_seed_are_no_surer_than_their_seeds(one_language):
    errors = {"mine/spa": (45, 0, 0), "mine/ron": (15, 15, 15), "mine/fin": (16, 16, 16)}  # of each seed
    for task, counts in errors.items():
        first = one_language("a", *(range(0, 4 * count, 4) for count in counts), task=task)
        second = one_language("b", [], [], [], task=task)
    found = compare(first, second)
    assert (found["wins"], found["significant"]) == (3, False)
    assert found["p_value"] == found["p_value_these_languages"]


def test_several_systems_get_holms_correction_in_compare_and_in_the_leaderboard(sweep, cli, tmp_path):
    sweep("runs", [0] * 6, system="best")
    sweep("runs", [-1 - gain for gain in GAINS], system="near")
    runs = sweep("runs", [-2 - gain for gain in GAINS], system="weak")
    near, weak = compare(runs, baseline="best")["comparisons"]
    assert (near["p_value_holm"], weak["p_value_holm"]) == (near["p_value"], 2 * weak["p_value"])
    assert "Holm's correction for 3 comparisons" in cli("compare", runs).out
    board = report.read_leaderboard(runs)
    assert [row[-1] for row in board.tables["mine"].rows] == [
        "",
        *(f"{one['p_value_holm']:.4f} †" for one in (near, weak)),
    ]
    assert rf"{near['p_value']:.4f} $^\dagger$ \\" in board.texts()["leaderboard.tex"]


def test_too_many_comparisons_are_refused_at_once(sweep):
    for number in range(46):
        runs = sweep("runs", [0], system=f"system{number}")
    with pytest.raises(ReinflectError, match=r"1,035 comparisons.*--baseline"):
        compare(runs)


def test_namesakes_meet_when_both_folders_hold_several_systems(sweep):
    for system in ("affix", "transducer"):
        first, second = sweep("a", [0] * 6, system=system), sweep("b", GAINS, system=system)
    pairs = [(found["first"], found["second"]) for found in compare(first, second)["comparisons"]]
    assert pairs == [(f"{system} in {first}", f"{system} in {second}") for system in ("affix", "transducer")]


def test_a_grid_meets_others_by_its_chosen_setting_and_itself_on_dev(sweep):
    sweep("grid", [1] * 6, grid={"rate": "1"}, dev_accuracy=70)
    grid = sweep("grid", [9] * 6, grid={"rate": "2"}, dev_accuracy=65)
    assert compare(sweep("plain", [0] * 6), grid)["difference"] == pytest.approx(1)
    within = compare(grid)
    assert (within["split"], within["second"]) == ("dev", "transducer (rate=2)")
    assert within["difference"] == pytest.approx(-5)


def test_tasks_that_do_not_compare_are_named(sweep, add_run):
    first, second = sweep("a", GAINS), sweep("b", GAINS[:4], data_hash="other")
    add_run("mine/tur", 99, into="b", gold="b")
    found = compare(first, second)
    assert (found["tasks"], found["p_value"]) == (4, 1)
    assert "mine/rus, mine/tur" in found["caveats"][1] and "different data" in found["caveats"][2]


def test_records_data_frames_and_stored_rows_stand_for_folders(sweep, tmp_path):
    pandas = pytest.importorskip("pandas")
    first, second = sweep("a", [0] * 6), sweep("b", GAINS)
    records = [{"folder": str(path.parent)} for path in second.rglob("result.json")]
    report.leaderboard(second, merge=tmp_path / "store")
    for source in (records, pandas.DataFrame(records), tmp_path / "store"):
        assert compare(first, source)["p_value"] == pytest.approx(compare(first, second)["p_value"])
    gold = pandas.DataFrame([("luz", "luces", "N;PL")], columns=["lemma", "form", "tags"])
    assert compare(gold.assign(form="luzes"), gold, gold=gold)["difference"] == 100
    with pytest.raises(ReinflectError, match="gold="):
        compare(gold, gold)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "runs of one system"),
        (["a", "absent"], "absent is not a folder of runs"),
        (["absent", "also-absent"], "absent is not a folder of runs"),
        (["a", "empty"], "holds no scored run"),
        (["a", "other"], "no task in common"),
        (["a", "a", "--baseline", "transduser"], "Did you mean 'transducer'"),
        (["a", "a", "--dev"], "has a dev score"),
        (["-", "-", "x"], "Only one of the files"),
    ],
)
def test_bad_input(cli, sweep, add_run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    sweep("a", GAINS)
    add_run("else", 50, into="other")
    (tmp_path / "empty").mkdir()
    done = cli("compare", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
