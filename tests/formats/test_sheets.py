import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.checks.entries import locate
from reinflect.checks.faults import check_files
from reinflect.core.errors import ReinflectError
from reinflect.evaluation.scoring import evaluate
from reinflect.formats.reading import read, read_sheet, read_words

BODY = "cantar,canto,cantas,canté\ncomer,,comes / comés,comí\nnevar,-,–,nevé\n"
WIDE = "lemma,V;PRS;1,V;PRS;2,V;PST;1\n" + BODY
ROWS = [
    ("cantar", "canto", "V;PRS;1"),
    ("cantar", "cantas", "V;PRS;2"),
    ("cantar", "canté", "V;PST;1"),
    ("comer", "comes", "V;PRS;2"),
    ("comer", "comés", "V;PRS;2"),
    ("comer", "comí", "V;PST;1"),
    ("nevar", "nevé", "V;PST;1"),
]
LONG = "".join(",".join(row) + "\n" for row in ROWS)


SHAPES = [
    WIDE,
    LONG,
    "Lemma,Form,Tags\n" + LONG,
    "Spanish verbs,,,\n,,,\n" + WIDE,
    "Collected:,May\n" + WIDE,
    "LEMMA ,v;prs;1,v;prs;2,v;pst;1\n" + BODY,
    "".join(f",{line.replace(',', ',,')},\n,,,\n" for line in WIDE.splitlines()),
    "lemma,V;PRS,,V;PST\n,1,2,1\n" + BODY,
    ",V;PRS,,V;PST\nlemma,1,2,1\n" + BODY,
    "lemma,V;PRS,V;PRS,V;PST\nlemma,1,2,1\n" + BODY,
    WIDE.replace("comer", WIDE.splitlines()[0] + "\ncomer"),
    "".join(f"{gloss},{line}\n" for gloss, line in zip(["Gloss", "sing", "eat", ""], WIDE.splitlines(), strict=True)),
]


@pytest.mark.parametrize("text", SHAPES)
def test_shapes_of_sheets(csv, xlsx, text):
    assert read(csv(text)) == ROWS
    assert read(xlsx(Sheet1=text)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + WIDE.replace("\n", "\r\n"),
        WIDE.replace(",", "\t"),
        WIDE.replace(",", ", "),
        'lemma;"V;PRS;1";"V;PRS;2";"V;PST;1"\n' + BODY.replace(",", ";"),
        'sep=;\nlemma; "V;PRS;1"; "V;PRS;2"; "V;PST;1"\n' + BODY.replace(",", ";"),
        "".join(f'{lemma};{form};"{tags}"\n' for lemma, form, tags in ROWS),
        WIDE.replace("comes / comés", '"comes\ncomés"'),
    ],
)
def test_dialects(csv, text):
    assert read(csv(text)) == ROWS


def test_either_variant_is_right_and_the_two_glued_are_not(csv):
    gold = csv("lemma,V;2;SG\ncomer,comes / comés\n")
    scores = [evaluate(gold, csv(f"comer,{form},V;2;SG", "guess.csv")) for form in ("comes", "comés", "comescomés")]
    assert [score["form_accuracy"] for score in scores] == [100, 100, 0]


def test_blank_dash_and_question_mark(csv):
    cells = read_sheet(csv("lemma,a,b,c,d\ntaka,,—,?,takan\n")).cells
    assert [cell.state for cell in cells] == ["blank", "absent", "blank", "given"]


def test_other_scripts_and_tone_marks(csv):
    rows = [("כתב", "כתבתי"), ("كَتَبَ", "كَتَبْتُ"), ("ɔ̀kɔ́", "ɔ̀kɔ̂ː"), ("ma55", "ma55ti21"), ("食べる", "食べた")]
    text = "lemma,過去\n" + "".join(f"{lemma},{form}\n" for lemma, form in rows)
    assert read(csv(text)) == [(*row, "過去") for row in rows]


