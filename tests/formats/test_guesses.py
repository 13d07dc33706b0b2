"""A cell is attested only if a person gave or confirmed it, whatever else they do to the sheet."""

import csv
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.styles import Color, PatternFill

from reinflect.core.errors import ReinflectError
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.reading import read, read_sheet
from reinflect.formats.side_file import side_path

STORED = Path(__file__).parent / "stored"
# The first and third person are spelt alike, and `tu` is two words.
SHEET = [
    ["lemma", "class", "1sg", "2sg", "3sg"],
    ["nori", "A", "", "noris", "noria"],
    ["guki", "", "gukia", "", ""],
    ["tu", "A", "tua", "tus", "tua"],
    ["tu", "B", "", "", "tua"],
    ["laraku", "B", "larakua", "larakus", ""],
]


def guess(cell):
    return "A" if cell.tags == "class" else cell.lemma + ("s" if "2sg" in cell.tags else "a")


def complete(source, output, force=False):
    sheet = read_sheet(source)
    blanks = [cell for cell in [*sheet.cells, *sheet.evidence] if cell.state in ("blank", "guessed")]
    fillings = {cell: Filling(guess(cell), 0.8, "other (5%)", "like tu → tua", found=True) for cell in blanks}
    write_sheet(sheet, output, fillings, marks=True, force=force)


def guessed(path):
    sheet = read_sheet(path)
    cells = [*sheet.cells, *sheet.evidence]
    return {sheet.address(cell).rpartition("!")[2] for cell in cells if cell.state == "guessed"}


