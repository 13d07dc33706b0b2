import io
import sys

import pytest

from reinflect.core.errors import ReinflectError
from reinflect.formats.answering import Reply, answer_rows
from reinflect.formats.reading import read


def shout(rows, given):
    assert not any(row.form for row in rows)
    return [Reply([(row.lemma.upper(), 0.75), ("=x", 0.25)]) for row in rows]


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        ("a.tsv", "b\tbs\tN;PL\n\na\tas\tPL;N\n", {}, "b\tB\tN;PL\na\tA\tPL;N\n"),
        ("a.tsv", "a\tN;DAT(PL;PSS(1,SG))\tas\n", {}, "a\tN;DAT(PL;PSS(1,SG))\tA\n"),
        ("a.tsv", "a\tN;PL\n", {}, "a\tA\tN;PL\n"),
        ("a.tsv", "pos=N\tas\tpos=V\n", {}, "pos=N\tas\tpos=V\tAS\n"),
        ("a.tsv", "lemma\ttags\tid\na\tN\t7\n", {}, "lemma\tform\ttags\tid\na\tA\tN\t7\n"),
        ("a.tsv", "a\tN;PL\n", {"ranked": True}, "a\tA\tN;PL\t1\t0.75\na\t=x\tN;PL\t2\t0.25\n"),
        ("a.txt", "ca-sa\n", {"words": True}, "CASA\n"),
        ("a.csv", "lemma;SG;DU\r\na;-;\r\n", {}, "lemma;SG;DU\r\na;-;A\r\n"),
        ("a.csv", "lemma,SG,PL\na,al,\n", {"ranked": True}, "a,al,SG,1,1\na,A,PL,1,0.75\na,'=x,PL,2,0.25\n"),
        ("a.tsv", "a\tas\tN;PL\t12\n", {}, "a\tA\tN;PL\t12\n"),
        ("a.tsv", "a\tas\tN|PL\ta|s\n", {}, "a\tA\tN|PL\n"),
        ("a.csv", "a,N;PL\n", {}, "a,A,N;PL\n"),
        ("a.csv", "lemma,PL\na,\n", {"ranked": True}, "a,A,PL,1,0.75\na,'=x,PL,2,0.25\n"),
    ],
)
def test_answers_keep_the_layout(csv, tmp_path, name, text, options, expected):
    answer_rows(csv(text, name), tmp_path / f"out-{name}", shout, **options)
    assert (tmp_path / f"out-{name}").read_bytes().decode() == expected


def test_answers_from_a_workbook(xlsx, tmp_path, capsys):
    book = xlsx(Sheet1="lemma,N;PL\na,")
    answer_rows(book, tmp_path / "out.xlsx", shout)
    assert read(tmp_path / "out.xlsx") == [("a", "A", "N;PL")]
    answer_rows(book, None, shout)
    assert capsys.readouterr().out == "a\tA\tN;PL\n"


@pytest.mark.parametrize(
    ("name", "text", "place", "expected"),
    [("a.tsv", "\na\tN;PL", "tsv:2", "a\t\tN;PL\n"), ("a.csv", "lemma,PL\na,\n", "csv:B2", "lemma,PL\na,\n")],
)
def test_a_row_without_an_answer_is_written_and_located(csv, capsys, name, text, place, expected):
    [reason] = answer_rows(csv(text, name), None, lambda rows, given: [Reply([], "No.") for _ in rows])
    assert reason.endswith(f"{place}: No.")
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.xlsx", "out.ods"])
def test_a_sheet_s_filled_cells_stay_and_its_answers_are_not_attested(csv, tmp_path, output):
    sheet = csv("lemma,V;1,V;2\nregar,rego,\ncomer,,comés\n")
    answer_rows(sheet, tmp_path / output, shout)
    assert [row.form for row in read(tmp_path / output)] == ["rego", "REGAR", "COMER", "comés"]
    assert read(tmp_path / output, attested=True) == read(sheet)


def test_each_homonym_is_asked_with_its_own_forms_and_evidence(csv, capsys):
    def repeat(rows, given):
        return [Reply([("+".join(row.form for row in given), 0.5)]) for _ in rows]

    answer_rows(csv("lemma,class,sg,pl\ntu,1,mtu,\ntu,7,kitu,\n"), None, repeat)
    assert [line.split(",")[3] for line in capsys.readouterr().out.splitlines()] == ["pl", "mtu+1", "kitu+7"]


def test_answers_among_attested_forms_are_marked_on_standard_output_too(csv, capsys):
    sheet = csv("lemma,V;1,V;2\nregar,rego,\n")
    answer_rows(sheet, None, shout)
    assert read(csv(capsys.readouterr().out, "piped.csv"), attested=True) == [("regar", "rego", "V;1")]


def test_tab_separated_rows_become_csv_without_a_live_formula(csv, tmp_path):
    answer_rows(csv("=ka\tV;NOM(1,SG)\n", "q.tsv"), tmp_path / "q.csv", shout)
    assert (tmp_path / "q.csv").read_text() == "'=ka,'=KA,\"V;NOM(1,SG)\"\n"
    assert read(tmp_path / "q.csv") == [("=ka", "=KA", "V;NOM(1,SG)")]


def test_line_ends_do_not_double_on_the_standard_output_of_windows(csv, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))
    answer_rows(csv("lemma,PL\r\nă,\r\n"), None, shout)
    assert sys.stdout.buffer.getvalue().decode() == "lemma,PL\r\nă,Ă\r\n"


@pytest.mark.parametrize(("name", "text"), [("a.tsv", "a\tN;PL\n"), ("a.csv", "lemma,PL\na,\n")])
def test_only_our_own_unchanged_output_is_replaced_without_force(csv, tmp_path, name, text):
    source, output = csv(text, name), tmp_path / f"out-{name}"
    answer_rows(source, output, shout)
    answer_rows(source, output, shout)
    output.write_text("typed")
    with pytest.raises(ReinflectError, match="--force"):
        answer_rows(source, output, shout)
    assert output.read_text() == "typed"
    answer_rows(source, output, shout, force=True)
    assert read(output)[0].form == "A"
