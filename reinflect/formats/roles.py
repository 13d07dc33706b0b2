"""The header of a table, of any depth, and the role of each column under it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from reinflect.core.rows import MAX_LENGTH
from reinflect.core.schema import is_unimorph
from reinflect.core.tables import bare_letters
from reinflect.formats.grids import conversion
from reinflect.formats.headings import EVIDENCE, Cells, Role, heading, named_role, names_slot
from reinflect.formats.layout import HEADER_DEPTH


class Column(NamedTuple):
    number: int  # counted from 0
    label: str
    role: Role
    doubt: str = ""  # why a column that might hold forms is left alone


def resembles(form: str, word: str) -> bool:
    """Whether two words share as much as the forms of one lemma do."""
    return partial_ratio(bare_letters(form[:MAX_LENGTH]), bare_letters(word[:MAX_LENGTH])) >= 65


def padded(cells: Cells, width: int) -> list[str]:
    """A row of a header, at its full width and with tidy spaces."""
    return [" ".join(cell.split()) for cell in [*cells, *[""] * (width - len(cells))]]


def header_rows(rows: Sequence[Cells], at: int, lemma: int | None) -> range:
    """The rows of the header that names the lemma in row `at`: those above that group its labels, and those below."""
    nearby = range(max(at - HEADER_DEPTH, 0), min(at + HEADER_DEPTH, len(rows)))
    width = max(len(rows[number]) for number in nearby)
    level = {number: padded(rows[number], width) for number in nearby}
    has_lemmas = lemma is not None and any(len(row) > lemma and row[lemma].strip() for row in rows[at + 1 :])
    first = last = at
    while last + 1 in level and _subdivides(level[last + 1], level[last], level[at], lemma if has_lemmas else None):
        last += 1
    while first - 1 in level and _groups(level[first - 1], [level[row] for row in range(first, last + 1)], lemma):
        first -= 1
    return range(first, last + 1)


def _subdivides(below: Cells, above: Cells, header: Cells, lemma: int | None) -> bool:
    """Whether a row under the header is more header, rather than a table, or one that has lost its lemma."""
    if lemma is not None and below[lemma]:
        return below[lemma] == header[lemma] and below != above  # the lemma's label is merged down
    labels = [label for label, upper in zip(below, above, strict=True) if label and label != upper]
    groups = [upper for upper, label in zip(above, below, strict=True) if label]
    shares_groups = "" in groups or len(set(groups)) < len(groups)
    if lemma is None:
        shares_groups = shares_groups and 2 * len(set(labels)) <= len(labels)
    return bool(labels) and (shares_groups or all(map(names_slot, labels)))


def _groups(above: Cells, levels: Sequence[Cells], lemma: int | None) -> bool:
    """Whether the row above a header groups its labels, rather than being a title."""
    start = 0 if lemma is None else lemma + 1
    if any(cell and named_role(cell) != "feature" for cell in above[:start]):
        return False
    groups, labels = set(above[start:]) - {""}, [label for label in joined_labels(levels)[start:] if label]
    return len(groups) > 1 or any(map(names_slot, groups)) or (bool(groups) and len(set(labels)) < len(labels))


def joined_labels(levels: Sequence[Cells]) -> list[str]:
    """Each column's label after its groups.

    A group runs on until the next one starts, at its level or above, unless the sheet repeats it in every column.
    """
    repeats = [any(left and left == right for left, right in pairwise(level)) for level in levels]
    labels, path = [], [""] * len(levels)
    for cells in zip(*levels, strict=True):
        new_group = False
        for depth, cell in enumerate(cells):
            if cell or new_group or repeats[depth] or not any(cells[depth + 1 :]):
                new_group = new_group or (bool(cell) and cell != path[depth])
                path[depth] = cell
        labels.append(";".join(dict.fromkeys(filter(None, path))))
    return labels


def column_roles(levels: Sequence[Cells], body: Sequence[Cells], lemma: int | None) -> list[Column]:
    """The role of each column that has a label or a cell. The header's `levels` and the `body` have one width."""
    lemma_label = "" if lemma is None else next((level[lemma] for level in reversed(levels) if level[lemma]), "")
    levels = [["" if column == lemma else cell for column, cell in enumerate(level)] for level in levels]
    repeated = _repeated_lemmas(body, lemma)
    columns = []
    for number, label in enumerate(joined_labels(levels)):
        name = next((level[number] for level in reversed(levels) if level[number]), "")
        values = [row[number].strip() for row in body]
        role = named_role(name)
        if number == lemma:
            columns.append(Column(number, lemma_label, "lemma"))
        elif role in (None, "class", "gender") and _tells_rows_apart(values, repeated, 3 if role else 2):
            columns.append(Column(number, name, "feature"))
        elif role == "feature" and len(set(values)) == len(values) > 5 and all(map(str.isdigit, values)):
            columns.append(Column(number, name, "other"))  # the rows' numbers
        elif role and role != "slot":
            columns.append(Column(number, label if role in EVIDENCE[2:] else name, role))
        elif label:
            columns.append(Column(number, label, "slot"))
        elif any(values):
            columns.append(Column(number, "", "other", "has no label"))
    return _with_schema_case(_without_glosses(columns, body, lemma))


