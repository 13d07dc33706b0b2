"""Each layout gives the rows of its tidy twin, and is filled in place."""

import csv as csv_module
import json

import pytest

from reinflect.core.errors import ReinflectError
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.reading import read, read_sheet

LEMMAS = ["laraku", "nori", "guki", "lolube"]
TENSES = {"PRS": "na", "PST": "li"}
NUMBERS = {"SG": "ni", "PL": "tu"}
SLOTS = [(tense, number) for tense in TENSES for number in NUMBERS]
BLANK = ("nori", "PST", "SG")


def form(lemma, tense, number):
    return "" if (lemma, tense, number) == BLANK else NUMBERS[number] + TENSES[tense] + lemma


def forms(lemma, *tenses):
    return [form(lemma, tense, number) for tense in tenses or TENSES for number in NUMBERS]


def across(tense, number):
    return [form(lemma, tense, number) for lemma in LEMMAS]


def block(lemma):
    return [[tense, *forms(lemma, tense)] for tense in TENSES]


def listed(lemma):
    return [[f"{tense};{number}", form(lemma, tense, number)] for tense, number in SLOTS]


def each(rows_of):
    return [row for lemma in LEMMAS for row in rows_of(lemma)]


LABELS = [f"{tense};{number}" for tense, number in SLOTS]
BODY = [[lemma, *forms(lemma)] for lemma in LEMMAS]
TURNED = [[label, *across(*slot)] for label, slot in zip(LABELS, SLOTS, strict=True)]
BY_TENSE = each(lambda lemma: [[lemma, *row] for row in block(lemma)])
LAYOUTS = {
    "wide": [["lemma", *LABELS], *BODY],
    "infinitive": [["Infinitive", *LABELS], *BODY],
    "row names": [["", *LABELS], *BODY],
    "groups above": [["", "PRS", "", "PST"], ["root", "SG", "PL", "SG", "PL"], *BODY],
    "captioned levels": [["tense", "PRS", "PRS", "PST", "PST"], ["lemma", "SG", "PL", "SG", "PL"], *BODY],
    "pandas": [["tense", "PRS", "PRS", "PST", "PST"], ["number", "SG", "PL", "SG", "PL"], ["lemma"], *BODY],
    "transposed": [["lemma", *LEMMAS], *TURNED],
    "transposed, no corner": [["", *LEMMAS], *TURNED],
    "transposed, glossed": [["gloss", "eat", "see", "run", "sit"], ["lemma", *LEMMAS], *TURNED],
    "transposed, two labels": [["tense", "number", *LEMMAS], *([*slot, *across(*slot)] for slot in SLOTS)],
    "row a tense": [["lemma", "tense", *NUMBERS], *BY_TENSE],
    "row a tense, any name": [["lemma", "wakati", *NUMBERS], *sorted(BY_TENSE, key=lambda row: row[1])],
    "lemma written once": [["lemma", "tense", *NUMBERS], *([row[0] * (row[1] == "PRS"), *row[1:]] for row in BY_TENSE)],
    "tense written once": [
        ["tense", "lemma", *NUMBERS],
        *([tense * (lemma == LEMMAS[0]), lemma, *forms(lemma, tense)] for tense in TENSES for lemma in LEMMAS),
    ],
    "long, a column a feature": [
        ["lemma", "tense", "number", "form"],
        *each(lambda lemma: [[lemma, *slot, form(lemma, *slot)] for slot in SLOTS]),
    ],
    "blocks": each(lambda lemma: [[lemma, *NUMBERS], *block(lemma), []]),
    "blocks with glossed heads": each(lambda lemma: [[f"{lemma} 'to see'", *NUMBERS], *block(lemma), []]),
    "blocks under glossed heads": each(lambda lemma: [[f"{lemma} (see)"], ["", *NUMBERS], *block(lemma), []]),
    "sections": [["lemma", *LABELS], ["a-verbs and i-verbs"], *BODY[:3], [], ["Others"], *BODY[3:], [], ["Source: me"]],
    "transposed, with groups": [
        ["", "kitenzi", *LEMMAS],
        *([tense * (number == "SG"), number, *across(tense, number)] for tense, number in SLOTS),
    ],
    "blocks without gaps": each(lambda lemma: [[lemma, *NUMBERS], *block(lemma)]),
    "blocks under their lemma": each(lambda lemma: [[lemma, "'gloss'"], ["", *NUMBERS], *block(lemma), []]),
    "blocks with captions": each(lambda lemma: [["lemma", lemma], ["tense", *NUMBERS], *block(lemma)]),
    "lists": each(lambda lemma: [[lemma], *listed(lemma)]),
    "lists with two labels": each(lambda lemma: [[lemma], *([*slot, form(lemma, *slot)] for slot in SLOTS)]),
    "transposed, with remarks": [["lemma", *LEMMAS, "Notes"], *([*row, "checked"] for row in TURNED)],
    "captioned lists": each(lambda lemma: [["lemma", lemma], *listed(lemma), []]),
    "blocks side by side": [
        [*left, "", *right]
        for pair in (LEMMAS[:2], LEMMAS[2:])
        for left, right in zip(*([[lemma, *NUMBERS], *block(lemma)] for lemma in pair), strict=True)
    ],
    "a table a tense": [
        row
        for tense in TENSES
        for row in [[tense], ["lemma", *NUMBERS], *([lemma, *forms(lemma, tense)] for lemma in LEMMAS), []]
    ],
    "stacked headers": [
        row
        for at, tense in enumerate(TENSES)
        for row in [["lemma", *LABELS[2 * at : 2 * at + 2]], *([lemma, *forms(lemma, tense)] for lemma in LEMMAS), []]
    ],
}
ROWS = {(lemma, form(lemma, *slot), ";".join(slot)) for lemma in LEMMAS for slot in SLOTS if form(lemma, *slot)}


