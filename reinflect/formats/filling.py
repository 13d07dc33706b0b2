"""Writing a sheet again with some cells filled in, and all else as it was."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, check_replaceable, is_special, refuse_overwrite
from reinflect.core.schema import part_of_speech
from reinflect.core.tables import nfc
from reinflect.formats.cells import Cell
from reinflect.formats.grids import Dialect, Edit, Filling, Position, escaped
from reinflect.formats.sheets import Sheet
from reinflect.formats.side_file import (
    COLOURS,
    RECORD_HEADING,
    Recorded,
    colour_of,
    commented_guess,
    format_comment,
    format_list,
    format_record,
    side_path,
    without_our_lines,
)
from reinflect.formats.standards import spaced
from reinflect.formats.text import is_workbook, suffix
from reinflect.formats.writing import is_standard_output, text_output

Fillings = Mapping[Cell, Filling]


def check_output(sheet: Sheet, output: str | Path, force: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot hold the sheet or that must not be replaced."""
    if str(output) == "-" or Path(output).is_dir():
        raise ReinflectError(f"-o takes the name of a file, not {str(output)!r}.")
    if is_workbook(output) and suffix(output) not in (".xlsx", ".ods"):
        raise ReinflectError(f"A workbook is written as *.xlsx or *.ods, not as {output}.")
    if is_workbook(sheet.path) and not is_workbook(output) and not _fits_text(sheet):
        raise ReinflectError(
            f"{sheet.path} has sheets, comments or merged cells that {output} cannot hold, "
            "so the output must be named *.xlsx or *.ods."
        )
    if sheet.dialect and len(sheet.grids) > 1 and not is_workbook(output):
        raise ReinflectError(
            f"{sheet.path} has its forms in several files. Fill one at a time, or name the output *.xlsx."
        )
    for path in [output] if is_workbook(output) else [output, side_path(output)]:
        refuse_overwrite(path, [sheet.path, *sheet.provenance.lists])
        check_replaceable(path, force)


def _fits_text(sheet: Sheet) -> bool:
    """Whether a workbook has nothing that a CSV file would lack, but for its looks."""
    grid = sheet.grids[0]
    has_comments = any(map(without_our_lines, grid.comments.values()))
    return len(sheet.grids) == 1 and not (has_comments or grid.covered or part_of_speech(grid.title))


def write_sheet(
    sheet: Sheet, output: str | Path | None, fillings: Fillings, marks: bool = False, force: bool = False
) -> None:
    """Write a workbook if `output` is named so, or else text (None is standard output).

    Fillings with a confidence are guesses: a workbook colours them, and a text file gets a list of them beside it.
    `marks` also adds the column that records them, which a sheet that has one keeps anyway.
    """
    if output is not None and not is_standard_output(output):
        check_output(sheet, output, force)
    fillings = _as_written(sheet, fillings)
    guesses = {cell: filling for cell, filling in fillings.items() if filling.text and filling.confidence is not None}
    texts: list[dict[Position, str]] = [dict.fromkeys(grid.emptied, "") for grid in sheet.grids]
    for cell, filling in fillings.items():
        texts[cell.grid][cell.row, cell.column or 0] = filling.text
    if sheet.provenance.record_columns or (marks and not _stays_triples(sheet, output)):
        _add_record(sheet, guesses, texts)
    if output and is_workbook(output):
        from reinflect.formats.workbooks import write_workbook

        write_workbook(output, sheet.path, sheet.grids, _edits(sheet, texts, guesses), force)
        return
    dialect = _output_dialect(sheet, output)
    text = dialect.format(_filled_rows(sheet, texts[0], dialect))
    if output is None or is_standard_output(output):
        with text_output(None) as file:
            file.write(text)
        return
    with atomic(output, force) as partial:
        partial.write_bytes(_encoded(text, sheet))
        if (marks or guesses) and not is_special(Path(output)):  # first, so that no guess is ever on disk unmarked
            listed = format_list(((_entry(sheet, cell, new.text), new) for cell, new in guesses.items()), dialect)
            if not sheet.encoding.lower().startswith("utf"):
                listed = listed.replace("→", "->")  # in the reasons
            with atomic(side_path(output), force) as side:
                side.write_bytes(_encoded(listed, sheet))


def _stays_triples(sheet: Sheet, output: str | Path | None) -> bool:
    """Whether the output is tab-separated rows without a header, in which other tools expect no further column."""
    if not (sheet.dialect and sheet.dialect.literal) or suffix(output) == ".csv" or is_workbook(output):
        return False
    layout = sheet.arrangements[0].long
    return layout is not None and not layout.headed


def _as_written(sheet: Sheet, fillings: Fillings) -> dict[Cell, Filling]:
    """The fillings that have a place, in the sheet's order and its way to write sounds."""
    evidence = set(sheet.evidence)
    written = {}
    for cell in sorted(fillings, key=lambda cell: (cell.grid, cell.row, cell.column or 0)):
        if cell.column is not None and (cell.row, cell.column) not in sheet.grids[cell.grid].covered:
            filling, sounds = fillings[cell], sheet.arrangements[cell.grid].sounds
            text = spaced(filling.text, sounds) if sounds and cell not in evidence else filling.text
            written[cell] = filling._replace(text=text.strip())
    return written


