"""The command, its files, and the store."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled
from reinflect.reports import entries, formats, report
from reinflect.reports.formats import TextTable

FILES = {f"leaderboard{end}" for end in (".md", "-languages.md", ".csv", ".tex", ".html", ".svg")}
FORMAT_1, FORMAT_2 = (Path(__file__).parent / name for name in ("format1", "format2"))


def test_the_committed_tables_match_the_stored_results():
    """If this fails: reinflect leaderboard --merge leaderboards"""
    folder = bundled("leaderboards")
    board = report.Leaderboard(entries.read_store(folder))
    assert board.standings.boards
    for name, text in board.texts().items():
        assert (folder / name).read_text(encoding="utf-8") == text, name


@pytest.mark.slow
def test_the_committed_page_matches_the_stored_results():
    folder, plots = bundled("leaderboards"), re.compile(r'base64,[^"]*')  # whose bytes vary with Matplotlib's version
    fresh = report.Leaderboard(entries.read_store(folder)).files()["leaderboard.html"].decode()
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


def test_merging_keeps_earlier_rows_and_holds_no_test_item(cli, add_run, tmp_path):
    store, runs = tmp_path / "store", tmp_path / "runs"
    gone = add_run("conll2018/spanish/high", 97)
    assert cli("leaderboard", runs, "--merge", store).status == 0
    (gone / "result.json").unlink()
    add_run("conll2018/romanian/high", 88, errors="purta\tV;1;SG\tport\tpurtez\n")
    assert cli("leaderboard", runs, "--merge", store).status == 0

    romanian, spanish = entries.read_store(store)
    assert (romanian.form_accuracy, spanish.form_accuracy) == (88, 97)
    assert (spanish.version, spanish.seed, spanish.seconds, spanish.hardware) == ("0.1.0", 1, 12.5, "Some CPU, 2-core")
    written = {path.name: path.read_text(encoding="utf-8") for path in store.iterdir()}
    assert written.keys() == FILES | {"results.tsv", ".sha256sums"}
    assert "purtez" not in str(written)

    assert cli("leaderboard", "--merge", store).status == 0
    assert cli("leaderboard", runs, "--merge", store).status == 0
    assert cli("leaderboard", runs, "-o", store).status == 2
    assert {path.name: path.read_text(encoding="utf-8") for path in store.iterdir()} == written


def test_merging_keeps_another_result_of_the_same_seed_unless_told_to_replace_it(cli, add_run, shown, tmp_path):
    store = tmp_path / "store"
    for accuracy in (80, 88):
        add_run("mine", accuracy, into=f"runs{accuracy}")
        printed = cli("leaderboard", tmp_path / f"runs{accuracy}", "--merge", store).out
    assert re.search(r"transducer +\| our run \| 88.00.*\n.*transducer \[earlier run\] \| our run \| 80.00", printed)
    assert cli("leaderboard", tmp_path / "runs88", "--merge", store, "--replace").status == 0
    assert [entry.form_accuracy for entry in entries.read_store(store)] == [88]


def test_merging_refuses_to_lose_a_column_that_the_user_added(cli, add_run, tmp_path):
    header, row = stored_lines()
    (tmp_path / "results.tsv").write_text(f"remark\t{header}for the paper\t{row}", encoding="utf-8")
    add_run("mine", 50)
    assert "lose your column 'remark'" in cli("leaderboard", tmp_path / "runs", "--merge", tmp_path).err
    assert cli("leaderboard", "--merge", tmp_path).status == 0
    assert "for the paper" in (tmp_path / "results.tsv").read_text(encoding="utf-8")


def test_only_our_own_unchanged_files_are_replaced_wherever_the_folder_goes(cli, add_run, tmp_path):
    add_run("mine", 50)
    cli("leaderboard", tmp_path / "runs", "-o", tmp_path / "first")
    copy = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    add_run("mine", 60, system="affix")
    assert cli("leaderboard", tmp_path / "runs", "-o", copy).status == 0

    (copy / "leaderboard.tex").write_text("% my edits")
    add_run("mine", 70, system="window")
    refused = cli("leaderboard", tmp_path / "runs", "-o", copy)
    assert refused.status == 2 and "leaderboard.tex" in refused.err and "--force" in refused.err
    assert "70.00" not in (copy / "leaderboard.md").read_text(encoding="utf-8")
    assert cli("leaderboard", tmp_path / "runs", "-o", copy, "--force").status == 0
    assert "70.00" in (copy / "leaderboard.tex").read_text(encoding="utf-8")


def test_a_users_own_leaderboard_file_is_not_taken_for_ours(cli, add_run, tmp_path):
    add_run("mine", 50)
    (tmp_path / "leaderboard.md").write_text("# Leaderboard\n\nMy notes")
    assert cli("leaderboard", tmp_path / "runs", "-o", tmp_path).status == 2


def test_a_folder_of_the_first_format_merges_and_its_tables_are_kept(cli, add_run, tmp_path):
    store = shutil.copytree(FORMAT_1, tmp_path / "store")
    add_run("mine", 50)
    assert cli("leaderboard", tmp_path / "runs", "--merge", store).status == 0
    assert entries.read_store(store)[1:] == entries.read_store(FORMAT_1)
    assert (store / "previous/leaderboard.tex").read_bytes() == (FORMAT_1 / "leaderboard.tex").read_bytes()
    assert "83.11" in (store / "leaderboard.tex").read_text(encoding="utf-8")


def test_rows_of_the_second_format_keep_their_analysis():
    (entry,) = entries.read_store(FORMAT_2)
    assert (entry.dev_accuracy, entry.seen_items["tags"], sum(entry.errors.values())) == (
        88.1944,
        444,
        444 - entry.correct,
    )
    assert entries.store_text([entry]) == (FORMAT_2 / "results.tsv").read_text(encoding="utf-8")


def test_python_gives_the_tables_and_the_rows(add_run, tmp_path):
    add_run("mine", 50, dev_accuracy=55)
    board = report.leaderboard(tmp_path / "runs")
    assert board.folder == tmp_path / "runs/leaderboard" and (board.folder / "leaderboard.html").exists()
    assert str(board).startswith("## Inflection tasks")
    means = {row["metric"]: row["mean"] for row in board.rows}
    assert (means["form_accuracy"], means["dev_accuracy"]) == (50, 55)


@pytest.mark.slow
def test_the_latex_compiles_and_fits_the_page(add_run, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    for number in range(12):
        add_run("conll2018/danish/low", 50 + number, system=f"[a]\\b_{number}%.py:$Net^~#", dev_accuracy=50)
    report.leaderboard(tmp_path / "runs", tmp_path)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,longtable}\textwidth=17cm\begin{document}"
        rf"\input{{leaderboard}}\input{{{bundled('leaderboards').as_posix()}/leaderboard}}\end{{document}}"
    )
    printed = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path)
    assert b"Output written" in printed and b"Overfull \\hbox" not in printed


def test_names_stay_text():
    table = TextTable("50%_x", ["<b>", "Gap"], [["[a](b) *c* | `d` _e_ \\input{f} & $g$", "-1.00"], ["=1+1", "+2.00"]])
    assert r"| \[a](b) \*c\* \| \`d\` \_e\_ \\input{f} \& \$g\$ |" in formats.markdown([table])
    assert r"| \<b\> " in formats.markdown([table])
    latex = formats.latex([table])
    assert r"\caption{50\%\_x.}" in latex
    assert r"\textless{}b\textgreater{} & Gap \\" in latex
    assert r"{[}a{]}(b) {*}c{*} \textbar{} `d` \_e\_ \textbackslash{}input\{f\} \& \$g\$ & -1.00 \\" in latex
    assert formats.comma_separated(table.columns, table.rows).endswith(",-1.00\n'=1+1,+2.00\n")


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
    return (FORMAT_1 / "results.tsv").read_text(encoding="utf-8").splitlines(keepends=True)[:2]


def test_a_store_reads_the_same_with_a_bom_crlf_and_empty_lines(tmp_path):
    (tmp_path / "results.tsv").write_text("\ufeff" + "\n".join(stored_lines()), encoding="utf-8", newline="\r\n")
    assert entries.read_store(tmp_path) == entries.read_store(FORMAT_1)


def test_a_store_that_a_spreadsheet_saved_reads_the_same_or_names_the_cause(tmp_path):
    header, row = stored_lines()
    (tmp_path / "results.tsv").write_text(f"{header.upper()}{row}\t\t\n", encoding="utf-8")
    assert entries.read_store(tmp_path) == entries.read_store(FORMAT_1)
    for text, message in {
        (header + row).replace("\t", ";"): "tabs",
        header + row.replace("83.1081", ""): "no accuracy",
    }.items():
        (tmp_path / "results.tsv").write_text(text, encoding="utf-8")
        with pytest.raises(ReinflectError, match=message):
            entries.read_store(tmp_path)


def test_a_newer_store_is_refused(tmp_path):
    header, row = stored_lines()
    (tmp_path / "results.tsv").write_text(f"{header}3{row[1:]}", encoding="utf-8")
    with pytest.raises(ReinflectError, match=r"results\.tsv, line 2: it has format 3, and this release reads up to 2"):
        entries.read_store(tmp_path)


@given(st.integers(0, 950), st.integers(0, 40), st.binary(max_size=8) | st.text('\t\n\r"-.e9').map(str.encode))
def test_a_mangled_store_gives_tables_or_a_located_error(tmp_path_factory, start, length, junk):
    folder, text = tmp_path_factory.getbasetemp(), (FORMAT_2 / "results.tsv").read_bytes()
    (folder / "results.tsv").write_bytes(text[:start] + junk + text[start + length :])
    try:
        found = entries.read_store(folder)
    except ReinflectError as error:
        assert "results.tsv" in str(error)
    else:
        assert report.Leaderboard(found).texts()["leaderboard.md"].startswith("# Leaderboard")
