"""Grids, breakdowns, learning curves and transfer."""

import csv
import io
import re

import pytest

from reinflect.reports import report


def files(tmp_path):
    return {name: text.decode("latin-1") for name, text in report.read_leaderboard(tmp_path / "runs").files().items()}


def test_a_grid_is_chosen_on_dev_and_no_other_settings_test_score_is_shown(add_run, shown, tmp_path):
    for language in ("spa", "ron"):
        add_run(f"mine/{language}", 61.5, dev_accuracy=70, grid={"rate": "0.1"})
        add_run(f"mine/{language}", 93.25, dev_accuracy=65, grid={"rate": "0.2"}, errors="purta\tV\tport\tpurtez\n")
    found = shown()
    assert found["Grid: mine/*, transducer (rate chosen on dev)"] == [
        ["rate=0.1", "70.00", "61.50", "chosen"],
        ["rate=0.2", "65.00", "", ""],
    ]
    assert found["mine"] == [["ron, spa", "transducer (rate chosen on dev)", "our run", "61.50", "70.00"]]
    written = files(tmp_path)
    assert "transducer (rate=0.2)" in written["leaderboard.csv"]
    assert [name for name, text in written.items() if re.search("93.25|purtez", text) and ".svg" not in name] == []


def test_seen_and_unseen_and_kinds_of_error_are_pooled_over_languages(add_run, shown, tmp_path):
    def seen(*groups):
        names = ("both", "lemma", "tags", "neither")
        return {name: {"items": items, "accuracy": right} for name, (items, right) in zip(names, groups, strict=True)}

    one = {"by_seen": seen((10, 100), (10, 50), (80, 75), (0, 0)), "by_error": {"stem": 20, "diacritics": 5}}
    two = {"by_seen": seen((20, 50), (0, 0), (40, 50), (40, 0)), "by_error": {"stem": 10, "unchanged_lemma": 65}}
    add_run("mine/spa", 75, scores=one)
    add_run("mine/ron", 30, scores=two)
    found = shown()
    assert found["Seen and unseen in training"] == [["mine", "transducer", "2", "62.5", "50.0", "66.7", "10.0", "0.0"]]
    assert found["Errors by kind"] == [["mine", "transducer", "2", "5.0", "65.0", "0.0", "30.0", "0.0", "0.0"]]
    written = files(tmp_path)
    for name in ("leaderboard.md", "leaderboard.tex", "leaderboard.html"):
        assert all(title in written[name] for title in ("Seen and unseen", "Errors by kind", "by family", "by script"))
    rows = {(row["task"], row["metric"]): row for row in csv.DictReader(io.StringIO(written["leaderboard.csv"]))}
    assert rows["mine/spa", "errors_stem"]["mean"] == "80.000"
    assert rows["mine/spa", "seen_lemma_accuracy"]["mean"] == "75.000"
    assert [rows["mine/*", "family_accuracy"][key] for key in ("group", "mean")] == ["Indo-European", "52.500"]


def test_by_family_and_script(add_run, shown):
    for language, accuracy in {"spanish": 90, "russian": 70, "finnish": 50, "elvish": 10}.items():
        add_run(f"mine/{language}", accuracy)
    add_run("mine/spanish", 5, system="affix")
    add_run("mine/finnish", 15, system="affix")
    found = shown()
    assert found["mine, by family"] == [
        ["Indo-European", "2", "", "80.00"],
        ["Not known", "1", "", "10.00"],
        ["Uralic", "1", "15.00", "50.00"],
    ]
    assert found["mine, by script"][:2] == [["Latin", "2", "10.00", "70.00"], ["Cyrillic", "1", "", "70.00"]]


def test_samples_of_the_training_rows_make_a_curve_and_meet_no_published_figure(add_run, shown, tmp_path):
    for size, accuracy in {500: 70, 50: 30, 100: 50}.items():
        add_run("conll2018/spanish/high", accuracy, train_size=size, train_rows=size)
    add_run("conll2018/spanish/high", 98, train_rows=10_000)
    found = shown()
    assert found["Learning curve: conll2018, high, spanish"] == [
        *(["50", "30.00"], ["100", "50.00"], ["500", "70.00"], ["10,000", "98.00"], ["Mean", "62.00"])
    ]
    assert found["conll2018, high, 50 rows"] == [["spanish", "transducer", "our run", "30.00"]]
    written = files(tmp_path)
    places = dict(re.findall(r'x="([\d.]+)"[^>]*>(50|100|500|10,000)</text>', written["leaderboard-curves.svg"]))
    x = {size: float(place) for place, size in sorted(places.items(), key=lambda pair: float(pair[0]))}
    assert (x["500"] - x["50"]) / (x["10,000"] - x["100"]) == pytest.approx(1 / 2, abs=0.01)  # a tenfold, a hundredfold
    assert written["leaderboard-curves.pdf"].startswith("%PDF")


def test_the_acquisition_task_has_a_mean_over_sizes_beside_the_published_ones(add_run, tmp_path):
    for size in range(100, 700, 100):
        add_run(f"sigmorphon2022-part2/deu/{size}", 80, rules="sigmorphon2022")
    table = report.read_leaderboard(tmp_path / "runs").tables["Learning curve: sigmorphon2022-part2, deu"]
    means = dict(zip(table.columns, table.rows[-1], strict=True))
    assert (means["transducer"], round(float(means["CLUZH"]), 1)) == ("80.00", 76.7)


def test_transfer_gives_a_table_and_a_heat_map(add_run, shown, tmp_path):
    for pair, accuracy in {"spa--cat": 70, "spa--oci": 61, "ita+spa--cat": 75, "none--cat": 50}.items():
        add_run(f"transfer/{pair}/low", accuracy, rules="default")
    assert shown()["Source by target: transfer, low, transducer"] == [
        ["none", "50.00", ""],
        ["ita+spa", "75.00", ""],
        ["spa", "70.00", "61.00"],
    ]
    assert ">61.0<" in files(tmp_path)["leaderboard-transfer.svg"]
