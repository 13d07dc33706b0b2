"""What is ranked with what. The published figures here are those of `leaderboards/published.tsv`."""

import pytest

from reinflect.catalog.tasks import catalogue, find_tasks
from reinflect.reports import report, tables
from reinflect.reports.entries import published


@pytest.fixture
def shown(tmp_path):
    """The rows of every table, by title."""

    def build():
        standings = report.standings_of(report.read_runs(tmp_path / "runs", inspect=False)[0])
        return {table.title: table.rows for table in (*tables.summary(standings), *tables.languages(standings))}

    return build


def test_an_average_over_some_languages_meets_only_the_same_languages(add_run, shown):
    add_run("conll2018/romanian/high", 88)
    add_run("conll2018/spanish/high", 99)
    for language, accuracy in (("romanian", 80), ("spanish", 90), ("german", 10)):
        add_run(f"conll2018/{language}/high", accuracy, system="affix")
    assert shown()["conll2018, high"] == [
        ["all 86", "uzh-01", "published", "96.00", ""],
        ["all 86", "baseline", "published", "77.42", ""],
        ["german, romanian, spanish", "record of each language", "published", "92.43", ""],
        ["german, romanian, spanish", "affix", "our run", "60.00", "-32.43"],
        ["romanian, spanish", "record of each language", "published", "93.55", ""],
        ["romanian, spanish", "transducer", "our run", "93.50", "-0.05"],
        ["romanian, spanish", "affix", "our run", "85.00", "-8.55"],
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
    assert shown()["sigmorphon2022, small"][-1] == ["kat, pol", "transducer", "our run", "25.00"]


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
    assert found.pop("Not ranked") == [["conll2018/romanian/high", "older", "1", signature]]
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


def test_every_published_figure_names_a_task_and_a_source():
    names = {task.name for task in catalogue()}
    names |= {"/".join([name.split("/")[0], "*", *name.split("/")[2:]]) for name in names}
    assert [figure for figure in published() if figure.task not in names or not figure.source] == []
