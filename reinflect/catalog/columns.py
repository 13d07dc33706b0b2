"""Tab-separated files whose columns a task names, read and written exactly as an edition has them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.formats import text
from reinflect.formats.layout import RowError, checked

_SOURCE_TAGS = re.compile(r"(.*);FROM\((.*)\)")


def check_columns(columns: Sequence[str]) -> None:
    if sorted(columns) not in (sorted(Row._fields), sorted((*Row._fields, "source_tags"))):
        raise ReinflectError("the key 'columns' takes lemma, form, tags and perhaps source_tags, once each.")


def lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a UTF-8 file that are not blank, with their numbers."""
    for number, line in enumerate(text.lines(path), 1):
        if (line := line.lstrip(text.BOM)).strip():
            yield number, line.rstrip("\r\n")


def read_columns(path: Path, columns: Sequence[str], covered: bool = False) -> list[Row]:
    """Rows, with source tags as a feature `FROM(...)`. A covered file may leave out the form or its column."""
    layouts = {len(columns): columns}
    if covered:
        layouts[len(columns) - 1] = [name for name in columns if name != "form"]
    rows = []
    for number, line in lines(path):
        cells = line.split("\t")
        if len(cells) not in layouts:
            wanted = f"{len(columns)} tab-separated columns ({', '.join(columns)})"
            raise ReinflectError(f"{path}:{number}: expected {wanted}, found {len(cells)}.")
        named = dict(zip(layouts[len(cells)], cells, strict=True))
        row = Row(named["lemma"], named.get("form", ""), named["tags"])
        try:
            checked(row)
            if "source_tags" in named:
                checked(row._replace(tags=named["source_tags"]))
            if not row.tags:
                raise RowError("the row has no tags")
        except RowError as error:
            raise ReinflectError(f"{path}:{number}: {error}.") from error
        rows.append(row._replace(tags=f"{row.tags};FROM({named['source_tags']})") if "source_tags" in named else row)
    return rows


def format_row(row: Row, columns: Sequence[str]) -> str:
    """The line, without its end, that `read_columns` reads as `row`. No columns means lemma, form, tags."""
    named = row._asdict()
    if "source_tags" in columns and (match := _SOURCE_TAGS.fullmatch(row.tags)):
        named["tags"], named["source_tags"] = match.groups()
    return "\t".join(named[name] for name in columns or Row._fields)
