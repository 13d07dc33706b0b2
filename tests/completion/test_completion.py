import unicodedata
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from reinflect.formats.reading import read, read_sheet

EXAMPLE = Path(__file__).parents[2] / "docs/examples/verbs.csv"
STEMS = ["cant", "bail", "habl", "mir", "tom", "lav", "pas", "llev"]
SHEET = (
    "\ufeffMy verbs;;;\r\nLemma;gloss;yo;ayer\r\n"
    + "".join(f"{stem}ar;;{stem}o;{stem}é\r\n" for stem in STEMS)
    + 'nevar;"snow; sleet";-;\r\n;;;\r\ncenar;dine;;cené / cenè \r\n'
)
FILLED = SHEET.replace("-;\r", "-;nevé\r").replace("dine;;", "dine;ceno;")


@pytest.fixture(autouse=True)
def _sheet(tmp_path):
    (tmp_path / "in.csv").write_bytes(SHEET.encode())


def states(path):
    sheet = read_sheet(path)
    return {sheet.address(cell).split("!")[-1]: cell.state for cell in sheet.cells if cell.state != "given"}


@pytest.mark.parametrize("spelling", ["NFC", "NFD"])
def test_only_the_blanks_change_and_in_the_sheet_s_spelling(complete, spelling):
    Path("in.csv").write_bytes(unicodedata.normalize(spelling, SHEET).encode())
    status, out, _ = complete("in.csv", "out.csv")
    assert status == 0
    lines = zip(Path("out.csv").read_bytes().decode().split("\n"), FILLED.split("\n"), strict=True)
    assert all(line.startswith(unicodedata.normalize(spelling, wanted.rstrip("\r"))) for line, wanted in lines)
    assert out.startswith("Read in.csv as") and "Filled 2 blanks from 17 given cells" in out
    assert "D11  nevar, ayer: nevé" in out


def test_the_side_file_tells_guesses_from_confirmed_and_corrected_cells(complete):
    complete("in.csv", "out.csv")
    assert states("out.csv") == {"C11": "absent", "D11": "guessed", "C13": "guessed"}
    assert read("out.csv", attested=True) == read("in.csv")
    assert "Filled 2 blanks from 17" in complete("out.csv", "again.csv").out
    side = Path("out.guesses.csv")
    side.write_bytes(side.read_bytes().replace(b"ceno;;", b"ceno;yes;"))
    Path("out.csv").write_bytes(Path("out.csv").read_bytes().replace(";nevé;".encode(), ";nevó;".encode()))
    assert states("out.csv") == {"C11": "absent"}


def test_a_workbook_marks_guesses_until_they_are_confirmed_or_corrected(complete):
    complete("in.csv", "first.xlsx")
    book = openpyxl.load_workbook("first.xlsx")
    sheet = book.active
    assert (sheet["D11"].value, sheet["D11"].fill.fill_type, sheet["D10"].fill.fill_type) == ("nevé", "solid", None)
    assert "reinflect guess: nevé" in sheet["D11"].comment.text
    assert states("first.xlsx") == {"C11": "absent", "D11": "guessed", "C13": "guessed"}

    sheet["D11"], sheet["C13"].fill = "nevó", PatternFill()
    sheet["C3"], sheet["C3"].comment = None, Comment("Ask Ana", "me")
    sheet["B3"] = "=1+1"
    book.save("edited.xlsx")
    assert states("edited.xlsx") == {"C11": "absent", "C3": "blank"}
    complete("edited.xlsx", "second.xlsx")
    sheet = openpyxl.load_workbook("second.xlsx").active
    assert (sheet["D11"].value, sheet["D11"].comment, sheet["D11"].fill.fill_type) == ("nevó", None, None)
    assert sheet["C3"].comment.text.startswith("Ask Ana\nreinflect guess: canto")
    assert sheet["B3"].data_type == "f"


def test_a_guess_that_looks_like_a_formula_stays_text(complete):
    Path("in.csv").write_text("lemma,clitic;\n" + "".join(f"{stem},'={stem}\n" for stem in STEMS) + "nev,\n")
    complete("in.csv", "out.csv")
    complete("in.csv", "out.xlsx")
    assert "\nnev,'=nev," in Path("out.csv").read_text()
    assert ",'=nev," in Path("out.guesses.csv").read_text()
    assert openpyxl.load_workbook("out.xlsx").active["B10"].data_type == "s"
    assert read("out.csv")[-1] == read("out.xlsx")[-1] == ("nev", "=nev", "clitic")


def test_tab_separated_rows_stay_literal(complete):
    text = 'a\tas\tN;PL\n"b\t"bs\tN;PL\n\nc\t{}\tN;PL\n'
    Path("in.tsv").write_text(text.format(""))
    complete("in.tsv", "out.tsv")
    assert Path("out.tsv").read_text() == text.format("cs")
    assert states("out.tsv") == {"B4": "guessed"}


def test_a_slot_without_examples_is_asked_about_and_not_guessed(complete):
    Path("in.csv").write_bytes(SHEET.replace("ayer", "ayer;mañana").encode())
    out = complete("in.csv", "out.csv").out
    assert "10 blanks stay empty" in out and "speaker:\n  E3   cantar, mañana: no example" in out
    assert "mañana" not in {row.tags for row in read("out.csv")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["./in.csv", "--force"], "would replace the input"),
        (["."], "name of a file"),
        (["notes.csv"], "--force"),
        (["notes.csv", "--force", "--words", "notes.csv"], "would replace the input"),
        (["out.csv", "--set", "steps=1", "--set", "steps=2"], "steps"),
    ],
)
def test_what_would_lose_work_or_a_setting_is_refused(complete, options, message):
    Path("notes.csv").write_text("mine")
    status, _, err = complete("in.csv", *options)
    assert status == 2 and message in err
    assert (Path("in.csv").read_bytes().decode(), Path("notes.csv").read_text()) == (SHEET, "mine")


def test_an_answer_typed_into_the_output_is_replaced_only_by_force(complete):
    assert complete("in.csv", "out.xlsx").status == complete("in.csv", "out.xlsx").status == 0
    book = openpyxl.load_workbook("out.xlsx")
    book.active["D11"] = "nevó"
    book.save("out.xlsx")
    assert complete("in.csv", "out.xlsx").status == 2
    assert ("nevar", "nevó", "ayer") in read("out.xlsx")
    assert complete("in.csv", "out.xlsx", "--force").status == 0
    assert ("nevar", "nevé", "ayer") in read("out.xlsx")


def test_a_guess_names_the_words_that_it_follows(complete):
    complete("in.csv", "out.xlsx")
    complete("in.csv", "out.csv")
    reason = "like llevar → llevé, lavar → lavé"
    assert reason in openpyxl.load_workbook("out.xlsx").active["D11"].comment.text
    assert reason in Path("out.guesses.csv").read_text("utf-8-sig")


@pytest.mark.slow
def test_the_network_fills_the_example(cli, tmp_path):
    assert cli("complete", EXAMPLE, "-o", tmp_path / "out.xlsx", "--effort", "quick").status == 0
    filled = set(read(tmp_path / "out.xlsx"))
    assert len(filled) == 40 * 7 - 4 + 2
    assert {("cantare", "canto", "pres;1sg"), ("capire", "capiscono", "pres;3pl")} <= filled
