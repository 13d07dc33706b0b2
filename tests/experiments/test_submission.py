import tarfile
import zipfile
from pathlib import Path

import pytest

from reinflect.catalog.tasks import find_task
from reinflect.evaluation.folders import evaluate_folders
from reinflect.experiments.outside import Outside

PREDICTIONS = Path("runs/toy/nouns/probe/seed-1/predictions.tsv")
SUBMIT = ("submit", "toy.toml", "runs", "-o", "team.tar.gz")


def unpacked(path="team.tar.gz"):
    with tarfile.open(path) as archive:
        return {entry.name: archive.extractfile(entry).read().decode() for entry in archive}


def test_the_archive_has_the_editions_name_for_the_file(cli, do):
    do()
    assert cli(*SUBMIT) == (0, "Wrote team.tar.gz: 1 file, 4 rows, standard track.\n", "")
    assert unpacked() == {"task1/nouns-out": PREDICTIONS.read_text()}


def test_next_years_task_is_packed_in_its_own_columns(cli, do):
    Path("next.toml").write_text(
        'format = 1\nname = "next/tur"\ncolumns = ["lemma", "tags", "form"]\nsubmission = "tur.out"\n'
        '[files]\ntrain = "tur.trn"\ncovered = "tur.tst"\n'
    )
    Path("tur.trn").write_text("ev\tN;PL\tevler\n")
    Path("tur.tst").write_text("kedi\tN;DAT(PL;PSS(1,SG))\nat\tPL;N\nkedi\tN;DAT(PL;PSS(1,SG))\n")
    do("next.toml")
    assert cli("submit", "next.toml", "runs", "-o", "team.zip").status == 0
    kedi = "kedi\tN;DAT(PL;PSS(1,SG))\tkedis\n"
    assert zipfile.Path("team.zip", "tur.out").read_text() == f"{kedi}at\tPL;N\tats\n{kedi}"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[1:], "1 of the rows is missing or changed: libro N;PL"),
        (lambda lines: [line.replace("N;PL;FEM", "N;FEM;PL") for line in lines], "missing or changed: silla N;PL;FEM"),
        (lambda lines: [*lines, "sol\tsoles\tN;PL\n"], "not in the test file: sol N;PL"),
        (lambda lines: [*lines, lines[0]], "1 of the rows is repeated or out of order: libro N;PL"),
        (lambda lines: lines[::-1], "4 of the rows are repeated or out of order"),
    ],
)
def test_damaged_predictions_are_refused(cli, do, damage, message):
    do()
    PREDICTIONS.write_text("".join(damage(PREDICTIONS.read_text().splitlines(keepends=True))))
    done = cli(*SUBMIT)
    assert done.status == 2 and message in done.err
    assert not Path("team.tar.gz").exists()


def test_outside_data_does_not_pass_as_standard(cli, do):
    do(also=(Outside.at("train.tsv"),))
    refused = cli(*SUBMIT)
    assert refused.status == 2 and "cannot enter the standard track" in refused.err
    assert "outside-data track" in cli(*SUBMIT, "--outside-data").out


def test_one_system_and_one_seed_are_chosen(cli, do):
    do(), do(seed=2), do(system="affix")
    assert "affix and probe; choose one with --system" in cli(*SUBMIT).err
    assert "choose with --seed" in cli(*SUBMIT, "--system", "probe").err
    assert "no such run" in cli(*SUBMIT, "--system", "probe", "--seed", 3).err
    assert "ends in .tar.gz" in cli(*SUBMIT[:-1], "team.rar").err
    assert cli(*SUBMIT, "--system", "probe", "--seed", 2).status == 0


