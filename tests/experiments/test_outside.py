"""Related languages and word lists as a run's outside data."""

from pathlib import Path

import pytest

import reinflect
from reinflect.api import relatives
from reinflect.api.relatives import find_relatives
from reinflect.catalog.task import Task
from reinflect.catalog.tasks import find_task
from reinflect.core.rows import Row

LENT = {
    "por": "livro\tlivros\tN;PL\nmão\tmãos\tN;PL\nVaso\tvasos\tN;PL\nmésa\tmésas\tN;PL\n",
    "cat": "gat\tgats\tN;PL;MASC\n",  # the same suffix, with two of three features
    "ita": "gatto\tgatti\tN;PL\n",
    "eng": "sing\tsings\tV;3;SG\n",  # the same suffix, with another meaning
    "eus": "etxe\tetxes\tN;PL\n",  # of another family
    "spa": "sol\tsols\tN;PL\n",
}
PLURALS = [Row("gato", "gatos", "N;PL")]
LISTENING = ("--system", "probe:Listening")


@pytest.fixture
def lenders(folder, monkeypatch):
    tasks = {}
    for code, rows in LENT.items():
        (folder / code).write_text(rows, encoding="utf-8")
        tasks[code] = Task(name=f"lent/{code}", language=code, files={"train": (folder / code,)})
    monkeypatch.setattr(relatives, "_lenders", lambda: tasks)


def fits(found):
    return [(relative.language, relative.fit and round(relative.fit, 2)) for relative in found]


@pytest.mark.usefixtures("lenders")
def test_relatives_are_of_the_family_and_share_affixes_and_features():
    assert fits(find_relatives(PLURALS, "Spanish")) == [("por", 1), ("cat", 0.67)]
    assert fits(find_relatives(PLURALS, "spa", besides={"por"})) == [("cat", 0.67)]
    assert fits(find_relatives(PLURALS, "eus")) == []
    assert fits(find_relatives(PLURALS)) == [("por", 1), ("eus", 1), ("spa", 1)]
    assert fits(find_relatives([], "spa")) == [("por", None), ("cat", None), ("ita", None)]
    assert find_relatives([]) == find_relatives([Row("sheep", "sheep", "N;PL")], "spa") == []


@pytest.mark.usefixtures("lenders")
def test_a_relative_lends_only_so_many_rows(monkeypatch):
    monkeypatch.setattr(relatives, "MAX_ROWS", 2)
    assert len(find_relatives(PLURALS, "spa")[0].rows) == 2


@pytest.mark.usefixtures("lenders")
def test_related_rows_help_without_dev_and_test_words_and_make_another_run(do):
    plain = do().result
    result = do(related=True).result
    helping = [["livro", "livros", "N;PL;LANG(por)"], ["mão", "mãos", "N;PL;LANG(por)"]]
    assert result["details"]["extra"] == [*helping, ["gat", "gats", "N;PL;MASC;LANG(cat)"]]
    assert result["related"][0] == {"language": "por", "task": "lent/por", "fit": 1, "rows": 2, "excluded": 2}
    assert (plain["track"], result["track"]) == ("standard", "outside-data")
    assert len(list(Path("runs").rglob("seed-1.old-outside-data-*"))) == 1
    assert [record["related"] for record in reinflect.results("runs")] == ["por cat", None]
    assert do(related=True).reused


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "expected"), [("spanish", ["glg", "ast", "por"]), ("finnish", ["lud", "vep", "est"]), ("arabic", [])]
)
@pytest.mark.usefixtures("mirror")
def test_the_relatives_of_real_languages(name, expected):
    task = find_task(f"conll2018/{name}/low")
    found = find_relatives(task.train, task.language, held_out=task.data.held_out)
    assert [relative.language for relative in found] == expected
    assert not {row.lemma for row in task.test} & {row.lemma for relative in found for row in relative.rows}


@pytest.mark.usefixtures("folder")
def test_each_task_gets_its_own_word_list_and_a_changed_list_is_another_run(cli):
    Path("other.toml").write_text(Path("toy.toml").read_text().replace("spa", "por").replace("nouns", "other"))
    Path("spa.txt").write_text("luces 7\n")
    Path("por.txt").write_text("nada de nada\n")
    command = ("run", "toy.toml", "other.toml", *LISTENING, "--words", "{language}.txt", "--jobs", "1")
    assert "Trained with outside data" in cli(*command).out
    scores = [(record["task"], record["test_accuracy"], record["words"]) for record in reinflect.results("runs")]
    assert scores == [("toy/nouns", 100, "{language}.txt"), ("toy/other", 75, "{language}.txt")]

    Path("por.txt").write_text("luces\n")
    assert "2 of 2 runs finished (1 earlier)" in cli(*command).out
    table = cli("leaderboard", "runs").out
    assert "probe:Listening (words={language}.txt) [earlier settings]" in table


@pytest.mark.usefixtures("folder")
def test_python_hands_over_the_counts():
    Path("words.txt").write_bytes("luces\t7\nniños\t2\n".encode("cp1252"))
    (record,) = reinflect.run("toy.toml", systems="probe:Listening", words=Path("words.txt"), encoding="cp1252")
    assert '"luces": 7.0,\n   "niños": 2.0' in Path(record["folder"], "result.json").read_text("utf-8")
    with pytest.raises(reinflect.ReinflectError, match="takes the path of a file"):
        reinflect.run("toy.toml", systems="probe:Listening", words={"luces": 7})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("toy.toml", "--system", "affix", "--related"), "affix cannot learn from another language"),
        (("toy.toml", "--system", "affix", "--words", "train.tsv"), "affix cannot use a word list"),
        (("toy.toml", "--system", "probe", "--words", "train.tsv"), "probe cannot use a word list"),
        (("toy.toml", *LISTENING, "--words", "{language}.txt"), "there is no file spa.txt for toy/nouns"),
        (("starter", *LISTENING, "--related"), "--related is for inflection"),
    ],
)
@pytest.mark.usefixtures("folder")
def test_outside_data_that_would_go_unused_stops_the_sweep(cli, arguments, message):
    status, _, err = cli("run", *arguments)
    assert (status, message in err, Path("runs").exists()) == (2, True, False), err
