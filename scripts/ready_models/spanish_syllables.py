"""Spanish syllables from the spelling, which marks every hiatus of `i` and `u` with an accent."""

import re
from itertools import pairwise

# A vowel group is weak vowels around at most one strong one. The `u` of `que` and `gui` is a weak vowel here too.
# Two equal vowels are two syllables, and a `y` before no vowel is one itself.
_NUCLEUS = re.compile(
    r"(?:[iuü]*|u?ih|uh)[aeoáéó](?:h?[iuy](?![aeiouáéíóú]))?|[uü]?í|i?ú|(?:[uü]iu?|iu|[iuü])(?:y$)?|y(?![aeiouáéíóú])",
)
# The `b` of a prefix that is still felt stays with it.
_PREFIX = re.compile(r"sub(?=r|l(?![eé]v|im(?!in)))|ab(?=rog)")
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
    if cuts and (prefix := _PREFIX.match(word)):
        cuts[0] = prefix.end()
    return [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def accented(text: str) -> str:
    return text.translate(_ACCENTED)
