"""Telling our own guesses from what people gave, after they have worked on the sheet.

A guess is found again by its text and by whichever of its row, its lemma and its slot are unchanged.
"""

import logging
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.tables import nfc
from reinflect.core.tags import features
from reinflect.formats.cells import Cell
from reinflect.formats.grids import Grid, unescaped
from reinflect.formats.side_file import (
    COLOURS,
    Recorded,
    commented_guess,
    lists_beside,
    plain_spaces,
    read_list,
    side_path,
    take_records,
)
from reinflect.formats.text import file_name, is_workbook

log = logging.getLogger(__name__)

Place = Cell | Recorded
Clue = Callable[[Place], Hashable]


def _row(place: Place) -> Hashable:
    return place.grid, place.row


def _column(place: Place) -> Hashable:
    return place.column


def _lemma(place: Place) -> Hashable:
    return nfc(place.lemma)


def _slot(place: Place) -> Hashable:
    return features(nfc(place.tags))


def _text(place: Place) -> str:
    return nfc(plain_spaces(place.form if isinstance(place, Recorded) else unescaped(place.raw.form.strip())))


def _key(place: Place, clues: Sequence[Clue]) -> Hashable:
    return tuple(clue(place) for clue in clues)


_UNMOVED = (_row, _lemma, _slot)
_LIST_CLUES = [(_row, _column), (_row, _slot)]
_NAME = (_lemma, _slot, _text)


class Provenance:
    """All that records the guesses of one file. Making it takes our record out of the grids."""

    def __init__(self, path: str | Path, grids: list[Grid], encoding: str) -> None:
        self._name, self._grids = file_name(path), grids
        self._recorded: list[Recorded] = []
        self.record_columns: dict[int, int] = {}  # by grid
        for index, grid in enumerate(grids):
            entries, column = take_records(self._name, grid, index)
            self._recorded += entries
            if column is not None:
                self.record_columns[index] = column
        self.lists: list[Path] = []
        self._listed: list[Recorded] = []
        for side in lists_beside(path):
            entries, is_old = read_list(side, encoding)
            if self.record_columns or is_old or (side == side_path(path) and not is_workbook(path)):
                self.lists.append(side)
                is_own = side == side_path(path) or not self.record_columns
                self._listed += (entry for entry in entries if is_own or not entry.guessed)
        self.remarks: dict[Cell, str] = {}  # what people wrote under `confirmed`, short of a yes
        self._confirmed: list[Recorded] = []  # by clearing a colour or deleting a comment
        self._unconfirmed: list[Recorded] = []

    def take_confirmations(self, workbook: "Provenance") -> None:
        """Follow the colours of the workbook that this file was saved from, since only its record came along."""
        open_names = {_key(entry, _NAME) for entry in workbook._unconfirmed}
        names = {_key(entry, _NAME) for entry in workbook._confirmed} - open_names
        places = {(entry.row, _key(entry, _NAME)) for entry in workbook._confirmed}  # for homonyms with one guess
        for index, entry in enumerate(self._recorded):
            if _key(entry, _NAME) in names or (entry.row, _key(entry, _NAME)) in places:
                self._recorded[index] = entry._replace(guessed=False)

    def guesses(self, forms: Sequence[Cell], evidence: Sequence[Cell]) -> set[Cell]:
        """The cells that hold a guess of ours which nobody has confirmed."""
        commented = {
            (index, *position): nfc(plain_spaces(guess))
            for index, grid in enumerate(self._grids)
            for position, comment in grid.comments.items()
            if (guess := commented_guess(comment))
        }
        if not (commented or self._recorded or self._listed):
            return set()
        cells = [cell for cell in [*forms, *evidence] if cell.column is not None]
        finder = _Finder(cells, {cell.tags for cell in evidence})
        recorded, listed = self._joined_entries()
        finder.find_recorded(recorded)
        finder.find_listed(listed if not commented else [])
        marked = {index for index, _, _ in commented}
        for entry, cell in finder.doubts:
            if cell.grid not in marked and cell not in finder.found:
                raise self._disagreement(entry, cell)
        guessed = {cell: entry for cell, entry in finder.found.items() if entry.guessed}
        self.remarks = {cell._replace(state="guessed"): entry.remark for cell, entry in guessed.items() if entry.remark}
        if self.remarks:
            entry = next(entry for entry in guessed.values() if entry.remark)
            log.warning(
                f"{self._name}: only 'yes' confirms a guess, so {len(self.remarks):,} with another remark, "
                f"such as {entry.remark!r} for {entry.form}, still count as guesses."
            )
        # Comments that stayed where they were while their rows' text moved were not deleted by anyone.
        own = {(entry.grid, entry.row, nfc(entry.form)) for entry in recorded}
        left_behind = {guess for (index, row, _), guess in commented.items() if (index, row, guess) not in own}

        def is_guess(cell: Cell) -> bool:
            colour = self._grids[cell.grid].colours.get((cell.row, cell.column or 0))
            if commented.get((cell.grid, cell.row, cell.column or 0)) == _text(cell):
                return bool(colour)
            if cell.grid in marked or colour in COLOURS.values():  # then its comment was deleted
                return cell in guessed and _text(cell) in left_behind
            return cell in guessed

        unconfirmed = {cell for cell in cells if cell.state == "given" and is_guess(cell)}
        self._confirmed = [entry for cell, entry in guessed.items() if cell not in unconfirmed]
        self._unconfirmed = [entry for cell, entry in guessed.items() if cell in unconfirmed]
        return unconfirmed

    def _joined_entries(self) -> tuple[list[Recorded], list[Recorded]]:
        """The record with what the lists say of its entries, and the entries that only a list has."""
        listed: dict[Hashable, list[Recorded]] = {}
        for entry in self._listed:
            listed.setdefault(_key(entry, _NAME), []).append(entry)
        recorded = []
        for entry in self._recorded:
            lines = listed.get(_key(entry, _NAME), []) if entry.guessed else []
            lines = [line for line in lines if line.row == entry.row] or lines  # homonyms may have the same guess
            if lines:
                entry = entry._replace(guessed=any(line.guessed for line in lines), remark=lines[0].remark)
            recorded.append(entry)
        names = {_key(entry, _NAME) for entry in recorded}
        only_listed = [entry for entry in self._listed if _key(entry, _NAME) not in names]
        slots = {_key(entry, _NAME[:2]): entry for entry in recorded}
        for entry in only_listed:
            if not entry.guessed and (other := slots.get(_key(entry, _NAME[:2]))):
                log.warning(
                    f"{entry.source} confirms {entry.form}, but the guess is {other.form}. Type it in the sheet."
                )
        return recorded, only_listed

    def _disagreement(self, entry: Recorded, cell: Cell) -> ReinflectError:
        address = self._grids[cell.grid].address(cell.row, cell.column or 0)
        slot = f"{entry.lemma} {entry.tags}".strip()
        return ReinflectError(
            f"{self._name}:{address}: the sheet and its record of guesses no longer agree. {entry.source} records "
            f"the guess {entry.form} for {slot}, and this cell may be that guess. If it is, empty the cell. "
            "If a person gave it, delete that guess from the record."
        )


