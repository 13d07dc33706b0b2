"""CSV files and workbooks, in any layout, as cells that each stand for one slot of one paradigm."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import label_tags, stem_tags
from reinflect.core.rows import Row
from reinflect.core.schema import part_of_speech
from reinflect.core.tables import nfc
from reinflect.core.tags import with_source
from reinflect.formats.cells import Cell as Cell
from reinflect.formats.cells import CellReader, homonym_numbers
from reinflect.formats.grids import Dialect, Grid, conversion
from reinflect.formats.guesses import Provenance
from reinflect.formats.headings import NO_LEMMA, Role, heading
from reinflect.formats.lines import Arrangement, Part, View, with_feature
from reinflect.formats.recognising import no_table, read_table
from reinflect.formats.side_file import workbooks_beside
from reinflect.formats.standards import read_standard
from reinflect.formats.text import file_name

log = logging.getLogger(__name__)

_SHOWN = 10
_STATED: dict[str, tuple[Role, ...]] = {
    "lemma": ("lemma",),
    "slots": ("slot",),
    "features of the row": ("word class", "feature"),
    "evidence": ("class", "gender", "stem", "root"),
    "left alone": ("gloss", "other"),
}


@dataclass
class Sheet:
    """A CSV file or a workbook."""

    path: str | Path
    grids: list[Grid]
    dialect: Dialect | None  # None for a workbook
    encoding: str
    provenance: Provenance
    arrangements: dict[int, Arrangement] = field(default_factory=dict)  # of the grids that hold tables
    cells: list[Cell] = field(default_factory=list)  # of forms
    evidence: list[Cell] = field(default_factory=list)

    @property
    def evidence_kinds(self) -> dict[str, Role]:
        """Whether each column of evidence holds a class, a gender, a stem or a root."""
        return {name: kind for arrangement in self.arrangements.values() for name, kind in arrangement.kinds.items()}

    def address(self, cell: Cell, lemma: bool = False) -> str:
        """The address of a cell, or that of its lemma."""
        position = cell.lemma_at if lemma or cell.column is None else (cell.row, cell.column)
        return self.grids[cell.grid].address(*position)

    def rows(self, attested: bool = False) -> list[Row]:
        """A row a form. A sheet without any form gives its blanks, as rows to predict."""
        cells = (cell for cell in self.cells if cell.state == "given" or not attested)
        rows = [self.query(cell)._replace(form=form) for cell in cells for form in cell.forms]
        if rows or attested:
            return rows
        return [self.query(cell) for cell in self.cells if cell.state == "blank" and cell.lemma]

    def query(self, cell: Cell) -> Row:
        """A cell's lemma and tags. Without a citation form, a given form of its table stands in for the lemma."""
        if cell.lemma or cell.table not in self._stand_ins:
            return cell.query()
        lemma, source = self._stand_ins[cell.table]
        return Row(lemma, "", with_source(cell.tags, source) if source else cell.tags)

    @cached_property
    def _stand_ins(self) -> dict[int, tuple[str, str]]:
        """Each table's form in the fullest slot that it has, and that slot unless it is the fullest of all."""
        filled = [cell for cell in self.cells if cell.forms and not cell.lemma]
        fullness = Counter(cell.tags for cell in filled if cell.state == "given")
        fullest = max(fullness, key=fullness.__getitem__, default="")
        found: dict[int, tuple[str, str]] = {}
        for cell in sorted(
            filled, key=lambda cell: (cell.state != "given", cell.tags != fullest, -fullness[cell.tags])
        ):
            found.setdefault(cell.table, (cell.forms[0], "" if cell.tags == fullest else cell.tags))
        return found

    def evidence_by_table(self) -> list[tuple[int, Row]]:
        """The attested evidence as rows with the tags of `core.evidence`, each with its table."""
        kinds = self.evidence_kinds
        tags = {name: stem_tags(name) if kind in ("stem", "root") else label_tags(name) for name, kind in kinds.items()}
        given = (cell for cell in self.evidence if cell.state == "given")
        rows = ((cell.table, Row(self.query(cell).lemma, cell.forms[0], tags[cell.tags])) for cell in given)
        return [(table, row) for table, row in dict.fromkeys(rows) if row.lemma]

    def evidence_rows(self) -> list[Row]:
        return [row for _, row in self.evidence_by_table()]

    def statements(self) -> list[dict[str, object]]:
        """What `describe` says, for programs."""
        return [
            {"file": file_name(self.path), "sheet": self.grids[index].title, "layout": arrangement.layout}
            | {role: [part.label or part.place for part in parts] for role, parts in _by_role(arrangement).items()}
            for index, arrangement in self.arrangements.items()
        ]

    def describe(self) -> str:
        """How the sheet was read, for its author to check."""
        text = []
        for index, arrangement in self.arrangements.items():
            title = self.grids[index].title
            where = f"the sheet {title!r} of {self.path}" if title else file_name(self.path)
            text.append(f"Read {where} as {arrangement.layout}.")
            for role, parts in _by_role(arrangement).items():
                if parts or role == "lemma":
                    text.append(f"  {role.capitalize()}: {_listed(parts) or 'none'}")
        if guesses := sum(cell.state == "guessed" for cell in [*self.cells, *self.evidence]):
            text.append(f"  Unconfirmed guesses, which count as blanks: {guesses:,}")
        return "\n".join(text)

    def converted(self) -> dict[str, str]:
        """By address, the lemmas and forms that a spreadsheet turned into something else, and into what."""
        found = {}
        for cell in self.cells:
            grid = self.grids[cell.grid]
            for (row, column), text in ((cell.lemma_at, cell.raw.lemma), ((cell.row, cell.column), cell.raw.form)):
                if column is None or not text:
                    continue
                if kind := conversion(text.strip()) if self.dialect else grid.converted.get((row, column)):
                    found[grid.address(row, column)] = f"{kind}: {text}"
        return found

    def report_converted(self) -> None:
        """Refuse a workbook that has lost words. In a CSV file only the text hints at that, so it is a warning."""
        if found := self.converted():
            listed = _first([f"{address} ({what})" for address, what in found.items()])
            message = f"{file_name(self.path)}: not words: {listed}. Format the cells as text and type them again."
            if not self.dialect:
                raise ReinflectError(message)
            log.warning(message)


