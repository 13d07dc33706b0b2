"""What each language hands to the build: labelled tables, syllables and a profile."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reinflect.api.profile import Profile
from reinflect.catalog.sources import Remote, fetch
from reinflect.core.rows import Row

Cells = dict[str, list[str]]
"""Each slot's forms, the usual one first. An empty list says that the form does not exist."""

PERSONS = ("1;SG", "2;SG", "3;SG", "1;PL", "2;PL", "3;PL")


class Entry(NamedTuple):
    """One lemma's table. It may leave out the slots that the profile builds from others."""

    lemma: str
    part: str
    cells: Cells
    hint: str = ""  # a noun's gender
    common: bool = False  # written out in `labels/`, so the model must have it right


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    entries: list[Entry]
    held_out: list[Entry] = field(default_factory=list)  # kept from the model, to measure it on
    words: list[str]  # to draw the hyphenator's sample from
    hyphenate: Callable[[str], str]  # labels a word as hy-phen-at-ed
    written: list[str]  # words outside the tables whose syllables the model must have right
    profile: Profile

    def is_learned(self, slot: str) -> bool:
        """Whether the network is asked for this slot itself."""
        return self.profile.built.get(slot, ("", slot))[1] == slot

    def bare(self, slot: str, form: str) -> str:
        """The form without its slot's particle, as the network gives it."""
        return form.removeprefix(self.profile.built.get(slot, [""])[0])

    def built(self, entry: Entry) -> Cells:
        """The cells that the profile makes of the entry's own."""
        return {
            slot: [prefix + self.bare(base, form) for form in entry.cells[base]]
            for slot, (prefix, base) in self.profile.built.items()
            if base in entry.cells
        }

    def rows(self, entry: Entry) -> list[Row]:
        """The entry's whole table."""
        cells = self.built(entry) | entry.cells
        return [Row(entry.lemma, form, slot) for slot, forms in cells.items() for form in forms]


@cache
def labels(name: str) -> dict[str, Any]:
    """A file of model-labelled words."""
    return tomllib.loads((Path(__file__).parent / "labels" / f"{name}.toml").read_text(encoding="utf-8"))


def variants(cell: str) -> list[str]:
    """The forms of a written cell: `a/b` has two, and `-` none."""
    return [] if cell == "-" else cell.split("/")


def written_tables(text: str) -> dict[str, list[list[str]]]:
    """The cells of tables that are written one to a comma or line, each as a lemma and then its cells."""
    tables = [table.split() for table in text.replace(",", "\n").splitlines()]
    return {table[0]: [variants(cell) for cell in table[1:]] for table in tables if table}


def tense(template: str) -> list[str]:
    """The six slots of a tense, from a bundle with `{}` for person and number."""
    return [template.format(person) for person in PERSONS]


def lexicon_files(code: str, name: str) -> list[Path]:
    """The `.dict` and `.info` files of one of LanguageTool's lexicons."""
    folder = f"languagetool-language-modules/{code}/src/main/resources/org/languagetool/resource/{code}"
    return [fetch(Remote("Flipkart/languagetool", f"{folder}/{name}.{ending}")) for ending in ("dict", "info")]
