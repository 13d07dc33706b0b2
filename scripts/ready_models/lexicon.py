"""What each language hands to the build: labelled tables, syllables and a profile."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reinflect.api.profile import Profile
from reinflect.core.rows import Row

Cells = dict[str, list[str]]
"""Each slot's forms, the usual one first. An empty list says that the form does not exist."""

PERSONS = ("1;SG", "2;SG", "3;SG", "1;PL", "2;PL", "3;PL")


class Entry(NamedTuple):
    """One word's table. It may leave out the slots that the profile builds, and those that no source settles."""

    lemma: str
    pos: str
    cells: Cells
    gender: str = ""
    common: bool = False  # written out in `labels/`, so that training favours it
    echo: bool = False  # another word has the same forms and is their usual reading, as `madre` has for `padre`
    also: Mapping[str, list[str]] = {}  # forms that are only analysed, as `gran` is


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """The dictionary holds all three lists of words. The network is trained on the first alone."""

    trained: list[Entry]
    held_out: list[Entry]  # to measure the network on
    added: list[Entry]  # feminines, words that do not inflect, and words known only from counted text
    counts: Mapping[str, float]  # of each word in a billion
    favoured: frozenset[tuple[str, str, str]] = frozenset()  # form, lemma and part of speech of the usual readings
    usual: Mapping[str, str]  # the lemma that a form mostly stands for, where the counts mislead
    hyphenate: Callable[[str], str]  # labels a word as hy-phen-at-ed
    words: list[str]  # to draw the hyphenator's sample from
    written: list[str]  # words outside the tables whose syllables the model must have right
    profile: Profile

    @property
    def entries(self) -> list[Entry]:
        return [*self.trained, *self.held_out, *self.added]

    def is_learned(self, slot: str) -> bool:
        """Whether the network is asked for this slot itself."""
        return self.profile.built.get(slot, ("", slot))[1] == slot and slot not in self.profile.grammar["derived"]

    def bare(self, slot: str, form: str) -> str:
        """The form without its slot's particle, as the network gives it."""
        return form.removeprefix(self.profile.built.get(slot, [""])[0])

    def table(self, entry: Entry) -> Cells:
        """The entry's cells, with those that the profile makes of them."""
        built = {
            slot: [prefix + self.bare(base, form) for form in entry.cells[base]]
            for slot, (prefix, base) in self.profile.built.items()
            if base in entry.cells
        }
        return built | entry.cells

    def rows(self, entry: Entry) -> list[Row]:
        return [Row(entry.lemma, form, slot) for slot, forms in self.table(entry).items() for form in forms]

    def learned_rows(self, entry: Entry) -> list[Row]:
        """Without those that the grammar derives."""
        return [row for row in self.rows(entry) if row.tags not in self.profile.grammar["derived"]]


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


def usual_lemmas(name: str) -> dict[str, str]:
    """The forms under `usual` in a file of labels, with their lemmas."""
    return {form: lemma for form, ((lemma,),) in written_tables(labels(name)["usual"]).items()}


def tense(template: str) -> list[str]:
    """The six slots of a tense, from a bundle with `{}` for person and number."""
    return [template.format(person) for person in PERSONS]
