"""How common each word and slot is. A counted form is shared among its readings by expectation maximisation."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from ready_models.lexicon import Entry, Lexicon
from reinflect.core.tags import features
from reinflect.dictionary.words import Paradigm, part_of

_ROUNDS = 12
_FAVOURED = 2.0  # the weight of a reading that a source gives as the usual one
_WRITTEN = 30.0  # the weight of a reading that `labels/` names as the usual one
_ECHO = 0.1  # the weight of an echo beside the word that it repeats
_ALSO = 0.6  # of the uses of a form that is only analysed
# The weights of a word's readings beside a verb's, and those of a word that is also a participle. These, `_FAVOURED`
# and `_MOST_SKEW` were chosen on the treebanks' dev files, and are the same for both languages.
_PARTS = {"N": 2.0, "ADJ": 3.0}
_PARTICIPLE = {"N": 4.0, "ADJ": 0.02}
_MOST_SKEW = 12.0  # a form counts for at most so many times what the word's other forms lead one to expect
# Counts cannot tell apart slots that have the same form, so those keep the proportions that they start with.
_FIRST_WEIGHTS = {"1": 0.3, "2": 0.1, "SBJV": 0.3, "IMP": 0.2, "PL": 0.5, "GEN/DAT": 0.2, "NEUT": 0.5, "VOC": 0.001}


class Counted(NamedTuple):
    paradigms: list[Paradigm]
    shares: dict[str, float]  # of each slot in a word's uses


def count(lexicon: Lexicon, entries: Sequence[Entry]) -> Counted:
    """The entries with their frequencies. Of a lemma's words, the commonest comes first and an echo last."""
    own = [entry for entry in entries if not entry.echo]
    counts, shares = _estimate(lexicon, own)
    participles = {form for entry in own for slot, forms in entry.cells.items() if "V.PTCP" in slot for form in forms}
    paradigms = []
    for entry, forms in zip(own, counts, strict=True):
        is_participle = entry.pos != "V" and entry.lemma in participles
        weight = _PARTICIPLE[entry.pos] if is_participle and entry.pos in _PARTICIPLE else _PARTS.get(entry.pos, 1)
        paradigms.append(_paradigm(entry, forms, weight))
    usual = {(entry.lemma, entry.pos, entry.gender) for entry in own if entry.common}
    paradigms.sort(key=lambda word: -word.frequency)
    paradigms.sort(key=lambda word: (not _has_own_lemma(word), _is_unusual_gender(word, usual)))
    by_form: dict[tuple[str, str], float] = {}
    for word in reversed(paradigms):
        by_form |= {(word.pos, form): times for form, times in word.counts.items()}
    for entry in entries:
        if entry.echo:
            forms = {form: by_form.get((entry.pos, form), 0) for forms in entry.cells.values() for form in forms}
            paradigms.append(_paradigm(entry, forms, _ECHO))
    return Counted(paradigms, shares)


def _has_own_lemma(word: Paradigm) -> bool:
    return word.pos != "N" or any(word.lemma in forms for forms in word.cells.values())


def _is_unusual_gender(word: Paradigm, usual: Set[tuple[str, str, str]]) -> bool:
    return any((word.lemma, word.pos, other) in usual for other in {"MASC", "FEM", "NEUT"} - {word.gender})


def _paradigm(entry: Entry, counts: Mapping[str, float], weight: float) -> Paradigm:
    weighted = {form: times * weight for form, times in counts.items() if times or entry.echo}
    return Paradigm(entry.lemma, entry.pos, entry.cells, entry.gender, sum(counts.values()), weighted, entry.also)


def _estimate(lexicon: Lexicon, entries: Sequence[Entry]) -> tuple[list[dict[str, float]], dict[str, float]]:
    """The count of each entry's forms, and the slots' shares."""
    readings: dict[tuple[int, str], list[str]] = defaultdict(list)
    slot_numbers: dict[str, int] = {}
    for number, entry in enumerate(entries):
        for slot, forms in lexicon.table(entry).items():
            slot_numbers.setdefault(slot, len(slot_numbers))
            for form in forms:
                if (bare := lexicon.bare(slot, form)) in lexicon.counts:
                    readings[number, bare].append(slot)
    # A reading is a form of an entry, and a link is one of its slots.
    word = np.array([number for number, _ in readings])
    forms, form = np.unique([text for _, text in readings], return_inverse=True)
    lemmas = {(entry.lemma, entry.pos) for entry in entries}
    also = {
        (number, text): lexicon.counts.get(text, 0) * (1 - _ALSO if (text, entry.pos) in lemmas else _ALSO)
        for number, entry in enumerate(entries)
        for texts in entry.also.values()
        for text in texts
    }
    taken = {text: times for (_, text), times in also.items()}
    seen = np.array([lexicon.counts[text] - taken.get(text, 0) for text in forms])[form]
    favoured = [(text, entries[number].lemma, entries[number].pos) in lexicon.favoured for number, text in readings]
    is_written = np.array([lexicon.usual.get(text) == entries[number].lemma for number, text in readings])
    favour = np.select([is_written, favoured], [_WRITTEN, _FAVOURED], 1)
    pos = np.array([entry.pos for entry in entries])[word]
    # A rare verb's form may also be a name, which the dictionary lacks.
    is_doubted = (pos == "V") | (np.isin(pos, ("N", "ADJ")) & (np.bincount(form)[form] > 1))
    reading_of = np.repeat(np.arange(len(readings)), [len(slots) for slots in readings.values()])
    slot_of = np.array([slot_numbers[slot] for slots in readings.values() for slot in slots])
    part = np.unique([part_of(slot) for slot in slot_numbers], return_inverse=True)[1]
    rarest = min(lexicon.counts.values())

    shares = np.array([math.prod(_FIRST_WEIGHTS.get(name, 1) for name in features(slot)) for slot in slot_numbers])
    frequency = np.ones(len(entries))
    for _ in range(_ROUNDS):
        shares = shares / np.bincount(part, shares)[part]
        share = np.bincount(reading_of, shares[slot_of])
        weight = frequency[word] * share * favour
        expected = seen * weight / np.bincount(form, weight)[form]
        # `era` is also a noun, but its rare plural shows that the noun explains few of its uses.
        others = np.bincount(word, expected, len(entries))[word] - expected + rarest
        most = _MOST_SKEW * others * share / np.maximum(1 - share, 1e-3)
        believed = np.where(is_doubted & ~is_written, np.minimum(expected, most), expected)
        frequency = np.bincount(word, believed, len(entries)) + 1e-3
        # Each word has a like say in the shares, or the few commonest verbs would set them.
        say = (believed / share / np.sqrt(frequency[word]))[reading_of]
        shares = np.bincount(slot_of, say * shares[slot_of], len(shares)) + 1e-9

    counts: list[dict[str, float]] = [{} for _ in entries]
    for (number, text), times in (*zip(readings, believed.tolist(), strict=True), *also.items()):
        counts[number][text] = counts[number].get(text, 0) + times
    return counts, dict(zip(slot_numbers, (shares / np.bincount(part, shares)[part]).tolist(), strict=True))
