"""Romanian syllables from the spelling, the word's place in its table, and the patterns in `labels/`.

The spelling does not say whether two vowels share a syllable, nor whether a final `i` makes one.
"""

import re
from functools import cache
from itertools import pairwise

from ready_models.lexicon import labels

_SHORTHANDS = {"V": "[aeiouăâîy]", "C": "[^aeiouăâîy]"}
_VOWELS = re.compile(_SHORTHANDS["V"])
_ONSET = re.compile(r"(?:[ckgs]h|[bcdfghptv][lr]|.)$")
_LONG_CODA = re.compile("lpt|mp[tț]|nc[șțtv]|ndv|rct|rbț|rt[^r]|st[^r]|ns[^t]$|nsg|njg|ngv(?=r)")


def syllables(word: str, stem: int = 0) -> list[str]:
    """`stem` counts the letters before an `i` that is known to make a syllable, as the last of `citi` does."""
    vowels = [match.start() for match in _VOWELS.finditer(word)]
    cuts = {after: _cut(word, before + 1, after) for before, after in pairwise(vowels)}
    if word.endswith("i") and not re.search("[^aeiouăâîlr][lr]i$", word) and stem != len(word) - 1:
        cuts.pop(len(word) - 1, None)
    for pattern, splits in _patterns() if any(after - before == 1 for before, after in pairwise(vowels)) else ():
        for match in pattern.finditer(word):
            if splits:
                cuts[match.end()] = match.end()
            else:
                cuts.pop(match.end(), None)
    if stem in vowels and stem - 1 in vowels:
        cuts[stem] = stem
    return [word[start:end] for start, end in pairwise([0, *sorted(cuts.values()), len(word)])]


def _cut(word: str, start: int, end: int) -> int:
    """Where a syllable starts among the consonants between two vowels."""
    cluster = word[start:end]
    if len(cluster) > 2:
        return start + (2 if _LONG_CODA.match(cluster) else 1)
    onset = _ONSET.search(cluster)
    return start + onset.start() if onset else start


@cache
def _patterns() -> list[tuple[re.Pattern[str], bool]]:
    """Each pattern's match ends between the two vowels that it decides, and the flag says whether they part."""
    patterns = []
    for text in labels("ron-syllables")["vowels"].split():
        before, mark, after = re.split("([-=])", text.translate(str.maketrans(_SHORTHANDS)))
        patterns.append((re.compile(f"(?:{before})(?={after})"), mark == "-"))
    return patterns
