"""Sheets with a small table for each paradigm, as grammars print them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from reinflect.core.errors import ReinflectError
from reinflect.core.schema import is_unimorph
from reinflect.core.tables import nfc
from reinflect.formats.grids import MAX_CELLS, Position
from reinflect.formats.headings import EVIDENCE, LEMMA, Role, heading, named_role, names_slot, without_gloss
from reinflect.formats.layout import SAMPLE
from reinflect.formats.lines import Arrangement, Field, Line, Part, View, evidence_name
from reinflect.formats.roles import joined_labels, padded, resembles

BandRows = dict[int, list[str]]
"""The filled rows of some columns, by their number in the grid."""


def read_blocks(view: View) -> Arrangement | None:
    """The blocks of a grid, one below another or also side by side. None if it has none."""
    if len(view.rows) * max(map(len, view.rows)) > MAX_CELLS:
        return None
    filled = Counter(column for row in view.rows for column, cell in enumerate(row) if cell.strip())
    used = sorted(column for column, cells in filled.items() if cells > 1)  # a title may stand outside the blocks
    if len(used) < 2:
        return None
    runs = groupby(enumerate(used), key=lambda pair: pair[1] - pair[0])
    bands = [[column for _, column in run] for _, run in runs]
    side_by_side = len(bands) > 1 and all(len(band) > 1 for band in bands)
    return (_read_bands(view, bands) if side_by_side else None) or _read_bands(view, [used])


def _read_bands(view: View, bands: Sequence[Sequence[int]]) -> Arrangement | None:
    readers = [_Band(view, columns) for columns in bands]
    found = [_with_bare_lemmas(list(reader.lines())) for reader in readers]
    if not all(map(_are_paradigms, found)):
        return None
    lines = [line for lines in found for line in lines]
    if headless := [position for reader in readers for position in reader.headless]:
        raise ReinflectError(
            f"{view.place(*headless[0])}: this block has no lemma. Write 'lemma' and the word above it."
        )
    for line in lines:
        _refuse_repeats(view, line)
    if all(is_unimorph(form.tags.upper()) for line in lines for form in line.forms):
        lines = [line._replace(forms=[form._replace(tags=form.tags.upper()) for form in line.forms]) for line in lines]
    roles = {label: role for reader in readers for label, role in reader.roles.items()}
    parts = [Part("the head of each block", "", "lemma")]
    parts += (Part("", tags, "slot") for tags in dict.fromkeys(form.tags for line in lines for form in line.forms))
    parts += (Part("", label, role) for label, role in roles.items())
    kinds = {evidence_name(label): role for label, role in roles.items() if role in EVIDENCE}
    return Arrangement("a block for each paradigm", parts, lines, kinds=kinds)


def _with_bare_lemmas(blocks: Sequence[Line]) -> list[Line]:
    """A block's head may give the meaning after the lemma."""
    letters = {letter for block in blocks for form in block.forms for letter in form.text.partition(" (")[0]}
    return [block._replace(lemma=without_gloss(block.lemma, letters)) for block in blocks]


def _refuse_repeats(view: View, block: Line) -> None:
    """A slot that comes again in a block shows that the next block's head was not recognised."""
    seen = set()
    for form in block.forms:
        if form.tags in seen:
            raise ReinflectError(
                f"{view.place(form.row, form.column or 0)}: the block of {block.lemma} has {form.tags} twice. "
                "Start each block with its lemma, and give all blocks the same labels."
            )
        seen.add(form.tags)


def _are_paradigms(lines: Sequence[Line]) -> bool:
    """Whether blocks all have the same slots, named in the words of grammar, or their forms follow their lemmas."""
    pairs = [(form.text, line.lemma) for line in lines[:SAMPLE] for form in line.forms if len(form.text) > 2]
    slots = [[form.tags for form in line.forms] for line in lines[:SAMPLE]]
    are_alike = len(slots) > 1 and all(own == slots[0] for own in slots) and all(map(names_slot, slots[0]))
    return are_alike or 3 * sum(resembles(form, lemma) for form, lemma in pairs) > len(pairs)


