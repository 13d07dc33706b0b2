"""Each stated limit, at it and just over it, and ten times the usual size: all in processes of capped memory."""

import io
import subprocess
import sys
import zipfile
from itertools import islice, product
from pathlib import Path

import odfdo
import openpyxl
import pytest

from reinflect.core.hardware import cores

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps address space")]

CAP = 1 << 20  # KiB
FILES = '\n[files]\ntrain = "rows.tsv"\ntest = "rows.tsv"\n'
LITERAL = 'columns = ["lemma", "form", "tags"]' + FILES


@pytest.fixture
def capped(tmp_path, monkeypatch, ulimit):
    """Write files, then run a command on them."""
    monkeypatch.chdir(tmp_path)
    one_core = ["taskset", "-c", str(cores()[0])]  # each core gets threads, and each thread reserves address space

    def run(arguments, files=(), cap=CAP):
        for name, content in dict(files).items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return subprocess.run(
            [*ulimit(f"-v {cap}"), *one_core, sys.executable, "-m", "reinflect", *arguments.split()],
            capture_output=True,
            encoding="utf-8",
        )

    return run


def workbook(rows=(("lemma", "N;PL"), ("gato", "gatos")), change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def unpacking_to(size):
    with zipfile.ZipFile(packed := io.BytesIO(workbook()), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("picture", bytes(size - sum(part.file_size for part in archive.infolist())))
    return packed.getvalue()


def linking(cells):
    def link(sheet):
        sheet["A2"].hyperlink = "#A1"
        sheet["A2"].hyperlink.ref = f"D1:D{cells}"

    return workbook(change=link)


def opendocument(rows):
    """A table that spans so many rows of 1,000 cells."""
    document = odfdo.Document("spreadsheet")
    document.body.clear()
    document.body.append(table := odfdo.Table("Sheet1"))
    table.set_values([["lemma", "N;PL"], ["gato", "gatos"]])
    table.set_value((999, rows - 1), " ")
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def ragged(cells):
    """Rows that leave their empty cells out."""
    return "lemma," + ",".join(f"N;{n}" for n in range(999)) + "\n" + "gato,gatos\n" * (cells // 1000 - 1)


LIMITS = {
    "lemma": (250, "rows.tsv", lambda n: "a" * n + "\tb\tN\n", "at most 250"),
    "form": (250, "rows.csv", lambda n: "lemma,N;PL\na," + "a" * n, "at most 250"),
    "tags": (1000, "rows.tsv", lambda n: "a\tb\tN;" + "(" * (n - 2), "at most 1,000"),
    "source tags": (1000, "rows.tsv", lambda n: "pos=" + "N" * (n - 4) + "\ta\tpos=N\tb\n", "at most 1,000"),
    "line": (10**6, "rows.tsv", lambda n: "a\tb\tN".ljust(n), "longer than 1,000,000"),
    "CSV rows": (10**6, "rows.csv", lambda n: "lemma,N\na,a\n" + "\n" * (n - 2), "more than 2,000,000 cells"),
    "workbook bytes": (30 * 10**6, "rows.xlsx", unpacking_to, "more than 30 MB"),
    "linked cells": (10**5, "rows.xlsx", linking, "more than 100,000"),
    "workbook cells": (
        2000,
        "rows.xlsx",
        lambda n: workbook(change=lambda sheet: sheet.cell(n, 1000, " ")),
        "more than 2,000,000 cells",
    ),
    "OpenDocument cells": (2000, "rows.ods", opendocument, "more than 2,000,000 cells"),
    "task bytes": (1 << 20, "task.toml", lambda n: FILES.rjust(n, "#"), "at most 1,048,576"),
    "task value": (2000, "task.toml", lambda n: f'credit = "{"a" * n}"{FILES}', "at most 2,000"),
    "tasks": (
        10**4,
        "task.toml",
        lambda n: f'name = "t{{n}}"\neach = [{{ n = {list(map(str, range(n)))} }}]{FILES}',
        "at most 10,000",
    ),
}


def assert_refused(done, name, message):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[-2000:]
    assert done.stderr.startswith("Error: ") and name in done.stderr and message in done.stderr


@pytest.mark.parametrize(("limit", "name", "make", "message"), LIMITS.values(), ids=LIMITS)
def test_a_limit_holds_exactly(capped, limit, name, make, message):
    command = f"tasks list {name}" if name.endswith(".toml") else f"check {name}"
    done = capped(command, {name: make(limit)})
    assert done.stdout and "Error" not in done.stderr, done.stderr[-2000:]
    assert_refused(capped(command, {name: make(limit + 1)}), name, message)


def test_the_cells_that_short_rows_leave_out_count(capped):
    assert_refused(capped("check rows.csv", {"rows.csv": ragged(2_001_000)}), "rows.csv", "more than 2,000,000 cells")


def test_tags_are_limited_in_the_columns_of_a_task(capped):
    files = {"task.toml": LITERAL, "rows.tsv": "a\tb\t" + "a(b;" * 200_000}
    assert_refused(capped("tasks export task.toml out", files), "rows.tsv:1", "at most 1,000")


def test_a_task_value_is_refused_before_it_is_filled_in(capped):
    task = f'credit = "{"{a}" * 100_000}"\neach = [{{ a = "{"a" * 100_000}" }}]{FILES}'
    assert_refused(capped("tasks list task.toml", {"task.toml": task}), "task.toml", "at most 2,000")


def lemmas(count):
    return ["".join(letters) + "o" for letters in islice(product("bdklmnprst", "aeiou", repeat=3), count)]


def test_ten_times_the_largest_shared_task_is_split_learnt_predicted_and_scored(capped):
    rows = "".join(f"{lemma}\t{lemma}{'s' * n}\tN;{n}\n" for lemma in lemmas(25_000) for n in range(4))
    assert capped("tasks new rows.tsv -o big", {"rows.tsv": rows}).returncode == 0
    assert "1 of 1 run finished" in capped("run big --system affix").stdout
    assert capped("predict runs/big/affix/seed-1 rows.tsv -o out.tsv").returncode == 0
    assert "100000 of 100000" in capped("evaluate rows.tsv out.tsv").stdout.replace(",", "")
    assert "Forms: 100,000" in capped("check rows.tsv").stdout


def test_a_workbook_of_400_large_tables_is_checked(capped):
    header = ["lemma", *(f"slot;{n}" for n in range(60))]
    book = workbook([header, *([lemma, *(lemma + end for end in lemmas(60))] for lemma in lemmas(400))])
    assert "Forms: 24,000, lemmas: 400, slots: 60, faults: 0" in capped("check rows.xlsx", {"rows.xlsx": book}).stdout


def test_the_network_answers_for_the_longest_word(capped):
    stem = "bant" * 62
    done = capped("predict spa rows.tsv", {"rows.tsv": f"{stem}ar\t\tV;IND;PRS;1;SG\n"}, 3 * CAP)
    assert done.stdout.split("\t")[1] == f"{stem}o", done.stderr[-2000:]
