import random
import unicodedata
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from reinflect.baselines.affix import Affix
from reinflect.checks.entries import locate
from reinflect.completion.asking import worth_asking
from reinflect.completion.blanks import complete_rows
from reinflect.completion.folds import estimate, plan_folds
from reinflect.completion.typos import unlikely_forms
from reinflect.core.rows import Row
from reinflect.core.tables import by_item, item
from reinflect.formats.reading import read, read_sheet
from reinflect.system import Guess, Options

EXAMPLE = Path(__file__).parents[2] / "docs/examples/verbs.csv"
STEMS = ["cant", "bail", "habl", "mir", "tom", "lav", "pas", "llev"]
SHEET = (
    "\ufeffMy verbs;;;\r\nLemma;gloss;yo;ayer\r\n"
    + "".join(f"{stem}ar;;{stem}o;{stem}é\r\n" for stem in STEMS)
    + 'nevar;"snow; sleet";-;\r\n;;;\r\ncenar;dine;;cené / cenè \r\n'
)
FILLED = SHEET.replace("-;\r", "-;nevé\r").replace("dine;;", "dine;ceno;")


@pytest.fixture
def complete(cli, tmp_path, monkeypatch):
    """The command, with the affix rules in place of the network, in a folder that holds `in.csv`."""
    monkeypatch.setattr("reinflect.cli.commands.complete.find_system", lambda name: Affix)
    monkeypatch.setattr("reinflect.completion.folds.NETWORK_SETTINGS", {})
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_bytes(SHEET.encode())
    return lambda source, output, *options: cli("complete", source, "-o", output, *options)


def states(path):
    sheet = read_sheet(path)
    return {sheet.address(cell).split("!")[-1]: cell.state for cell in sheet.cells if cell.state != "given"}


@pytest.mark.parametrize("spelling", ["NFC", "NFD"])
def test_only_the_blanks_change_and_in_the_sheet_s_spelling(complete, spelling):
    Path("in.csv").write_bytes(unicodedata.normalize(spelling, SHEET).encode())
    status, out, _ = complete("in.csv", "out.csv")
    assert status == 0
    assert Path("out.csv").read_bytes().decode() == unicodedata.normalize(spelling, FILLED)
    assert "Filled 2 blanks from 17 given cells" in out and "Expect 100.0%" in out
    assert "D11  nevar, ayer: nevé" in out


def test_the_side_file_tells_guesses_from_confirmed_and_corrected_cells(complete):
    complete("in.csv", "out.csv")
    assert states("out.csv") == {"C11": "absent", "D11": "guessed", "C13": "guessed"}
    assert read("out.csv", attested=True) == read("in.csv")
    assert "Filled 2 blanks from 17" in complete("out.csv", "again.csv").out
    side = Path("out.guesses.csv")
    side.write_bytes(side.read_bytes().replace(b"ceno;;", b"ceno;yes;"))
    Path("out.csv").write_bytes(FILLED.replace("nevé", "nevó").encode())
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
    assert Path("out.csv").read_text().endswith("nev,'=nev\n")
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
    ("output", "message"), [("./in.csv", "would replace the input"), (".", "name of a file"), ("in.tsv", "replace")]
)
def test_outputs_that_would_lose_work_are_refused(complete, output, message):
    Path("in.guesses.csv").write_text("cell,lemma,tags,guess,confirmed\n")
    status, _, err = complete("in.csv", output)
    assert status == 2 and message in err
    assert Path("in.csv").read_bytes().decode() == SHEET


def test_a_hidden_cell_is_in_neither_training_nor_evidence():
    class Cheat:
        """Right only about cells that it has been shown."""

        @classmethod
        def fit(cls, data, options):
            model = cls()
            model.rows = list(data.train)
            return model

        def predict(self, rows, known=(), nbest=1):
            shown = {item(row): row.form for row in [*self.rows, *known]}
            return [[Guess(shown.get(item(row), "?"), 1.0)] for row in rows]

    blanks = [cell.query() for cell in read_sheet(EXAMPLE).cells if cell.state == "blank"]
    expected = complete_rows(read(EXAMPLE), blanks, Cheat, Options()).expected
    assert (expected.accuracy, expected.low) == (0, 0) and expected.cells > 80


