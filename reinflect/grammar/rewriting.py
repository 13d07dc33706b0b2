"""Spelling changes, written as text.

A line is `PATTERN → REPLACEMENT`, with a regular expression on the left. The first line that matches applies, and a
blank line starts the next round of changes. In a replacement `{0}` is the pattern's first group, a slash separates
variants, and `∅` says that there is no such form. `_` is a space on either side.
"""

import re
from functools import cache
from unicodedata import normalize

_Line = tuple[re.Pattern[str], list[str]]


@cache
def _rounds(changes: str) -> tuple[list[_Line], list[list[_Line]]]:
    """The first round, which is mostly the only one, and the later ones."""
    first, *later = (list(map(_line, block.splitlines())) for block in changes.strip().split("\n\n"))
    return first, later


def _line(text: str) -> _Line:
    pattern, replacement = (side.strip().replace("_", " ") for side in text.split("→"))
    return re.compile(pattern), [] if replacement == "∅" else replacement.split("/")


def rewrite(changes: str, word: str) -> list[str]:
    """The word after the changes, with its variants."""
    first, later = _rounds(changes)
    words = _changed(first, word)
    for lines in later:
        words = [changed for word in words for changed in _changed(lines, word)]
    return words


def _changed(lines: list[_Line], word: str) -> list[str]:
    for pattern, replacements in lines:
        if match := pattern.search(word):
            before, groups, after = word[: match.start()], match.groups(""), word[match.end() :]
            return [normalize("NFC", before + text.format(*groups) + after) for text in replacements]
    return [word]
