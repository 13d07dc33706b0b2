"""Lists of the words that occur in a language, with or without counts, and running text."""

from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

import regex

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.core.tables import nfc
from reinflect.formats.text import BOM, file_name, lines

_SAMPLE = 500
_COUNT = r"(?P<count>\d{1,3}(?:[, ]\d{3}){1,5}|\d{1,18}(?:\.\d+)?(?:[eE][+-]?\d\d?)?)"
_COUNT_LAST = regex.compile(rf'"?(?P<word>[^\t]{{1,{MAX_LENGTH}}}?)"?(?: *[\t,;] *| +)"?{_COUNT}"?[\s,;]*')
_COUNT_FIRST = regex.compile(rf"{_COUNT}\s+(?P<word>\S+)")  # as `uniq -c` writes
_WORD = regex.compile(r"[\p{L}\p{M}][\p{L}\p{M}\p{N}]*(?:[-'’·=\u200c\u200d][\p{L}\p{M}\p{N}]+)*")
_LONE_WORD = regex.compile(r"[\p{L}\p{M}\p{N}'’·=\u200c\u200d-]+")


def read_word_list(path: str | Path, encoding: str = "utf-8") -> dict[str, float]:
    """How often each word (in NFC, with its letter case) occurs. `-` is standard input.

    A line is a word, a word and its count, or running text. In a file of counted words, a line without a count
    counts once, unless it is the header.
    """
    text = filter(None, (nfc(line.lstrip(BOM).strip()) for line in lines(path, encoding)))
    head = list(islice(text, _SAMPLE))
    counted = _counted_shape(head)
    if counted and not counted.fullmatch(head[0]) and not _LONE_WORD.fullmatch(head[0]):
        del head[0]
    counts: defaultdict[str, float] = defaultdict(float)
    for line in chain(head, text):
        if counted and (entry := counted.fullmatch(line)):
            counts[entry["word"].strip()] += float(entry["count"].replace(",", "").replace(" ", ""))
        elif _LONE_WORD.fullmatch(line):  # an apostrophe at its edge is then a letter, and no quotation mark
            counts[line] += 1
        else:
            for word in _WORD.findall(line):
                counts[word] += 1
    words = {word: count for word, count in counts.items() if len(word) <= MAX_LENGTH and _WORD.search(word)}
    if not words:
        raise ReinflectError(f"{file_name(path)} has no words.")
    return words


def _counted_shape(head: list[str]) -> regex.Pattern[str] | None:
    """The shape of most lines that hold more than a word, if they hold a word and a count."""
    longer = [line for line in head if not _LONE_WORD.fullmatch(line)]
    for shape in (_COUNT_LAST, _COUNT_FIRST):
        entries = [entry for line in longer if (entry := shape.fullmatch(line)) and entry["word"].count(" ") < 3]
        if entries and 2 * len(entries) >= len(longer):
            return shape
    return None