class _Finder:
    """Pairs entries with the cells that hold their text, by the surest clues first."""

    def __init__(self, cells: Sequence[Cell], evidence: set[str]) -> None:
        self._cells, self._evidence = cells, evidence
        self._by_text: dict[str, list[Cell]] = {}
        for cell in cells:
            self._by_text.setdefault(_text(cell), []).append(cell)
        self.found: dict[Cell, Recorded] = {}
        self.doubts: list[tuple[Recorded, Cell]] = []

    def find_recorded(self, entries: list[Recorded]) -> None:
        replaced, moved = self._split(self._pair(entries, _UNMOVED), _UNMOVED)
        moved = self._pair(self._pair(moved, (_lemma, _slot)), (_row, _slot))
        replaced_too, moved = self._split(moved, (_row, _slot))  # in a row whose lemma was corrected
        moved = self._pair(self._pair(moved, (_row, _lemma)), [_row])
        for clue in (_row, _lemma, _slot):  # as when headers were swapped, or the rows sorted without the record
            self._doubt(moved + replaced_too, [clue])
        self._doubt(replaced, (_row, _lemma))
        self._doubt(replaced, (_row, _slot))
        self._doubt(replaced, (_lemma, _slot))

    def find_listed(self, entries: list[Recorded]) -> None:
        """A list does not travel with the rows, and does not say which given cells were spelt like a guess."""
        entries = self._pair(self._pair(entries, _UNMOVED), (_lemma, _slot))
        replaced, moved = self._split(entries, (_lemma, _slot))
        for clues in _LIST_CLUES:
            moved = self._pair(moved, clues)
        self._doubt(replaced, (_row, _column))
        self._doubt(moved, [_lemma])
        self._doubt(moved, [_slot])
        names = {clue(cell) for cell in self._cells for clue in (_lemma, _slot)} if moved else set()
        self._doubt([entry for entry in moved if not {_lemma(entry), _slot(entry)} & names], [])

    def _split(self, entries: list[Recorded], clues: Sequence[Clue]) -> tuple[list[Recorded], list[Recorded]]:
        """The entries whose cell is there and holds another text, and those whose cell is not there."""
        present = {_key(cell, clues) for cell in self._cells} if entries else set()
        replaced = [entry for entry in entries if _key(entry, clues) in present]
        return replaced, [entry for entry in entries if _key(entry, clues) not in present]

    def _free_cells(self, entries: Sequence[Recorded], clues: Sequence[Clue]) -> dict[Hashable, list[Cell]]:
        """The unpaired cells that hold the text of one of the entries, by their clues and their text."""
        free: dict[Hashable, list[Cell]] = {}
        for text in set(map(_text, entries)):
            for cell in self._by_text.get(text, ()):
                if cell not in self.found:
                    free.setdefault(_key(cell, (*clues, _text)), []).append(cell)
        return free

    def _pair(self, entries: list[Recorded], clues: Sequence[Clue]) -> list[Recorded]:
        """Pair in order where it makes no difference which cell is whose. Returns the entries left over."""
        free = self._free_cells(entries, clues)
        alike: dict[Hashable, list[Recorded]] = {}
        for entry in entries:
            alike.setdefault(_key(entry, (*clues, _text)), []).append(entry)
        paired = set()
        for key, group in alike.items():
            cells = free.get(key, [])
            if len(cells) == len(group) or (len(cells) < len(group) and len({one.guessed for one in group}) == 1):
                self.found.update(zip(cells, group, strict=False))
                paired.update(group[: len(cells)])
        return [entry for entry in entries if entry not in paired]

    def _doubt(self, entries: Sequence[Recorded], clues: Sequence[Clue]) -> None:
        """Note the cells that may be these guesses. Many words share a class, so that is no hint in other rows."""
        is_near = _lemma in clues or _row in clues
        entries = [entry for entry in entries if entry.guessed and (is_near or entry.tags not in self._evidence)]
        free = self._free_cells(entries, clues)
        self.doubts += ((entry, cells[0]) for entry in entries if (cells := free.get(_key(entry, (*clues, _text)))))
