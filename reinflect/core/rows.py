"""The row that every reader produces and every system consumes."""

from typing import NamedTuple

MAX_LENGTH = 250
"""The most characters in a lemma or form. Readers and models refuse longer ones."""


class Row(NamedTuple):
    """One form of one lemma. A slot with several forms takes a row each, and an empty form is one to predict.

    A hyphenated word is a row too: `Row("aéreo", "a-é-re-o", "")`.
    """

    lemma: str
    form: str
    tags: str


def hyphenated(form: str) -> Row:
    """The row of a word written `hy-phen-at-ed`."""
    return Row(form.replace("-", ""), form, "")
