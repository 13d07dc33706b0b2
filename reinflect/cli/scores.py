"""What the commands that show scores share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The right answers; - is standard input.")]
Hyphenation = Annotated[bool, typer.Option("--hyphenation", help="The files list hy-phen-at-ed words.")]

INFLECTION = {"form_accuracy": "forms", "table_accuracy": "tables", "levenshtein": "distance"}
HYPHENATION = {"word_accuracy": "words", "position_accuracy": "positions", "boundary_f1": "boundary F1"}


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as columns, the first `left` of them flush left and the rest flush right."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if column < left else padding + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def figure(scores: Mapping[str, Any] | None, key: str, digits: int = 2) -> str:
    """One score, or a dash if it was not measured."""
    return f"{scores[key]:.{digits}f}" if scores and key in scores else "-"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