def grid(tables, slots):
    return [Row(f"w{table}", "x", f"S{slot}") for table in tables for slot in slots]


def test_an_interrupt_ends_the_other_trainings():
    finished = []

    class Long:
        @classmethod
        def fit(cls, data, options):
            if options.seed == 1:
                raise KeyboardInterrupt
            for step in range(2_000_000):
                options.progress("Training", step, 2_000_000)
            finished.append(options.seed)

    with pytest.raises(KeyboardInterrupt):
        complete_rows(grid(range(6), [0]), grid([6], [0]), Long, Options())
    assert finished == []


def test_hidden_cells_have_as_little_evidence_as_the_blanks():
    given = by_item(grid(range(12), range(10)) + grid(range(12, 24), [0]))
    for fold in plan_folds(given, list(by_item(grid(range(12, 24), range(1, 10)))), 6, 1):
        left = Counter(lemma for lemma, _ in given.keys() - fold.hidden)
        assert max(left[lemma] for lemma, _ in fold.hidden) == 1


def test_the_interval_widens_when_errors_cluster_by_table():
    given, blanks = by_item(grid(range(20), range(20))), list(by_item(grid(range(20), range(20, 30))))
    spread = estimate({cell: index % 10 > 0 for index, cell in enumerate(given)}, given, blanks)
    clustered = estimate({cell: index >= 40 for index, cell in enumerate(given)}, given, blanks)
    assert spread.accuracy == pytest.approx(0.9) == clustered.accuracy
    assert clustered.low < spread.low - 0.1 < 0.9 < spread.high < clustered.high


def test_the_interval_holds_the_accuracy_on_simulated_sheets():
    rng, rows, held = random.Random(1), grid(range(40), range(12)), 0
    for _ in range(100):
        chance = {f"w{table}": 0.5 if rng.random() < 0.15 else 0.98 for table in range(40)}
        rng.shuffle(rows)
        right = {item(row): rng.random() < chance[row.lemma] for row in rows}
        given, blanks = by_item(rows[:320]), list(by_item(rows[320:]))
        found = estimate({cell: right[cell] for cell in list(given)[:210]}, given, blanks)
        held += found.low <= sum(right[cell] for cell in blanks) / len(blanks) <= found.high
        assert found.high - found.low < 0.35
    assert held >= 95


def test_questions_go_to_doubtful_tables_and_spread_over_them():
    sure = {"w0": 0.5, "w1": 0.6, "w2": 0.99}
    confidence = {item(row): sure[row.lemma] for row in grid(range(3), range(5))} | {("lone", frozenset()): 0.4}
    assert [lemma for lemma, _ in worth_asking(confidence, 3)] == ["w0", "w1", "lone"]


def test_a_typo_is_the_least_likely_form(tmp_path):
    (tmp_path / "in.csv").write_bytes(SHEET.replace("hablo", "hbalo").replace(" / cenè", "").encode())
    first = unlikely_forms(locate(tmp_path / "in.csv").entries, Affix, Options())[0]
    assert first.place.endswith("in.csv:C5") and first.message.endswith("expected hablo")


@pytest.mark.slow
def test_the_network_fills_the_example(cli, tmp_path):
    assert cli("complete", EXAMPLE, "-o", tmp_path / "out.xlsx", "--effort", "quick").status == 0
    filled = set(read(tmp_path / "out.xlsx"))
    assert len(filled) == 40 * 7 - 4 + 2
    assert {("cantare", "canto", "pres;1sg"), ("capire", "capiscono", "pres;3pl")} <= filled
