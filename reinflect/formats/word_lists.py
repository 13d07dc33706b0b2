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
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?:[,.\p{Zs}]\d{3}){1,5}")
_DECIMAL_COMMA = r'(?<=[\t;"])\d{1,18},\d+'  # where the comma cannot part two columns
_COUNT = rf"(?P<count>{_GROUPED.pattern}|{_DECIMAL_COMMA}|\d{{1,18}}(?:\.\d+)?(?:[eE][+-]?\d\d?)?)"
_BETWEEN = r'"?(?: *[\t,;] *| +)"?'
_COUNT_LAST = regex.compile(rf'"?(?P<word>[^\t]{{1,{MAX_LENGTH}}}?){_BETWEEN}{_COUNT}"?[\s,;]*')
_COUNT_FIRST = regex.compile(rf'"?{_COUNT}{_BETWEEN}(?P<word>[^\s",;]+)"?[\s,;]*')  # as `uniq -c` writes
_MORE_COLUMNS = regex.compile(rf'"?(?P<word>[^\s",;]+)"?[\t,;]"?{_COUNT}"?(?:[\t,;].*)?')
_MARK = regex.compile(r"[,.\p{Zs}]")
_WORD = regex.compile(r"[\p{L}\p{M}][\p{L}\p{M}\p{N}]*(?:[-'’·=\u200c\u200d][\p{L}\p{M}\p{N}]+)*")
_LONE_WORD = regex.compile(r"[\p{L}\p{M}\p{N}'’·=\u200c\u200d-]+")


def read_word_list(path: str | Path, encoding: str = "utf-8") -> dict[str, float]:
    """How often each word (in NFC, with its letter case) occurs. `-` is standard input.

    A line is a word, a word and its count, or running text. In a file of counted words, a line without a count
    counts once, unless it is a title or a header.
    """
    text = filter(None, (nfc(line.lstrip(BOM).strip()) for line in lines(path, encoding)))
    head = list(islice(text, _SAMPLE))
    counted = _counted_shape(head)
    entries = [counted.fullmatch(line) for line in head] if counted else []
    first = next((place for place, entry in enumerate(entries) if entry), 0)
    head[:first] = filter(_LONE_WORD.fullmatch, head[:first])
    decimal_mark = _decimal_mark([entry["count"] for entry in entries if entry])
    counts: defaultdict[str, float] = defaultdict(float)
    for line in chain(head, text):
        if counted and (entry := counted.fullmatch(line)):
            counts[entry["word"].strip()] += _number(entry["count"], decimal_mark)
        elif _LONE_WORD.fullmatch(line):  # an apostrophe at its edge is then a letter, and no quotation mark
            counts[line] += 1
        else:
            for word in _WORD.findall(line):
                counts[word] += 1
    words = {word: count for word, count in counts.items() if len(word) <= MAX_LENGTH and _WORD.search(word)}
    if not words:
        raise ReinflectError(f"{file_name(path)} has no words.")
    return words


def _decimal_mark(counts: list[str]) -> str:
    """That of a count which can only be a fraction, such as 0.125. Beside whole numbers alone, 1.500 is 1,500."""
    marks = (mark for count in counts if not _GROUPED.fullmatch(count) for mark in _MARK.findall(count))
    return next(marks, "." if all("." in count for count in counts) else "")


def _number(text: str, decimal_mark: str) -> float:
    if not _GROUPED.fullmatch(text):
        return float(text.replace(",", "."))
    digits = int(_MARK.sub("", text))
    return digits / 1000 if text[-4] == decimal_mark and text.count(decimal_mark) == 1 else digits


def _counted_shape(head: list[str]) -> regex.Pattern[str] | None:
    """The shape of most lines that hold more than a word, if they hold a word and a count."""
    longer = [line for line in head if not _LONE_WORD.fullmatch(line)]
    for shape in (_COUNT_LAST, _COUNT_FIRST, _MORE_COLUMNS):
        entries = [entry for line in longer if (entry := shape.fullmatch(line)) and entry["word"].count(" ") < 3]
        if entries and 2 * len(entries) >= len(longer):
            return shape
    return None
