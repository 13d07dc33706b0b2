"""Telling how a grid is arranged: long, wide, transposed or in blocks."""

from collections.abc import Collection, Sequence
from itertools import islice, zip_longest

from reinflect.core.errors import ReinflectError, suggest
from reinflect.formats.blocks import read_blocks
from reinflect.formats.headings import (
    LEMMA,
    LEMMA_STAND_INS,
    NO_LEMMA,
    Cells,
    find_column,
    heading,
    named_role,
    names_slot,
)
from reinflect.formats.layout import (
    SAMPLE,
    RowError,
    bundle_share,
    find_header,
    guess_layout,
    headed_layout,
    repeats_tags,
)
from reinflect.formats.lines import Arrangement, View, has_same_label, read_long, read_stacked, read_wide
from reinflect.formats.roles import resembles

_CLEARLY = 0.9  # the share of rows with tags that makes a file one form a row, without a closer look
_TITLE_ROWS = 6  # the most filled rows above a header that does not say `lemma`
_COMPARED = 40  # rows and columns, to tell whether forms follow the words above them or those beside them


def lemma_names(lemma_column: str | None) -> Collection[str]:
    """The headings that may stand over the lemmas, for the value of `--lemma-column`."""
    return LEMMA if lemma_column is None or heading(lemma_column) == NO_LEMMA else {heading(lemma_column)}


class _Sample:
    """The first filled rows of a grid, and what they would be as rows of lemma, form and tags without a header."""

    def __init__(self, view: View) -> None:
        filled = dict(islice(view.filled(range(len(view.rows))), SAMPLE))
        self.numbers, self.rows = list(filled), list(filled.values())
        below_titles = (index for index, row in enumerate(self.rows) if len(set(map(str.strip, row)) - {""}) > 1)
        self.start = next(below_titles, len(self.rows))
        body = self.rows[self.start :]
        try:
            self.layout = guess_layout(body) if body else None
        except RowError:
            self.layout = None
        self.bundles = bundle_share(body, self.layout) if self.layout else 0
        self.repeats = self.layout is not None and repeats_tags(body, self.layout)


def read_table(view: View, lemma_column: str | None, literal: bool = False) -> Arrangement | None:
    """What a grid holds, or None if it shows no table. `literal` rows are known to have one form each."""
    sample = _Sample(view)
    is_triples = literal and not find_lemmas(sample.rows, lemma_column)
    if not is_triples and (arrangement := _read_arranged(view, sample, lemma_column)):
        return arrangement
    if sample.layout and (literal or sample.repeats or sample.bundles > 0.5):
        return read_long(view, sample.numbers[sample.start] - 1, sample.layout)
    return None


def is_arranged(view: View, lemma_column: str | None) -> bool:
    """Whether a grid shows a table, and is more than rows of lemma, form and tags without a header."""
    return _read_arranged(view, _Sample(view), lemma_column) is not None


def find_lemmas(rows: Sequence[Cells], lemma_column: str | None) -> tuple[int, int] | None:
    """The row and column of the lemmas' header: the name given, or else a usual one."""
    return find_header(rows, lemma_names(lemma_column)) or find_header(rows)


def _read_arranged(view: View, sample: _Sample, lemma_column: str | None) -> Arrangement | None:
    if sample.start == len(sample.rows):
        return None
    is_long = sample.bundles > _CLEARLY
    if heading(lemma_column or "") == NO_LEMMA and not (is_long or sample.repeats):
        return read_stacked(view, sample.numbers[sample.start], None)
    if header := find_lemmas(sample.rows, lemma_column) or _lone_header(sample.rows, sample.start):
        return _read_headed(view, sample.numbers[header[0]], header[1])
    if is_long:
        return None
    if (blocks := read_blocks(view)) or sample.repeats:
        return blocks
    return _read_unnamed(view, sample.numbers[: sample.start + _TITLE_ROWS], sample.rows)


def _lone_header(rows: Sequence[Cells], start: int) -> tuple[int, int] | None:
    """A row that only says `lemma`, under the labels of the other columns, as pandas writes it."""
    for index in range(start + 1, min(len(rows), start + _TITLE_ROWS)):
        if (lemma := find_column(rows[index], LEMMA)) is not None and sum(map(bool, rows[index])) == 1:
            return index, lemma
    return None


def _read_headed(view: View, at: int, lemma: int) -> Arrangement:
    header = view.rows[at]
    if layout := headed_layout(header, lemma):
        return read_long(view, at, layout)
    captioned = {tuple(row) for row in view.rows if has_same_label(row, header, lemma)}
    if len(captioned) > 1 and (blocks := read_blocks(view)):
        return blocks
    if _words_head_columns(view, at, lemma):
        return _read_turned(view, at, lemma)
    return read_stacked(view, at, lemma)


