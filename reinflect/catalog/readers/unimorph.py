"""A UniMorph language's own files: lemma, form and tags, perhaps with a fourth column, perhaps compressed."""

import logging
import lzma
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from reinflect.catalog.columns import lines
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.formats.layout import RowError, checked

log = logging.getLogger(__name__)


def read(paths: Sequence[Path]) -> list[Row]:
    """The distinct rows. Faulty ones are counted in a warning and left out, since the files are not the user's."""
    rows, faulty = [], []
    for path in paths:
        for number, line in _lines(path):
            try:
                rows.append(_row(line))
            except RowError:
                faulty.append(f"{path}:{number}")
    if faulty:
        message = "Rows left out for lacking a lemma, form or tags, or passing %d characters: %d. The first is %s."
        log.warning(message, MAX_LENGTH, len(faulty), faulty[0])
    return list(dict.fromkeys(rows))


def _row(line: str) -> Row:
    cells = line.split("\t")[:3]
    if len(cells) < 3 or not all(cells):
        raise RowError("a column is missing")
    return checked(Row(*cells))


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    if path.suffix != ".xz":
        yield from lines(path)
        return
    with TemporaryDirectory() as folder:
        plain = Path(folder, path.stem)
        try:
            with lzma.open(path) as packed, plain.open("wb") as file:
                shutil.copyfileobj(packed, file)
        except (lzma.LZMAError, EOFError):
            raise ReinflectError(
                f"{path} is not a whole xz file. If it is a Git LFS pointer, run `git lfs pull` in its folder."
            ) from None
        yield from lines(plain)
