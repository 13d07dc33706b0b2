"""Making a dictionary from paradigms."""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from marisa_trie import Trie
from rapidfuzz.distance import Levenshtein, Prefix

from reinflect.core.tables import bare_letters, nfc
from reinflect.dictionary.lookup import WEIGHT_STEP, Dictionary, Edit
from reinflect.dictionary.words import Paradigm

REPEAT_SHARE = 0.25
"""The slots of one form are far from equally common, so each further one of a word counts for so much less."""

_UNACCENTED_SHARE = 0.02  # of a form's uses are typed without its accents
_RARE = 0.5  # the frequency of a word that was not counted


class _Use(NamedTuple):
    """A form as one word's."""

    lemma: str
    tags: tuple[str, ...]  # the likeliest first
    weight: float


def build_dictionary(
    paradigms: Iterable[Paradigm],
    shares: Mapping[str, float] | None = None,
    particles: Mapping[str, str] | None = None,
) -> Dictionary:
    """`shares` says how much of a word's uses each slot has. The forms of a slot in `particles` are found without that
    prefix too, as `poarte` is for `să poarte`.
    """
    by_lemma: dict[str, list[Paradigm]] = defaultdict(list)
    for paradigm in paradigms:
        by_lemma[paradigm.lemma].append(paradigm)
    sections = _lemma_sections(by_lemma) | _form_sections(_uses(by_lemma.values(), shares or {}, particles or {}))
    return Dictionary(sections)


def edit_between(word: str, other: str) -> Edit:
    """The edit that keeps a long stretch of `word`, so that many words share it."""
    start, place, size = 0, 0, Prefix.similarity(word, other)
    if 2 * size < len(word):
        longest = max(Levenshtein.editops(word, other).as_matching_blocks(), key=lambda block: block.size)
        if longest.size > size:
            start, place, size = longest
    return other[:place], start, (start + size - len(word)) or None, other[place + size :]


def _lemma_sections(by_lemma: Mapping[str, Sequence[Paradigm]]) -> dict[str, bytes]:
    lemmas = _trie(by_lemma)
    numbers: dict[str, int] = {}  # of the patterns
    classes, frequencies = [], []
    for number in range(len(lemmas)):
        words = by_lemma[lemmas.restore_key(number)]
        classes.append(tuple(numbers.setdefault(_pattern(word), len(numbers)) for word in words))
        frequencies.append(tuple(float(f"{word.frequency:.2g}") for word in words))
    return {
        "lemmas": lemmas.tobytes(),
        **_column("patterns", list(numbers)),
        **_column("classes", _as_json(classes)),
        **_column("frequencies", _as_json(frequencies)),
    }


def _pattern(word: Paradigm) -> str:
    cells = {slot: [edit_between(word.lemma, form) for form in forms] for slot, forms in word.cells.items()}
    return _json([word.pos, word.gender, cells])


def _uses(
    homographs: Iterable[Sequence[Paradigm]], shares: Mapping[str, float], particles: Mapping[str, str]
) -> dict[str, list[_Use]]:
    uses: dict[str, list[_Use]] = defaultdict(list)
    for words in homographs:
        usual: dict[str, Paradigm] = {}
        for word in words:
            first = usual.setdefault(word.pos, word)
            hint = f";{word.gender}" if word is not first and word.gender else ""
            even_share = 1 / max(len(word.cells), 1)
            for form, slots in _slots_by_form(word, shares, particles).items():
                share = sum(shares.get(slot, even_share) for slot in slots)
                weight = word.counts.get(form, (word.frequency or _RARE) * share)
                uses[nfc(form)].append(
                    _Use(word.lemma, tuple(slot + hint for slot in dict.fromkeys(slots)), max(weight, 1e-9))
                )
    return uses


def _slots_by_form(word: Paradigm, shares: Mapping[str, float], particles: Mapping[str, str]) -> dict[str, list[str]]:
    slots: dict[str, list[str]] = defaultdict(list)
    for slot in sorted(word.cells, key=lambda slot: -shares.get(slot, 0)):
        for form in word.cells[slot]:
            slots[form].append(slot)
    for slot, forms in word.also.items():
        for form in forms:
            slots[form].append(slot)
    for slot, particle in particles.items():
        for form in word.cells.get(slot, ()):
            if form.startswith(particle):
                slots[form.removeprefix(particle)].append(slot)
    return slots


def _form_sections(uses: Mapping[str, list[_Use]]) -> dict[str, bytes]:
    forms = _trie(uses)
    letters = "".join(sorted(set("".join(uses)).union(*{use.lemma for own in uses.values() for use in own})))
    accented = _accented_uses(uses, letters)
    in_order = map(forms.restore_key, range(len(forms)))
    links = (_links(form, uses[form] + accented.get(form, [])) for form in in_order)
    return {"forms": forms.tobytes(), "letters": letters.encode(), **_column("links", _as_json(links))}


def _accented_uses(uses: Mapping[str, list[_Use]], letters: str) -> dict[str, list[_Use]]:
    """For a form without accents, the commoner words that it may stand for: `tara` is `țara` more often than not."""
    unaccented = {ord(letter): bare_letters(letter) for letter in letters if letter.islower()}
    found: dict[str, list[_Use]] = defaultdict(list)
    for form, own in uses.items():
        bare = form.translate(unaccented)
        if bare != form and bare in uses:
            lemmas, best = {use.lemma for use in uses[bare]}, max(use.weight for use in uses[bare])
            commoner = (use for use in own if use.lemma not in lemmas and use.weight > max(best, _RARE))
            found[bare] += [use._replace(weight=use.weight * _UNACCENTED_SHARE) for use in commoner]
    return found


def _links(form: str, uses: Sequence[_Use]) -> tuple[Hashable, ...]:
    best = max(use.weight for use in uses)
    links: dict[tuple[Edit, str], int] = {}
    for lemma, slots, weight in sorted(uses, key=lambda use: -use.weight):
        edit = edit_between(form, lemma)
        power = math.log(weight / best, WEIGHT_STEP)
        for tags, drop in zip(slots, _drops(len(slots)), strict=True):
            links.setdefault((edit, tags), round(power + drop))
    return tuple((*edit, tags, power) for (edit, tags), power in sorted(links.items(), key=lambda link: -link[1]))


@cache
def _drops(slots: int) -> list[float]:
    """The share of each of a form's slots in one word, as a power of the weights' step."""
    shares = [REPEAT_SHARE ** min(place, 8) for place in range(slots)]
    return [math.log(share / sum(shares), WEIGHT_STEP) for share in shares]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _as_json(values: Iterable[Hashable]) -> list[str]:
    return list(map(cache(_json), values))


def _trie(keys: Iterable[str]) -> Trie:
    """One level. The default of three makes a dictionary a tenth smaller, and its look-ups slower by half."""
    return Trie(keys, num_tries=1)


def _column(name: str, texts: Sequence[str]) -> dict[str, bytes]:
    values = _trie(set(texts))
    places = array("H" if len(values) <= 1 << 16 else "I", map(cache(values.key_id), texts))
    return {f"{name}.values": values.tobytes(), f"{name}.places": places.tobytes()}
