"""A task's rows, and the steps that make them from the rows of its files."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from reinflect.catalog.readers import comma_below
from reinflect.core.rows import Row
from reinflect.core.tables import item, nfc
from reinflect.core.tags import features
from reinflect.system import Dataset

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class TaskData:
    """A task's rows. Only `dataset`, `asked` and `test_known` may reach a system."""

    dataset: Dataset
    dev: list[Row]  # as in `dataset`, except that a zero-shot task keeps them from the system
    dev_known: list[Row]
    test: list[Row]  # the items to score, a row a gold variant; a form is empty where there is no gold
    test_known: list[Row]  # forms given beside the test items
    asked: list[Row]  # the rows to predict, in order and without forms; a covered file decides them
    covered: list[Row]  # the rows that a submission holds, in order; a form is empty unless it is given
    sources: Mapping[str, str] = field(default_factory=dict)  # the SHA-256 of each file that was read
    counts: Mapping[Row, float] = field(default_factory=dict)  # how often rows occur in a corpus, where known
    ratings: Mapping[Row, float] = field(default_factory=dict)  # people's ratings of forms of made-up words

    @property
    def has_gold(self) -> bool:
        return any(row.form for row in self.test)

    @property
    def held_out(self) -> list[Row]:
        """Every dev and test item."""
        return [*self.dev, *self.test, *self.asked]

    @property
    def parts(self) -> dict[str, Sequence[Row]]:
        """The lists of rows that are not empty, by the names that `tasks export` gives their files."""
        parts = {
            "train": self.dataset.train,
            "dev": self.dev,
            "test": self.test,
            "dev-known": self.dev_known,
            "test-known": self.test_known,
            "transfer": self.dataset.extra,
            "ratings": list(self.ratings),
        }
        return {name: rows for name, rows in parts.items() if rows}

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of every row and count, whatever files they came from."""
        data = self.dataset
        digest = hashlib.sha256(f"{data.kind}\t{data.language}".encode())
        parts = [data.train, self.dev, self.dev_known, data.extra, self.test, self.test_known]
        if self.asked != without_forms(self.test):
            parts.append(self.asked)
        for rows in parts:
            digest.update(("\0" + "\n".join(map("\t".join, rows))).encode())
        for row, count in self.counts.items():
            digest.update("\t".join(["\0", *row, repr(count)]).encode())
        return digest.hexdigest()


class Items(NamedTuple):
    """The dev or test side of a task."""

    scored: list[Row]
    known: list[Row]  # forms given beside them


def without_forms(rows: Iterable[Row]) -> list[Row]:
    return [Row(row.lemma, "", row.tags) for row in rows]


def split(rows: Iterable[Row], stem: int = 0) -> dict[str, list[Row]]:
    """About 75% train, 5% dev and 20% test, by a hash of the lemma or of its first `stem` letters.

    A lemma's side depends on nothing else, so it stays put when the source grows.
    """
    parts: dict[str, list[Row]] = {"train": [], "dev": [], "test": []}
    sides: dict[str, list[Row]] = {}
    for row in rows:
        if row.lemma not in sides:
            sides[row.lemma] = parts[_side(comma_below(nfc(row.lemma))[: stem or None])]
        sides[row.lemma].append(row)
    return parts


def _side(key: str) -> str:
    bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], "big") % 100
    if bucket < 20:
        return "test"
    return "dev" if bucket < 25 else "train"


def sample(rows: Sequence[Row], size: int) -> list[Row]:
    """So many of the rows, in their order. The choice depends on no seed, and a larger sample holds every smaller."""

    def lot(index: int) -> tuple[bytes, str]:
        lemma, form, tags = rows[index]
        return hashlib.sha256(f"{lemma}\t{tags}".encode()).digest(), form

    return [rows[index] for index in sorted(sorted(range(len(rows)), key=lot)[:size])]


class HeldOutWords:
    """The lemmas and forms of dev or test items, which outside rows must not hold.

    Sources write tags differently, so matching whole items would let answers through.
    """

    def __init__(self, items: Iterable[Row]) -> None:
        self._words = {_loose(word) for row in items for word in (row.lemma, row.form)}

    def absent_from(self, rows: Iterable[Row]) -> list[Row]:
        """The rows whose lemma and form are none of these words."""
        return [row for row in rows if _loose(row.lemma) not in self._words and _loose(row.form) not in self._words]


def _loose(word: str) -> str:
    """A word without case, marks and hyphens, so that another source's spelling of it is recognised."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("-", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def find_items(name: str, gold: list[Row], covered: list[Row], given: Sequence[str], scored: Sequence[str]) -> Items:
    """Set the forms that the covered file or the `given` slots show apart from the rows to score."""
    known = [row for row in covered if row.form]
    shown = {(row.lemma, row.tags) for row in known} - {(row.lemma, row.tags) for row in covered if not row.form}
    rows = [row for row in gold if row.form]
    if rows and covered:  # an edition's own scorer counts an item whose answer is missing
        blanks = set(covered)
        rows = [row for row in gold if row.form or row in blanks]
    if 0 < len(rows) < len(gold):
        log.warning("%s: dev or test rows left out for having no answer: %d.", name, len(gold) - len(rows))
    rows = rows or [row for row in covered or gold if not row.form]
    rows = [row for row in rows if (row.lemma, row.tags) not in shown]
    if given_slots := set(map(features, given)):
        known += [row for row in rows if row.form and features(row.tags) in given_slots]
        rows = [row for row in rows if features(row.tags) not in given_slots]
    if scored_slots := set(map(features, scored)):
        rows = [row for row in rows if features(row.tags) in scored_slots]
    return Items(rows, known)


def warn_of_leaks(name: str, learnt: Iterable[Row], test: Iterable[Row]) -> None:
    seen = {item(row) for row in learnt if row.form}
    if leaked := {item(row): row for row in test if item(row) in seen}:
        lemma, _, tags = next(iter(leaked.values()))
        log.warning("%s: test items that are also in train or dev: %d, such as %s %s", name, len(leaked), lemma, tags)