def _by_role(arrangement: Arrangement) -> dict[str, list[Part]]:
    return {title: [part for part in arrangement.parts if part.role in roles] for title, roles in _STATED.items()}


def _first(texts: Sequence[str]) -> str:
    more = f" and {len(texts) - _SHOWN:,} more" if len(texts) > _SHOWN else ""
    return ", ".join(texts[:_SHOWN]) + more


def _listed(parts: Iterable[Part]) -> str:
    names = []
    for part in parts:
        names.append(f"{part.label} ({part.place})" if part.label and part.place else part.label or part.place)
    return _first(names)


def make_sheet(
    path: str | Path, grids: list[Grid], dialect: Dialect | None, encoding: str, lemma_column: str | None
) -> Sheet:
    """The sheet in the grids of a file, with our own guesses told from what people gave."""
    sheet = _read_cells(path, grids, dialect, encoding, lemma_column)
    _warn_of_unread(sheet, lemma_column)
    for workbook in workbooks_beside(path):
        _consult(workbook, sheet, lemma_column)
    guessed = sheet.provenance.guesses(sheet.cells, sheet.evidence)
    if guessed:
        sheet.cells = [cell._replace(state="guessed") if cell in guessed else cell for cell in sheet.cells]
        sheet.evidence = [cell._replace(state="guessed") if cell in guessed else cell for cell in sheet.evidence]
    known = {(cell.table, cell.tags) for cell in sheet.evidence if cell.state == "given"}
    sheet.evidence = [cell for cell in sheet.evidence if cell.state != "blank" or (cell.table, cell.tags) not in known]
    return sheet


def _read_cells(
    path: str | Path, grids: list[Grid], dialect: Dialect | None, encoding: str, lemma_column: str | None
) -> Sheet:
    """The sheet, with every filled cell taken as given."""
    name, literal = file_name(path), bool(dialect and dialect.literal)
    sheet = Sheet(path, grids, dialect, encoding, Provenance(path, grids, encoding))
    for index, grid in enumerate(grids):
        view = View(name, grid, grid.rows)
        if arrangement := read_standard(view, Path(path), lemma_column) or read_table(view, lemma_column, literal):
            sheet.arrangements[index] = arrangement
    if not sheet.arrangements and (rows := [row for grid in grids for row in grid.rows if any(map(str.strip, row))]):
        raise no_table(name, rows, lemma_column)
    _add_cells(sheet, literal)
    if not sheet.cells:
        raise ReinflectError(f"{name} has no rows.")
    return sheet


