"""The lists that a ready model consults before its networks."""

from collections import defaultdict

from ready_models.lexicon import Cells, Lexicon
from ready_models.sampling import common_words
from reinflect.core.rows import Row
from reinflect.neural.system import Transducer

_SURE = 0.6  # a common word's form is listed below this probability, lest other hardware tip a near tie


def form_exceptions(lexicon: Lexicon, network: Transducer) -> dict[str, Cells]:
    """The cells of verbs and common words that the network gets wrong, that have variants, or that do not exist."""
    entries = [entry for entry in lexicon.entries if entry.common or entry.part == "V"]
    listed: dict[str, Cells] = defaultdict(dict)
    asked = []
    for entry in entries:
        built = lexicon.built(entry)
        for slot, forms in entry.cells.items():
            if not lexicon.is_learned(slot):
                if forms != built.get(slot, forms):
                    listed[entry.lemma][slot] = forms
            elif len(forms) != 1:
                listed[entry.lemma][slot] = forms
            else:
                hints = [entry.hint] if entry.hint else lexicon.profile.hints.get(entry.part, [])
                asked += [(entry, slot, tags) for tags in (slot, *(f"{slot};{hint}" for hint in hints))]
    guesses = network.predict([Row(entry.lemma, "", tags) for entry, _, tags in asked])
    for (entry, slot, _), (guess,) in zip(asked, guesses, strict=True):
        if guess.form != lexicon.bare(slot, entry.cells[slot][0]) or (entry.common and guess.probability < _SURE):
            listed[entry.lemma][slot] = entry.cells[slot]
    for entry in lexicon.entries:  # the same lemma in another gender is another word
        if entry.hint and not entry.common and entry.lemma in listed:
            own = listed[entry.lemma]
            own |= {f"{slot};{entry.hint}": forms for slot, forms in entry.cells.items() if slot in own}
    return dict(listed)


def syllable_exceptions(lexicon: Lexicon, network: Transducer) -> list[str]:
    words = common_words(lexicon)
    right = map(lexicon.hyphenate, words)
    return [split for split, guess in zip(right, network.hyphenate(words), strict=True) if split != guess]


def common_parts(lexicon: Lexicon) -> dict[str, str]:
    """The part of speech of each common lemma: a verb's before an adjective's, and that before a noun's."""
    return {
        entry.lemma: part
        for part in ("N", "ADJ", "V")
        for entry in lexicon.entries
        if entry.common and entry.part == part
    }
