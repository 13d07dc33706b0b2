"""Sheets of 40 tables with cells blanked at random, for `scripts/completion` and `scripts/completion_weights`."""

import hashlib
import json
import random
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Self

from reinflect.catalog.tasks import find_task
from reinflect.completion.guessing import first_guesses
from reinflect.completion.tables import LEMMA, Guesses, Place, Table
from reinflect.completion.texts import Texts
from reinflect.core.evidence import label_tags
from reinflect.core.files import write_text
from reinflect.core.rows import Row
from reinflect.core.tables import by_lemma, nfc
from reinflect.system import DEFAULT_SYSTEM, Guess, Options

TABLES = 40
NOUNS = "romanian/nouns-gender"
THIRD, SPARSE = Fraction(1, 3), Fraction(3, 4)
_WORDFREQ = {"ron": "ro", "spa": "es", "fin": "fi", "tur": "tr", "deu": "de", "rus": "ru"}


def task_2(language: str) -> str:
    return f"conll2017-task2/{language}/low"


@dataclass(frozen=True)
class Sample:
    """A sheet, and the right forms of its blanks."""

    task: str
    tables: list[Table]
    gold: dict[Place, tuple[str, ...]]

    def answered(self, places: Iterable[Place]) -> Self:
        """With the right forms in these blanks."""
        tables = [Table(dict(table.given), list(table.blanks)) for table in self.tables]
        gold = dict(self.gold)
        for place in places:
            tables[place.table].given[place.slot] = gold.pop(place)
            tables[place.table].blanks.remove(place.slot)
        return replace(self, tables=tables, gold=gold)

    def wrong(self, guesses: Guesses) -> int:
        """A blank that got no guess is wrong too."""
        return sum(not guesses.get(place) or guesses[place][0].form not in forms for place, forms in self.gold.items())

    def stored(self, out: Path) -> Path:
        return out / f"{hashlib.sha256(repr(self.tables).encode()).hexdigest()[:16]}.json"

    def first_guesses(self, out: Path) -> Guesses:
        """The network trains once for a sheet. Its guesses are kept in `out`."""
        if not self.stored(out).exists():
            start = time.process_time()
            guesses = first_guesses(self.tables, DEFAULT_SYSTEM, Options())
            stored = {"seconds": time.process_time() - start, "guesses": list(guesses.items())}
            write_text(self.stored(out), json.dumps(stored))
        guesses = json.loads(self.stored(out).read_text("utf-8"))["guesses"]
        return {Place(*place): [Guess(*guess) for guess in found] for place, found in guesses}


def draw(task: str, share: Fraction, seed: int, split: str, gender: bool = False) -> Sample:
    """Random tables of a task, with a share of their cells blank. `gender` gives the nouns a column for it."""
    source = _tables(task, split)
    rng = random.Random(f"{task} {share} {seed}")
    lemmas = rng.sample(sorted(source), TABLES)
    tables = {lemma: Table({LEMMA: (lemma,)}) for lemma in lemmas}
    cells: dict[tuple[str, str], list[str]] = {}
    for lemma in lemmas:
        for _, form, tags in source[lemma]:
            if task == NOUNS:
                tags, _, label = tags.rpartition(";")
                if gender:
                    tables[lemma].given[label_tags("gender")] = (label,)
            cells.setdefault((lemma, tags), []).append(nfc(form))
    blank = set(rng.sample(sorted(cells), round(share * len(cells))))
    sheet = Sample(task, list(tables.values()), {})
    for (lemma, tags), forms in cells.items():
        if (lemma, tags) in blank:
            tables[lemma].blanks.append(tags)
            sheet.gold[Place(lemmas.index(lemma), tags)] = tuple(dict.fromkeys(forms))
        else:
            tables[lemma].given[tags] = tuple(dict.fromkeys(forms))
    return sheet


@cache
def _tables(task: str, split: str) -> dict[str, list[Row]]:
    data = find_task(task).load()
    dev = [*data.dataset.dev, *data.dataset.dev_known]
    tables = by_lemma([*data.test, *data.test_known] if split == "test" else dev)
    if task == NOUNS:  # those of one gender
        return {
            lemma: rows for lemma, rows in tables.items() if len({row.tags.rpartition(";")[2] for row in rows}) == 1
        }
    return tables


@cache
def texts_of(task: str) -> Texts | None:
    """wordfreq's small list of the task's language stands in for a linguist's texts."""
    import wordfreq

    code = _WORDFREQ.get(find_task(task).language)
    return Texts(wordfreq.iter_wordlist(code, "small")) if code else None
