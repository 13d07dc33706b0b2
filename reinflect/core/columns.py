"""Rows of text as columns that line up in a terminal."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], left: int | None = 1) -> str:
    """The first `left` columns are flush left and the rest flush right. With None, all are flush left."""
    columns = [padded(cells, right=left is not None and at >= left) for at, cells in enumerate(zip(*rows, strict=True))]
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def padded(cells: Sequence[str], right: bool) -> list[str]:
    """One column's cells at one width. Combining marks take no room, and Chinese characters take two places."""
    from rich.cells import cell_len

    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(widths)
    spaces = [" " * (widest - width) for width in widths]
    return [space + cell if right else cell + space for cell, space in zip(cells, spaces, strict=True)]
