"""Tables in a grid, long or wide, as lines that each belong to one lemma."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.core.schema import part_of_speech
from reinflect.core.tags import features
from reinflect.formats.grids import MAX_CELLS, Grid, Position, column_letters, too_many_cells
from reinflect.formats.headings import EVIDENCE, FORM, Cells, Role, heading, named_role, without_gloss
from reinflect.formats.layout import SAMPLE, Layout, RowError
from reinflect.formats.roles import Column, column_roles, header_rows, padded, resembles

_CAPTION_SIGNS: list[Callable[[str], bool]] = [
    lambda text: " " in without_gloss(text),
    lambda text: text[:1].isupper(),
    lambda text: text.endswith(":"),
]
_IS_CAPTION = "looks like a heading; if it is a lemma, put ? in one of its cells"


class Field(NamedTuple):
    """The text at one place of a grid, and the tags that it has there."""

    row: int
    column: int | None  # None where the sheet has no room for the text
    text: str
    tags: str


class Line(NamedTuple):
    """The fields of one lemma in one row of a table."""

    lemma: str  # empty without a citation form
    lemma_at: Position
    forms: list[Field]
    evidence: list[Field]
    group: str = ""  # a word class or an identifier: lines of different groups are of different tables
    glosses: tuple[str, ...] = ()  # what tells homonyms apart, with the evidence


class Part(NamedTuple):
    """A column, a row or other places of a grid, and what they were read as."""

    place: str
    label: str
    role: Role
    doubt: str = ""


@dataclass
class Arrangement:
    """How a grid was read, and what it holds."""

    layout: str
    parts: list[Part]
    lines: list[Line]
    long: Layout | None = None  # the columns, if it has one form a row
    kinds: dict[str, Role] = field(default_factory=dict)  # of the evidence, by its name
    sounds: frozenset[str] = frozenset()  # those of a sheet whose forms have spaces between their sounds


@dataclass(frozen=True)
class View:
    """A grid as a table has it: upright, or turned so that its columns are rows."""

    name: str
    grid: Grid
    rows: Sequence[Cells]
    turned: bool = False
    skipped: int = 0  # rows of the grid above a turned table

    def position(self, row: int, column: int) -> Position:
        return (column + self.skipped, row) if self.turned else (row, column)

    def place(self, row: int, column: int) -> str:
        return f"{self.name}:{self.grid.address(*self.position(row, column))}"

    def parts(self, columns: Sequence[Column]) -> list[Part]:
        return [Part(self._name_of(column.number), column.label, column.role, column.doubt) for column in columns]

    def _name_of(self, column: int) -> str:
        return f"row {self.skipped + column + 1}" if self.turned else f"column {column_letters(column)}"

    def filled(self, numbers: range, header: Sequence[Cells] = ()) -> Iterator[tuple[int, Cells]]:
        """These rows, without empty ones and repeats of the header."""
        for number in numbers:
            if any(map(str.strip, self.rows[number])) and self.rows[number] not in header:
                yield number, self.rows[number]


def evidence_name(label: str) -> str:
    """`tone` for the label `class: tone`."""
    return label.partition(":")[2].strip() or label


def with_word_class(tags: str, name: str) -> str:
    """Tags under the name of their sheet or word class, unless they name their part of speech themselves."""
    return f"{name};{tags}" if name and not part_of_speech(tags) else tags


class _RowReader:
    """What the columns beside the forms say of a row."""

    def __init__(self, view: View, columns: Sequence[Column], body: Sequence[Cells]) -> None:
        self._view = view
        self._word_class = next((column.number for column in columns if column.role == "word class"), None)
        self._glosses = [column.number for column in columns if column.role == "gloss"]
        evidence = {column: evidence_name(column.label) for column in columns if column.role in EVIDENCE}
        self._evidence = {column.number: tags for column, tags in evidence.items()}
        self.kinds = {tags: column.role for column, tags in evidence.items()}
        self.features = {column.number: "" for column in columns if column.role == "feature"}
        # A feature that groups what stands to its right may be written once for all the rows of its group.
        innermost = max((column.number for column in columns if column.role in ("feature", "lemma")), default=0)
        self._runs_on = {
            column
            for column in self.features
            if column < innermost and not any(a[column].strip() and a[column] == b[column] for a, b in pairwise(body))
        }

    def line(
        self, number: int, row: Cells, lemma: str, lemma_at: Position, forms: list[Field], group: str = ""
    ) -> Line:
        """The row's line, with its features and its word class in the tags of its forms."""
        for column, above in self.features.items():
            self.features[column] = " ".join(row[column].split()) or (above if column in self._runs_on else "")
        word_class = "" if self._word_class is None else row[self._word_class].strip()
        if any(self.features.values()) or word_class:
            joined = (";".join(filter(None, [*self.features.values(), form.tags])) for form in forms)
            forms = [
                form._replace(tags=with_word_class(tags, word_class)) for form, tags in zip(forms, joined, strict=True)
            ]
        position = self._view.position
        evidence = [Field(*position(number, column), row[column], tags) for column, tags in self._evidence.items()]
        return Line(
            lemma, lemma_at, forms, evidence, word_class or group, tuple(row[column] for column in self._glosses)
        )


