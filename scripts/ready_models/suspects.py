"""The forms of common words that the network and counted text both speak against: likely errors of the sources."""

from pathlib import Path

import reinflect
from ready_models import frequencies
from ready_models.build import PLANS
from reinflect.core.rows import Row

_WORDS = 8_000
_SURE = 0.9


def suspects(code: str, path: Path) -> str:
    """A line a word, the commonest first, with each doubted form and the network's."""
    lexicon = PLANS[code].lexicon()
    words = frequencies.count(lexicon, [entry for entry in lexicon.entries if not entry.echo]).paradigms
    words = sorted(words, key=lambda word: -word.frequency)[:_WORDS]
    cells = [
        (word, slot, [lexicon.bare(slot, form) for form in forms])
        for word in words
        for slot, forms in word.cells.items()
        if forms and slot in lexicon.profile.slots and lexicon.is_learned(slot)
    ]
    rows = [Row(word.lemma, "", f"{slot};{word.gender}" if word.gender else slot) for word, slot, _ in cells]
    doubts: dict[str, dict[str, str]] = {}
    for (word, _, forms), (guess,) in zip(cells, reinflect.load(path).system.predict(rows), strict=True):
        listed, guessed = (lexicon.counts.get(form, 0) for form in (forms[0], guess.form))
        is_better = guessed > 3 * listed or (guess.probability > _SURE and not listed)
        if guess.form not in forms and is_better and "-" not in forms[0] and guess.form[:2] == forms[0][:2]:
            doubts.setdefault(word.lemma, {})[forms[0]] = guess.form
    lines = (", ".join(f"{listed} → {guessed}" for listed, guessed in own.items()) for own in doubts.values())
    return "\n".join(f"{lemma}: {line}" for lemma, line in zip(doubts, lines, strict=True))