def saved(path, rows, delimiter=","):
    with path.open("w", newline="") as file:
        csv_module.writer(file, delimiter=delimiter).writerows(rows)
    return path


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_the_rows_of_its_tidy_twin(tmp_path, xlsx, rows):
    untidy = [["My verbs"], [], *(["", *row] for row in rows), [], []]
    paths = [
        saved(tmp_path / "plain.csv", rows),
        saved(tmp_path / "tabs.tsv", rows, "\t"),
        saved(tmp_path / "untidy.csv", untidy, ";"),
        xlsx(Sheet1=untidy),
    ]
    for path in paths:
        sheet = read_sheet(path)
        assert set(read(path)) == ROWS, path.name
        assert len({(cell.lemma, cell.table) for cell in sheet.cells}) == len({cell.table for cell in sheet.cells}) == 4


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_is_filled_in_place(tmp_path, rows):
    sheet = read_sheet(saved(tmp_path / "in.csv", rows))
    [blank] = [cell for cell in sheet.cells if cell.state == "blank"]
    write_sheet(sheet, tmp_path / "out.csv", {blank: Filling("nilinori", 0.9)}, marks=True)
    (tmp_path / "out.guesses.csv").unlink()
    assert set(read(tmp_path / "out.csv")) == ROWS | {("nori", "nilinori", "PST;SG")}
    assert set(read(tmp_path / "out.csv", attested=True)) == ROWS
    written = csv_module.reader((tmp_path / "out.csv").read_text().splitlines())
    assert [
        [cell.replace("nilinori", "") for cell in new[: len(old)]] for old, new in zip(rows, written, strict=True)
    ] == rows


