"""One small module a source that has a format of its own. A reader turns a list of files into rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name

from reinflect.catalog.columns import lines
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

READERS = {
    "durrett-finnish": "durrett:read_finnish",
    "durrett-spanish": "durrett:read_spanish",
    "edfu": "edfu:read",
    "freeling-imperatives": "freeling:read",
    "languagetool-nouns": "languagetool:read_nouns",
    "languagetool-nouns-gender": "languagetool:read_gendered_nouns",
    "rosil": "rosil:read",
    "unimorph": "unimorph:read",
    "vene": "vene:read",
}
UNCACHED = {"unimorph"}  # as quick as the cache, and its warning must show on every run
_COMMA_BELOW = str.maketrans("şţŞŢ", "șțȘȚ")


def find_reader(name: str) -> Callable[[Sequence[Path]], list[Row]]:
    return resolve_name(f"{__name__}.{READERS[name]}")


def comma_below(text: str) -> str:
    """Romanian text with `ș ț` in place of their look-alikes with a cedilla."""
    return text.translate(_COMMA_BELOW)


def records(paths: Sequence[Path], width: int, separator: str = "\t") -> Iterator[tuple[str, list[str]]]:
    """Each line's place, as `file:line`, and its `width` cells."""
    for path in paths:
        for number, line in lines(path):
            cells = line.split(separator)
            if len(cells) != width:
                raise ReinflectError(f"{path}:{number}: expected {width} columns, found {len(cells)}.")
            yield f"{path}:{number}", cells


def single_splits(words: Iterable[Row], vowels: str) -> list[Row]:
    """The words with exactly one sound split: the word's own letters, with a vowel in every syllable."""
    nuclei = set(vowels)
    sound = {
        row
        for row in words
        if row.form.replace("-", "") == row.lemma and not any(map(nuclei.isdisjoint, row.form.lower().split("-")))
    }
    splits = Counter(row.lemma for row in sound)
    return sorted(row for row in sound if splits[row.lemma] == 1)