def read_long(view: View, at: int, layout: Layout, roles: Mapping[int, Role] | None = None) -> Arrangement:
    """A table with one form a row, under the header in row `at`, or -1. `roles` overrules what the header says."""
    header = padded(view.rows[at] if layout.headed else [], layout.width)
    fixed: dict[int | None, Role] = {layout.lemma: "lemma", layout.form: "slot", layout.tags: "slot"}
    fixed |= {} if layout.source is None else {layout.source: "slot"}
    columns = [
        Column(number, label, fixed.get(number) or (roles or {}).get(number) or _role_beside_tags(label))
        for number, label in enumerate(header)
        if label or number in fixed
    ]
    reader = _RowReader(view, columns, [])
    lines = []
    for number, row in view.filled(range(at + 1, len(view.rows)), [view.rows[at]] if layout.headed else []):
        try:
            lemma, form, tags = layout.row(row, trim=False)
        except RowError as error:
            advice = ". Put quotes around tags that hold the separator" if len(row) > layout.width else ""
            raise ReinflectError(f"{view.place(number, layout.lemma)}: {error}{advice}.") from None
        cells = [*row, *[""] * (layout.width - len(row))]
        forms, word_class = [Field(number, layout.form, form, tags)], part_of_speech(tags).partition(".")[0]
        lines.append(reader.line(number, cells, lemma, (number, layout.lemma), forms, word_class))
    unheaded = {layout.form: "forms", layout.tags: "tags", layout.source: "source tags"}
    named = [column._replace(label=column.label or unheaded.get(column.number, "")) for column in columns]
    return Arrangement("a row for each form", view.parts(named), lines, layout, reader.kinds)


def _role_beside_tags(label: str) -> Role:
    """Beside a column of tags, a column such as `tense` only repeats what they say."""
    role = named_role(label)
    return "other" if role in (None, "slot", "feature") else role


def read_wide(view: View, header: range, lemma: int | None, end: int | None = None) -> Arrangement:
    """A table with one column a slot, which ends before row `end`."""
    header_cells = [view.rows[number] for number in header]
    numbered = list(view.filled(range(header.stop, end or len(view.rows)), header_cells))
    width = max(len(row) for row in [*header_cells, *(row for _, row in numbered)])
    if (len(numbered) + 1) * width > MAX_CELLS:  # the empty cells that short rows leave out count too
        raise too_many_cells(view.name)
    body = {number: [*row, *[""] * (width - len(row))] for number, row in numbered if not _is_heading(view, number)}
    if lemma is not None and body and not any(row[lemma].strip() for row in body.values()):
        header_cells = [[*row[:lemma], "", *row[lemma + 1 :]] for row in header_cells]
        lemma = None
    sample = list(body.values())[:SAMPLE]
    columns = column_roles([padded(row, width) for row in header_cells], sample, lemma)
    reader = _RowReader(view, columns, sample)
    slots = _slots(view, header[-1], columns, bool(reader.features))

    captions = [] if lemma is None or view.turned else _captions(body, lemma, slots)
    parts = view.parts(columns) + [Part(f"row {number + 1}", text, "other", _IS_CAPTION) for number, text in captions]
    for number, _ in captions:
        del body[number]

    lines, word, word_at = [], "", (0, 0)
    for number, row in body.items():
        written = "" if lemma is None else row[lemma]
        if lemma is not None and not any(map(str.isalnum, written)):
            if not any(row[column].strip() for column in [*slots, *reader.features]):
                continue
            if not written.strip() and not (word and reader.features):
                raise ReinflectError(
                    f"{view.place(number, lemma)}: the lemma is missing. "
                    "If the words have no citation form, give --lemma-column none."
                )
        if view.turned and _holds_remarks(written, [row[column] for column in slots]):
            continue
        if written.strip() or lemma is None:  # or else the lemma above runs on
            word, word_at = written, view.position(number, lemma or 0)
        forms = [Field(*view.position(number, column), row[column], tags) for column, tags in slots.items()]
        lines.append(reader.line(number, row, word, word_at, forms))
    each = ["word" if lemma is None else "lemma", *(column.label for column in columns if column.role == "feature")]
    layout = f"a {'column' if view.turned else 'row'} for each {' and '.join(filter(None, each))}"
    return Arrangement(layout, parts, lines, kinds=reader.kinds)


