"""The cells of a sheet: what the text of each means, and the paradigm that it belongs to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import nfc
from reinflect.formats.grids import Grid, Position, conversion, unescaped
from reinflect.formats.layout import RowError, checked
from reinflect.formats.lines import Arrangement, Field, Line

State = Literal["given", "blank", "absent", "guessed"]
"""An absent cell has no form to learn and is not filled: it holds a dash, or some other placeholder."""

DASH = re.compile(r"[-‐‑‒–—―−]+")
_UNKNOWN = re.compile(r"\?+|…|\.\.\.|TODO|TBD|TBA|#MISSING#")
_NO_FORM = re.compile(rf"{DASH.pattern}|[nN]/[aA]|N\.A\.|NA|NaN|NULL|#DEF#|[∅Ø*/.]")
_CROSS = re.compile("[xX×]{1,3}")
_DOUBTED = re.compile(r"\?.+|.+\?|\([^()]+\)")
_BETWEEN_VARIANTS = re.compile(r"[/\r\n]| ~ ")
_ALSO_BETWEEN_VARIANTS = re.compile("[,;] ")
_REMARK = re.compile(r" \([^()]+\)(?=$|[,;] )")
_LINE_BREAK = re.compile(r"[\t\r\n]")


class Cell(NamedTuple):
    """One slot of one lemma, or one piece of evidence, whose `tags` are the name of its column."""

    grid: int
    row: int
    column: int | None  # None where the sheet has no room for the form
    table: int
    lemma: str  # empty in a sheet without citation forms
    tags: str
    forms: tuple[str, ...]
    state: State
    raw: Row  # lemma, text and tags with any spaces around them
    lemma_at: Position

    def rows(self) -> list[Row]:
        return [Row(self.lemma, form, self.tags) for form in self.forms]

    def query(self) -> Row:
        return Row(self.lemma, "", self.tags)


class CellReader:
    """Reads the fields of one grid. `literal` text has no variants, placeholders or escapes."""

    def __init__(self, name: str, grid: Grid, index: int, arrangement: Arrangement, literal: bool) -> None:
        self._name, self._grid, self._index, self._literal = name, grid, index, literal
        self._writes_glottal_stop = any(
            "?" in line.lemma or any("?" in form.text.strip("? ") for form in line.forms) for line in arrangement.lines
        )
        self._has_sounds = bool(arrangement.sounds)
        self._is_typed = arrangement.long is None  # tables, unlike a row for each form, are laid out for people

    def form(self, line: Line, table: int, field: Field) -> Cell:
        text = field.text.replace(" ", "") if self._has_sounds else field.text.strip()
        if self._literal:
            return self._cell(line, table, field, (text,) if text else ())
        if not text:
            return self._cell(line, table, field, (), absent=(field.row, field.column) in self._grid.covered)
        lemma = line.lemma.strip()
        if text != lemma and _UNKNOWN.fullmatch(text):
            return self._cell(line, table, field, ())
        variants = [] if self._is_placeholder(text, lemma) else _BETWEEN_VARIANTS.split(unescaped(text))
        if self._is_typed and " " in text:
            variants = [form for variant in variants for form in _bare_forms(variant.strip(), lemma)]
        if len(variants) > 1 or text.startswith("'"):
            variants = [form for form in map(str.strip, variants) if form and not self._is_placeholder(form, lemma)]
        return self._cell(line, table, field, tuple(dict.fromkeys(variants)), absent=not variants)

    def evidence(self, line: Line, table: int, field: Field) -> Cell:
        text = unescaped(" ".join(field.text.split())).removesuffix(".0")  # as a number may be saved
        if not text or _UNKNOWN.fullmatch(text):
            return self._cell(line, table, field, (), absent=(field.row, field.column) in self._grid.covered)
        absent = bool(_NO_FORM.fullmatch(text))
        return self._cell(line, table, field, () if absent else (text,), absent)

    def _is_placeholder(self, text: str, lemma: str) -> bool:
        """Whether a text stands in place of a form, or marks its form as wrong or doubtful."""
        if text.isalpha() and text == lemma:
            return False
        if _NO_FORM.fullmatch(text) or _UNKNOWN.fullmatch(text):
            return True
        if conversion(text):
            return not any(map(str.isdigit, lemma))
        if _CROSS.fullmatch(text):
            return text[0].lower() not in lemma.lower()
        if text.startswith("*"):
            return not lemma.startswith("*")  # which marks a reconstructed word
        return bool(_DOUBTED.fullmatch(text)) and not ("?" in text and self._writes_glottal_stop)

    def _cell(self, line: Line, table: int, field: Field, forms: tuple[str, ...], absent: bool = False) -> Cell:
        lemma, tags = line.lemma.strip(), field.tags.strip()
        if not self._literal:
            lemma, tags = unescaped(lemma), unescaped(tags).strip(";")
        try:
            checked(Row(lemma or "-", max(forms, key=len, default=""), tags))
            if _LINE_BREAK.search("".join((lemma, tags, *forms))):
                raise RowError("a tab or a line break stands inside a lemma, a form or tags")
        except RowError as error:
            in_form = field.column is not None and lemma.isprintable()
            address = self._grid.address(*((field.row, field.column or 0) if in_form else line.lemma_at))
            raise ReinflectError(f"{self._name}:{address}: {error}.") from None
        state: State = "given" if forms else "blank"
        raw = Row(line.lemma, field.text, field.tags)
        return Cell(
            self._index,
            field.row,
            field.column,
            table,
            lemma,
            tags,
            forms,
            "absent" if absent else state,
            raw,
            line.lemma_at,
        )


def _bare_forms(text: str, lemma: str) -> list[str]:
    """The forms in `comes, comés (rare)`. A comma or a remark that the lemma has too is part of the word."""
    text = _REMARK.sub(lambda remark: remark[0] if remark[0] in lemma else "", text)
    return [text] if _ALSO_BETWEEN_VARIANTS.search(lemma) else _ALSO_BETWEEN_VARIANTS.split(text)


def homonym_numbers(lines: Sequence[Line], long: bool) -> tuple[list[int], list[int]]:
    """For each line, which of the words spelt like its lemma it belongs to; and the lines that only repeat a slot.

    A lemma has several tables if a slot of it comes again. Glosses and evidence then part its lines, and so does
    each further repeat, except in a `long` table, where that is a variant.
    """
    by_lemma: dict[tuple[str, str], list[int]] = {}
    for index, line in enumerate(lines):
        by_lemma.setdefault((line.group, nfc(line.lemma.strip())), []).append(index)
    numbers, repeats = [0] * len(lines), []
    for indices in by_lemma.values():
        slots = [lines[index].forms[0].tags for index in indices]
        if len(set(slots)) == len(slots):
            continue
        senses = list(_senses([lines[index] for index in indices]))
        if long and len(set(senses)) > max(Counter(slots).values()) and lines[indices[0]].lemma:
            continue  # these gloss the forms, and not the word
        tables: dict[tuple[str, ...], tuple[int, set[str]]] = {}
        count = 0
        for index, slot, sense in zip(indices, slots, senses, strict=True):
            again = sense in tables and slot in tables[sense][1] and not long
            if again:
                repeats.append(index)
            if again or sense not in tables:
                tables[sense] = count, set()
                count += 1
            numbers[index], filled = tables[sense]
            filled.add(slot)
    return numbers, repeats


def _senses(lines: Sequence[Line]) -> Iterator[tuple[str, ...]]:
    """The glosses of each line, or else its evidence. A line that says nothing continues the one before it."""
    glossed = len({line.glosses for line in lines if "".join(line.glosses).strip()}) > 1
    sense: tuple[str, ...] = ()
    for line in lines:
        own = tuple(map(str.strip, line.glosses if glossed else (field.text for field in line.evidence)))
        sense = own if any(own) else sense
        yield sense