def _read_unnamed(view: View, numbers: Sequence[int], rows: Sequence[Cells]) -> Arrangement | None:
    """A table whose header, in one of these rows, does not say `lemma`."""
    widest = 1
    for index, at in enumerate(numbers):
        labels, body = [cell.strip() for cell in rows[index]], rows[index + 1 :]
        filled = [label for label in labels if label]
        if len(filled) <= widest or not body:  # a header has more cells than any title above it
            continue
        widest = len(filled)
        for corner in range(min(len(labels) - 2, _TITLE_ROWS)):
            if _words_head_columns(view, at, corner):
                return _read_turned(view, at, corner)
        if lemma := _stand_in(rows[index:]):
            return _read_headed(view, at, lemma[1])
        if all(names_slot(label) or named_role(label) for label in filled) and any(map(names_slot, filled)):
            if lemma := _stand_in(rows[index + 1 :]):  # the labels only group those of the next row
                return _read_headed(view, next(view.filled(range(at + 1, len(view.rows))))[0], lemma[1])
            word, *others = [cell for cell in body[0] if cell.strip()]
            if others and all(map(names_slot, others)) and not (names_slot(word) or named_role(word)):
                return None  # the next row is more header, with a name for the lemmas that we do not know
            return read_stacked(view, at, _unlabelled_lemmas(labels, body))
    return None


def _stand_in(rows: Sequence[Cells]) -> tuple[int, int] | None:
    """The cell of the first row, such as `infinitive` or `root`, that heads a word for nearly every row below."""
    for name in LEMMA_STAND_INS:
        if (found := find_header(rows, {name})) and found[0] == 0:
            words = sum(any(map(str.strip, row[found[1] : found[1] + 1])) for row in rows[1:])
            if words and words >= 0.9 * (len(rows) - 2):
                return found
    return None


def _unlabelled_lemmas(labels: Cells, body: Sequence[Cells]) -> int | None:
    """The column left of the labels, if it holds words, as when R or pandas writes the rows' names."""
    column = next(column for column, label in enumerate(labels) if label) - 1
    words = sum(any(map(str.isalpha, row[column])) for row in body if 0 <= column < len(row))
    return column if 2 * words > len(body) else None


def _words_head_columns(view: View, at: int, corner: int) -> bool:
    """Whether the forms right of a corner follow the words in its row, rather than those in its column."""
    words = view.rows[at][corner + 1 : corner + _COMPARED]
    if not any(map(str.strip, words)) or 2 * sum(map(names_slot, words)) > len(words):
        return False
    rows = [row for row in view.rows[at + 1 : at + _COMPARED] if any(map(str.strip, row[: corner + 1]))]
    labels = [row[corner] for row in rows if corner < len(row) and not named_role(row[corner])]
    is_grammar = [names_slot(label) and not label.strip().isdigit() for label in labels]
    if heading(view.rows[at][corner]) in LEMMA and len(set(labels)) > 1 and all(is_grammar):
        return not any(names_slot(word) or ";" in word for word in words)
    above = beside = forms = 0
    for row in rows:
        label = row[corner].strip() if corner < len(row) else ""
        if named_role(label) not in (None, "slot"):
            continue
        for word, form in zip(words, row[corner + 1 :], strict=False):
            if len(form.strip()) > 2 and len(word.strip()) > 1 and ";" not in word:
                forms += 1
                above += resembles(form, word)
                beside += len(label) > 1 and not names_slot(label) and resembles(form, label)
    return 3 * above > forms and 3 * beside < above


def _read_turned(view: View, at: int, corner: int) -> Arrangement:
    """A table with one column a lemma and one row a slot. The columns up to the first word label the rows."""
    words = view.rows[at]
    while corner + 2 < len(words) and _labels_rows(view, at, corner + 1):
        corner += 1
    top = at
    while top and _is_full(view.rows[top - 1], corner, words):
        top -= 1
    columns = [list(column) for column in zip_longest(*view.rows[top:], fillvalue="")]
    turned = View(view.name, view.grid, columns, turned=True, skipped=top)
    return read_wide(turned, range(corner + 1), at - top)


def _labels_rows(view: View, at: int, column: int) -> bool:
    """Whether a column has no word at its head, or one that is not inflected below.

    That word is a label such as `person`, or else the column subdivides the groups that are named on its left.
    """
    word = view.rows[at][column].strip()
    below = [row for row in view.rows[at + 1 : at + _COMPARED] if column < len(row) and row[column].strip()]
    subdivides = 3 * sum(not any(map(str.strip, row[:column])) for row in below) > len(below)
    forms = sum(len(row[column]) > 2 and resembles(row[column], word) for row in below)
    return not word or bool(named_role(word) and not forms) or (subdivides and 3 * forms < len(below))


def _is_full(row: Cells, corner: int, words: Cells) -> bool:
    """Whether a row above the lemmas belongs to their table, rather than being a title."""
    labelled = any(named_role(label) or names_slot(label) for label in row[: corner + 1])
    return labelled and len(row) > corner + 1 and any(map(str.strip, row[corner + 1 : len(words)]))


def no_table(name: str, grid_rows: Sequence[Cells], lemma_column: str | None) -> ReinflectError:
    """The error for a sheet in which no table was found."""
    labels = [cell.strip() for row in grid_rows[:_TITLE_ROWS] for cell in row if cell.strip()]
    wanted = lemma_column or "lemma"
    return ReinflectError(
        f"{name}: no column is headed {wanted!r}.{suggest(wanted, labels)} Name the column of citation forms with "
        "--lemma-column NAME, or give --lemma-column none if there is no such column."
    )
