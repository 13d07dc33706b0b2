"""Files with one form a row: which column holds what, told from the header or from the first rows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.core.schema import is_unimorph
from reinflect.core.tags import with_source
from reinflect.formats.conllu import is_universal
from reinflect.formats.headings import (
    COUNT,
    FORM,
    LEMMA,
    RATING,
    TAGS,
    Cells,
    find_column,
    heading,
    named_role,
    names_slot,
)

SAMPLE = 500
"""How many of a file's first rows decide its layout."""
MAX_TAGS = 1000
"""The most characters in a bundle."""
HEADER_DEPTH = 30
"""The most rows in a header, with its title."""

_RANKING = re.compile(r"\d+\t[\d.e+-]+")
_NUMBER = re.compile(r"[+-]?\d[\d.,\s]*(e[+-]?\d+)?", re.IGNORECASE)
_PHRASE = re.compile(r"[a-z]{2} [a-z]{2}")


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
    count: int | None = None  # how often the form occurs
    rating: int | None = None  # how good people find it
    segmented: bool = False  # bars part the features of each morpheme, as in MorphyNet's `N|PL`

    def row(self, cells: Cells, trim: bool = True) -> Row:
        """The row that these cells hold. `trim` drops the spaces around each."""
        if len(cells) != self.width:
            cells = self._fitted(cells)
        lemma, form, tags = cells[self.lemma], "" if self.form is None else cells[self.form], cells[self.tags]
        if self.segmented:
            tags = tags.replace("|", ";")
        bare = Row(lemma.strip(), form.strip(), tags.strip().strip('"'))  # Excel quotes tags that hold a comma
        if not bare.tags:
            raise RowError("the tags are missing")
        row = checked(bare)
        if not trim:
            row = Row(lemma, form, tags)
        if self.source is not None:
            source = checked(bare._replace(tags=cells[self.source].strip())).tags
            row = row._replace(tags=with_source(row.tags, source))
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


def headed_layout(cells: Cells, lemma: int) -> Layout | None:
    """The layout that a header names, unless it heads a table with one column a slot."""
    names = ["" if column == lemma else cell for column, cell in enumerate(cells)]
    form, tags, count, rating = (find_column(names, words) for words in (FORM, TAGS, COUNT, RATING))
    if tags is None:
        tags = find_column(names, {"cell"})
    others = [column for column, name in enumerate(names) if name.strip() and column not in (form, tags, count, rating)]
    if tags is None and form is not None and len(others) == 1:
        tags = others[0]
    elif form is None and tags is not None and len(others) == 1 and heading(names[others[0]]) in ("word", "target"):
        form = others[0]
    if tags is None or (form is None and sum(names_slot(names[column]) for column in others) > 1):
        return None
    return Layout(lemma, form, tags, len(cells), headed=True, count=count, rating=rating)


def find_header(rows: Sequence[Cells], names: Collection[str] = LEMMA) -> tuple[int, int] | None:
    """The row and column of the cell that heads the lemmas with one of these names."""
    for index, cells in enumerate(rows[:HEADER_DEPTH]):
        if (lemma := find_column(cells, names)) is None:
            continue
        others = rows[index + 1 :] or (rows if len(cells) <= 3 else [])
        if headed_layout(cells, lemma) or not _is_data(cells, lemma, others):
            return index, lemma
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
    """How many values are bundles on their face. A gloss such as `to cook; to boil` is none."""
    parted = (";" in value and not _PHRASE.search(value) for value in values)
    return sum(
        has_parts or value.startswith("pos=") or is_universal(value) or is_unimorph(value.replace("|", ";"))
        for has_parts, value in zip(parted, values, strict=True)
    )


def _tags_of(rows: Sequence[Cells], layout: Layout) -> list[str]:
    """The tags of the rows that fit a layout."""
    fitting = (row for row in rows if len(row) > layout.tags and not any(map(str.strip, row[layout.width :])))
    return [row[layout.tags].strip() for row in fitting if row[layout.lemma].strip() and row[layout.tags].strip()]


def bundle_share(rows: Sequence[Cells], layout: Layout) -> float:
    """The share of the rows that fit a layout and have separators or schema features in their tags."""
    first = [cell for cell in rows[0] if cell.strip()][1:]
    is_header = len(first) > 1 and any(map(named_role, first)) and all(named_role(x) or names_slot(x) for x in first)
    tags = _tags_of(rows, layout)
    return 0 if is_header and not _marked(tags[:1]) else _marked(tags) / len(rows)


def repeats_tags(rows: Sequence[Cells], layout: Layout) -> bool:
    """Whether the rows' tags, if they are labels of the user's own, repeat as tags do."""
    tags = _tags_of(rows, layout)
    return len(tags) > max(3, len(rows) / 2) and 2 * len(set(tags)) <= len(tags) and not named_role(tags[0])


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
    form, tags = first + 1, first + 2
    if _tag_likeness(second, lemmas) > _tag_likeness(third, lemmas):
        form, tags = tags, form
    barred = [value.replace("|", ";") for value in third if "|" in value]
    segmented = 2 * sum(map(is_unimorph, barred)) > len(barred)
    if ranked and any(fourth):
        return Layout(first, form, tags, first + 5, segmented=segmented)
    numbers = sum(bool(_NUMBER.fullmatch(value)) for value in fourth)
    if 2 * numbers > sum(map(bool, fourth)):
        return Layout(first, form, tags, first + 4, count=first + 3, rating=first + 3)
    if any(fourth) and (segmented or 2 * sum("|" in value for value in fourth) > len(rows)):
        return Layout(first, form, tags, first + 4, segmented=True)
    return Layout(first, form, tags, first + 3, segmented=segmented)


def _tag_likeness(values: Sequence[str], lemmas: Sequence[str]) -> tuple[bool, bool, float]:
    """Greater for a column of tags than for one of forms, which resemble their lemmas and seldom repeat."""
    pairs = [(value, lemma) for value, lemma in zip(values, lemmas, strict=True) if value]
    if not pairs:
        return False, False, 0
    resembling = sum(LCSseq.normalized_similarity(value, lemma) > 0.5 for value, lemma in pairs)
    repeated = len(pairs) - len({value for value, _ in pairs})
    return True, 2 * _marked(values) > len(pairs), (repeated - resembling) / len(pairs)
