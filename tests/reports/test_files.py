"""The command, its files, and the store."""

import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled
from reinflect.reports import entries, formats, page, report
from reinflect.reports.tables import Table

FILES = {f"leaderboard{end}" for end in (".md", "-languages.md", ".csv", ".tex", ".html", ".svg")}


def test_the_committed_tables_match_the_stored_results():
    """If this fails: reinflect leaderboard --merge leaderboards"""
    folder = bundled("leaderboards")
    standings = report.standings_of(entries.read_store(folder))
    assert standings.boards
    for name, text in report.texts(standings).items():
        assert (folder / name).read_text(encoding="utf-8") == text, name


@pytest.mark.slow
def test_the_committed_page_matches_the_stored_results():
    folder, plots = bundled("leaderboards"), re.compile(r'base64,[^"]*')  # whose bytes vary with Matplotlib's version
    fresh = page.page(report.standings_of(entries.read_store(folder)), report.LEGEND, [])
    assert plots.sub("", (folder / "leaderboard.html").read_text(encoding="utf-8")) == plots.sub("", fresh)


def test_a_real_run_reaches_every_format(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("run", "starter/spanish", "--system", "affix").status == 0
    result = json.loads((tmp_path / "runs/starter/spanish/affix/seed-1/result.json").read_bytes())
    finished = cli("leaderboard")
    assert finished.status == 0
    for name in ("leaderboard.md", "leaderboard.tex", "leaderboard.html"):
        assert f"{result['form_accuracy']:.2f}" in (tmp_path / "runs/leaderboard" / name).read_text(encoding="utf-8")
    with (tmp_path / "runs/leaderboard/leaderboard.csv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file) if row["metric"] == "form_accuracy")
    assert (row["mean"], row["source"]) == (f"{result['form_accuracy']:.3f}", result["signature"])


def test_without_runs_it_shows_the_projects_results_and_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "conll2018, low" in cli("leaderboard").out
    assert list(tmp_path.iterdir()) == []


def test_merging_keeps_earlier_rows_takes_later_runs_and_holds_no_test_item(cli, add_run, tmp_path):
    store, runs = tmp_path / "store", tmp_path / "runs"
    gone = add_run("conll2018/spanish/high", 97)
    add_run("conll2018/romanian/high", 80)
    assert cli("leaderboard", runs, "--merge", store).status == 0
    (gone / "result.json").unlink()
    add_run("conll2018/romanian/high", 88, errors="purta\tV;1;SG\tport\tpurtez\n")
    assert cli("leaderboard", runs, "--merge", store).status == 0

    romanian, spanish = entries.read_store(store)
    assert (romanian.form_accuracy, spanish.form_accuracy) == (88, 97)
    assert (spanish.version, spanish.seed, spanish.seconds, spanish.hardware) == ("0.1.0", 1, 12.5, "Some CPU, 2-core")
    written = {path.name: path.read_text(encoding="utf-8") for path in store.iterdir()}
    assert written.keys() == FILES | {"results.tsv"}
    assert "purtez" not in str(written)

    assert cli("leaderboard", "--merge", store).status == 0
    assert cli("leaderboard", runs, "-o", store).status == 2
    assert {path.name: path.read_text(encoding="utf-8") for path in store.iterdir()} == written


def test_names_stay_text():
    table = Table("50%_x", ["<b>", "Gap"], [["[a](b) *c* | `d` _e_ \\input{f} & $g$", "-1.00"], ["=1+1", "+2.00"]])
    assert r"| \[a](b) \*c\* \| \`d\` \_e\_ \\input{f} \& \$g\$ |" in formats.markdown([table])
    assert r"| \<b\> " in formats.markdown([table])
    latex = formats.latex([table])
    assert r"\caption{50\%\_x.}" in latex
    assert r"\textless{}b\textgreater{} & Gap \\" in latex
    assert r"{[}a{]}(b) {*}c{*} \textbar{} `d` \_e\_ \textbackslash{}input\{f\} \& \$g\$ & -1.00 \\" in latex
    assert formats.comma_separated(table).endswith(",-1.00\n'=1+1,+2.00\n")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hardware": None}, "is damaged"),
        ({"scores": {"form_accuracy": "high"}}, "no usable 'form_accuracy'"),
        ({"scores": {"form_accuracy": float("nan")}}, "no usable 'form_accuracy'"),
        ({"scores": {"by_slot": {"V": 1}}}, "is damaged"),
        ({"items": 0}, "no items"),
        ({"format": 99}, "format 99"),
    ],
)
def test_a_damaged_result_is_named_and_nothing_is_written(cli, add_run, tmp_path, changes, message):
    folder = add_run("conll2018/romanian/high", 80, **changes)
    finished = cli("leaderboard", tmp_path / "runs", "-o", tmp_path / "out")
    assert finished.status == 2
    assert str(folder / "result.json") in finished.err
    assert message in finished.err
    assert not (tmp_path / "out").exists()


def test_an_empty_folder_is_refused(cli, tmp_path):
    assert "holds no scored run" in cli("leaderboard", tmp_path).err
    assert "holds no stored results" in cli("leaderboard", "--merge", tmp_path).err


def stored_lines():
    return (bundled("leaderboards") / "results.tsv").read_text(encoding="utf-8").splitlines(keepends=True)[:2]


def test_a_store_reads_the_same_with_a_bom_crlf_and_empty_lines(tmp_path):
    (tmp_path / "results.tsv").write_text("\ufeff" + "\n".join(stored_lines()), encoding="utf-8", newline="\r\n")
    assert entries.read_store(tmp_path) == entries.read_store(bundled("leaderboards"))[:1]


def test_a_newer_store_is_refused(tmp_path):
    header, row = stored_lines()
    (tmp_path / "results.tsv").write_text(f"{header}2{row[1:]}", encoding="utf-8")
    with pytest.raises(ReinflectError, match=r"results\.tsv, line 2: it has format 2, and this release reads up to 1"):
        entries.read_store(tmp_path)


@given(st.integers(0, 600), st.integers(0, 40), st.binary(max_size=8) | st.text('\t\n\r"-.e9').map(str.encode))
def test_a_mangled_store_gives_tables_or_a_located_error(tmp_path_factory, start, length, junk):
    folder, text = tmp_path_factory.getbasetemp(), "".join(stored_lines()).encode()
    (folder / "results.tsv").write_bytes(text[:start] + junk + text[start + length :])
    try:
        found = entries.read_store(folder)
    except ReinflectError as error:
        assert "results.tsv" in str(error)
    else:
        assert report.texts(report.rank(found, []))["leaderboard.md"].startswith("# Leaderboard")
