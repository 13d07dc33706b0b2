"""The languages of the shared tasks and of UniMorph, from `tasks/languages.txt`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from reinflect.core.files import bundled


class Language(NamedTuple):
    code: str
    name: str
    lineage: tuple[str, ...]  # the family, then ever finer groups
    script: str

    @property
    def family(self) -> str:
        return self.lineage[0]

    @property
    def branch(self) -> str:
        """The family's main division, such as Germanic, or the family where the table does not divide it."""
        return self.lineage[:2][-1]


@cache
def _by_name() -> dict[str, Language]:
    languages: dict[str, Language] = {}
    lineage: tuple[str, ...] = ()
    for line in (bundled("tasks") / "languages.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lineage = tuple(line.strip("[]").split(" > "))
        elif line and not line.startswith("#"):
            code, script, *names = line.split()
            language = Language(code, names[0].replace("-", " ").title(), lineage, script)
            languages |= dict.fromkeys([code, *names], language)
    return languages


def find_language(name: str) -> Language | None:
    """The language with this code or name, such as `spa`, `es` or `spanish`."""
    return _by_name().get(name)


def language_code(name: str) -> str:
    """The code of a language that the catalogue knows by this name; any other name unchanged."""
    language = find_language(name)
    return language.code if language else name


def with_codes(task_name: str) -> str:
    """A task's name or a pattern, with codes in place of language names."""
    return "".join(map(language_code, re.split("(/|--)", task_name)))


def in_group(code: str, group: str) -> bool:
    """Whether a language belongs to a family or one of its groups, written as `romance` or `west-slavic`."""
    language = find_language(code)
    return language is not None and group in (name.lower().replace(" ", "-") for name in language.lineage)


def relatives(code: str, among: Iterable[str]) -> list[str]:
    """The other languages of the same family, closest first: by shared descent, and then by script."""
    language = find_language(code)
    if not language:
        return []
    closeness = {}
    for name in among:
        other = find_language(name)
        if other and other != language and other.family == language.family:
            depths = range(1, len(language.lineage) + 1)
            shared = max(depth for depth in depths if other.lineage[:depth] == language.lineage[:depth])
            closeness[name] = (shared, other.script == language.script)
    return sorted(closeness, key=closeness.__getitem__, reverse=True)