def test_mixed_recipes_are_packed_only_on_request(cli, do):
    Path("two.toml").write_text(
        Path("toy.toml")
        .read_text()
        .replace("nouns", "{size}")
        .replace("[files]", "each = [{ size = [50, 100] }]\n[files]")
    )
    do("two.toml#toy/50"), do("two.toml#toy/100", settings={"steps": "1"})
    arguments = ("submit", "two.toml", "runs", "-o", "team.tar.gz")
    assert "toy/100 has the settings steps=1, and toy/50 has none" in cli(*arguments).err
    assert "2 files" in cli(*arguments, "--mixed").out


def test_the_newest_run_on_all_rows_is_packed(cli, do):
    do(settings={"suffix": "x"}), do(settings={"suffix": "y"}), do(train_size=1)
    cli(*SUBMIT)
    assert "libroy" in unpacked()["task1/nouns-out"]
    cli(*SUBMIT, "--train-size", 1)
    assert "libros" in unpacked()["task1/nouns-out"]
    cli("submit", "toy.toml", *Path("runs").rglob("*.old-*"), "-o", "team.tar.gz")
    assert "librox" in unpacked()["task1/nouns-out"]


def test_of_a_grid_the_best_on_dev_is_packed(cli, do):
    do(grid={"suffix": "es"}), do(grid={"suffix": "s"}), do(grid={"suffix": "x"})
    assert "packing suffix=s, the best of 3 on dev" in cli(*SUBMIT).err
    assert "libros" in unpacked()["task1/nouns-out"]
    cli(*SUBMIT, "--set", "suffix=x")
    assert "librox" in unpacked()["task1/nouns-out"]
    do(label="late")
    assert "'' and 'late'; choose one with --name" in cli(*SUBMIT).err
    assert cli(*SUBMIT, "--name", "late").status == 0


def test_only_our_own_archive_is_replaced(cli, do):
    do()
    assert [cli(*SUBMIT).status, cli(*SUBMIT).status] == [0, 0]
    Path("team.tar.gz").write_text("last year's")
    assert "--force" in cli(*SUBMIT).err and Path("team.tar.gz").read_text() == "last year's"
    assert cli(*SUBMIT, "--force").status == 0 and list(unpacked()) == ["task1/nouns-out"]


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("edition", "task", "name"),
    [
        ("sigmorphon2016", "sigmorphon2016-task2/spanish", "spanish-task2-solution"),
        ("conll2017", "conll2017/spanish/low", "task1/spanish-low-out"),
        ("conll2017-task2", "conll2017-task2/spanish/low", "task2/spanish-low-out"),
        ("conll2018", "conll2018/romanian/low", "task1/romanian-low-out"),
        ("sigmorphon2019", "sigmorphon2019/spanish--occitan", "team/task1/spanish--occitan/occitan-test.output"),
        ("sigmorphon2020", "sigmorphon2020/gsw", "gsw.tst"),  # a gold row has no form
        ("sigmorphon2021", "sigmorphon2021/kod", "kod.test"),  # three gold rows differ from the covered file
        ("sigmorphon2022", "sigmorphon2022/ara/small", "ara_small.test"),
        ("sigmorphon2023", "sigmorphon2023/spa", "spa.out"),
    ],
)
def test_an_archive_scores_against_the_editions_files_as_its_run_did(mirror, cli, do, edition, task, name):
    result = do(task, "affix").result
    assert "have no run and are not in the archive" in cli("submit", edition, "runs", "-o", "team.tar.gz").err
    ((packed, text),) = unpacked().items()
    assert packed == name
    path = Path("unpacked", name)
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")
    (gold,) = find_task(task).files["test"]
    folder = next(mirror.glob(f"{gold.repository}/*"))
    if edition in ("sigmorphon2020", "sigmorphon2021", "sigmorphon2022"):  # other folders hold files of the same name
        folder = (folder / gold.path).parent
    scores = evaluate_folders(folder, Path("unpacked"), result["rules"])["files"][name]
    keys = ("items", "form_accuracy", "table_accuracy", "levenshtein", "signature")
    assert [scores[key] for key in keys] == [result["official"][key] for key in keys]
