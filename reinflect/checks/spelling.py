"""Checks of letters: look-alikes, Unicode normalisation and stray spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from reinflect.checks.entries import Finding, PlacedRow
from reinflect.core.tables import nfc

# Rival spellings within one script, of which a text should use one. Letters at the same index correspond.
_RIVALS = (
    ("șțȘȚ", "şţŞŢ"),
    ("ăĂ", "ǎǍ"),
    ("'", "’", "ʼ"),
    ("ə", "ǝ"),
    ("g", "ɡ"),
    ("ː", ":"),
    ("Ð", "Đ", "Ɖ"),
    ("یک", "يك"),
)
# Letters that look the same in the Latin, Cyrillic and Greek scripts; a space where a script has none.
_TWINS = {
    "LATIN": "aceijopsxyəɛëvABCEHIKMNOPTXYZ",
    "CYRILLIC": "асеіјорѕхуәԑё АВСЕНІКМ ОРТХҮ ",
    "GREEK": "     ο     ε νΑΒ ΕΗΙΚΜΝΟΡΤΧΥΖ",
}
_INVISIBLE = re.compile(r"[^\S ]|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x00-\x1f]")

Word = tuple[str, str]
"""A place and the lemma or form there."""


def words(entries: Sequence[PlacedRow]) -> list[Word]:
    """Every lemma and form. A lemma that heads a row of a wide sheet counts once."""
    pairs = (((entry.lemma_place, entry.row.lemma), (entry.place, entry.row.form)) for entry in entries)
    return list(dict.fromkeys(word for pair in pairs for word in pair if word[1]))


def _named(letter: str) -> str:
    return f"U+{ord(letter):04X} {unicodedata.name(letter, 'control character').lower()}"


@lru_cache(maxsize=1 << 16)
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _rare_rivals(counts: Counter[str]) -> dict[str, str]:
    """The letters of each rarer spelling, with their counterparts in the commonest one."""
    usual: dict[str, str] = {}
    for group in _RIVALS:
        common = max(group, key=lambda letters: sum(counts[letter] for letter in letters))
        usual |= {
            odd: right for letters in group if letters != common for odd, right in zip(letters, common, strict=True)
        }
    return usual | {
        letter: unicodedata.normalize("NFKC", letter) for letter in counts if _script(letter) == "FULLWIDTH"
    }


def _foreign_twins(word: str) -> dict[str, str]:
    """The letters of another script than the rest of their word, with the twin that the word's script has."""
    scripts = [script for script in map(_script, word) if script in _TWINS]
    if len(set(scripts)) < 2:
        return {}
    own = _TWINS[Counter(scripts).most_common(1)[0][0]]
    twins = ((letter, _TWINS.get(_script(letter), "").find(letter)) for letter in word)
    return {letter: own[index] for letter, index in twins if index >= 0 and own[index] not in (" ", letter)}


def look_alikes(found: Sequence[Word]) -> Iterator[Finding]:
    rivals = _rare_rivals(Counter(nfc(" ".join(text for _, text in found))))
    for place, text in found:
        usual = rivals if text.isascii() else rivals | _foreign_twins(nfc(text))
        if odd := next((letter for letter in nfc(text) if letter in usual), None):
            message = f"{text} has {odd} ({_named(odd)}) where {usual[odd]} ({_named(usual[odd])}) is usual"
            yield Finding("look-alike", place, message)


def mixed_normalisation(found: Sequence[Word]) -> Iterator[Finding]:
    """The words in the rarer of the two ways to store an accented letter, if both occur."""
    composed = [word for word in found if not unicodedata.is_normalized("NFD", word[1])]
    apart = [word for word in found if not unicodedata.is_normalized("NFC", word[1])]
    rare, usual = (apart, "composed (NFC)") if len(apart) <= len(composed) else (composed, "decomposed (NFD)")
    for place, text in rare:
        yield Finding("normalisation", place, f"{text} ({text!a}) is not {usual}, as most accented words here are")


def stray_spaces(entries: Sequence[PlacedRow]) -> Iterator[Finding]:
    texts = dict.fromkeys(
        (place, text)
        for entry in entries
        for place, text in zip((entry.lemma_place, entry.place, entry.place), entry.raw, strict=True)
        if text and (text[0] == " " or text[-1] == " " or "  " in text or not text.isprintable())
    )
    for place, text in texts:
        if hidden := _INVISIBLE.search(text.replace("\r", "").replace("\n", "")):  # a line break parts variants
            yield Finding("space", place, f"{text!r} has an invisible {_named(hidden[0])}")
        elif text.strip() and (text != text.strip() or "  " in text):
            yield Finding(
                "space",
                place,
                f"{text!r} has {'a space at its edge' if text != text.strip() else 'two spaces in a row'}",
            )
