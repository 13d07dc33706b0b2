"""Spanish syllables from the spelling, which marks every hiatus of `i` and `u` with an accent."""

import re
from itertools import pairwise

# A vowel group is weak vowels around at most one strong one. The `u` of `que` and `gui` is a weak vowel here too.
_NUCLEUS = re.compile(
    r"(?:[iuü]*|uh)[aeoáéó](?:h?[iuy](?![aeiouáéíóú]))?|[uü]?í|ú|[iuü]+(?:y$)?|y(?![aeiouáéíóú])",
)
_ONSET = re.compile(r"(?:ch|ll|rr|[bcfgkpt][lr]|dr|.)?$")
_ACCENTED = str.maketrans("aeiou", "áéíóú")
_PLAIN = str.maketrans("áéíóú", "aeiou")


def syllables(word: str) -> list[str]:
    """`tl` starts a syllable, as in Mexico, and a diphthong holds across an `h`, as in `prohi-bir`."""
    cuts = []
    for before, after in pairwise(_NUCLEUS.finditer(word)):
        onset = _ONSET.search(word[before.end() : after.start()])
        assert onset
        cuts.append(before.end() + onset.start())
    return [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def accented(text: str) -> str:
    return text.translate(_ACCENTED)
