"""Which column holds what, told from a file's header or from its first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.core.schema import is_unimorph

SAMPLE = 500
"""How many of a file's first rows decide its layout."""
MAX_TAGS = 1000
"""The most characters in a bundle."""

_HEADER_DEPTH = 30
_LEMMA = {"lemma", "lemmas", "lemmata", "lema", "lexeme", "headword", "citation form"}
_FORM = {"form", "forms", "forma", "word form", "wordform", "inflected", "inflected form", "inflection", "prediction"}
_TAGS = {"tags", "tag", "features", "feats", "msd", "slot", "label", "labels", "bundle", "unimorph"}
_RANKING = re.compile(r"\d+\t[\d.e+-]+")

Cells = Sequence[str]


class RowError(ReinflectError):
    """A fault in one row, which the reader that knows the row's place reports."""


@dataclass(frozen=True)
class Layout:
    """The columns of a file with one form a row, counted from 0."""

    lemma: int
    form: int | None  # None in a file of lemmas and tags alone
    tags: int
    width: int
    source: int | None = None  # the tags of the word in the lemma column, in reinflection from an inflected form
    headed: bool = False

    def row(self, cells: Cells, trim: bool = True) -> Row:
        """The row that these cells hold. `trim` drops the spaces around each."""
        if len(cells) != self.width:
            cells = self._fitted(cells)
        lemma, form, tags = cells[self.lemma], "" if self.form is None else cells[self.form], cells[self.tags]
        bare = Row(lemma.strip(), form.strip(), tags.strip().strip('"'))  # Excel quotes tags that hold a comma
        if not bare.tags:
            raise RowError("the tags are missing")
        row = checked(bare)
        if not trim:
            row = Row(lemma, form, tags)
        if self.source is not None:
            source = checked(bare._replace(tags=cells[self.source].strip())).tags
            row = row._replace(tags=f"{row.tags};FROM({source})")
        return row

    def _fitted(self, cells: Cells) -> Cells:
        """Editors add and drop empty cells at the end of a row; any other difference in width is a fault."""
        if len(cells) <= max(self.lemma, self.tags) or any(cell.strip() for cell in cells[self.width :]):
            roles = {self.lemma: "lemma", self.form: "form", self.tags: "tags", self.source: "source tags"}
            wanted = ", ".join(roles[column] for column in range(self.width) if column in roles)
            raise RowError(f"expected {self.width} columns ({wanted}) but found {len(cells)}")
        return [*cells, *[""] * (self.width - len(cells))]


def checked(row: Row) -> Row:
    """The row, if it has a lemma and keeps to the limits on length."""
    if not row.lemma:
        raise RowError("the lemma is missing")
    if len(row.lemma) > MAX_LENGTH or len(row.form) > MAX_LENGTH:
        raise RowError(f"a lemma or form may have at most {MAX_LENGTH} characters")
    if len(row.tags) > MAX_TAGS:
        raise RowError(f"tags may have at most {MAX_TAGS:,} characters")
    return row


def heading(cell: str) -> str:
    """A header cell without its letter case, spacing and decoration."""
    return " ".join(cell.casefold().replace("_", " ").strip(' *:#"\ufeff').split())


def _column(cells: Cells, names: set[str]) -> int | None:
    return next((column for column, cell in enumerate(cells) if heading(cell) in names), None)


def lemma_column(cells: Cells) -> int | None:
    return _column(cells, _LEMMA)


def headed_layout(cells: Cells) -> Layout | None:
    """The layout that a header names, unless it heads a table with one column a slot."""
    lemma, form, tags = lemma_column(cells), _column(cells, _FORM), _column(cells, _TAGS)
    others = [column for column, cell in enumerate(cells) if cell.strip() and column not in (lemma, form, tags)]
    if tags is None and form is not None and len(others) == 1:
        tags = others[0]
    elif form is None and tags is not None and len(others) == 1 and heading(cells[others[0]]) in ("word", "target"):
        form = others[0]
    if lemma is None or tags is None or (form is None and sum(is_unimorph(cells[column]) for column in others) > 1):
        return None
    return Layout(lemma, form, tags, len(cells), headed=True)


