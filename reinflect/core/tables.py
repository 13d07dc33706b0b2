"""Rows grouped into slots and tables."""

import unicodedata
from collections.abc import Iterable

from reinflect.core.rows import Row
from reinflect.core.schema import part_of_speech
from reinflect.core.tags import features, language

Item = tuple[str, frozenset[str]]
"""One slot of one lemma, whatever the order of its features and the Unicode spelling of the lemma."""


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def bare_letters(text: str) -> str:
    """Text without case, accents, tone marks and outer spaces."""
    letters = unicodedata.normalize("NFD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def item(row: Row) -> Item:
    return nfc(row.lemma), features(nfc(row.tags))


def by_item(rows: Iterable[Row]) -> dict[Item, list[Row]]:
    """The rows of each item, in first-seen order. An item with variants has several."""
    items: dict[Item, list[Row]] = {}
    for row in rows:
        items.setdefault(item(row), []).append(row)
    return items


def by_lemma(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows of each lemma (in NFC), in first-seen order."""
    lemmas: dict[str, list[Row]] = {}
    for row in rows:
        lemmas.setdefault(nfc(row.lemma), []).append(row)
    return lemmas


def table_key(row: Row) -> tuple[str, str, str]:
    """Lemma, part of speech and language. Participles, converbs and masdars belong to their verb's table."""
    return nfc(row.lemma), part_of_speech(row.tags).partition(".")[0], language(row.tags)
