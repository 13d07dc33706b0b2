"""What is ranked with what. The published figures here are those of `leaderboards/published.tsv`."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.catalog.tasks import catalogue, find_tasks
from reinflect.core.files import bundled
from reinflect.reports.entries import published, read_store
from reinflect.reports.report import Leaderboard
from reinflect.reports.standings import rank


def test_an_average_over_some_languages_meets_only_the_same_languages(add_run, shown):
    add_run("conll2018/romanian/high", 88)
    add_run("conll2018/spanish/high", 99)
    for language, accuracy in (("romanian", 80), ("spanish", 90), ("german", 10)):
        add_run(f"conll2018/{language}/high", accuracy, system="affix")
    assert shown()["conll2018, high"] == [
        ["all 86", "record of each language", "published", "96.43", "", ""],
        ["all 86", "uzh-01", "published", "96.00", "", ""],
        ["all 86", "baseline", "published", "77.42", "", ""],
        ["german, romanian, spanish", "record of each language", "published", "92.43", "", ""],
        ["german, romanian, spanish", "affix", "our run", "60.00", "", "-32.43"],
        ["romanian, spanish", "record of each language", "published", "93.55", "", ""],
        ["romanian, spanish", "transducer", "our run", "93.50", "", "-0.05"],
        ["romanian, spanish", "affix", "our run", "85.00", "0.0374 †", "-8.55"],
    ]


def test_only_a_whole_edition_meets_the_published_average(add_run, shown):
    *most, last = find_tasks(["sigmorphon2016"])
    for task in most:
        add_run(task.name, 96, rules="sigmorphon2016")
    assert shown()["sigmorphon2016"][-1] == ["the 9 run by transducer", "transducer", "our run", "96.00"]
    add_run(last.name, 96, rules="sigmorphon2016")
    assert shown()["sigmorphon2016"] == [
        ["all 10", "transducer", "our run", "96.00", "+0.44"],
        ["all 10", "LMU-1", "published", "95.56", ""],
    ]


def test_2022_pools_its_items(add_run, shown):
    add_run("sigmorphon2022/kat/small", 100, items=100, rules="sigmorphon2022")
    add_run("sigmorphon2022/pol/small", 0, items=300, rules="sigmorphon2022")
    assert shown()["sigmorphon2022, small"][-1][:4] == ["kat, pol", "transducer", "our run", "25.00"]


def test_seeds_give_a_mean_and_a_spread(add_run, shown):
    for seed, accuracy in enumerate((87, 89, 91)):
        add_run("conll2018/romanian/high", accuracy, seed=seed)
    found = shown()
    assert found["conll2018, high, by language"] == [["romanian", "89.00", "uzh-2", "89.00 ± 2.00", "+0.00"]]
    assert ["romanian", "transducer", "our run", "89.00 ± 2.00", "+0.00"] in found["conll2018, high"]


def test_other_efforts_and_settings_are_other_contenders(add_run, shown):
    add_run("mine", 50, rules="default")
    add_run("mine", 60, rules="default", effort="best", settings={"steps": "9"})
    assert [row[1:4:2] for row in shown()["Inflection tasks"]] == [
        ["transducer", "50.00"],
        ["transducer (best, steps=9)", "60.00"],
    ]


def test_the_official_score_is_the_one_ranked(add_run, shown):
    official = {"items": 100, "correct": 70, "form_accuracy": 70, "signature": "rules:conll2018|gold:a|scorer:1"}
    add_run("conll2018/romanian/high", 80, official=official)
    assert shown()["conll2018, high, by language"][0][3] == "70.00"


@pytest.mark.parametrize("signature", ["rules:conll2018|gold:b|scorer:1", "rules:conll2018|gold:a|scorer:0"])
def test_different_signatures_are_never_ranked_together(add_run, shown, caplog, signature):
    add_run("conll2018/romanian/high", 99, system="older", scores={"signature": signature})
    add_run("conll2018/romanian/high", 80)
    found = shown()
    assert found.pop("Not ranked") == [["conll2018/romanian/high", "older", "1", "99.00", signature]]
    assert "older" not in str(found)
    assert "not ranked" in caplog.text


def test_outside_data_and_dev_scores_have_boards_of_their_own(add_run, shown):
    also = [{"file": "more.tsv", "sha256": "abcdef0123"}]
    add_run("sigmorphon2016/spanish", 99, track="outside-data", also=also)
    dev = {"items": 10, "correct": 9, "form_accuracy": 90, "signature": "rules:default|gold:d|scorer:1"}
    add_run("sigmorphon2016/spanish", 0, test=None, dev=dev)
    found = shown()
    assert "sigmorphon2016" not in found
    assert found["sigmorphon2016, dev set"] == [["spanish", "transducer", "our run", "90.00"]]
    assert found["sigmorphon2016, outside-data track"][1:] == [
        ["spanish", "LMU-1", "published", "99.05", ""],
        ["spanish", "transducer (also=more.tsv#abcdef)", "our run", "99.00", "-0.05"],
    ]


def test_a_rerun_baseline_is_no_record(add_run, shown):
    add_run("sigmorphon2023/spa", 99, rules="sigmorphon2023")
    found = shown()
    assert found["sigmorphon2023, by language"] == [["spa", "99.00"]]
    assert found["sigmorphon2023, other systems"][0][2:4] == ["rerun", "87.80"]


def test_the_languages_furthest_behind_are_listed_once_each(add_run, shown):
    for task in find_tasks(["conll2018/*/high"])[:12]:
        add_run(task.name, 60)
    add_run("conll2018/spanish/high", 0)
    add_run("conll2018/spanish/medium", 1)
    add_run("conll2018/romanian/high", 100)
    add_run("conll2018/zulu/high", 0, system="affix")
    rows = shown()["Where transducer is furthest behind the record"]
    assert rows[0][:5] == ["conll2018/spanish/high", "0.00", "98.10", "-98.10", "uzh-2"]
    languages = {row[0].split("/")[1] for row in rows}
    assert len(rows) == len(languages) == 10
    assert not languages & {"romanian", "zulu"}


def test_the_papers_pair_accuracy_never_shares_a_column_with_ours(add_run, shown):
    add_run("romanian/verbs", 92, rules="default", pairs={"mismatched": 97, "near_miss": 95})
    ours, theirs, *_ = shown()["Inflection tasks"]
    assert ours == ["romanian/verbs", "transducer", "our run", "92.00", "46.00", "97.00", "95.00", "", ""]
    assert theirs == ["romanian/verbs", "Şulea et al., LSTM", "published", "", "", "", "", "98.7", ""]


def test_doubtful_records_are_marked_and_the_best_without_them_is_shown(add_run, shown):
    add_run("conll2018/danish/low", 75)
    found = shown()
    assert found["conll2018, low, by language"] == [["danish", "87.70 ‡", "ua-6", "70.00", "75.00", "-12.70"]]
    assert [row[1:] for row in found["conll2018, low"] if row[0] == "danish"] == [
        ["ua-6 ‡", "published", "87.70", "", ""],
        ["transducer", "our run", "75.00", "-12.70", "+5.00"],
        ["uzh-1", "published", "70.00", "", ""],
    ]


def test_the_records_of_each_language_average_to_the_known_figures():
    boards = {board.title: board for board in Leaderboard(read_store(bundled("leaderboards"))).standings.boards}
    known = {
        "conll2018, low": [61.53, 58.98],
        "conll2018, medium": [87.13],
        "conll2018, high": [96.43],
        "sigmorphon2022, small": [60.57],
        "sigmorphon2022, large": [74.06],
    }
    for title, means in known.items():
        assert [round(row.score.mean, 2) for row in boards[title].record_means(boards[title].whole)] == means


def test_sizes_sort_as_numbers_or_as_their_edition_lists_them(add_run, shown):
    for size in ("1000", "50", "200", "100"):
        add_run(f"mine/spa/{size}", 50, rules="default")
    for size in ("high", "low", "medium"):
        add_run(f"conll2018/spanish/{size}", 50)
    sizes = [title.partition(", ")[2] for title in list(shown())[:7]]
    assert sizes == ["50", "100", "200", "1000", "low", "medium", "high"]


def test_runs_on_other_data_are_not_seeds(add_run, shown):
    add_run("mine", 86.5, train_rows=1000)
    add_run("mine", 41, train_rows=50, seed=2, data_hash="fedcba9876543210")
    assert [[row[1], *row[3:5]] for row in shown()["Inflection tasks"]] == [
        ["transducer", "50", "41.00"],
        ["transducer [earlier data]", "1,000", "86.50"],
    ]


@pytest.mark.parametrize(
    ("older", "newer", "tag"),
    [({}, {"version": "0.2.0"}, "release 0.1.0"), ({"code": "aaaaaaaa"}, {"code": "bbbbbbbb"}, "code aaaaaa")],
)
def test_runs_of_other_code_are_neither_seeds_nor_part_of_one_average(add_run, shown, older, newer, tag):
    add_run("mine/spa", 10, **older)
    add_run("mine/ron", 20, **older)
    add_run("mine/spa", 90, seed=2, **newer)
    assert [[row[0], row[1], row[3]] for row in shown()["mine"]] == [
        ["ron, spa", f"transducer [{tag}]", "15.00"],
        ["spa", "transducer", "90.00"],
        ["spa", f"transducer [{tag}]", "10.00"],
    ]


def test_two_folders_with_the_same_runs_are_told_apart(add_run, shown):
    for language in ("spa", "ron"):
        add_run(f"mine/{language}", 50, into="runs/monday")
    for language in ("ron", "spa"):
        add_run(f"mine/{language}", 60, into="runs/tuesday")
    assert [row[1:4:2] for row in shown()["mine"]] == [
        ["transducer [tuesday]", "60.00"],
        ["transducer [monday]", "50.00"],
    ]


def test_seeds_in_two_folders_are_averaged(add_run, shown):
    add_run("mine", 50, into="runs/monday")
    add_run("mine", 60, into="runs/tuesday", seed=2)
    assert [row[1:4:2] for row in shown()["Inflection tasks"]] == [["transducer", "55.00 ± 7.07"]]


def test_a_name_stands_for_its_settings_unless_it_has_several(add_run, shown):
    add_run("mine", 50, name="plain", settings={"steps": "9"})
    add_run("mine", 60, name="both")
    add_run("mine", 70, name="both", system="affix")
    assert [row[1] for row in shown()["Inflection tasks"]] == ["both: affix", "both: transducer", "plain"]


FIRST = read_store(bundled("leaderboards"))[0]
CHOICES = {
    "task": ["mine", "mine/spa", "mine/ron"],
    "name": ["", "x"],
    "settings": ["", "a=1"],
    "code": ["", "c1", "c2"],
    "recipe": ["", "r"],
    "data_hash": ["d1", "d2"],
    "signature": ["s1", "s2"],
    "place": ["", "p"],
    "seed": [1, 2],
    "train_size": [0, 50],
    "finished": ["1", "2"],
}


@given(
    st.lists(st.fixed_dictionaries({key: st.sampled_from(CHOICES[key]) for key in CHOICES}), min_size=1, max_size=12)
)
def test_no_run_is_dropped_and_only_runs_of_one_identity_are_averaged(changes):
    entries = [replace(FIRST, **change) for change in changes]
    standings = rank(entries, [])
    contenders = [runs for board in (*standings.boards, *standings.singles) for runs in board.runs.values()]
    cells = [seeds for runs in contenders for seeds in runs.values()]
    placed = [entry for seeds in cells for entry in seeds] + [entry for _, entry in standings.set_aside]
    assert sorted(map(id, placed)) == sorted(map(id, entries))
    for seeds in cells:
        assert len({(entry.data_hash, entry.recipe, entry.signature) for entry in seeds}) == 1
        assert len({entry.seed for entry in seeds}) == len(seeds)
    for runs in contenders:
        assert len({(entry.code, entry.settings, entry.train_size) for seeds in runs.values() for entry in seeds}) == 1


def test_every_published_figure_names_a_task_and_a_source():
    names = {task.name for task in catalogue()}
    names |= {"/".join([name.split("/")[0], "*", *name.split("/")[2:]]) for name in names}
    assert [figure for figure in published() if figure.task not in names or not figure.source] == []