@pytest.mark.parametrize(
    "header",
    [
        ",IND,,,IMP,\n,PRS,,PST,,\nlemma,SG,PL,SG,SG,PL\n",
        "lemma,IND,,,IMP,\n,PRS,,PST,,\n,SG,PL,SG,SG,PL\n",
        ",IND,IND,IND,IMP,IMP\nlemma,PRS,PRS,PST,,\n,SG,PL,SG,SG,PL\n",
    ],
)
def test_a_group_ends_where_one_above_it_starts(csv, header):
    rows = read(csv(f"Verbs\n{header}nori,noria,norian,norii,norie,norien\n"))
    assert [row.tags for row in rows] == ["IND;PRS;SG", "IND;PRS;PL", "IND;PST;SG", "IMP;SG", "IMP;PL"]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.tsv"])
def test_any_name_for_the_lemma_column(tmp_path, name):
    delimiter = "," if name.endswith("csv") else "\t"
    path = saved(tmp_path / name, [["Kitenzi", *LABELS], *BODY], delimiter)
    with pytest.raises(ReinflectError, match="--lemma-column"):
        read(path)
    with pytest.raises(ReinflectError, match="--lemma-column"):
        read(path, lemma_column="kitenzo")
    assert set(read(path, lemma_column="kitenzi")) == ROWS
    assert set(read(saved(path, [["kitenzi", "form", "tags"], *ROWS], delimiter), lemma_column="Kitenzi")) == ROWS


def test_the_option_names_one_of_two_candidates_and_a_miss_is_reported(csv, caplog):
    path = csv("lemma,root,past\nkataba,ktb,katabtu\n")
    assert read(path, lemma_column="root") == [("ktb", "kataba", "lemma"), ("ktb", "katabtu", "past")]
    assert read(path, lemma_column="rot") == [("kataba", "katabtu", "past")]
    assert "no column is headed 'rot'" in caplog.text


@pytest.mark.parametrize(
    ("header", "option"), [("gloss,1sg,1pl", None), ("lemma,1sg,1pl", None), ("gloss,mimi,sisi", "none")]
)
def test_without_citation_forms_a_form_stands_in(csv, header, option):
    glosses = ["cook", "read", "see"] if "gloss" in header else [""] * 3
    body = "".join(
        f"{gloss},{row}\n" for gloss, row in zip(glosses, ["nipika,tupika", "nisoma,", ",tuona"], strict=True)
    )
    sheet = read_sheet(csv(f"{header}\n{body}"), lemma_column=option)
    _, one, many = header.split(",")
    assert [(cell.lemma, cell.table) for cell in sheet.cells[1:4]] == [("", 0), ("", 1), ("", 1)]
    assert sheet.rows() == [
        ("nipika", "nipika", one),
        ("nipika", "tupika", many),
        ("nisoma", "nisoma", one),
        ("tuona", "tuona", f"{many};FROM({many})"),
    ]


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("lemma,sg,pl\ntu,mtu,watu\nki,mki,waki\ntu,kitu,\n", [0, 0, 1, 1, 2, 2]),
        ("lemma,gloss,tense,sg\ntu,a,PRS,natu\ntu,b,PRS,kitu\ntu,b,PST,kilitu\ntu,a,PST,litu\n", [0, 1, 1, 0]),
        ("lemma,tense,sg\ntu,PRS,natu\ntu,PST,litu\ntu,PRS,kitu\ntu,PST,kilitu\n", [0, 0, 1, 1]),
        ("lemma,form,tags,gender\nsee,see,SG,m\nsee,seen,PL,\nsee,see,SG,f\nsee,,PL,f\n", [0, 0, 1, 1]),
        ("lemma,form,tags,gloss\ngo,go,1,I go\ngo,goes,3,he goes\ngo,goeth,3,he goeth\n", [0, 0, 0]),
        ("lemma,form,tags\nwalk,walks,N;PL\nwalk,walked,V;PST\nwalk,walkt,V;PST\n", [0, 1, 1]),
        ("lemma,pos,plural\nwalk,N,walks\nwalk,V,walk\n", [0, 1]),
    ],
)
def test_homonyms_are_separate_tables(csv, text, tables):
    assert [cell.table for cell in read_sheet(csv(text)).cells] == tables


