"""`reinflect tasks`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from reinflect.catalog.tasks import find_task
from reinflect.formats.reading import read, read_words

FORMAT_1 = str(Path(__file__).parent / "format1" / "edition.toml")
NOUNS = "".join(f"w{number}\tw{number}\tN;SG\nw{number}\tw{number}s\tN;PL\n" for number in range(20))


def test_list_prints_a_task_a_line(cli):
    assert [line.split() for line in cli("tasks", "list", "czech", "fin/verbs").out.splitlines()] == [
        ["czech/hyphenation", "ces", "hyphenation"],
        ["finnish/verbs", "fin", "inflection"],
    ]
    assert cli("tasks", "list", "conll2018", "--editions").out.split()[:3] == ["conll2018", "291", "tasks"]


def test_list_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "reinflect", "tasks", "list"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "reinflect.catalog.tasks" in imported
    assert not imported & {"jax", "numpy", "pandas", "requests"}


def test_show_gives_source_credit_and_licence_without_the_data(cli):
    status, out, _ = cli("tasks", "show", "romanian/nouns")
    assert status == 0
    assert all(fact in out for fact in ("Ionuț Păduraru", "LGPL", "Flipkart/languagetool/f049d8e", "romanian.dict"))


def test_show_counts_the_data(cli):
    out = cli("tasks", "show", FORMAT_1, "--counts").out
    assert ["train", "2", "4", "4"] in [line.split() for line in out.splitlines()]
    assert "only dev is scored" in out


def test_export_writes_all_that_a_system_is_given(cli):
    assert cli("tasks", "export", FORMAT_1, "out").status == 0
    assert {path.stem: read(path) for path in Path("out").iterdir()} == find_task(FORMAT_1).load().parts
    assert Path("out/test-known.tsv").read_text() == "libro\tlibro\tN;SG\n"


@pytest.mark.slow
def test_train_and_predict_on_an_export_reproduce_run(cli):
    recipe = ["--set", "steps=30", "--set", "members=1", "--seed", 3]
    assert cli("run", FORMAT_1, *recipe).status == 0
    cli("tasks", "export", FORMAT_1, ".")
    files = ["train.tsv", "--dev", "dev.tsv", "--dev-known", "dev-known.tsv", "--also", "transfer.tsv"]
    assert cli("train", *files, *recipe, "-o", "model.safetensors").status == 0
    folder = Path("runs/next-year/spanish/small/transducer/seed-3")
    asked = ["test.tsv", "--known", "test-known.tsv"]
    assert cli("predict", "model.safetensors", *asked).out == (folder / "predictions.tsv").read_text()
    ranked = [cli("predict", place / "model.safetensors", *asked, "--nbest", 3).out for place in (Path(), folder)]
    assert ranked[0] == ranked[1] != ""


def test_export_writes_hyphenation_as_train_reads_it(cli):
    cli("tasks", "export", "starter/spanish-hyphenation", "out")
    assert read_words("out/test.tsv") == find_task("starter/spanish-hyphenation").load().test


def test_export_never_replaces_the_tasks_own_files(cli):
    Path("test.tsv").write_text(NOUNS)
    Path("mine.toml").write_text('files.all = "test.tsv"')
    before = sorted(Path().iterdir())
    status, _, err = cli("tasks", "export", "mine.toml", ".")
    assert (status, sorted(Path().iterdir()), Path("test.tsv").read_text()) == (2, before, NOUNS)
    assert "would replace the input" in err


def test_new_splits_by_lemma_and_is_ready_to_run(cli):
    Path("nouns.tsv").write_text(NOUNS + "w0\tw0\tN;SG\nw1\t\tN;DU\n")
    status, out, _ = cli("tasks", "new", "nouns.tsv", "-o", "my nouns", "--language", "Spanish")
    assert status == 0
    assert "reinflect run 'my nouns/task.toml'" in out
    task = find_task("my nouns")
    parts = task.load().parts.values()
    assert (task.name, task.language) == ("my-nouns", "spa")
    assert [len({row.lemma for row in part}) for part in parts] == [14, 2, 4]
    assert [len(part) for part in parts] == [28, 4, 8]
    assert "100.00" in cli("run", "my nouns/task.toml", "--system", "affix").out


def test_the_seed_decides_a_new_split(cli):
    Path("nouns.tsv").write_text(NOUNS)
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli("tasks", "new", "nouns.tsv", "-o", folder, "--seed", seed)
    assert find_task("a").load().hash == find_task("b").load().hash != find_task("c").load().hash


def test_new_takes_a_sheet_with_variants_and_private_labels(cli):
    Path("verbs.csv").write_text("lemma;you;we\ncomer;comes / comés;comemos\nver;ves;\nir;vas;vamos\n", "utf-8-sig")
    assert cli("tasks", "new", "verbs.csv", "-o", "verbs").status == 0
    rows = [row for part in find_task("verbs").load().parts.values() for row in part]
    assert sorted(row.form for row in rows if row.tags == "you") == ["comes", "comés", "vas", "ves"]
    assert len(rows) == 6


def test_new_makes_a_hyphenation_task(cli):
    Path("words.txt").write_text("o-í-a\na-é-re-o\nca-sa\n", "cp1252")
    assert cli("tasks", "new", "words.txt", "-o", "words", "--hyphenation", "--encoding", "cp1252").status == 0
    data = find_task("words").load()
    assert data.dataset.kind == "hyphenation"
    assert sorted(row.lemma for part in data.parts.values() for row in part) == ["aéreo", "casa", "oía"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a\tb\tN\nb\tc\tN\n", ["-o", "out"], "train.tsv: A split in 3 parts needs 3 lemmas"),
        ("a\tN;PL\n", ["-o", "out"], "train.tsv has no row with a form"),
        (NOUNS, ["-o", "."], "would replace the input"),
        (NOUNS, ["-o", "train.tsv"], "is a file"),
        (NOUNS, ["-o", "out", "--language", 'a"b'], "--language takes"),
        (NOUNS, ["-o", "out", "--shares", "80,20"], "--shares takes three numbers"),
        (NOUNS, ["-o", "out", "--shares", "nan,1,x"], "--shares takes three numbers"),
        (NOUNS, ["-o", "out", "--split", "bundle"], "needs 3 bundles; there are 2"),
        (NOUNS, ["-o", "out", "--split", "frequency"], "needs counts"),
    ],
    ids=["few", "covered", "input", "file", "language", "shares", "numbers", "bundles", "counts"],
)
def test_new_refuses_and_writes_nothing(cli, text, options, message):
    Path("train.tsv").write_text(text)
    status, _, err = cli("tasks", "new", "train.tsv", *options)
    assert (status, Path("train.tsv").read_text()) == (2, text)
    assert message in err
    assert sorted(path.name for path in Path().iterdir()) == ["mirror", "train.tsv"]


@pytest.mark.parametrize("command", [["new", "nouns.tsv", "-o", "out"], ["export", "starter/spanish", "out"]])
def test_only_our_own_untouched_files_are_replaced_without_force(cli, command):
    Path("nouns.tsv").write_text(NOUNS)
    assert cli("tasks", "export", FORMAT_1, "out").status == 0
    Path("out/test.tsv").write_text("my answers")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    status, _, err = cli("tasks", *command)
    assert (status, {path: path.read_bytes() for path in Path("out").iterdir()}) == (2, before)
    assert "test.tsv exists" in err
    assert cli("tasks", *command, "--force").status == 0
    assert cli("tasks", *command).status == 0


@pytest.mark.parametrize(
    ("split", "overlap"), [("lemma", "0.0% 0.0% 100.0% 0.0%"), ("bundle", "0.0% 100.0% 0.0% 0.0%")]
)
def test_new_takes_shares_and_reports_the_overlap(cli, split, overlap):
    Path("nouns.tsv").write_text(NOUNS)
    out = cli("tasks", "new", "nouns.tsv", "-o", "out", "--split", split, "--shares", "50,0,50").out
    assert f"test {overlap}" in " ".join(out.split())
    assert [len(rows) for rows in find_task("out").load().parts.values()] == [20, 20]


@pytest.mark.parametrize("options", [[], ["--words", "words.txt"]], ids=["column", "word list"])
def test_a_split_by_frequency_trains_on_common_forms_and_is_scored_by_token(cli, options):
    counts = {f"w{number}": 10**6 if number < 10 else number for number in range(20)}
    column = "" if options else "\t{}"
    Path("nouns.tsv").write_text("".join(f"{w}\t{w}s\tN;PL{column.format(n)}\n" for w, n in counts.items()))
    Path("words.txt").write_text("".join(f"{word}s {count}\n" for word, count in counts.items()))
    arguments = ["nouns.tsv", "-o", "out", "--split", "frequency", "--shares", "2:1:1", *options]
    assert cli("tasks", "new", *arguments).status == 0
    task = find_task("out")
    assert [row.lemma for row in task.train] == list(counts)[:10]
    assert {row.lemma: count for row, count in task.data.counts.items()} == counts
    assert cli("run", "out", "--system", "affix").status == 0
    assert json.loads(Path("runs/out/affix/seed-1/result.json").read_text())["test"]["token_accuracy"] == 100


def test_new_takes_the_name_of_the_lemma_column(cli):
    Path("verbs.csv").write_text("gloss,palabra,you\neat,comer,comes\nsee,ver,ves\ngo,ir,vas\n")
    assert cli("tasks", "new", "verbs.csv", "-o", "verbs", "--lemma-column", "palabra").status == 0
    assert {row.lemma for part in find_task("verbs").data.parts.values() for row in part} == {"comer", "ver", "ir"}


def test_export_writes_ratings_as_score_reads_them(cli, task):
    task(train="a|as|N;PL\n", test="b|bs|N;PL\n", ratings="lemma|form|tags|rating\nwug|wugs|N;PL|6\nwug|wugs|N;PL|7\n")
    assert cli("tasks", "export", "mine.toml", "out").status == 0
    assert Path("out/ratings.tsv").read_text() == "wug\twugs\tN;PL\t6.5\n"
