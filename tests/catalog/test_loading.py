"""From files to a task's rows."""

import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.catalog.columns import format_row, read_columns
from reinflect.catalog.loading import split
from reinflect.catalog.tasks import find_task
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import features

FORMAT_1 = str(Path(__file__).parent / "format1" / "edition.toml")
TRIPLES = 'columns = ["lemma", "form", "tags"]'
TRAIN = "gato|gatos|N;PL\ngato|gato|N;SG\n"


def test_a_task_file_of_format_1_still_loads():
    task = find_task(FORMAT_1)
    assert (task.name, task.edition, task.language, task.size) == (
        "next-year/spanish/small",
        "next-year",
        "spa",
        "small",
    )
    assert (task.rules, task.submission) == ("conll2017-task2", "task/spanish-small.out")
    data = task.load()
    assert data.dataset.train[1] == Row("gato", "gatos", "N;PL")
    assert data.dataset.dev == [Row("perro", "perros", "N;PL")]
    assert data.dataset.dev_known == [Row("perro", "perro", "N;SG")]
    assert data.dataset.extra == [Row("gat", "gats", "N;PL;LANG(cat)")]
    assert (data.test, data.test_known) == ([Row("libro", "", "N;PL")], [Row("libro", "libro", "N;SG")])
    assert data.covered == [*data.test, *data.test_known]
    assert not data.has_gold
    assert data.hash == "3c229007920f7a35a8626e2e319974cb543b24ad438d882ddc1147fefff05b22"


def test_a_task_without_gold_is_predicted_scored_on_dev_and_packed(cli):
    assert cli("run", FORMAT_1, "--system", "affix").status == 0
    folder = Path("runs/next-year/spanish/small/affix/seed-1")
    result = json.loads((folder / "result.json").read_text())
    assert (result["test"], result["dev"]["form_accuracy"]) == (None, 100)
    assert "libro\tlibros\tN;PL\n" in (folder / "predictions.tsv").read_text()
    assert cli("submit", FORMAT_1, "runs", "-o", "entry.zip").status == 0
    with zipfile.ZipFile("entry.zip") as archive:
        assert archive.read("task/spanish-small.out") == b"libro\tN;PL\tlibros\nlibro\tN;SG\tlibro\n"


def test_given_cells_are_evidence_and_not_items(task):
    data = task(TRIPLES, train=TRAIN, test="sol|sol|N;SG\nsol|soles|N;PL\n", covered="sol|sol|N;SG\nsol||N;PL\n").load()
    assert (data.test, data.test_known) == ([Row("sol", "soles", "N;PL")], [Row("sol", "sol", "N;SG")])


def test_given_and_scored_slots_match_in_any_order(task):
    files = {"train": TRAIN, "test": "sol|sol|N;SG\nsol|soles|N;PL\n"}
    data = task('given = ["SG;N"]', **files).load()
    assert (data.test, data.test_known) == ([Row("sol", "soles", "N;PL")], [Row("sol", "sol", "N;SG")])
    assert len(data.dataset.train) == 2
    data = task('scored = ["SG;N"]', **files).load()
    assert (data.test, data.test_known) == ([Row("sol", "sol", "N;SG")], [])
    with pytest.raises(ReinflectError, match="no training row has the slot 'N;SING'"):
        task('given = ["N;SING"]', **files).load()


def test_text_is_read_literally(task):
    test = '\ufeffnone|nones|N;PL\r\n\r\nNA|NAs|N;PL\r\n"ok|"oks|N;PL\r\ncânta|să cânt|V\r\nţară|ţa\u0306ri|N;PL\r\n'
    forms = [row.form for row in task(TRIPLES, train=TRAIN, test=test).load().test]
    assert forms == ["nones", "NAs", '"oks', "să cânt", "ţa\u0306ri"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"test": "cat|cats|N;PL\n|cats|N;PL\n"}, r"test\.tsv:2: the lemma is missing"),
        ({"test": "cat|N;PL\n"}, r"test\.tsv:1: expected 3 tab-separated columns \(lemma, form, tags\), found 2"),
        ({"test": f"{'a' * 251}|b|N\n"}, r"test\.tsv:1: .* at most 250"),
        ({"test": "\n"}, r"test\.tsv has no rows"),
        ({"covered": "cat|cats|N;PL\n"}, "nothing to predict"),
        ({"covered": "cat|N;PL\n", "dev": "dog||N;PL\n"}, "the dev file has no forms"),
    ],
)
def test_faulty_data_is_located(task, files, message):
    with pytest.raises(ReinflectError, match=message):
        task(TRIPLES, train=TRAIN, **files).load()


def test_a_missing_file_is_named_with_its_key(task):
    mine = task(train=TRAIN, test=TRAIN)
    Path("test.tsv").unlink()
    with pytest.raises(ReinflectError, match=r"no file .*test\.tsv \(the key 'test'"):
        mine.load()


