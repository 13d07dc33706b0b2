"""Tables of plain text, as Markdown, LaTeX and CSV. Whatever a cell holds stays text."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reinflect.core.columns import padded

_NUMBER = re.compile(r"[+-]?\d[\d,.]*( ± [\d.]+)?( \(sampled\)| †| ‡)?|")
# An underscore between letters and a bracket that opens no link are plain in Markdown, and read better unescaped.
_MARKDOWN = re.compile(r"[\\`*<>|&~$]|\[(?![^\[\]]*\](?![(\[:]))|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "†": r"$^\dagger$", "‡": r"$^\ddagger$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # at the start of a row these would be arguments of the line break
)
_LATEX_WIDTHS = {"": 94, r"\footnotesize": 111, r"\scriptsize": 119}  # the digits that fit a line of 17 cm
_NARROW, _WIDE = re.compile(r"[ fijlrt.,:;'()\[\]-]"), re.compile(r"[A-Zmw#%&@=+±]")
_HEADING_WIDTH, _CELL_WIDTH = 12, 48  # longer text is broken at its spaces


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [all(_NUMBER.fullmatch(row[at]) for row in self.rows) for at in range(len(self.columns))]


def compact(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], *notes: str) -> Iterator[TextTable]:
    """The table without its empty columns, if it has any rows."""
    used = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    if rows:
        note = " ".join(dict.fromkeys(filter(None, notes)))
        yield TextTable(title, [columns[at] for at in used], [[row[at] for at in used] for row in rows], note)


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def markdown(tables: Iterable[TextTable]) -> str:
    """Each table under a heading, padded so that it also reads in a terminal."""
    blocks = []
    for table in tables:
        columns = []
        for cells, right in zip(zip(table.columns, *table.rows, strict=True), table.numeric, strict=True):
            heading, *body, rule = padded([*map(_markdown, cells), "---"], right)
            columns.append([heading, "-" * (len(rule) - 1) + (":" if right else "-"), *body])
        lines = (f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
        blocks += [f"## {_markdown(table.title)}", "\n".join(lines)]
        blocks += [_markdown(table.note)] if table.note else []
    return "\n\n".join(blocks) + "\n"


def latex(tables: Iterable[TextTable]) -> str:
    """A `longtable` each, to copy or to `\\input`."""
    blocks = [r"% Needs \usepackage{booktabs,longtable}. The tables fit a line of 17 cm."]
    blocks += [_longtable(part) for table in tables for part in _page_wide(table)]
    return "\n\n".join(blocks) + "\n"


def _widths(table: TextTable) -> list[float]:
    """About how many digits wide each column is in LaTeX, with the space between columns."""
    widths = []
    for heading, *cells in zip(table.columns, *table.rows, strict=True):
        lines = [*_broken(heading, _HEADING_WIDTH), *(line for cell in set(cells) for line in _broken(cell))]
        widths.append(2 + max(len(s) - 0.35 * len(_NARROW.findall(s)) + 0.55 * len(_WIDE.findall(s)) for s in lines))
    return widths


def _broken(text: str, width: int = _CELL_WIDTH) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) if len(text) > width else [text]


def _latex_row(cells: Sequence[str], sides: Sequence[str], width: int = _CELL_WIDTH) -> str:
    texts = []
    for cell, side in zip(cells, sides, strict=True):
        lines = [line.translate(_LATEX) for line in _broken(cell, width)]
        texts.append(lines[0] if len(lines) == 1 else rf"\shortstack[{side}]{{" + r"\\".join(lines) + "}")
    return " & ".join(texts) + r" \\"


def _page_wide(table: TextTable) -> Iterator[TextTable]:
    """A table that is too wide in the smallest type, in parts that each repeat its first columns of text."""
    widths, most = _widths(table), max(_LATEX_WIDTHS.values())
    repeated = [0, 1] if len(widths) > 2 and not table.numeric[1] else [0]
    parts: list[list[int]] = []
    for at in range(len(repeated), len(widths)):
        if not parts or sum(widths[column] for column in [*parts[-1], at]) > most:
            parts.append([*repeated])
        parts[-1].append(at)
    for number, part in enumerate(parts or [repeated]):
        rows = [[row[at] for at in part] for row in table.rows]
        title, note = (f"{table.title}, continued", "") if number else (table.title, table.note)
        yield TextTable(title, [table.columns[at] for at in part], rows, note)


def _longtable(table: TextTable) -> str:
    sides = ["r" if right else "l" for right in table.numeric]
    width = sum(_widths(table))
    size = next((size for size, most in _LATEX_WIDTHS.items() if width <= most), r"\scriptsize")
    head = [r"\toprule", _latex_row(table.columns, sides, _HEADING_WIDTH), r"\midrule"]
    return "\n".join(
        [
            rf"{{{size}\setlength{{\tabcolsep}}{{4pt}}\setlength{{\LTcapwidth}}{{\linewidth}}",
            rf"\begin{{longtable}}{{{''.join(sides)}}}",
            r"\caption{" + f"{table.title}. {table.note}".strip().translate(_LATEX) + r"} \\",
            *(*head, r"\endfirsthead", *head, r"\endhead"),
            *(_latex_row(row, sides) for row in table.rows),
            *(r"\bottomrule", r"\end{longtable}}"),
        ]
    )


def comma_separated(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def inert(cell: object) -> object:
        formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if formula else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in (columns, *rows))
    return text.getvalue()
