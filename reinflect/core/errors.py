"""The error that bad input raises. The command line prints it and exits with status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReinflectError(ValueError):
    """Bad input or usage. The message names the file and line, or the name at fault, and the way out."""


def suggest(name: str, options: Iterable[str]) -> str:
    """A sentence to append to a message, naming the options nearest to `name`; empty if none is near."""
    by_case = {option.casefold(): option for option in options}
    near = get_close_matches(name.casefold(), by_case, n=3)
    return f" Did you mean {' or '.join(repr(by_case[option]) for option in near)}?" if near else ""
