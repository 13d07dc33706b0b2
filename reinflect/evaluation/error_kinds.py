"""Sorting wrong forms into kinds. What counts as a stem, and which endings a slot has, comes from the training rows."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Postfix, Prefix

from reinflect.core.rows import Row
from reinflect.core.schema import part_of_speech
from reinflect.core.tables import nfc
from reinflect.core.tags import features
from reinflect.evaluation.matching import Matched

KINDS = {
    "diacritics": "Diacritics only",
    "unchanged_lemma": "Unchanged lemma",
    "other_slot": "Another slot's form",
    "stem": "Stem changed",
    "other_class": "Another class's ending",
    "other": "Other",
}
"""Each kind's key in JSON, and its name in tables."""

_USUAL = 0.2  # letters that this share of like rows drops from their lemma are its ending, and not its stem

Affixes = tuple[str, str]
"""What stands before a stem and after it."""


def count_errors(found: Matched, train: Sequence[Row], given: Iterable[Row]) -> dict[str, int]:
    """How many wrong items there are of each kind."""
    counts = dict.fromkeys(KINDS, 0)
    if not found.wrong:
        return counts
    lemmas = {nfc(found.rows[index].lemma) for index in found.wrong}
    attested = {(lemma, nfc(row.form)) for row in (*train, *given, *found.rows) if (lemma := nfc(row.lemma)) in lemmas}
    morphology = _Morphology(train)
    for index in found.wrong:
        row = found.rows[index]
        lemma, guess, gold = nfc(row.lemma), nfc(found.guesses[index] or ""), nfc(found.nearest(index)[1])
        if not guess or guess.strip() == gold.strip():  # some rules count a space or a Unicode spelling as wrong
            kind = "other"
        elif _without_marks(guess) == _without_marks(gold):
            kind = "diacritics"
        elif guess == lemma:
            kind = "unchanged_lemma"
        elif (lemma, guess) in attested:
            kind = "other_slot"
        else:
            kind = morphology.kind_of_error(Row(lemma, gold, row.tags), guess)
        counts[kind] += 1
    return counts


def _without_marks(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


class _Morphology:
    """The stems and affixes of the training rows. A language that inflects at the front is read backwards."""

    def __init__(self, train: Sequence[Row]) -> None:
        rows = [(nfc(row.lemma), nfc(row.form), row.tags) for row in train if row.form]
        kept_in_front = sum(Prefix.similarity(lemma, form) for lemma, form, _ in rows)
        kept_behind = sum(Postfix.similarity(lemma, form) for lemma, form, _ in rows)
        self._direction = -1 if kept_behind > kept_in_front else 1
        rows = [(lemma[:: self._direction], form[:: self._direction], tags) for lemma, form, tags in rows]

        dropped: defaultdict[tuple[str, str], list[int]] = defaultdict(list)  # by part of speech and last letter
        for lemma, form, tags in rows:
            dropped[part_of_speech(tags), lemma[-1:]].append(len(lemma) - Prefix.similarity(lemma, form))
        self._ending_lengths = Counter(
            {like: sorted(lengths, reverse=True)[int(_USUAL * len(lengths))] for like, lengths in dropped.items()}
        )

        self._slots: defaultdict[tuple[str, Affixes], set[frozenset[str]]] = defaultdict(set)
        for lemma, form, tags in rows:
            if (stem := self._stem(lemma, tags)) in form:
                self._slots[part_of_speech(tags), _affixes(form, stem)].add(features(tags))

    def _stem(self, lemma: str, tags: str) -> str:
        ending = self._ending_lengths[part_of_speech(tags), lemma[-1:]]
        return lemma[: max(len(lemma) - ending, 1)]

    def kind_of_error(self, right: Row, guess: str) -> str:
        lemma, gold, guess = (word[:: self._direction] for word in (right.lemma, right.form, guess))
        stem = self._stem(lemma, right.tags)
        both_keep_it = stem in gold and stem in guess
        if not both_keep_it and Prefix.similarity(gold, guess) < len(stem):
            return "stem"
        slots = self._slots.get((part_of_speech(right.tags), _affixes(guess, stem)))
        if not slots:
            return "other"
        return "other_class" if features(right.tags) in slots else "other_slot"


def _affixes(form: str, stem: str) -> Affixes:
    """A stem that has changed is taken to keep its place and its length."""
    start = max(form.find(stem), 0)
    return form[:start], form[start + len(stem) :]
