import json

import pytest

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.paralex import write_paralex
from reinflect.formats.reading import read, read_counts, read_sheet

SOUNDS = """form_id,lexeme,cell,phon_form,frequency
f1,rosa_1,nom.sg,r o s a,9
f2,rosa_1,dat.pl,r o s iː s,2
f3,rosa_1,dat.pl,r o s aː b u s,1
f4,rosa_2,nom.sg,#DEF#,
f5,rosa_2,dat.pl,#MISSING#,
"""


def test_a_paralex_table_of_sounds(csv, tmp_path):
    csv("lexeme_id,label,inflection_class,POS\nrosa_1,rosa,1,noun\nrosa_2,rosa,,noun\n", "la_lexemes.csv")
    sheet = read_sheet(forms := csv(SOUNDS, "la_forms.csv"))
    assert read(forms, evidence=True) == [
        ("rosa", "rosa", "N;nom;sg"),
        ("rosa", "rosiːs", "N;dat;pl"),
        ("rosa", "rosaːbus", "N;dat;pl"),
        ("rosa", "1", "LABEL(inflection class)"),
    ]
    assert [(cell.table, cell.state) for cell in sheet.cells[2:]] == [(0, "given"), (1, "absent"), (1, "blank")]
    assert read_counts(forms)["rosa", "rosa", "N;nom;sg"] == 9
    write_sheet(sheet, tmp_path / "out.csv", {sheet.cells[-1]: Filling("rosiːt", 0.5)}, marks=True)
    assert "f5,rosa_2,dat.pl,r o s iː t,," in (tmp_path / "out.csv").read_text("utf-8")
    assert len(read(tmp_path / "out.csv", attested=True)) == 3


def test_spelling_is_read_where_most_forms_have_it(csv):
    text = "form_id,lexeme,cell,phon_form,orth_form\n1,gnaw,pst,n ɔː d,{}\n"
    assert read(csv(text.format("gnawed")))[0].form == "gnawed"
    assert read(csv(text.format("#MISSING#").replace(",", "\t"), "forms.tsv"))[0].form == "nɔːd"


ROWS = [
    Row("walk", "walks", "N;PL"),
    Row("walk", "walked", "V;PST"),
    Row("walk", "walkt", "V;PST"),
    Row("=ka", "=kan", "V;V.PTCP;NOM(1,SG)"),
]


def test_a_written_paralex_package_reads_back(tmp_path):
    write_paralex(tmp_path / "out", [*ROWS, Row("walk", "weak", "LABEL(class)")], "My verbs", "eng")
    for name in ("", "my-verbs.package.json", "forms.csv"):
        assert read(tmp_path / "out" / name) == ROWS
    assert (tmp_path / "out/forms.csv").read_text().splitlines()[:3] == [
        "form_id,lexeme,cell,orth_form",
        "f1,walk,n.pl,walks",
        "f2,walk_2,v.pst,walked",
    ]
    assert read_sheet(tmp_path / "out").evidence_by_table()[1] == (1, ("walk", "weak", "LABEL(inflection class)"))
    (tmp_path / "out/cells.csv").write_text("mine")
    with pytest.raises(ReinflectError, match=r"cells\.csv.*--force"):
        write_paralex(tmp_path / "out", ROWS[:1], "My verbs")
    assert "walked" in (tmp_path / "out/forms.csv").read_text()


def test_forms_in_several_files(csv):
    header, *rows = SOUNDS.splitlines(keepends=True)
    csv(header + rows[0], "a.csv"), csv(header + rows[1], "b.csv")
    sheet = read_sheet(
        csv(json.dumps({"resources": [{"name": "forms", "path": ["a.csv", "b.csv"]}]}), "x.package.json")
    )
    assert [(cell.forms, cell.table) for cell in sheet.cells] == [(("rosa",), 0), (("rosiːs",), 0)]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ("[1]", "not the metadata"),
        ('{"resources": []}', "no table of forms"),
        ('{"resources": [{"name": "forms", "path": "../forms.csv"}]}', "no file in its folder"),
    ],
)
def test_bad_metadata_is_named(csv, metadata, message):
    with pytest.raises(ReinflectError, match=rf"x\.json.* {message}"):
        read(csv(metadata, "x.json"))


def test_a_cldf_parameter_is_the_slot_beside_a_lemma(csv):
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    columns = [{"name": "Word", "propertyUrl": f"{terms}form"}]
    tables = [
        {"url": "words.csv", "dc:conformsTo": f"{terms}FormTable", "tableSchema": {"columns": columns}},
        {"url": "cells.csv", "dc:conformsTo": f"{terms}ParameterTable"},
    ]
    csv("ID,Name\np1,N;SG\np2,N;PL\n", "cells.csv")
    csv("ID,Language_ID,Parameter_ID,Word,Lexeme_ID\n1,swh,p1,mtu,tu\n2,swh,p2,watu,tu\n", "words.csv")
    metadata = csv(json.dumps({"tables": tables}), "Wordlist-metadata.json")
    assert read(metadata) == read(metadata.parent) == [("tu", "mtu", "N;SG"), ("tu", "watu", "N;PL")]


def test_a_cldf_parameter_is_the_word_beside_features_and_languages_stay_apart(csv):
    text = "ID,Language_ID,Parameter_ID,Form,{}\n1,swh,man,mtu,SG\n2,swh,man,watu,PL\n3,zul,man,umuntu,SG\n"
    sheet = read_sheet(csv(text.format("Features")))
    assert [(cell.lemma, cell.tags, cell.table) for cell in sheet.cells] == [
        ("", "SG;swh", 0),
        ("", "PL;swh", 0),
        ("", "SG;zul", 1),
    ]
    with pytest.raises(ReinflectError, match=r"which forms belong to one word.*--lemma-column"):
        read(csv(text.format("Comment")))


@pytest.mark.mirror
def test_the_georgian_package(mirror):
    [metadata] = mirror.glob("maecarroll/Georgian-Paralex/*/Georgian.package.json")
    rows = read(metadata)
    assert (len(rows), len({row.lemma for row in rows})) == (21_054, 118)
    assert rows[0] == ("sheudzlia", "შემიძლია", "V;ARGNO1S;IND;PRS")
    assert read(metadata.with_name("Georgian_v_paradigms.csv")) == rows
