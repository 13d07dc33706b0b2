"""Where rows go from one inflected form to another: the training words that may be of the same table as a word."""

from collections import Counter
from collections.abc import Sequence

from reinflect.core.rows import Row
from reinflect.core.tags import target_of
from reinflect.rules.alignment import neighbours, shared_start

_LEAST_STEM, _LONGEST_SUFFIX = 4, 8  # letters
_MOST_WORDS = 8
_DISTINCT, _SHARING = 0.8, 0.3  # shares of the rows: with a source of their own, and with the stem of another


class Kin:
    """It knows no words if the rows start from lemmas, or name their sources' tags."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._words = sorted({word for row in rows for word in row[:2]}) if _start_from_any_form(rows) else []

    def __bool__(self) -> bool:
        return bool(self._words)

    def of(self, word: str) -> list[str]:
        """Those that begin most like the word. Some may be of other tables."""
        stem, near = max(_LEAST_STEM, len(word) - _LONGEST_SUFFIX), neighbours(self._words, word, _MOST_WORDS)
        shared = {other: shared_start(other, word) for other in near if other != word}
        nearest = sorted(shared, key=lambda other: -shared[other])[:_MOST_WORDS]
        return [other for other in nearest if shared[other] >= stem]


def _start_from_any_form(rows: Sequence[Row]) -> bool:
    """Then a source seldom comes twice, though its stem often does. A lemma comes again, or its stem does not."""
    forms = {lemma: form for lemma, form, tags in rows if target_of(tags) == tags}
    if len(forms) < _DISTINCT * len(rows):
        return False
    stems = Counter(source[: shared_start(source, form)] for source, form in forms.items())
    return sum(count for stem, count in stems.items() if count > 1 and len(stem) > _LEAST_STEM) > _SHARING * len(rows)
