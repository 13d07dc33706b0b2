"""Tasks with helping languages."""

from pathlib import Path

import pytest

import reinflect
from reinflect.catalog.tasks import find_task, find_tasks
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

HELPERS = '[transfer]\nspanish = "spa.tsv"\npor = "por.tsv"'


@pytest.fixture
def helpers():
    Path("spa.tsv").write_text("gato\tgatos\tN;PL\n")
    Path("por.tsv").write_text("livro\tlivros\tN;PL\n")


def test_a_zero_shot_task_shows_a_system_no_form_of_its_language(task, helpers):
    mine = task(f'language = "cat"\n{HELPERS}', dev="gat|gats|N;PL\n", test="llibre|llibres|N;PL\n")
    data = mine.load()
    assert mine.transfer_languages == ("spa", "por")
    assert data.dataset.extra == [Row("gato", "gatos", "N;PL;LANG(spa)"), Row("livro", "livros", "N;PL;LANG(por)")]
    assert (data.dataset.train, data.dataset.dev, data.dataset.language) == ([], [], "cat")
    assert mine.dev == [Row("gat", "gats", "N;PL")]


def test_a_few_shot_task_keeps_its_dev_rows(task, helpers):
    data = task(HELPERS, train="got|gots|N;PL\n", dev="gat|gats|N;PL\n", test="llibre|llibres|N;PL\n").load()
    assert [len(data.dataset.train), len(data.dataset.dev), len(data.dataset.extra)] == [1, 1, 2]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("es,portuguese--cat,oci/zero", ["spa--cat/zero", "spa--oci/zero", "por--cat/zero", "por--oci/zero"]),
        ("none,spa+por--cat", ["por+spa--cat/zero", "none--cat/low", "por+spa--cat/low"]),
        ("baltic--baltic/low", ["lav--lit/low", "lit--lav/low"]),
        ("east-slavic+--ukr,pol/zero", ["bel+rus--ukr/zero", "bel+rus+ukr--pol/zero"]),
    ],
)
def test_sources_by_targets(pattern, names):
    found = find_tasks([f"transfer/{pattern}"])
    assert [task.name for task in found] == [f"transfer/{name}" for name in names]
    assert found == [find_task(task.name) for task in found]


def test_a_source_gives_its_largest_file_and_a_target_its_smallest_or_none():
    def files(name):
        return [Path(file.path).name for file in find_task(name).sources]

    scored = ["catalan-dev", "catalan-test", "catalan-covered-test"]
    assert files("transfer/spa--cat/low") == ["spanish-train-high", "catalan-train-low", *scored]
    assert files("transfer/cor--cat/zero") == ["cornish-train-medium", *scored]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("transfer", "Write transfer/SOURCES--TARGETS/SIZE"),
        ("transfer/spa--cat/high", "zero or low"),
        ("transfer/spansh--cat", "Did you mean 'spanish'"),
        ("transfer/spa--spa", "a source other than itself"),
        ("transfer/indo-european+--eus", "list them in a task file"),
    ],
)
def test_faulty_names(pattern, message):
    with pytest.raises(ReinflectError, match=message):
        find_tasks([pattern])


@pytest.mark.mirror
def test_a_transfer_task_is_tested_as_its_edition_is(mirror):
    task = reinflect.task("transfer/spa+por--cat/zero")
    assert task.test == reinflect.task("conll2018/catalan/low").test
    assert (len(task.train), len(task.data.dataset.extra)) == (0, 20_000)


def test_test_items_among_the_rows_of_a_language_that_helps_itself_are_reported(task, helpers, caplog):
    task(f'language = "spa"\n{HELPERS}', test="gato|gatos|N;PL\nlivro|livros|N;PL\n").load()
    assert "also in train or dev: 1, such as gato" in caplog.text
