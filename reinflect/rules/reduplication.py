"""Affixes that repeat a stretch of the lemma, which no left-to-right edit can say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reinflect.rules.analogy import change_of

_COPY = "\0"  # stands for the stretch in an affix
_SHORTEST = 2  # letters; one repeated letter is too often chance
_LEAST_ROWS = 3
_STRETCHES = [(0, None), *(ends for n in range(1, 6) for ends in ((0, n), (-n, None), (n, None), (0, -n)))]


class Template(NamedTuple):
    """A change of a word's edges, in which the new beginning or ending holds a stretch of the word."""

    old_start: str
    new_start: str
    old_end: str
    new_end: str
    stretch: tuple[int, int | None]

    def apply(self, word: str) -> str:
        """The form, or nothing if the word lacks the old edges."""
        if not (word.startswith(self.old_start) and word.endswith(self.old_end)):
            return ""
        stem = word[len(self.old_start) : len(word) - len(self.old_end)]
        copy = word[slice(*self.stretch)]
        return self.new_start.replace(_COPY, copy) + stem + self.new_end.replace(_COPY, copy)


def _templates(lemma: str, form: str) -> Iterator[Template]:
    old_start, new_start, old_end, new_end = change_of(lemma, form)
    if max(len(new_start), len(new_end)) >= _SHORTEST:
        for stretch in _STRETCHES:
            copy = lemma[slice(*stretch)]
            if len(copy) >= _SHORTEST and copy not in old_start + old_end and (copy in new_start or copy in new_end):
                start, end = new_start.replace(copy, _COPY), new_end.replace(copy, _COPY)
                yield Template(old_start, start, old_end, end, stretch)


class Reduplications:
    """The templates of one slot."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        copies: dict[Template, set[str]] = {}
        counts: Counter[Template] = Counter()
        for lemma, form in pairs:
            for template in _templates(lemma, form):
                counts[template] += 1
                copies.setdefault(template, set()).add(lemma[slice(*template.stretch)])
        # A template that always repeats the same letters is a plain affix.
        repeating = [template for template in counts if len(copies[template]) >= _LEAST_ROWS]
        self._shares = {template: counts[template] / (len(pairs) + 1) for template in repeating}

    def forms(self, word: str) -> dict[str, float]:
        """Each form with the share of the slot's rows that its best template explains."""
        shares: dict[str, float] = {}
        for template, share in self._shares.items():
            if form := template.apply(word):
                shares[form] = max(share, shares.get(form, 0))
        return shares
