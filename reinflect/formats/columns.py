"""The slots of a wide table: which columns hold forms, and under which tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.fuzz import partial_ratio

from reinflect.core.rows import MAX_LENGTH
from reinflect.core.schema import is_unimorph, part_of_speech
from reinflect.core.tables import bare_letters
from reinflect.formats.grids import conversion
from reinflect.formats.layout import SAMPLE, Cells, heading, lemma_column

_WORD_CLASS = {"pos", "part of speech", "word class", "category"}
_NOT_SLOTS = _WORD_CLASS | {
    *("gloss", "glosses", "meaning", "translation", "english", "definition", "example", "note", "notes", "comment"),
    *("comments", "remarks", "source", "speaker", "date", "page", "id", "no", "no.", "class", "gender", "conjugation"),
    *("declension", "stem", "root", "frequency", "status", "checked"),
}


@dataclass(frozen=True)
class Columns:
    """The header of a wide table."""

    lemma: int
    slots: dict[int, str]  # the tags of each column of forms
    word_class: int | None  # a column that names each row's part of speech
    unclear: dict[int, str]  # columns set aside for their content or for having no label
    first_row: int


def wide_columns(rows: Sequence[Cells], at: int) -> Columns:
    """Read the header in row `at`, and its second row if it has one above or below."""
    lemma = lemma_column(rows[at]) or 0
    width = max(map(len, rows))
    above, header, below = (
        [" ".join(cell.split()) for cell in [*cells, *[""] * (width - len(cells))]]
        for cells in (rows[at - 1] if at else [], rows[at], rows[at + 1] if at + 1 < len(rows) else [])
    )
    first_row = at + 1
    if (below[lemma] == header[lemma] and below != header) or (not below[lemma] and _subdivides(below, header)):
        above, header, first_row = header, below, at + 2
    elif any(above[: lemma + 1]) or not _groups(above, header):
        above = [""] * width
    above[lemma] = header[lemma] = ""
    names = [heading(lower or upper) for upper, lower in zip(above, header, strict=True)]
    body = [row for row in rows[first_row : first_row + SAMPLE] if len(row) > lemma]
    labels = {column: label for column, label in enumerate(_joined(above, header)) if label}
    labels = {
        column: label
        for column, label in labels.items()
        if not (names[column] in _NOT_SLOTS or (header[column] or above[column]).startswith("#"))
    }
    others = {column for column in labels if not _declared(labels[column]) and _unlike_forms(body, column, lemma)}
    if others == set(labels):  # every form is unlike its lemma, as when the lemmas are glosses
        others = set()
    slots = {column: label for column, label in labels.items() if column not in others}
    if all(is_unimorph(label.upper()) for label in slots.values()):
        slots = {column: label.upper() for column, label in slots.items()}
    unlabelled = {column for row in body for column, cell in enumerate(row) if cell.strip() and not names[column]}
    unclear = {column: labels.get(column, "") for column in sorted(others | unlabelled - {lemma})}
    word_class = next((column for column, name in enumerate(names) if name in _WORD_CLASS), None)
    return Columns(lemma, slots, word_class, unclear, first_row)


def _declared(label: str) -> bool:
    return ";" in label or is_unimorph(label.upper())


def _subdivides(below: Cells, header: Cells) -> bool:
    """Whether a row with no lemma under the header is more header, rather than a table that has lost its lemma."""
    groups = [upper for upper, lower in zip(header, below, strict=True) if lower]
    return "" in groups or len(set(groups)) < len(groups) or any(is_unimorph(cell.upper()) for cell in below)


def _groups(above: Cells, header: Cells) -> bool:
    """Whether the row above the header groups its labels, rather than being a title."""
    groups, labels = set(above) - {""}, [label for label in header if label]
    return len(groups) > 1 or len(set(labels)) < len(labels) or any(is_unimorph(group.upper()) for group in groups)


def _joined(above: Cells, header: Cells) -> list[str]:
    """Each label after its group. A group runs on to the next one, unless the sheet repeats it in every column."""
    repeated = any(left and left == right for left, right in pairwise(above))
    labels, group = [], ""
    for upper, lower in zip(above, header, strict=True):
        group = upper if upper or repeated or not lower else group
        labels.append(";".join(dict.fromkeys(filter(None, (group, lower)))))
    return labels


def _unlike_forms(body: Sequence[Cells], column: int, lemma: int) -> bool:
    """Forms resemble their lemma or the cells beside them, and differ from row to row. Glosses and notes do not."""
    filled = [row for row in body if column < len(row) and any(map(str.isalnum, row[column]))]
    if len(filled) >= 6 and 3 * len({row[column] for row in filled}) <= len(filled):
        return True

    def resembles(row: Cells) -> bool:
        text, *others = (
            bare_letters(cell[:MAX_LENGTH]) for cell in (row[column], row[lemma], *row[column - 1 : column])
        )
        others += [bare_letters(cell[:MAX_LENGTH]) for cell in row[column + 1 : column + 2]]
        near = (other for other in others if min(len(text), len(other)) >= min(3, len(others[0])))
        return not conversion(text) and any(partial_ratio(text, other) >= 65 for other in near)

    return len(filled) >= 2 and sum(map(resembles, filled)) < 0.3 * len(filled)


def with_word_class(tags: str, name: str) -> str:
    """Tags under the name of their sheet or word class, unless they name their part of speech themselves."""
    return f"{name};{tags}" if name and not part_of_speech(tags) else tags
