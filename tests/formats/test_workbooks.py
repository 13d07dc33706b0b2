import io
import zipfile
from pathlib import Path

import odfdo
import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from reinflect.core.errors import ReinflectError
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.reading import read, read_sheet

TEXT = "lemma,V;PST\nwalk,walked\ntalk,"
SHEET = "xl/worksheets/sheet1.xml"


def rewritten(path, change=lambda name, part: part, more=()):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name).decode("latin-1")).encode("latin-1"))
        for name, part in dict(more).items():
            new.writestr(name, part)
    return path


def fill(source, output):
    sheet = read_sheet(source)
    blanks = (cell for cell in sheet.cells if cell.state in ("blank", "guessed"))
    write_sheet(sheet, output, {cell: Filling(f"{cell.lemma}ed", 0.99) for cell in blanks}, marks=True)
    return output


def test_an_escaped_carriage_return_parts_variants(xlsx):
    book = xlsx(A=[["lemma", "V;PST"], ["dream", "dreamed_x000D_\ndreamt"]])
    assert [row.form for row in read(book)] == ["dreamed", "dreamt"]


def test_a_strict_workbook_is_read_and_filled(xlsx, tmp_path):
    def strict(_, part):
        for kind in ("spreadsheetml", "officeDocument", "drawingml"):
            part = part.replace(f"schemas.openxmlformats.org/{kind}/2006/", f"purl.oclc.org/ooxml/{kind}/")
        return part

    book = rewritten(xlsx(A=TEXT), strict)
    assert [row.form for row in read(fill(book, tmp_path / "out.xlsx"))] == ["walked", "talked"]


def test_formulas_keep_their_saved_values(xlsx, tmp_path):
    def computed(name, part):
        for formula, kind, value in [('A2&amp;"ed"', ' t="str"', "walked"), ("1+1", "", 2)]:
            for empty in ("<v/>", "<v />", "<v></v>"):
                part = part.replace(f"><f>{formula}</f>{empty}", f"{kind}><f>{formula}</f><v>{value}</v>")
        return part

    book = rewritten(xlsx(A=[["lemma", "V;PST", "id"], ["walk", '=A2&"ed"', "=1+1"], ["talk"]]), computed)
    output = fill(fill(book, tmp_path / "first.xlsx"), tmp_path / "second.xlsx")
    assert [row.form for row in read(output)] == ["walked", "talked"]
    assert openpyxl.load_workbook(output).active["B2"].value == '=A2&"ed"'
    assert CalamineWorkbook.from_path(output).get_sheet_by_index(0, load_merged_cells=False).to_python()[1][:3] == [
        "walk",
        "walked",
        2,
    ]


def test_what_is_not_carried_over_is_named(xlsx, tmp_path, caplog):
    box = "<wsDr><xdr:sp macro=''><a:t>Recorded in </a:t><a:t>May</a:t></xdr:sp><xdr:cxnSp></xdr:cxnSp></wsDr>"
    fill(xlsx(A=TEXT), tmp_path / "plain.xlsx")
    assert not caplog.text
    fill(
        rewritten(xlsx(A=TEXT), more={"xl/drawings/drawing9.xml": box, "xl/vbaProject.bin": ""}), tmp_path / "out.xlsx"
    )
    assert "the text box 'Recorded in May'; shapes; macros." in caplog.text