def _captions(body: Mapping[int, Cells], lemma: int, slots: Collection[int]) -> list[tuple[int, str]]:
    """The rows such as `Irregular verbs` or `Source: notes`, with their text.

    Each stands alone under the header or an empty row, and is written as no lemma with forms is.
    """
    words = [row[lemma].strip() for row in body.values() if any(row[column].strip() for column in slots)]
    signs = [sign for sign in _CAPTION_SIGNS if len(words) > 2 and not any(map(sign, words))]
    alone = ((number, row[lemma].strip()) for number, row in body.items() if sum(map(bool, map(str.strip, row))) == 1)
    return [(number, text) for number, text in alone if number - 1 not in body and any(sign(text) for sign in signs)]


def _holds_remarks(word: str, texts: Cells) -> bool:
    """Whether a column of a turned table is headed `notes` or the like, and is no table of that very word."""
    return named_role(word) in ("gloss", "other") and not any(resembles(text, word) for text in texts)


def _is_heading(view: View, row: int) -> bool:
    """Whether a row is one text merged across the table."""
    filled = [column for column, cell in enumerate(view.rows[row]) if cell] if view.grid.covered else []
    return len(filled) > 1 and all(view.position(row, column) in view.grid.covered for column in filled[1:])


def _slots(view: View, row: int, columns: Sequence[Column], has_features: bool) -> dict[int, str]:
    """The tags of each column of forms."""
    slots = {column.number: column.label for column in columns if column.role == "slot"}
    if not slots:
        raise ReinflectError(f"{view.place(row, columns[0].number)}: there is no column of forms beside the lemmas.")
    if has_features and len(slots) == 1 and heading(*slots.values()) in FORM:
        return dict.fromkeys(slots, "")
    seen: dict[frozenset[str], int] = {}
    for column, tags in slots.items():
        if (first := seen.setdefault(features(tags), column)) != column:
            raise ReinflectError(
                f"{view.place(row, column)}: the label {tags!r} is also that of "
                f"{view.grid.address(*view.position(row, first))}. Give each slot its own."
            )
    return slots


def read_stacked(view: View, at: int, lemma: int | None) -> Arrangement:
    """Wide tables, one below another, each from its own header. Over the same lemmas, their titles are features."""
    headers = [header_rows(view.rows, at, lemma)]
    titled = _title_row(view, headers[0]) is not None
    for number, row in view.filled(range(headers[0].stop, len(view.rows))):
        if lemma is None or number < headers[-1].stop or not has_same_label(row, view.rows[at], lemma):
            continue
        header = header_rows(view.rows, number, lemma)
        is_new = [view.rows[row] for row in header] != [view.rows[row] for row in headers[-1]]
        if header.start > headers[-1].stop and (is_new or (titled and _title_row(view, header) is not None)):
            headers.append(header)
    titles = [_title_row(view, header) if titled else None for header in headers]
    ends = [title or header.start for title, header in zip(titles[1:], headers[1:], strict=True)]
    arrangements = [read_wide(view, header, lemma, end) for header, end in zip(headers, [*ends, None], strict=True)]
    if len(arrangements) == 1:
        return arrangements[0]
    parts = [part for arrangement in arrangements for part in arrangement.parts]
    if _cover_the_same_cells(arrangements):
        for arrangement, title in zip(arrangements, titles, strict=True):
            if title is not None:
                name = next(filter(None, map(str.strip, view.rows[title])))
                arrangement.lines = [with_feature(line, name) for line in arrangement.lines]
                parts.append(Part(f"row {title + 1}", name, "feature"))
    return replace(
        arrangements[0],
        layout=f"{len(arrangements)} tables, with {arrangements[0].layout}",
        parts=list(dict.fromkeys(parts)),
        lines=[line for arrangement in arrangements for line in arrangement.lines],
        kinds={tags: kind for arrangement in arrangements for tags, kind in arrangement.kinds.items()},
    )


def has_same_label(row: Cells, header: Cells, column: int) -> bool:
    label = heading(header[column])
    return bool(label) and column < len(row) and heading(row[column]) == label


def _title_row(view: View, header: range) -> int | None:
    """The row above a header, past any empty ones, if it holds one text."""
    number, row = next(view.filled(range(header.start - 1, -1, -1)), (None, []))
    return number if len(set(map(str.strip, row)) - {""}) == 1 else None


def _cover_the_same_cells(arrangements: Sequence[Arrangement]) -> bool:
    cells = [(line.lemma, line.forms[0].tags) for arrangement in arrangements for line in arrangement.lines]
    return 4 * len(set(cells)) < 3 * len(cells)


def with_feature(line: Line, name: str) -> Line:
    return line._replace(forms=[form._replace(tags=with_word_class(form.tags, name)) for form in line.forms])