def _repeated_lemmas(body: Sequence[Cells], lemma: int | None) -> list[list[int]]:
    """The rows of each lemma that has several, if most rows are of such lemmas."""
    rows: dict[str, list[int]] = {}
    word = ""
    for number, row in enumerate(body):
        if lemma is not None and (word := row[lemma].strip() or word):
            rows.setdefault(word, []).append(number)
    repeated = [numbers for numbers in rows.values() if len(numbers) > 1]
    return repeated if 2 * sum(map(len, repeated)) > len(body) else []


def _tells_rows_apart(values: Sequence[str], repeated: Sequence[Sequence[int]], least: int) -> bool:
    """Whether the rows of `least` lemmas or more differ in a column, which has the same few values for each."""
    differing = [found for rows in repeated if len(found := {values[row] for row in rows} - {""}) > 1]
    if len(differing) < least or 2 * len(differing) <= len(repeated):
        return False
    return 2 * len(set().union(*differing)) <= sum(map(len, differing))


def _without_glosses(columns: list[Column], body: Sequence[Cells], lemma: int | None) -> list[Column]:
    """The columns, with those set aside whose label is no grammar and whose cells are no forms."""
    slots = [column for column in columns if column.role == "slot"]
    unnamed = (column for column in slots if ";" not in column.label and not names_slot(column.label))
    unlike = [column for column in unnamed if _unlike_forms(body, column.number, lemma)]
    if len(unlike) == len(slots):  # every form is unlike its lemma, as when the lemmas are glosses
        return columns
    doubt = "does not look like forms; end its label with ';' if it is a slot, or start it with 'class:' for evidence"
    return [column._replace(role="gloss", doubt=doubt) if column in unlike else column for column in columns]


def _unlike_forms(body: Sequence[Cells], column: int, lemma: int | None) -> bool:
    """Forms resemble their lemma or the cells beside them, and differ from row to row. Glosses and notes do not."""
    filled = [row for row in body if any(map(str.isalnum, row[column]))]
    if len(filled) >= 6 and 3 * len({row[column] for row in filled}) <= len(filled):
        return True

    def is_form(row: Cells) -> bool:
        text, word = row[column].strip(), "" if lemma is None else row[lemma].strip()
        beside = [word, *row[max(column - 1, 0) : column], *row[column + 1 : column + 2]]
        shortest = min(3, len(word) or 3)
        near = (other for other in beside if min(len(text), len(other.strip())) >= shortest)
        return not conversion(text) and any(resembles(text, other) for other in near)

    return len(filled) >= 2 and sum(map(is_form, filled)) < 0.3 * len(filled)


def _with_schema_case(columns: list[Column]) -> list[Column]:
    """The slots in capitals, if that makes all of them UniMorph's."""
    labels = [column.label for column in columns if column.role == "slot"]
    if not all(is_unimorph(label.upper()) for label in labels) or [*map(heading, labels)] == ["form"]:
        return columns
    return [column._replace(label=column.label.upper()) if column.role == "slot" else column for column in columns]
