"""Syllables and line-break points in running text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from reinflect.api.profile import Profile
from reinflect.api.words import Spelling, check_length
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.core.tables import nfc

Margins = tuple[int, int]
"""The fewest letters before a word's first line break, and after its last."""


_NOT_PROSE = re.compile(
    r"""
    <(?P<element>script|style|code|pre|kbd|samp|textarea)\b .*? (?:</(?P=element)\s*>|\Z)
    | <!-- .*? (?:-->|\Z)
    | <[/!?%]?[^\W\d](?:[^<>"]|"[^"<]*+")*+>                  # a tag
    | ^[ ]*(?P<fence>```|~~~) .*? (?:^[ ]*(?P=fence)|\Z)       # Markdown
    | `[^`\n]++`
    | (?<=\])\([^()\n]*+\)
    | \[/?(?:url|img|color|size|quote|code|center|list)\b[^][\n]*+\]
    | \{%[^{}]*+\}                                             # placeholders
    | \\[A-Za-z]++(?:(?<=begin)|(?<=end)|(?<=ref)|(?<=cite)|(?<=label)|(?<=url))\{[^{}]*+\}
    | \\[A-Za-z]++\{?                                          # a LaTeX command, whose argument is prose
    | \{(?:[^{}]|\{[^{}]*+\})*+\}
    | %(?:\([^()\s]*+\)[-#0+.\d]*+[a-z]|[A-Za-z]++%?)
    | (?<![\w$@#:])(?:[$@#:]|--(?=[a-z]))\w[\w.@-]*+            # $variables, @handles, #tags, :names and --options
    | (?<![\w+.-])[a-z][\w+.-]*+://[^\s<>"]++
    # What runs from one space to the next, if it has the mark of an address, a path, a file name or an identifier,
    # a letter written as an entity, or its author's soft hyphen.
    | (?<![^\s<>"{}()\[\]`])(?=[^\s<>"{}()\[\]`]*?(?:
        \w[@=]\w | \w\.[^\W\d] | [^\W_]_++[^\W_] | (?<![\w.])\.[a-z] | :\\ | \w\\\w++\\ | (?<![\w/])/\w | /\w++/
        | &(?:[a-z](?:acute|grave|circ|uml|tilde|cedil|breve|caron|ring)|shy|\#\w++); | \u00ad
    ))[^\s<>"{}()\[\]`]++
    | &\w++;
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


class Pieces(list[str]):
    """One text of a batch, cut into pieces."""

    error: str = ""  # why it, or a word in it, was left whole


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


def _with_error(pieces: Pieces, error: str) -> Pieces:
    pieces.error = error
    return pieces


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _cut(text: str, places: Iterable[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *places, len(text)])]


def _places(marked: str) -> list[int]:
    """Where a word has hyphens, as places in the word without them."""
    return list(accumulate(map(len, marked.split("-")[:-1])))


def _letters(word: str) -> list[str]:
    """A word's letters, each with its combining marks."""
    return _cut(word, (at for at, character in enumerate(word) if character.isalpha() and at))


class Hyphenator:
    """Splits words by the user's overrides, then the model's list, then the network."""

    def __init__(
        self, network: Callable[[list[str]], Sequence[str]], profile: Profile, overrides: Iterable[str]
    ) -> None:
        self._network, self._vowels = network, profile.vowels
        self._plain = Spelling(profile).plain
        self._listed = {word.replace("-", ""): word for word in profile.syllables}
        # An override serves its word in any capitals, unless another has just those.
        overrides = [word.strip() for word in overrides]
        self._overrides = {self._key(word.replace("-", "")): word for word in overrides}
        self._exact = {nfc(word.replace("-", "")): word for word in overrides}
        longer = sorted((word for word in self._exact if not all(map(_in_word, word))), key=len, reverse=True)
        self._phrases = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longer)) or '(?!)'})(?!\w)", re.IGNORECASE)

    def split(self, texts: Sequence[str], margins: Margins | None = None) -> list[Pieces]:
        """Each text cut at the syllable ends inside its words, or with `margins` where a line may break."""
        if margins and min(margins) < 1:
            raise ReinflectError(f"A margin is 1 letter or more, not {min(margins)}.")
        usable = [text for text in texts if isinstance(text, str)]
        longer = {text: self._words_in(text) for text in usable if not text.isalpha() or len(text) > MAX_LENGTH}
        single = [text for text in usable if text not in longer] if longer else usable
        inner = (word for found in longer.values() for _, word in found if len(word) <= MAX_LENGTH)
        words = list(dict.fromkeys([*single, *inner]))
        splits = self._marked(words, margins)
        if not longer and words == texts:  # a list of distinct words, the commonest large input
            return [Pieces(split.split("-")) for split in splits]
        marked = dict(zip(words, splits, strict=True))

        def pieces(text: str) -> Pieces:
            if not isinstance(text, str):
                return _with_error(Pieces(), f"Expected text, not {text!r:.40}.")
            if text not in longer:
                return Pieces(marked[text].split("-"))
            cuts = [start + cut for start, word in longer[text] for cut in _places(marked.get(word, word))]
            found = Pieces(_cut(text, cuts) if text else [])
            try:
                check_length(max((word for _, word in longer[text]), key=len, default=""))
            except ReinflectError as error:
                return _with_error(found, str(error))
            return found

        return list(map(pieces, texts))

    def _words_in(self, text: str) -> list[tuple[int, str]]:
        """The words of a text's prose, with where they start. An override such as `l'a-mor` is one word."""
        listed = [(match.start(), match[0]) for match in self._phrases.finditer(text)]
        prose = _NOT_PROSE.sub(_blanked, self._phrases.sub(_blanked, text))
        return sorted([*listed, *_words(prose)])

    def _key(self, word: str) -> str:
        return nfc(self._plain(word)).lower()

    def _marked(self, words: list[str], margins: Margins | None) -> list[str]:
        """Each word as it was typed, with a hyphen at each cut."""
        text = " ".join(words)  # to check at once what would take a call a word
        plain = words if nfc(text) == self._plain(text) == text == text.lower() else list(map(self._plain, words))
        own = self._users(words)
        listed = list(map(self._listed.get, plain if plain is words else map(nfc, plain)))
        if own:
            listed = [own.get(word, found) for word, found in zip(words, listed, strict=True)]
        asked = [word for word, found in zip(plain, listed, strict=True) if not found]
        answers = iter(self._network(asked) if asked else ())
        marked = [found or next(answers) for found in listed]
        if not margins and " ".join(marked).replace("-", "") == text:
            return marked
        return [
            split
            if not margins and split.replace("-", "") == word
            else "-".join(_cut(word, self._cuts(word, split, margins, "" if word in own else self._vowels)))
            for word, split in zip(words, marked, strict=True)
        ]

    def _users(self, words: list[str]) -> dict[str, str]:
        """The override of each word that has one."""
        if not self._overrides:
            return {}
        found = ((word, self._exact.get(nfc(word)) or self._overrides.get(self._key(word))) for word in words)
        return {word: split for word, split in found if split}

    @staticmethod
    def _cuts(word: str, marked: str, margins: Margins | None, vowels: str) -> list[int]:
        """Where `marked` has its hyphens, as places in `word`. They may differ in case and in Unicode spelling.

        A line is not broken between two of `vowels`.
        """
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
            and not (margins and all(nfc(letter.lower()) in vowels for letter in letters[count - 1 : count + 1]))
        ]
