"""Which rows to train on. A lexicon is mostly regular, so an even sample would spend the training on the obvious."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cache

import numpy as np

from ready_models.lexicon import Lexicon
from reinflect.core.rows import Row
from reinflect.rules.alignment import shared_start

_EVERYDAY = 1000  # in a billion words
_COMMON = 1.5  # the weight that a row gains by belonging to a common word


def inflection_rows(lexicon: Lexicon, sizes: Mapping[str, int]) -> list[Row]:
    """About `sizes[part]` rows of each part of speech, with repeats. Half of the nouns' rows give the gender."""
    random = np.random.default_rng(1)
    sample = []
    for part, size in sizes.items():
        cells = [
            (entry, slot, lexicon.bare(slot, forms[0]))
            for entry in lexicon.trained
            if entry.pos == part and not entry.echo
            for slot, forms in entry.cells.items()
            if forms and lexicon.is_learned(slot)
        ]
        weights = _weights(
            [(slot, entry.lemma[-3:]) for entry, slot, _ in cells],
            [_edit(entry.lemma, form) for entry, _, form in cells],
            [entry.common for entry, _, _ in cells],
        )
        hints = lexicon.profile.hints.get(part)
        for index in _draw(weights, size, random):
            entry, slot, form = cells[index]
            if hints and random.random() < 0.5:
                slot = f"{slot};{entry.gender or random.choice(hints)}"
            sample.append(Row(entry.lemma, form, slot))
    return sample


def syllable_words(lexicon: Lexicon, size: int) -> list[str]:
    """About `size` hy-phen-at-ed words, with repeats. Words that share a start, as a table's do, share its weight."""
    words = lexicon.words
    starts, ends = Counter(word[:5] for word in words), Counter(word[-4:] for word in words)
    common = set(_common_words(lexicon))
    weights = [starts[word[:5]] ** -0.6 + ends[word[-4:]] ** -0.6 + 0.3 * (word in common) for word in words]
    hyphenate = cache(lexicon.hyphenate)
    return [hyphenate(words[index]) for index in _draw(np.array(weights), size, np.random.default_rng(1))]


def _common_words(lexicon: Lexicon) -> list[str]:
    forms = (row.form.split()[-1] for entry in lexicon.trained if entry.common for row in lexicon.rows(entry))
    counted = (word for word in lexicon.words if lexicon.counts.get(word, 0) >= _EVERYDAY)
    return list(dict.fromkeys([*forms, *counted, *lexicon.written]))


def _edit(lemma: str, form: str) -> tuple[str, str]:
    shared = shared_start(lemma, form)
    return lemma[shared:], form[shared:]


def _weights(contexts: Sequence[Hashable], edits: Sequence[Hashable], common: Sequence[bool]) -> np.ndarray:
    """High where the lemma's ending is rare, or does not settle the edit.

    Most of the weight goes to a whole context and not to its odd rows, since the network's guess for a new lemma
    should follow the true odds.
    """
    counts: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for context, edit in zip(contexts, edits, strict=True):
        counts[context][edit] += 1
    totals = {context: seen.total() for context, seen in counts.items()}
    of_context = {
        context: 0.05 + 1.5 / math.sqrt(totals[context]) + 2 * (1 - max(seen.values()) / totals[context])
        for context, seen in counts.items()
    }
    return np.array(
        [
            of_context[context] + 0.7 * (1 - counts[context][edit] / totals[context]) + _COMMON * is_common
            for context, edit, is_common in zip(contexts, edits, common, strict=True)
        ]
    )


def _draw(weights: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """Indices, each as often as its share of `size`, rounded up or down at random."""
    times = np.floor(weights * size / weights.sum() + random.random(len(weights))).astype(int)
    return np.repeat(np.arange(len(weights)), times)