def _entry(sheet: Sheet, cell: Cell, text: str, guessed: bool = True) -> Recorded:
    is_same_guess = nfc(text) == nfc(cell.raw.form.strip())
    remark = sheet.provenance.remarks.get(cell, "") if is_same_guess else ""
    return Recorded(cell.grid, cell.row, cell.column, cell.lemma, cell.tags, text, guessed, remark=remark)


def _add_record(sheet: Sheet, guesses: Fillings, texts: list[dict[Position, str]]) -> None:
    """Add to `texts` the column that names each row's guesses, and the given cells that could be taken for them."""
    spelt: set[tuple[object, str]] = set()
    for cell, filling in guesses.items():
        spelt |= {((cell.grid, cell.row), nfc(filling.text)), (cell.lemma, nfc(filling.text))}
    rows: dict[tuple[int, int], list[Recorded]] = {}
    for cell in sorted([*sheet.cells, *sheet.evidence], key=lambda cell: (cell.grid, cell.row, cell.column or 0)):
        text = nfc(cell.raw.form.strip().removeprefix("'")) if cell.state == "given" else ""
        if cell in guesses:
            rows.setdefault((cell.grid, cell.row), []).append(_entry(sheet, cell, guesses[cell].text))
        elif cell.column is not None and (((cell.grid, cell.row), text) in spelt or (cell.lemma, text) in spelt):
            rows.setdefault((cell.grid, cell.row), []).append(_entry(sheet, cell, text, guessed=False))
    for index in {grid for grid, _ in rows}:
        grid = sheet.grids[index]
        used = {column for row in grid.rows for column, text in enumerate(row) if text}
        used.update(column for _, column in grid.covered)
        used.update(cell.column or 0 for cell in sheet.cells if cell.grid == index)
        end = max(used) + 1
        first = sheet.provenance.record_columns.get(index, end)
        first = end if first in used else first
        top = min(cell.row for cell in sheet.cells if cell.grid == index)
        above = [row for row in range(top - 1, -1, -1) if any(grid.rows[row])]
        header = min(above, key=lambda row: sum(map(bool, grid.rows[row])) == 1, default=None)  # past any heading
        if header is not None:
            texts[index][header, first] = RECORD_HEADING
        for (own, row), entries in rows.items():
            if own == index:
                columns = chain([first], count(max(end, first + 1)))
                texts[index].update(((row, next(columns)), text) for text in format_record(entries))


def _edits(sheet: Sheet, texts: list[dict[Position, str]], guesses: Fillings) -> list[dict[Position, Edit]]:
    """The changes to each sheet of a workbook: our earlier marks go, and each guess gets new ones."""
    edits = [{position: Edit(text) for position, text in changed.items()} for changed in texts]
    for grid, own in zip(sheet.grids, edits, strict=True):
        for position, colour in grid.colours.items():
            if colour in COLOURS.values() and (grid.emptied or commented_guess(grid.comments.get(position, ""))):
                own[position] = own.get(position, Edit())._replace(colour="")
        for position, comment in grid.comments.items():
            if commented_guess(comment):
                own[position] = own.get(position, Edit())._replace(comment=without_our_lines(comment))
    for cell, filling in guesses.items():
        grid, position = sheet.grids[cell.grid], (cell.row, cell.column or 0)
        comment = grid.comments.get(position, "")
        is_flagged = commented_guess(comment) == filling.text and grid.colours.get(position) not in (
            None,
            *COLOURS.values(),
        )
        edits[cell.grid][position] = Edit(
            filling.text,
            f"{without_our_lines(comment)}\n{format_comment(filling)}".lstrip(),
            None if is_flagged else colour_of(filling.confidence or 0),
        )
    return edits


def _output_dialect(sheet: Sheet, output: str | Path | None) -> Dialect:
    """The sheet's own dialect, unless the output's name asks for another."""
    dialect = sheet.dialect or Dialect()
    if suffix(output) == ".tsv" and dialect.delimiter != "\t":
        return replace(dialect, delimiter="\t", start="", quote_all=False)
    if suffix(output) == ".csv" and dialect.delimiter == "\t" and suffix(sheet.path) != ".csv":
        return replace(dialect, delimiter=",", literal=False)
    return dialect


def _filled_rows(sheet: Sheet, texts: Mapping[Position, str], dialect: Dialect) -> list[list[str]]:
    grid = sheet.grids[0]
    keeps_text = sheet.dialect is not None and dialect.delimiter in (sheet.dialect.delimiter, "\t")
    rows = [list(row) if keeps_text else [_inert(text) for text in row] for row in grid.rows]
    for (row, column), text in texts.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text if dialect.literal else escaped(text)
    width = max(map(len, rows))
    if grid.emptied and not any(row[width - 1 :] and row[width - 1] for row in rows):  # the record's column is spent
        return [row[: width - 1] for row in rows]
    if width > max(map(len, grid.rows)):
        return [[*row, *[""] * (width - len(row))] if row else row for row in rows]
    return rows


def _inert(text: str) -> str:
    return text if text == "-" else escaped(text)


def _encoded(text: str, sheet: Sheet) -> bytes:
    try:
        return text.encode(sheet.encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise ReinflectError(f"{sheet.encoding} has no {letter!r}. Save {sheet.path} as UTF-8.") from error