def cell(text="", attributes=""):
    return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def row(*cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


@pytest.fixture
def ods(tmp_path):
    """A workbook with the repeats, spans and far empty cells that LibreOffice writes."""

    def save(*rows):
        document = odfdo.Document("spreadsheet")
        document.body.clear()
        columns = '<table:table-column table:number-columns-repeated="16384"/>'
        rest = row(cell("", 'table:number-columns-repeated="16384"'), repeated=1_048_000)
        table = f'<table:table table:name="Sheet1">{columns}{"".join(rows)}{rest}</table:table>'
        document.body.append(odfdo.Element.from_tag(table))
        document.save(tmp_path / "book.ods")
        return tmp_path / "book.ods"

    return save


def test_an_opendocument_sheet_is_filled_in_place(ods, tmp_path):
    book = ods(
        row(cell(), cell("PST", 'table:number-columns-spanned="2"'), "<table:covered-table-cell/>"),
        f"<table:table-header-rows>{row(*map(cell, ['lemma', 'SG', 'PL', 'class']))}</table:table-header-rows>",
        row(cell(), repeated=2),
        row(
            cell("give<text:s/><text:span>up</text:span>"),
            cell("gave up", 'table:number-columns-repeated="2" table:formula="of:=X1"'),
            cell("1", 'office:value-type="float" office:value="1"'),
        ),
        row(cell("talk", 'office:value-type="string"'), cell("", 'table:number-columns-repeated="16383"')),
    )
    given = [("give up", "gave up", "PST;SG"), ("give up", "gave up", "PST;PL")]
    assert read(book, evidence=True) == [*given, ("give up", "1", "LABEL(class)")]
    output = fill(fill(book, tmp_path / "first.ods"), tmp_path / "second.ods")
    assert read(output, attested=True) == given
    rows = (
        CalamineWorkbook.from_path(output)
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python(skip_empty_area=False)
    )
    assert rows[5][:4] == ["talk", "talked", "talked", ""] and len(rows) == 6
    assert b"of:=X1" in zipfile.ZipFile(output).read("content.xml")
    assert read(fill(output, tmp_path / "third.xlsx"), attested=True) == given

    rewritten(output, lambda _, part: part.replace('fo:background-color="#C6E5F5"', 'fo:background-color="#FF0000"'))
    assert len(read(output, attested=True)) == 2
    rewritten(output, lambda _, part: part.replace('"#FF0000"', '"transparent"'))
    assert len(read(output, attested=True)) == 4


def test_an_opendocument_sheet_past_the_limits_is_refused(ods):
    with pytest.raises(ReinflectError, match="more than 2,000,000 cells"):
        read(ods(row(cell("a", 'table:number-columns-repeated="16384"'), repeated=10**6)))
    with pytest.raises(ReinflectError, match="merged"):
        read(ods(row(cell("a", 'table:number-columns-spanned="16384" table:number-rows-spanned="99999"'))))


def test_a_workbook_of_excel_97_is_read_and_filled_as_another_format(tmp_path):
    book = Path(__file__).parent / "stored/excel-97.xls"
    given = [("walk", "walked", "PST;SG"), ("walk", "walked", "PST;PL")]
    assert read(book, evidence=True) == [*given, ("walk", "1", "LABEL(class)")]
    assert read(fill(book, tmp_path / "out.xlsx"))[2:] == [("talk", "talked", "PST;SG"), ("talk", "talked", "PST;PL")]


def test_only_a_plain_workbook_becomes_csv(xlsx, tmp_path):
    assert fill(xlsx(A=TEXT), tmp_path / "out.csv").read_text().startswith("lemma,V;PST,#")
    with pytest.raises(ReinflectError, match=r"must be named \*\.xlsx"):
        fill(xlsx(A=TEXT, B="Notes"), tmp_path / "other.csv")


def test_workbooks_past_the_limits_or_damaged_are_refused(tmp_path, csv, xlsx):
    path = tmp_path / "large.xlsx"
    for content, message in [(" " * 30_000_001, "30 MB"), ('<mergeCell ref="A1:XFD1048576"/>', "merged")]:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/worksheets/sheet1.xml", content)
        with pytest.raises(ReinflectError, match=message):
            read(path)
    book = openpyxl.load_workbook(xlsx(Sheet1=TEXT))
    book.active["XFD1048576"].number_format = "@"
    book.save(path)
    assert read(path) == [("walk", "walked", "V;PST")]
    book.active["XFD1048576"] = "far"
    book.save(path)
    with pytest.raises(ReinflectError, match="more than 2,000,000 cells"):
        read(path)
    with pytest.raises(ReinflectError, match=r"no \.xlsx workbook"):
        read(csv(TEXT, "text.xlsx"))