def test_a_column_unlike_forms_is_set_aside_aloud_unless_declared(csv, caplog):
    text = "lemma,French,past\nwalk,marcher,walked\ngo,aller,went\nsing,chanter,sang\ntalk,parler,talked\n"
    assert {row.tags for row in read(csv(text))} == {"past"}
    assert "column B (French) does not look like forms" in caplog.text
    assert {row.tags for row in read(csv(text.replace("French", "French;")))} == {"French", "past"}


def test_a_sheet_or_a_column_names_the_part_of_speech(csv, xlsx, caplog):
    book = xlsx(Notes="Recorded in May", Nouns="lemma,plural\ncat,cats", Verbs="lemma,plural\nwalk,walk")
    assert read(book) == [("cat", "cats", "Nouns;plural"), ("walk", "walk", "Verbs;plural")]
    assert "'Notes' has no column headed 'lemma'" in caplog.text
    assert read(csv("lemma,POS,PL\ncat,N,cats\n")) == [("cat", "cats", "N;PL")]


def test_merged_cells(xlsx):
    text = "Verbs\nlemma,past,,participle\n,sg,pl,\nStrong verbs\nsing,sang,,sung"
    assert read(xlsx(["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:D4", "B5:C5"], Sheet1=text)) == [
        ("sing", "sang", "past;sg"),
        ("sing", "sang", "past;pl"),
        ("sing", "sung", "participle"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("lemma", "verb"), "no column is headed 'lemma'"),
        ("verb,V;SG,V;PL\ngo,goes,go\nbe,is,are\n", "no column is headed 'lemma'"),
        (WIDE.replace("cantar", ""), "A2: the lemma is missing"),
        (WIDE.replace("V;PST;1", "V;1;PRS"), "D1: the label 'V;1;PRS' is also that of B1"),
        (WIDE.replace("comí", '"comí'), r"csv:3: .*quote"),
        ("lemma;form;tags\ngato;gatos;N;PL\n", "A2: .*quotes around tags"),
        (WIDE.splitlines()[0], "has no rows"),
    ],
)
def test_faults_are_located(csv, text, message):
    with pytest.raises(ReinflectError, match=message):
        read(csv(text))


def test_converted_cells_are_reported_by_address(csv, xlsx, caplog):
    book = xlsx(A=[["lemma", "N;PL", "id"], ["mar", datetime.date(2020, 3, 1), 1], [False, 12, 2], ["a", "=ka", 3]])
    with pytest.raises(ReinflectError, match=r"A!B2 \(date.*A!A3 \(boolean.*A!B3 \(number: 12\), A!B4 \(formula"):
        read(book)
    assert read(csv("lemma,N;PL\nfalso,FALSE\nmar,01-Mar\nka3,13\n")) == [("ka3", "13", "N;PL")]
    assert "B2 (boolean: FALSE), B3 (date: 01-Mar)" in caplog.text


PIECES = ["lemma", "form", "tags", "N;PL", "pos=N", "cat", "é", "-", "/", '"', " ", "1", "sep=", "\ufeff", "(", "#"]
CELLS = st.lists(st.sampled_from([*PIECES, ",", ";", "\t", "\r"]), max_size=2).map("".join)
TABLES = st.lists(st.lists(CELLS, max_size=6), max_size=5)


@settings(max_examples=300)
@given(TABLES, st.sampled_from("\t,;"), st.sampled_from(["any.tsv", "any.csv"]), st.binary(max_size=1))
def test_any_file_gives_rows_or_an_error_that_names_it(tmp_path_factory, table, delimiter, name, tail):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes("\n".join(map(delimiter.join, table)).encode() + tail)
    for reader in (read, read_words, lambda path: read_sheet(path).rows()):
        try:
            assert all(row.lemma for row in reader(path))
            check_files([locate(path)])
        except ReinflectError as error:
            assert name in str(error)
