"""Tag strings as sets of features."""

import re
from functools import lru_cache

_PIECES = re.compile(r"([();,])")
_LANGUAGE = re.compile(r"(?:^|;)LANG\(([^()]*)\)")
_WITH_SOURCE = re.compile(r"(?P<target>.*);FROM\((?P<source>[^()]*)\)(?P<rest>.*)")


@lru_cache(maxsize=1 << 16)
def features(tags: str) -> frozenset[str]:
    """The features of a bundle, in any order and any edition's notation.

    A nested feature keeps its path: `V;NOM(1,PL)` is `{"V", "NOM(1)", "NOM(PL)"}`. Commas separate features too, as
    in `pos=V,mood=COND`.
    """
    found: set[str] = set()
    path: list[str] = []
    pieces = _PIECES.split(tags)
    for piece, mark in zip(pieces[::2], [*pieces[1::2], ";"], strict=True):
        name = piece.strip()
        if mark == "(":
            path.append(name)
            continue
        if name:
            found.add("(".join([*path, name]) + ")" * len(path))
        if mark == ")" and path:
            path.pop()
    if path:  # a bracket that is never closed still names something
        found.add("(".join(path) + "(")
    return frozenset(found)


def with_language(tags: str, code: str) -> str:
    """Tags with the language as one more feature, for a model of several languages."""
    return f"{tags};LANG({code})"


@lru_cache(maxsize=1 << 16)
def language(tags: str) -> str:
    """The code that `with_language` added, or an empty string."""
    match = _LANGUAGE.search(tags)
    return match[1] if match else ""


def with_source(tags: str, source: str) -> str:
    """The tags of a row that starts from an inflected form, whose own tags are `source`."""
    return f"{tags};FROM({source})"


def target_of(tags: str) -> str:
    """The tags without what `with_source` added."""
    return tags.partition(";FROM(")[0]


def turned_round(tags: str) -> str:
    """The tags of the way back to the source. Empty where they do not name one."""
    match = _WITH_SOURCE.fullmatch(tags)
    return with_source(match["source"], match["target"]) + match["rest"] if match else ""