def _consult(path: Path, sheet: Sheet, lemma_column: str | None) -> None:
    """A sheet in a format without colours may have been saved from the workbook of its name, which has them."""
    from reinflect.formats.workbooks import read_workbook

    try:
        workbook = _read_cells(path, read_workbook(path), None, sheet.encoding, lemma_column)
        guessed = workbook.provenance.guesses(workbook.cells, workbook.evidence)
    except ReinflectError:  # it only shares the name
        return
    if sheet.provenance.record_columns:
        sheet.provenance.take_confirmations(workbook.provenance)
    elif not (workbook.provenance.record_columns or sheet.provenance.lists):
        held = {(cell.lemma, cell.forms) for cell in sheet.cells}
        given = {(cell.lemma, cell.forms) for cell in workbook.cells if cell not in guessed}
        lemmas = {cell.lemma for cell in sheet.cells}  # a CSV file holds one sheet of the workbook
        guesses = {(cell.lemma, cell.forms) for cell in guessed if cell.lemma in lemmas} - given
        if 2 * len(guesses & held) > len(guesses):
            raise ReinflectError(
                f"{sheet.path} holds the guesses of {path}, without the colours that mark them. Use the workbook. "
                f"If people gave all the forms in {sheet.path}, give that file another name."
            )


def _warn_of_unread(sheet: Sheet, lemma_column: str | None) -> None:
    name, wanted = file_name(sheet.path), heading(lemma_column or NO_LEMMA)
    for index, grid in enumerate(sheet.grids):
        where = f"{name}: in the sheet {grid.title!r}, " if grid.title else f"{name}: "
        if index not in sheet.arrangements:
            if grid.title and grid.rows:
                log.warning(f"{name}: the sheet {grid.title!r} has no column headed 'lemma', so it is not read.")
            continue
        for part in sheet.arrangements[index].parts:
            if part.doubt:
                column = f"{part.place} ({part.label})" if part.label else part.place
                log.warning(f"{where}{column} {part.doubt}. It is not read.")
            if part.role == "lemma" and wanted != NO_LEMMA and heading(part.label) not in ("", wanted):
                log.warning(f"{where}no column is headed {lemma_column!r}, so {part.label!r} holds the lemmas.")


def _add_cells(sheet: Sheet, literal: bool) -> None:
    """Read the cells of each table, and number the paradigms."""
    name = file_name(sheet.path)
    tables: dict[tuple[int, str, str, int], int] = {}
    lemmas: dict[int, set[str]] = {}
    for index, arrangement in sheet.arrangements.items():
        grid, lines = sheet.grids[index], arrangement.lines
        lemmas[index] = {line.lemma for line in lines}
        title = grid.title.strip()
        if (
            not arrangement.long
            and title not in lemmas[index]
            and (len(sheet.arrangements) > 1 or part_of_speech(title))
        ):
            lines = [with_feature(line, title) for line in lines]
        homonyms, repeats = homonym_numbers(lines, long=arrangement.long is not None)
        repeated = {lines[repeat].lemma for repeat in repeats}
        if len(repeated) > 2 and 2 * len(repeated) > len(lemmas[index]):
            line = lines[repeats[0]]
            raise ReinflectError(
                f"{name}:{grid.address(*line.lemma_at)}: {line.lemma.strip()} has several rows, as most lemmas here "
                "do, and no column tells them apart. Head such a column 'tense' or 'feature: NAME' and fill it in "
                "every row, or for homonyms head it 'gloss'."
            )
        # Sheets of mostly the same lemmas, such as a sheet for each tense, hold parts of the same paradigms.
        words = lemmas[index] - {""}
        home = next((other for other in lemmas if 2 * len(lemmas[other] & words) > len(words)), index)
        reader = CellReader(name, grid, index, arrangement, literal)
        for line, homonym in zip(lines, homonyms, strict=True):
            table = tables.setdefault((home, line.group, nfc(line.lemma.strip()), homonym), len(tables))
            sheet.cells += (reader.form(line, table, form) for form in line.forms)
            sheet.evidence += (reader.evidence(line, table, piece) for piece in line.evidence)
        arrangement.lines = []  # the cells hold all that they did
