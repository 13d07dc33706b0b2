"""Tables as Markdown, LaTeX and CSV. Whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from reinflect.reports.tables import Table

# An underscore between letters and a bracket that opens no link are plain in Markdown, and read better unescaped.
_MARKDOWN = re.compile(r"[\\`*<>|&~$\[]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # at the start of a row these would be arguments of the line break
)


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def markdown(tables: Iterable[Table]) -> str:
    """Each table under a heading, padded so that it also reads in a terminal."""
    blocks = []
    for table in tables:
        head, *body = [[_markdown(cell) for cell in row] for row in (table.columns, *table.rows)]
        widths = [max(3, *map(len, column)) for column in zip(head, *body, strict=True)]
        layout = list(zip(widths, table.numeric, strict=True))
        rule = ["-" * (width - 1) + (":" if right else "-") for width, right in layout]
        padded = (
            [f"{cell:{'>' if right else '<'}{width}}" for cell, (width, right) in zip(row, layout, strict=True)]
            for row in (head, rule, *body)
        )
        blocks += [f"## {_markdown(table.title)}", "\n".join(f"| {' | '.join(row)} |" for row in padded)]
        blocks += [_markdown(table.note)] if table.note else []
    return "\n\n".join(blocks) + "\n"


def latex(tables: Iterable[Table]) -> str:
    """A `longtable` each, to copy or to `\\input`."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    lines = [r"% Needs \usepackage{booktabs,longtable}."]
    for table in tables:
        lines += [
            "",
            r"\begin{longtable}{" + "".join("r" if right else "l" for right in table.numeric) + "}",
            r"\caption{" + f"{table.title}. {table.note}".strip().translate(_LATEX) + r"} \\",
            *(r"\toprule", line(table.columns), r"\midrule", r"\endfirsthead"),
            *(r"\toprule", line(table.columns), r"\midrule", r"\endhead"),
            *map(line, table.rows),
            *(r"\bottomrule", r"\end{longtable}"),
        ]
    return "\n".join(lines) + "\n"


def comma_separated(table: Table) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text, numeric = io.StringIO(), table.numeric
    csv.writer(text, lineterminator="\n").writerows(
        [
            "'" * (not number and cell.startswith(("=", "+", "-", "@"))) + cell
            for cell, number in zip(row, numeric, strict=True)
        ]
        for row in (table.columns, *table.rows)
    )
    return text.getvalue()
