"""Tab-separated files whose columns a task names, read and written exactly as an edition has them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reinflect.data import text
from reinflect.data.layout import MAX_TAGS
from reinflect.data.rows import MAX_LENGTH, Row
from reinflect.errors import ReinflectError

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
        if not (row.lemma and row.tags):
            raise ReinflectError(f"{path}:{number}: the row has no {'tags' if row.lemma else 'lemma'}.")
        if max(len(row.lemma), len(row.form)) > MAX_LENGTH:
            raise ReinflectError(f"{path}:{number}: a lemma or form has at most {MAX_LENGTH} characters.")
        if max(len(row.tags), len(named.get("source_tags", ""))) > MAX_TAGS:
            raise ReinflectError(f"{path}:{number}: tags have at most {MAX_TAGS:,} characters.")
        rows.append(row._replace(tags=f"{row.tags};FROM({named['source_tags']})") if "source_tags" in named else row)
    return rows


def format_row(row: Row, columns: Sequence[str]) -> str:
    """The line, without its end, that `read_columns` reads as `row`. No columns means lemma, form, tags."""
    named = row._asdict()
    if "source_tags" in columns and (match := _SOURCE_TAGS.fullmatch(row.tags)):
        named["tags"], named["source_tags"] = match.groups()
    return "\t".join(named[name] for name in columns or Row._fields)