def load(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def save(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("in.csv", SHEET)


GUESSES = {"C2", "B3", "D3", "E3", "C5", "D5", "E6"}


def test_a_row_records_its_guesses_and_the_given_cells_spelt_alike(folder):
    complete("in.csv", "out.csv")
    assert [row[-1] for row in load("out.csv")[:2]] == [
        "# reinflect guesses",
        "guessed for nori: 1sg = noria | given 3sg = noria",
    ]
    assert load("out.guesses.csv")[1] == [
        *("C2", "nori", "1sg", "noria", "", "80%", "other (5%)", "like tu → tua", "found in your texts")
    ]
    Path("out.csv").rename("renamed.csv")
    assert guessed("renamed.csv") == GUESSES


@pytest.mark.parametrize("remark", ["wrong", "non", "maybe", "x", "yes?", "1", "Yes", " y "])
def test_only_a_plain_yes_confirms_and_other_remarks_are_kept(folder, remark):
    complete("in.csv", "out.csv")
    listed = load("out.guesses.csv")
    listed[1][4] = remark
    save("out.guesses.csv", listed)
    is_yes = remark in ("Yes", " y ")
    assert guessed("out.csv") == GUESSES - ({"C2"} if is_yes else set())
    complete("out.csv", "again.csv")
    assert load("again.guesses.csv")[1][::4][:2] == (["B3", ""] if is_yes else ["C2", remark])


def test_a_list_keeps_the_encoding_of_its_sheet(folder):
    Path("in.csv").write_bytes("lemma,1sg\nné,\n".encode("cp1252"))
    sheet = read_sheet("in.csv", "cp1252")
    write_sheet(sheet, "out.csv", {sheet.cells[0]: Filling("néa", 0.5, reason="like tu → tua")})
    assert "néa,,50%,,like tu -> tua" in Path("out.guesses.csv").read_text("cp1252")


def test_tab_separated_rows_get_a_record_only_under_a_header(folder):
    for header, width in [("", 3), ("lemma\tform\ttags\n", 4)]:
        Path("in.tsv").write_text(f"{header}nori\t\tV;1\n")
        complete("in.tsv", "out.tsv")
        assert Path("out.tsv").read_text().splitlines()[-1].count("\t") + 1 == width
        assert read("out.tsv", attested=True) == []


def test_non_breaking_spaces_do_not_hide_the_record(folder):
    complete("in.csv", "out.csv")
    save("pasted.csv", [[text.replace(" ", "\xa0") for text in row] for row in load("out.csv")])
    assert guessed("pasted.csv") == GUESSES


def test_each_format_has_its_own_list(folder):
    complete("in.csv", "f.csv")
    save("other.csv", [["lemma", "1sg"], ["pika", ""]])
    complete("other.csv", "f.tsv")
    save("f.csv", [row[:-1] for row in load("f.csv")])
    assert (guessed("f.csv"), guessed("f.tsv")) == (GUESSES, {"B2"})


def test_deleting_a_column_does_not_make_its_twin_a_guess(folder):
    complete("in.csv", "out.csv")
    save("out.csv", [[*row[:2], *row[3:]] for row in load("out.csv")])
    assert guessed("out.csv") == {"B3", "C3", "D3", "C5", "D6"}


def test_rows_sorted_without_their_record_are_found_by_name(folder):
    complete("in.csv", "out.csv")
    rows = load("out.csv")
    rows[1][:-1], rows[2][:-1] = rows[2][:-1], rows[1][:-1]
    save("moved.csv", rows)
    assert guessed("moved.csv") == {"C3", "B2", "D2", "E2", "C5", "D5", "E6"}


def test_swapped_headers_stop_with_what_to_do(folder):
    complete("in.csv", "out.csv")
    rows = load("out.csv")
    rows[0][2:4] = "2sg", "1sg"
    save("out.csv", rows)
    with pytest.raises(ReinflectError, match=r"out\.csv:C2: .* no longer agree\. out\.csv:F2 .* empty the cell"):
        read("out.csv")


def test_the_record_goes_with_the_last_guess(folder):
    save("in.csv", [["lemma", "1sg"], ["nori", ""]])
    complete("in.csv", "out.csv")
    Path("out.csv").write_text(Path("out.csv").read_text().replace("noria,", "norio,"))
    complete("out.csv", "last.csv")
    assert load("last.csv") == [["lemma", "1sg"], ["nori", "norio"]]


def test_a_long_record_runs_over_several_cells(folder):
    lemmas = [f"{'nori' * 20}{number}" for number in range(400)]
    save("in.csv", [["lemma", *lemmas], ["1sg"], ["2sg", *(f"{lemma}s" for lemma in lemmas)]])
    complete("in.csv", "out.csv")
    Path("out.guesses.csv").unlink()
    assert len(guessed("out.csv")) == 400 and max(map(len, load("out.csv")[1])) < 32_767


def test_what_people_add_to_a_guess_in_a_workbook_is_kept(folder):
    complete("in.csv", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    cell = book.active["C2"]
    assert cell.comment.text == (
        "reinflect guess: noria\n80% sure\nor other (5%)\nwhy: like tu → tua\nfound in your texts\n"
        "To confirm it, clear the cell's colour."
    )
    cell.fill, cell.comment = PatternFill("solid", fgColor="FFFF0000"), Comment(f"{cell.comment.text}\nAsk Ana", "me")
    book.save("out.xlsx")
    complete("out.xlsx", "again.xlsx")
    cell = openpyxl.load_workbook("again.xlsx").active["C2"]
    assert cell.fill.fgColor.rgb == "FFFF0000" and cell.comment.text.startswith("Ask Ana\nreinflect guess: noria")
    assert guessed("again.xlsx") == GUESSES


@pytest.mark.parametrize("flag", [Color("FFFF0000"), Color(theme=5)])
def test_a_flagged_guess_stays_one_in_another_kind_of_workbook(folder, flag):
    complete("in.csv", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["C2"].fill = PatternFill("solid", fgColor=flag)
    book.save("out.xlsx")
    complete("out.xlsx", "again.ods")
    assert guessed("again.ods") == GUESSES


def test_what_was_confirmed_by_colour_stays_so_in_the_csv_file_of_that_name(folder):
    complete("in.csv", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["C2"].fill = PatternFill()
    book.save("out.xlsx")
    header, *rows = book.active.values
    save("out.csv", [header, *rows[1:], rows[0]])
    assert guessed("out.csv") == {"B2", "D2", "E2", "C4", "D4", "E5"}


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods", "libreoffice.csv"])
def test_a_sheet_that_was_edited_in_libreoffice(name):
    """Of five guesses, one was typed over, one uncoloured, one lost its comment and one was painted red."""
    sheet = read_sheet(STORED / name)
    assert {cell.forms[0] for cell in sheet.cells if cell.state == "guessed"} == {"larakua", "tus"}
    assert {"norio", "gukis", "gukia"} <= {row.form for row in sheet.rows(attested=True)}


def test_a_workbook_without_a_record_that_was_saved_as_csv_is_refused(folder):
    shutil.copy(STORED / "0.2.0.xlsx", "old.xlsx")
    rows = [list(row) for row in openpyxl.load_workbook("old.xlsx").active.values]
    save("old.csv", rows)
    with pytest.raises(ReinflectError, match=r"old\.csv holds the guesses of old\.xlsx"):
        read("old.csv")
    rows[1][1] = rows[2][2] = ""  # the sheet from which it was completed
    save("old.csv", rows)
    assert guessed("old.csv") == set()


def test_a_file_renamed_without_its_list_is_refused(folder):
    Path("in.tsv").write_text("guki\tgukia\tV;1\nnori\t\tV;1\n")
    complete("in.tsv", "out.tsv")
    Path("out.tsv").rename("final.tsv")
    with pytest.raises(ReinflectError, match=r"out\.guesses\.tsv lists\. Rename that list to final\.guesses\.tsv"):
        read("final.tsv")
    Path("out.guesses.tsv").rename("final.guesses.tsv")
    assert read("final.tsv", attested=True) == read("in.tsv", attested=True)


def test_text_that_moved_away_from_its_comments_is_not_confirmed(folder):
    complete("in.csv", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    for upper, lower in zip(book.active[2], book.active[6], strict=True):
        upper.value, lower.value = lower.value, upper.value
    book.save("out.xlsx")
    assert guessed("out.xlsx") == GUESSES - {"C2", "E6"} | {"C6", "E2"}


@pytest.mark.parametrize("name", ["0.2.0.csv", "0.2.0.xlsx", "0.2.0-tabs.tsv", "0.3.0.csv", "0.3.0.xlsx", "0.3.0.ods"])
def test_sheets_completed_by_each_version_keep_their_meaning(name):
    assert guessed(STORED / name) == {"B2", "C3"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2sg", "pres;2sg", {"B2", "C3"}),
        ("nori,", "norri,", {"B2", "C3"}),
        ("nori,", "pika,pikaa,pikas,pikaa\nnori,", {"B3", "C4"}),
        ("nori,noria", "nori,norio", {"C3"}),
        ("nori,", "pika,pikaa,pikas,pikaa\nnorri,", None),
    ],
)
def test_a_sheet_that_has_only_a_list_is_followed_or_refused(folder, old, new, expected):
    shutil.copy(STORED / "0.2.0.guesses.csv", "old.guesses.csv")
    Path("old.csv").write_text((STORED / "0.2.0.csv").read_text().replace(old, new))
    if expected:
        assert guessed("old.csv") == expected
    else:
        with pytest.raises(ReinflectError, match=r"B3: .* no longer agree\. old\.guesses\.csv"):
            read("old.csv")


@dataclass
class Desk:
    """A person at work on a sheet, who knows which cells are guesses. Rows and columns count from 0."""

    folder: Path
    path: Path
    guesses: set = field(default_factory=set)
    rounds: int = 0

    def __post_init__(self):
        self.order = list(range(len(SHEET)))  # which row of the first sheet, or which new one, stands in each place
        self.texts = {(row, column): text for row, cells in enumerate(SHEET) for column, text in enumerate(cells)}
        self.cleared = set()  # confirmed by a mark that another format cannot hold

    def open(self):
        if self.path.suffix == ".xlsx":
            return openpyxl.load_workbook(self.path)
        book = openpyxl.Workbook()
        for row in load(self.path):
            book.active.append(row)
        return book

    def save(self, book):
        if self.path.suffix == ".xlsx":
            book.save(self.path)
        else:
            save(self.path, [[text or "" for text in row] for row in book.active.values])

    def complete(self, number):
        self.rounds += 1
        output = self.folder / f"round{self.rounds}.{'xlsx' if number % 2 else 'csv'}"
        complete(self.path, output)
        self.path, self.cleared = output, set()
        self.guesses |= {place for place, text in self.texts.items() if not text}
        self.listed = [None, *sorted(self.guesses, key=lambda place: (self.order.index(place[0]), place[1]))]

    def repeat(self, number):
        """Complete the first sheet to the present file again: that must be refused, or lose nothing."""
        if self.rounds:
            self.type(number)
            with pytest.raises(ReinflectError, match="--force"):
                complete(self.folder / "in.csv", self.path)

    def put(self, row, column, text):
        book = self.open()
        book.active.cell(self.order.index(row) + 1, column + 1).value = self.texts[row, column] = text
        self.guesses.discard((row, column))
        self.cleared.discard((row, column))
        self.save(book)

    def type(self, number):
        row, column = self.order[1 + number % (len(self.order) - 1)], 2 + number % 3
        self.put(row, column, f"{self.texts[row, 0]}{self.texts[row, column][-3:]}ke")

    def rename(self, number):
        self.put(0, 2 + number % 3, f"{self.texts[0, 2 + number % 3]};t{len(self.texts[0, 2 + number % 3])}")

    def correct(self, number):
        row = self.order[1 + number % (len(self.order) - 1)]
        self.put(row, 0, self.texts[row, 0] + "h")

    def sort(self, number):
        book, other = self.open(), 2 + number % (len(self.order) - 2)
        for upper, lower in zip(book.active[2], book.active[other + 1], strict=True):
            for name in ("value", "comment", "_style"):
                first, second = getattr(upper, name), getattr(lower, name)
                setattr(upper, name, second)
                setattr(lower, name, first)
        self.order[1], self.order[other] = self.order[other], self.order[1]
        self.save(book)

    def insert(self, number):
        book, row, place = self.open(), len(self.order), 1 + number % (len(self.order) - 1)
        book.active.insert_rows(place + 1)
        self.order.insert(place, row)
        self.save(book)
        for column, text in enumerate([f"pika{'k' * row}", "B", f"pika{'k' * row}a", "", ""]):
            self.put(row, column, text)

    def a_guess(self, number):
        row, column = sorted(self.guesses)[number % len(self.guesses)]
        book = self.open()
        return (row, column), book, book.active.cell(self.order.index(row) + 1, column + 1)

    def recolour(self, number):
        if self.guesses:
            _, book, cell = self.a_guess(number)
            cell.fill = PatternFill("solid", fgColor="FFFF0000")
            self.save(book)

    def confirm(self, number):
        if not self.guesses:
            return
        place, book, cell = self.a_guess(number)
        if cell.comment and number % 2:
            cell.fill = PatternFill()
        elif cell.comment and cell.fill.fgColor.rgb != "FFFF0000":
            cell.comment = None
        elif self.path.suffix == ".csv" and side_path(self.path).exists() and place in self.listed:
            listed = load(side_path(self.path))
            listed[self.listed.index(place)][4] = "yes"
            save(side_path(self.path), listed)
        else:
            return
        self.texts[place] = cell.value
        self.guesses.remove(place)
        self.cleared.add(place)
        self.save(book)

    def convert(self, _):
        """Save under another name in the other format, which leaves behind colours, comments and the list."""
        rows = [[text or "" for text in row] for row in self.open().active.values]
        self.path = self.folder / f"{self.path.stem}-as.{'csv' if self.path.suffix == '.xlsx' else 'xlsx'}"
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        self.save(book)
        self.guesses |= self.cleared
        self.texts |= dict.fromkeys(self.cleared, "")
        self.cleared = set()

    def check(self):
        sheet = read_sheet(self.path)
        cells = {(self.order[cell.row], cell.column): cell for cell in [*sheet.cells, *sheet.evidence]}
        assert {place for place, cell in cells.items() if cell.state == "guessed"} == self.guesses
        typed = {place: text for place, text in self.texts.items() if text and all(place)}
        assert {place: cell.forms[0] for place, cell in cells.items() if cell.state == "given"} == typed


ACTS = ["complete", "repeat", "type", "rename", "correct", "sort", "insert", "recolour", "confirm", "convert"]


@settings(max_examples=20, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.integers(0, 1), st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 59)), min_size=3, max_size=7))
def test_no_guess_is_attested_unless_confirmed_and_nothing_typed_is_gone(first, acts):
    with tempfile.TemporaryDirectory() as name:
        desk = Desk(Path(name), Path(name) / "in.csv")
        save(desk.path, SHEET)
        for act, number in [("complete", first), *acts, ("complete", first)]:
            getattr(desk, act)(number)
            try:
                desk.check()
            except ReinflectError as error:  # two slots spelt alike were renamed, and one of them typed over
                assert "no longer agree" in str(error) and sum(";" in text for text in desk.texts.values()) > 1
                break
