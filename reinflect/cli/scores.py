"""What the commands that show scores share."""

from collections.abc import Mapping
from typing import Annotated

import typer

Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The right answers; - is standard input.")]
Hyphenation = Annotated[bool, typer.Option("--hyphenation", help="The files list hy-phen-at-ed words.")]

INFLECTION = {"form_accuracy": "forms", "table_accuracy": "tables", "levenshtein": "distance"}
HYPHENATION = {"word_accuracy": "words", "position_accuracy": "positions", "boundary_f1": "boundary F1"}


def figure(scores: Mapping[str, object] | None, key: str, digits: int = 2) -> str:
    """One score, or a dash if it was not measured."""
    return f"{scores[key]:.{digits}f}" if scores and key in scores else "-"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