def test_sheets_share_paradigms_only_if_they_share_most_lemmas(xlsx):
    tenses = {tense: [["lemma", *NUMBERS], *([lemma, *forms(lemma, tense)] for lemma in LEMMAS)] for tense in TENSES}
    sheet = read_sheet(xlsx(**tenses, Nouns="lemma,PL\nnori,manori\nkitu,vitu\nmtu,watu"))
    assert {(cell.tags, cell.table) for cell in sheet.cells if cell.lemma == "nori" and "PL" in cell.tags} == {
        ("PRS;PL", 1),
        ("PST;PL", 1),
        ("Nouns;PL", 4),
    }


def test_rows_that_nothing_tells_apart_are_refused(tmp_path):
    path = saved(tmp_path / "in.csv", [["lemma", *NUMBERS], *([row[0], *row[2:]] for row in BY_TENSE)])
    with pytest.raises(ReinflectError, match=r"A3: laraku has several rows.*'tense'"):
        read(path)


def test_a_header_or_a_block_that_is_not_recognised_is_refused(tmp_path):
    with pytest.raises(ReinflectError, match="--lemma-column"):
        read(saved(tmp_path / "in.csv", [["", "PRS", "", "PST"], ["kitenzi", "SG", "PL", "SG", "PL"], *BODY]))
    blocks = each(lambda lemma: [[lemma, "one", "mani" if lemma == "lolube" else "many"], *block(lemma)])
    with pytest.raises(ReinflectError, match="B11: the block of guki has PRS;one twice"):
        read(saved(tmp_path / "in.csv", blocks))


@pytest.mark.parametrize(
    "text",
    [
        "lemma,kataba,qāla\n1sg,ʾaktubu,ʾaqūlu\n3pl,yaktubūna,yaqūlūna\n",
        "kataba\n1sg,ʾaktubu\n3pl,yaktubūna\nqāla\n1sg,ʾaqūlu\n3pl,\n",
    ],
)
def test_labels_show_the_layout_where_forms_are_unlike_their_lemmas(csv, text):
    assert ("qāla", "ʾaqūlu", "1sg") in read(csv(text))


@pytest.mark.parametrize("header", ["sg,pl", "Einzahl,Mehrzahl"])
def test_slots_spelt_alike_are_no_header(csv, header):
    blocks = "".join(f"{w}a,{header}\nWer,{w}a,{w}ae\nO,{w}a,{w}ae\nWen,{w}am,{w}as\n" for w in ("ros", "port"))
    assert [row.form for row in read(csv(blocks))][:6] == ["rosa", "rosae", "rosa", "rosae", "rosam", "rosas"]


@pytest.mark.parametrize(
    "text",
    [
        "lemma,case,note,cat\nsg,case,note,cat\npl,cases,notes,cats\n",
        "case\nsg,case\npl,cases\nnote\nsg,note\npl,notes\ncat\nsg,cat\npl,cats\n",
    ],
)
def test_words_that_could_head_a_column_are_lemmas_too(csv, text):
    assert {row.form for row in read(csv(text)) if row.tags == "PL"} == {"cases", "notes", "cats"}


def test_a_gender_is_a_feature_where_each_lemma_has_a_row_for_each(csv):
    rows = "".join(f"{stem}o,MASC,{stem}os\n{stem}o,FEM,{stem}as\n" for stem in ("alt", "baj", "roj"))
    assert read(csv("lemma,gender,PL\n" + rows))[1] == ("alto", "altas", "FEM;PL")


ROLES = (
    "lemma,gloss,Noun class,past stem,class: tone,tense,sg,pl,notes\ntu,man,1,,H,PRS,mtu,watu,\nki,,?,ke,-,PRS,mki,,x\n"
)


def test_a_lone_phrase_is_a_lemma_among_lemmas_or_with_a_question_mark(csv):
    rows = "lemma,N;PL\npika,pikas\nsoma,somas\nnori,noris\n"
    for more in ("pika soma,\n", "\npika soma,?\n"):
        assert read_sheet(csv(rows + more)).cells[-1].lemma == "pika soma"


