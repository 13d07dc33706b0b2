"""Language names and their ISO 639-3 codes, from `tasks/languages.txt`."""

import re
from functools import cache

from reinflect.core.files import bundled


@cache
def _codes() -> dict[str, str]:
    lines = (bundled("tasks") / "languages.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split() for line in lines if not line.startswith("#"))
    return {name: code for code, *names in entries for name in names}


def language_code(name: str) -> str:
    """The code of a language that the catalogue knows by this name; any other name unchanged."""
    return _codes().get(name, name)


def with_codes(task_name: str) -> str:
    """A task's name or a pattern, with codes in place of language names."""
    return "".join(map(language_code, re.split("(/|--)", task_name)))
