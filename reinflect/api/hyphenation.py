"""Syllables and line-break points in running text."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from reinflect.api.profile import Profile
from reinflect.api.words import Spelling, check_length
from reinflect.core.errors import ReinflectError
from reinflect.core.tables import nfc

Margins = tuple[int, int]
"""The fewest letters before a word's first line break, and after its last."""


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" or character in "\u200c\u200d"


def _words(text: str) -> Iterator[tuple[int, str]]:
    """Each run of letters and marks, with where it starts."""
    start = 0
    for is_word, characters in groupby(text, _in_word):
        run = "".join(characters)
        if is_word:
            yield start, run
        start += len(run)


def _cut(text: str, places: Iterable[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *places, len(text)])]


def _places(marked: str) -> list[int]:
    """Where a word has hyphens, as places in the word without them."""
    return list(accumulate(map(len, marked.split("-")[:-1])))


def _letters(word: str) -> list[str]:
    """A word's letters, each with its combining marks."""
    return _cut(word, (at for at, character in enumerate(word) if character.isalpha() and at))


class Hyphenator:
    """Splits words by the user's overrides, then the model's exceptions, then the network."""

    def __init__(
        self, network: Callable[[list[str]], Sequence[str]], profile: Profile, overrides: Iterable[str]
    ) -> None:
        self._network, self._vowels = network, profile.vowels
        self._plain = Spelling(profile).plain
        listed = [self._plain(word) for word in (*profile.syllables, *overrides)]
        self._listed = {nfc(word.replace("-", "")): word for word in listed}

    def split(self, texts: Sequence[str], margins: Margins | None = None) -> list[list[str]]:
        """Each text cut at the syllable ends inside its words, or with `margins` where a line may break."""
        if margins and min(margins) < 1:
            raise ReinflectError(f"A margin is 1 letter or more, not {min(margins)}.")
        longer = {text: list(_words(text)) for text in texts if not text.isalpha()}
        single = [text for text in texts if text not in longer] if longer else texts
        words = list(dict.fromkeys([*single, *(word for found in longer.values() for _, word in found)]))
        check_length(max(words, key=len, default=""))
        marked = dict(zip(words, self._marked(words, margins), strict=True))

        def pieces(text: str) -> list[str]:
            cuts = [start + cut for start, word in longer[text] for cut in _places(marked[word])]
            return _cut(text, cuts) if text else []

        return [pieces(text) if text in longer else marked[text].split("-") for text in texts]

    def _marked(self, words: list[str], margins: Margins | None) -> list[str]:
        """Each word as it was typed, with a hyphen at each cut."""
        text = " ".join(words)  # to check at once what would take a call a word
        plain = words if nfc(text) == self._plain(text) == text == text.lower() else list(map(self._plain, words))
        keys = plain if plain is words else map(nfc, plain)
        listed = list(map(self._listed.get, keys))
        asked = [word for word, found in zip(plain, listed, strict=True) if not found]
        answers = iter(self._network(asked) if asked else ())
        marked = [found or next(answers) for found in listed]
        return [
            own
            if not margins and own.replace("-", "") == word
            else "-".join(_cut(word, self._cuts(word, own, margins)))
            for word, own in zip(words, marked, strict=True)
        ]

    def _cuts(self, word: str, marked: str, margins: Margins | None) -> list[int]:
        """Where `marked` has its hyphens, as places in `word`. They may differ in case and in Unicode spelling."""
        syllables = marked.split("-")
        if word.isalpha() and len(marked) - len(syllables) + 1 == len(word) and not margins:
            return _places(marked)
        letters = _letters(word)
        counts = dict.fromkeys(accumulate(sum(map(str.isalpha, syllable)) for syllable in syllables))
        left, right = margins or (1, 1)
        places = [0, *accumulate(map(len, letters))]
        return [
            places[count]
            for count in counts
            if left <= count <= len(letters) - right
            and not (margins and all(nfc(letter.lower()) in self._vowels for letter in letters[count - 1 : count + 1]))
        ]
