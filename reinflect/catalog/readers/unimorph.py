"""A UniMorph language's own files: lemma, form and tags, perhaps with a fourth column, perhaps compressed."""

import gzip
import hashlib
import io
import logging
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from sys import intern
from typing import IO

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.core.tables import nfc
from reinflect.formats.layout import RowError, checked
from reinflect.formats.text import MAX_LINE

log = logging.getLogger(__name__)

MAX_ROWS = 3_000_000
_OPENERS: dict[str, Callable] = {".xz": lzma.open, ".gz": gzip.open}
ARCHIVES = (*_OPENERS, ".zip")
_SHRINK = 0.8  # the share of its lemmas that a sample keeps each time it outgrows the limit


def read(paths: Sequence[Path]) -> list[Row]:
    return read_sample(paths, MAX_ROWS)[0]


def read_sample(paths: Sequence[Path], max_rows: int) -> tuple[list[Row], bool]:
    """The distinct rows, and whether lemmas were left out to keep to `max_rows`, which memory never exceeds.

    Faulty rows are counted in a warning and left out, since the files are not the user's.
    """
    rows: dict[Row, None] = {}
    share = 1.0
    faulty, first_faulty = 0, ""
    for path in paths:
        for number, line in enumerate(_lines(path), 1):
            lemma, tab, _ = line.partition("\t")
            if line.isspace() or (line.startswith("#") and not tab):
                continue
            if share < 1 and _draw(lemma) >= share:
                continue
            try:
                rows[_row(line)] = None
            except RowError:
                faulty += 1
                first_faulty = first_faulty or f"{path}:{number}"
            while len(rows) > max_rows:
                share *= _SHRINK
                rows = {row: None for row in rows if _draw(row.lemma) < share}
    if faulty:
        message = "Rows left out for lacking a lemma, form or tags, or passing %d characters: %d. The first is %s."
        log.warning(message, MAX_LENGTH, faulty, first_faulty)
    if share < 1:
        log.warning(
            f"{paths[0].name} has more than {max_rows:,} rows, too many to hold in memory. "
            f"Using a fixed sample of {share:.0%} of its lemmas, each with all its forms: {len(rows):,} rows."
        )
    return list(rows), share < 1


@lru_cache(maxsize=1024)
def _draw(lemma: str) -> float:
    """A number in [0, 1) fixed by the lemma. The split by hash reads other bytes of the digest."""
    return int.from_bytes(hashlib.sha256(nfc(lemma).encode()).digest()[-6:], "big") / (1 << 48)


def _row(line: str) -> Row:
    cells = line.rstrip("\n").split("\t")[:3]
    if len(cells) < 3 or not all(cells):
        raise RowError("a column is missing")
    lemma, form, tags = cells
    return checked(Row(intern(lemma), form, intern(tags)))  # a table's rows share their lemma, a slot's their tags


def _lines(path: Path) -> Iterator[str]:
    try:
        for stream in _streams(path):
            with io.TextIOWrapper(stream, "utf-8-sig") as text:
                yield from iter(partial(text.readline, MAX_LINE), "")
    except UnicodeDecodeError:
        raise ReinflectError(f"{path}: the file is not UTF-8 text.") from None
    except (lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
        raise ReinflectError(
            f"{path} is not a whole {path.suffix} file. If it is a Git LFS pointer, run `git lfs pull` in its folder."
        ) from None


def _streams(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if Path(name).name.startswith(path.name[:3])]
            yield from map(archive.open, names)
    else:
        yield _OPENERS.get(path.suffix, open)(path, "rb")
