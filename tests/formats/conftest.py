import openpyxl
import pytest


@pytest.fixture
def csv(tmp_path):
    def save(text, name="sheet.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def xlsx(tmp_path):
    def save(merge=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in [line.split(",") for line in rows.splitlines()] if isinstance(rows, str) else rows:
                sheet.append([None if cell == "" else cell for cell in row])
        for span in merge:
            book.worksheets[0].merge_cells(span)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save