def test_a_leak_is_reported_whatever_the_order_of_its_tags(task, caplog):
    task(train="ver|veo|V;PRS;1;SG\n", test="ver|veo|V;1;SG;PRS\nver|ves|V;2;SG;PRS\n").load()
    assert "also in train or dev: 1, such as ver V;1;SG;PRS" in caplog.text


@pytest.mark.parametrize(
    ("columns", "line", "some_features"),
    [
        (["lemma", "tags", "form"], "kedi\tN;DAT(PL;PSS(1,SG))\tkedilerime", {"N", "DAT(PSS(1))"}),
        (
            ["source_tags", "lemma", "tags", "form"],
            "pos=N,num=PL\tsoles\tpos=N,num=SG\tsol",
            {"num=SG", "FROM(num=PL)"},
        ),
    ],
)
def test_an_editions_line_is_written_back_unchanged(columns, line, some_features):
    Path("rows").write_text(line + "\n" + line.rpartition("\t")[0])
    row, covered = read_columns(Path("rows"), columns, covered=True)
    assert some_features <= features(row.tags)
    assert covered == row._replace(form="")
    assert format_row(row, columns) == line


def test_the_split_depends_on_the_lemma_alone():
    def side(lemma, stem=0):
        return next(name for name, rows in split([Row(lemma, "", "")], stem).items() if rows)

    assert [side(lemma) for lemma in ("purta", "abcede", "ști")] == ["train", "test", "dev"]
    for number in range(50):
        assert side(f"țară{number}") == side(f"ţara\u0306{number}")
        assert side(f"abcede{number}", stem=6) == "test"


def test_the_hash_follows_the_rows_and_not_the_bytes(task):
    first = task(train=TRAIN, test="sol|soles|N;PL\n").load()
    same = task(train=TRAIN, test="sol|soles|N;PL\r\n\r\n").load()
    assert first.hash == same.hash
    assert first.sources != same.sources
    assert first.hash != task(train=TRAIN, test="sol|sols|N;PL\n").load().hash


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([b"a", b"\t", b"\n", b"\r", b" ", b"\xff", b"\0", b"a\tb\tN\n"])), st.booleans())
def test_any_file_gives_rows_or_a_located_error(pieces, covered):
    Path("rows").write_bytes(b"".join(pieces))
    try:
        assert all(row.lemma and row.tags for row in read_columns(Path("rows"), Row._fields, covered))
    except ReinflectError as error:
        assert str(error).startswith("rows:")


def test_the_covered_file_decides_what_is_predicted_and_submitted(task, cli):
    test = "sun|soles|N;PL\nmar||N;PL\nlobo|lobos|N;PL\n"
    data = task(TRIPLES, train=TRAIN, test=test, covered="sol|N;PL\nmar|N;PL\nlobo|N;PL\n").load()
    assert [row.lemma for row in data.asked] == ["sol", "mar", "lobo"]
    assert [row.lemma for row in data.test] == ["sun", "mar", "lobo"]
    assert cli("run", "mine.toml", "--system", "affix").status == 0
    assert cli("submit", "mine.toml", "runs", "-o", "entry.zip").status == 0
    with zipfile.ZipFile("entry.zip") as archive:
        assert archive.read("mine.tsv") == b"sol\tsols\tN;PL\nmar\tmars\tN;PL\nlobo\tlobos\tN;PL\n"


def test_counts_are_read_beside_other_columns_and_are_part_of_the_data(task):
    columns = 'columns = ["ignored", "lemma", "form", "tags", "count"]'
    files = {"train": "1|gato|gatos|N;PL|\n", "covered": "sol|N;PL\n"}
    data = task(columns, test="2|sol|soles|N;PL|7\n3|sol|soles|N;PL|0.5\n", **files).load()
    assert data.counts == {Row("gato", "gatos", "N;PL"): 0, Row("sol", "soles", "N;PL"): 7.5}
    assert data.hash != task(columns, test="2|sol|soles|N;PL|8\n3|sol|soles|N;PL|0.5\n", **files).load().hash
    with pytest.raises(ReinflectError, match=r"test\.tsv:1: expected a number that is not negative, found 'many'"):
        task(columns, test="2|sol|soles|N;PL|many\n", **files).load()


def test_a_task_gives_its_rows_in_python(task):
    mine = task(train=TRAIN, test="lemma|form|tags|count\nsol|soles|N;PL|3\n")
    assert (mine.train[0], mine.dev, mine.test) == (Row("gato", "gatos", "N;PL"), [], [Row("sol", "soles", "N;PL")])
    assert mine.data.counts == {Row("sol", "soles", "N;PL"): 3}


def test_a_covered_file_of_given_cells_alone_leaves_the_asking_to_the_test_file(task):
    data = task(TRIPLES, train=TRAIN, test="sol|soles|N;PL\n", covered="sol|sol|N;SG\n").load()
    assert (data.asked, data.test_known) == ([Row("sol", "", "N;PL")], [Row("sol", "sol", "N;SG")])
