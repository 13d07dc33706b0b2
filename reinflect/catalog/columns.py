"""Tab-separated files whose columns a task names, read and written exactly as an edition has them."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import with_source
from reinflect.formats import text
from reinflect.formats.layout import RowError, checked

_SOURCE_TAGS = re.compile(r"(.*);FROM\((.*)\)")
_BESIDE_THE_ROW = ("count", "ignored")  # columns that covered files and submissions need not have


def check_columns(columns: Sequence[str]) -> None:
    names = [name for name in columns if name != "ignored"]
    if len(set(names)) < len(names) or set(names) - {"source_tags", "count"} != set(Row._fields):
        raise ReinflectError(
            "the key 'columns' takes lemma, form, tags and perhaps source_tags and count, once each. "
            "Write 'ignored' for any other column."
        )


def lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file that are not blank, with their numbers."""
    for number, line in enumerate(text.lines(path), 1):
        if (line := line.lstrip(text.BOM)).strip():
            yield number, line.rstrip("\r\n")


def read_columns(path: Path, columns: Sequence[str], covered: bool = False) -> list[Row]:
    """Rows, with source tags as a feature `FROM(...)`. A covered file may leave out the form or its column."""
    return [row for row, _ in _read(path, columns, covered)]


def read_count_column(path: Path, columns: Sequence[str]) -> dict[Row, float]:
    """Each row's count, summed where a row is repeated."""
    counts: dict[Row, float] = {}
    for row, count in _read(path, columns, covered=False):
        counts[row] = counts.get(row, 0.0) + count
    return counts


def _read(path: Path, columns: Sequence[str], covered: bool) -> Iterator[tuple[Row, float]]:
    layouts = [columns]
    if covered:
        plain = [name for name in columns if name not in _BESIDE_THE_ROW]
        layouts += [plain, [name for name in plain if name != "form"]]
    by_width = {len(layout): layout for layout in layouts}
    for number, line in lines(path):
        cells = line.split("\t")
        try:
            if len(cells) not in by_width:
                wanted = f"{len(columns)} tab-separated columns ({', '.join(columns)})"
                raise RowError(f"expected {wanted}, found {len(cells)}")
            named = dict(zip(by_width[len(cells)], cells, strict=True))
            yield _row(named), _count(named.get("count", ""))
        except RowError as error:
            raise ReinflectError(f"{path}:{number}: {error}.") from error


def _row(named: dict[str, str]) -> Row:
    row = checked(Row(named["lemma"], named.get("form", ""), named["tags"]))
    if not row.tags:
        raise RowError("the row has no tags")
    if "source_tags" not in named:
        return row
    source = checked(row._replace(tags=named["source_tags"]))
    return row._replace(tags=with_source(row.tags, source.tags))


def _count(cell: str) -> float:
    try:
        count = float(cell or 0)
    except ValueError:
        count = math.nan
    if not 0 <= count < math.inf:
        raise RowError(f"expected a number that is not negative, found {cell!r}")
    return count


def format_row(row: Row, columns: Sequence[str]) -> str:
    """A row's line in a submission, without its end. No columns means lemma, form, tags."""
    named = row._asdict()
    if "source_tags" in columns and (match := _SOURCE_TAGS.fullmatch(row.tags)):
        named["tags"], named["source_tags"] = match.groups()
    return "\t".join(named[name] for name in columns or Row._fields if name not in _BESIDE_THE_ROW)