def test_an_empty_lemma_column_under_a_header_of_two_rows(csv):
    sheet = read_sheet(csv(",PRS,,PST,\nlemma,SG,PL,SG,PL\n,nina,tuna,nili,tuli\n,ninao,tunao,nilio,tulio\n"))
    assert [cell.tags for cell in sheet.cells] == LABELS * 2


@pytest.mark.parametrize("label", ["conj.", "Decl.", "conjugación", "déclinaison", "Konjugation"])
def test_other_names_for_a_class(csv, label):
    assert read_sheet(csv(f"lemma,{label},N;PL\npika,1,pikas\n")).evidence_kinds == {label: "class"}


def test_evidence_has_cells_of_its_own(csv):
    sheet = read_sheet(csv(ROLES))
    assert sheet.evidence_kinds == {"Noun class": "class", "past stem": "stem", "tone": "class"}
    assert [cell.state for cell in sheet.evidence] == ["given", "blank", "given", "blank", "given", "absent"]
    assert read(csv(ROLES), evidence=True)[3:] == [
        ("tu", "1", "LABEL(Noun class)"),
        ("tu", "H", "LABEL(tone)"),
        ("ki", "ke", "STEM(past stem)"),
    ]


def test_check_begins_with_how_the_sheet_was_read(csv, cli):
    path = csv(ROLES)
    assert cli("check", path).out.startswith(
        f"Read {path} as a row for each lemma and tense.\n"
        "  Lemma: lemma (column A)\n"
        "  Slots: SG (column G), PL (column H)\n"
        "  Features of the row: tense (column F)\n"
        "  Evidence: Noun class (column C), past stem (column D), class: tone (column E)\n"
        "  Left alone: gloss (column B), notes (column I)\n\n"
    )
    assert json.loads(cli("check", path, "--json").out)["sheets"][0]["left alone"] == ["gloss", "notes"]


def test_a_gloss_with_semicolons_is_neither_tags_nor_a_separator(csv):
    text = '"{}","english","1sg"\n"pika","cook; boil; brew","ninapika"\n"soma","to read; to study","ninasoma"\n'
    assert read(csv(text.format("infinitive"))) == [("pika", "ninapika", "1sg"), ("soma", "ninasoma", "1sg")]
    with pytest.raises(ReinflectError, match="--lemma-column"):
        read(csv(text.format("verbo")))


@pytest.mark.parametrize(
    ("lemma", "text", "state", "learnt"),
    [
        *(("pika", text, "absent", ()) for text in ["NA", "#DEF#", "∅", "x", "*pikas", "pikas?", "(pikas)", "n/a"]),
        *(("pika", text, "blank", ()) for text in ["TODO", "??", "#MISSING#"]),
        ("pika", "pikas ~ pikan / *pikat", "given", ("pikas", "pikan")),
        ("pika", "pikas (rare, old), pikan", "given", ("pikas", "pikan")),
        ("pika (ku)", "pikas (ku)", "given", ("pikas (ku)",)),
        ("pika, pika", "pikas, pikas", "given", ("pikas, pikas",)),
        ("pika", "pikas 'ashkii'", "given", ("pikas 'ashkii'",)),
        ("todo", "todo", "given", ("todo",)),
        ("NA", "NA", "given", ("NA",)),
        ("na", "na", "given", ("na",)),
        ("*ped", "*pedes", "given", ("*pedes",)),
        ("pa?a", "pa?", "given", ("pa?",)),
    ],
)
def test_placeholders_are_never_forms(csv, lemma, text, state, learnt):
    [cell] = read_sheet(csv(f'lemma,N;PL\n"{lemma}","{text}"\n')).cells
    assert (cell.state, cell.forms) == (state, learnt)
    assert read(csv(f"{lemma}\t{text}\tN;PL\n", "rows.tsv")) == [(lemma, text, "N;PL")]