def find_header(rows: Sequence[Cells]) -> int | None:
    """The index of the row that names the lemma column."""
    for index, cells in enumerate(rows[:_HEADER_DEPTH]):
        if (lemma := lemma_column(cells)) is None:
            continue
        others = rows[index + 1 :] or (rows if len(cells) <= 3 else [])
        if headed_layout(cells) or not _is_data(cells, lemma, others):
            return index
    return None


def _is_data(cells: Cells, lemma: int, others: Sequence[Cells]) -> bool:
    """Whether a row is about the word "lemma" itself: it has a form of that word, or tags as the other rows have."""
    filled = [column for column, cell in enumerate(cells) if cell.strip() and column != lemma]
    if not 0 < len(filled) <= 4:
        return not filled
    stem = heading(cells[lemma])[:-1]
    bundles = [column for column in filled if len(filled) == 1 or ";" in cells[column]]
    if any(cells[column].isalpha() and cells[column].casefold().startswith(stem) for column in filled):
        return True
    below = ([row[column] for row in others if len(row) > column] for column in bundles)
    return any(2 * _marked(values) > len(values) for values in below)


def _marked(values: Sequence[str]) -> int:
    return sum(";" in value or value.startswith("pos=") or is_unimorph(value) for value in values)


def holds_tags(column: Sequence[str]) -> bool:
    """Whether a column looks like bundles: they have separators or schema features, or they repeat."""
    values = [value for value in column if any(map(str.isalnum, value))]
    return 2 * _marked(values) > len(values) or 2 * len(set(values)) <= len(values) > 3


def guess_layout(rows: Sequence[Cells]) -> Layout:
    """The layout of rows without a header: lemma, form, tags, unless the rows show another order."""
    used = [
        column for column in range(max(map(len, rows))) if any(row[column:] and row[column].strip() for row in rows)
    ]
    widths = [len(row) for row in rows]
    width = max(sorted(set(widths), reverse=True), key=widths.count)
    first = used[0] if width - used[0] > 1 and width > 3 else 0
    lemmas, second, third, fourth = (
        [row[column].strip() if column < len(row) else "" for row in rows] for column in range(first, first + 4)
    )
    if all(value.startswith("pos=") for value in lemmas + third):
        return Layout(first + 1, first + 3 if width > first + 3 else None, first + 2, width, source=first)
    if 2 * _marked(lemmas) > len(rows) > 2 * max(_marked(second), _marked(third)) and ";" in "".join(lemmas):
        raise RowError("the tags come first. Name the columns in a header row: lemma, form and tags, in their order")
    ranked = all(_RANKING.fullmatch("\t".join(row[first + 3 :]).strip()) for row in rows)
    if used[-1] <= first + 1 and width <= first + 2:
        return Layout(first, None, first + 1, first + 2)
    width = first + (5 if ranked and any(fourth) else 3)
    if _tag_likeness(second, lemmas) > _tag_likeness(third, lemmas):
        return Layout(first, first + 2, first + 1, width)
    return Layout(first, first + 1, first + 2, width)


def _tag_likeness(values: Sequence[str], lemmas: Sequence[str]) -> tuple[bool, bool, float]:
    """Greater for a column of tags than for one of forms, which resemble their lemmas and seldom repeat."""
    pairs = [(value, lemma) for value, lemma in zip(values, lemmas, strict=True) if value]
    if not pairs:
        return False, False, 0
    resembling = sum(LCSseq.normalized_similarity(value, lemma) > 0.5 for value, lemma in pairs)
    repeated = len(pairs) - len({value for value, _ in pairs})
    return True, 2 * _marked(values) > len(pairs), (repeated - resembling) / len(pairs)