class _Band:
    """Blocks one below another. Their labels repeat from block to block and their lemmas do not, which parts them."""

    def __init__(self, view: View, columns: Sequence[int]) -> None:
        self._grid, self._columns = view.grid, columns
        texts = (padded([nfc(view.grid.text(row, column)) for column in columns], 0) for row in range(len(view.rows)))
        self._rows: BandRows = {number: row for number, row in enumerate(texts) if any(row)}
        for number, row in self._rows.items():  # a lemma merged across its block is written once
            if len(set(row)) == 1 and (number, columns[-1]) in view.grid.covered:
                row[1:] = [""] * len(row[1:])
        self._headers = _header_rows(self._rows) if len(columns) > 2 else set()
        self._next = dict(pairwise(self._rows))
        self._firsts = Counter(row[0] for number, row in self._rows.items() if number not in self._headers)
        corners = [self._rows[number][0] for number in self._headers if self._next.get(number) not in self._headers]
        self._corner_is_lemma = 2 * len(set(corners) - {""}) > len(corners) and not all(map(_is_label, corners))
        self._blocks = max(self._firsts.values(), default=0)
        self._plain_labels = _plain_labels(self._rows)
        self.roles: dict[str, Role] = {}
        self.headless: list[Position] = []  # rows of a block that stand above the first lemma

    def lines(self) -> Iterator[Line]:
        block: Line | None = None
        levels: list[list[str]] = []
        groups: list[str] = []  # the labels that run on from the rows above
        corner, follows_header = "", False
        for number, row in self._rows.items():
            is_header = number in self._headers
            lemma = self._lemma_at(number, row)
            if lemma is not None or is_header:
                groups = []
            if lemma is not None:
                if block and block.forms:
                    yield block
                block = Line(self._grid.text(*lemma), lemma, [], [])
            if is_header:
                levels = [*levels, row] if follows_header else [row]
                corner = row[0] if not self._corner_is_lemma and names_slot(row[0]) and not named_role(row[0]) else ""
            elif block and lemma is None:
                labels = joined_labels([["", *level[1:]] for level in levels]) if levels else self._plain_labels
                groups = self._add_row(block, number, row, labels, groups, corner)
            elif lemma is None and self._firsts[row[0]] > 1 and any(row[1:]):
                self.headless.append((number, self._columns[0]))
            follows_header = is_header
        if block and block.forms:
            yield block

    def _lemma_at(self, number: int, row: list[str]) -> Position | None:
        """Where the lemma stands, if this row starts a block."""
        if number in self._headers:
            return (number, self._columns[0]) if self._corner_is_lemma and row[0] else None
        if heading(row[0]) in LEMMA and len(row) > 1 and row[1]:
            return number, self._columns[1]
        is_rare = self._firsts[row[0]] == 1 or 2 * self._firsts[row[0]] < self._blocks
        is_head = self._next.get(number) in self._headers and not names_slot(row[0])
        stands_alone = not any(row[1:]) and not names_slot(row[0]) and (self._blocks > 2 or not _is_label(row[0]))
        if row[0] and is_rare and (is_head or stands_alone) and not self._corner_is_lemma:
            return number, self._columns[0]
        return None

    def _add_row(
        self, block: Line, number: int, row: list[str], labels: list[str], groups: list[str], corner: str
    ) -> list[str]:
        """Add a row's fields to its block, and return the row's labels."""
        role = named_role(row[0])
        if role and role != "slot":
            self.roles[row[0]] = role if role in EVIDENCE else "other"
            if role in EVIDENCE and len(row) > 1:
                block.evidence.append(Field(number, self._columns[1], row[1], evidence_name(row[0])))
            return groups
        first_form = next((column for column, label in enumerate(labels) if label), None)
        if first_form is None:
            return groups
        own = row[:first_form]
        outermost = next((depth for depth, label in enumerate(own) if label), 0)
        groups = [*groups[:outermost], *own[outermost:]]
        for column in range(first_form, len(row)):
            label = labels[column]
            if named_role(label) not in (None, "slot"):
                self.roles[label] = "other"
            elif label:
                tags = ";".join(filter(None, [corner, *groups, label.strip(";")]))
                block.forms.append(
                    Field(number, self._columns[column], self._grid.text(number, self._columns[column]), tags)
                )
        return groups


def _plain_labels(rows: BandRows) -> list[str]:
    """The column labels of blocks that have none: `;` marks the forms, if just one column is varied enough for them."""
    columns = list(zip(*(row for row in rows.values() if any(row[1:])), strict=True))
    varied = [2 * len(set(column)) > len(column) for column in columns[1:]]
    if len(varied) == 1:
        return ["", ";"]
    return ["", *(";" if is_varied else "" for is_varied in varied)] if sum(varied) == 1 else []


def _is_label(text: str) -> bool:
    return bool(named_role(text)) or names_slot(text) or heading(text) in LEMMA


def _header_rows(rows: BandRows) -> set[int]:
    """The rows of column labels: those that are grammar, and the text that comes again most often."""
    tails = {number: tuple(row[1:]) for number, row in rows.items() if sum(map(bool, row[1:])) > 1}
    grammar = {number for number, tail in tails.items() if all(map(_is_label, filter(None, tail)))}
    # Slots that are spelt alike also make a text come again, but their labels stand before other texts as well.
    texts_after = Counter(first for first, _ in {(rows[number][0], tail) for number, tail in tails.items()})
    places: dict[tuple[str, ...], list[int]] = {}
    for number, tail in tails.items():
        is_slot = rows[number][0] and texts_after[rows[number][0]] > 1
        if not is_slot and len(set(tail)) > 1 and any(map(str.isalpha, "".join(tail))):
            places.setdefault(tail, []).append(number)
    most = max(map(len, places.values()), default=0)
    repeated = [numbers for numbers in places.values() if len(numbers) == most > 1]
    if grammar:
        repeated = [numbers for numbers in repeated if all({one - 1, one + 1} & grammar for one in numbers)]
    return grammar.union(*repeated)
