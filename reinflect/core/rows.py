"""The row that every reader produces and every system consumes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from reinflect.core.errors import ReinflectError

MAX_LENGTH = 250
"""The most characters in a lemma or form. Readers and models refuse longer ones."""


class Row(NamedTuple):
    """One form of one lemma. A slot with several forms takes a row each, and an empty form is one to predict.

    A hyphenated word is a row too: `Row("aéreo", "a-é-re-o", "")`.
    """

    lemma: str
    form: str
    tags: str


@runtime_checkable
class DataFrame(Protocol):
    """A table of pandas or Polars, neither of which we import."""

    columns: Any

    def __getitem__(self, column: Any) -> Any: ...


Rows = Iterable[Sequence[str]] | DataFrame
"""Triples of lemma, form and tags, or a data frame with such columns."""


def as_rows(rows: Rows) -> list[Row]:
    """A data frame's columns are found by name, in any case; three without those names are taken in order."""
    if isinstance(rows, DataFrame):
        return _frame_rows(rows)
    if isinstance(rows, str | Mapping):
        raise ReinflectError(f"Expected rows of lemma, form and tags, not a {type(rows).__name__}.")
    try:
        return [row if type(row) is Row else Row(*row) for row in rows]
    except TypeError:
        raise ReinflectError("Expected rows of three values each: lemma, form and tags.") from None


def _frame_rows(frame: DataFrame) -> list[Row]:
    named = {str(column).strip().casefold(): column for column in frame.columns}
    if len(named) == len(Row._fields) and not named.keys() & set(Row._fields):
        named = dict(zip(Row._fields, frame.columns, strict=True))
    if not {"lemma", "tags"} <= named.keys():
        raise ReinflectError(f"A data frame needs the columns lemma, form and tags; this one has: {', '.join(named)}.")
    lemmas, tags = list(frame[named["lemma"]]), list(frame[named["tags"]])
    forms = list(frame[named["form"]]) if "form" in named else [""] * len(lemmas)
    for number, lemma in enumerate(lemmas, 1):
        if not isinstance(lemma, str):
            raise ReinflectError(
                f"Row {number} of the data frame has {lemma!r} for its lemma, which is not text. pandas reads words "
                "such as 'null' and 'nan' as missing unless it is given keep_default_na=False."
            )
    return [Row(lemma, _text(form), _text(bundle)) for lemma, form, bundle in zip(lemmas, forms, tags, strict=True)]


def _text(cell: object) -> str:
    """A missing value is empty."""
    return str(cell) if isinstance(cell, str | int) else ""


def hyphenated(form: str) -> Row:
    """The row of a word written `hy-phen-at-ed`."""
    return Row(form.replace("-", ""), form, "")
