"""The cache of rows made from sources that are slow to parse."""

import hashlib
import json
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from reinflect import __version__
from reinflect.catalog import readers
from reinflect.core.files import cache_dir, replacing
from reinflect.core.rows import Row

log = logging.getLogger(__name__)


def prepared(reader: str, paths: Sequence[Path], hashes: Sequence[str]) -> list[Row]:
    """What the reader makes of the files. An entry is named by all that decides its content, so none is stale."""
    if reader in readers.UNCACHED:
        return readers.find_reader(reader)(paths)
    key = hashlib.sha256(" ".join([__version__, _reader_code(), reader, *hashes]).encode()).hexdigest()
    entry = cache_dir() / "prepared" / f"{reader}-{key[:32]}.json"
    try:
        return list(map(Row, *json.loads(entry.read_bytes())))
    except (OSError, ValueError, TypeError):  # absent or damaged
        rows = readers.find_reader(reader)(paths)
    try:
        with replacing(entry) as partial:
            partial.write_bytes(json.dumps(list(zip(*rows, strict=True)), ensure_ascii=False).encode())
    except OSError as error:
        log.warning(
            "Prepared data is not kept, because the cache %s cannot be written: %s.", cache_dir(), error.strerror
        )
    return rows


@cache
def _reader_code() -> str:
    modules = sorted(Path(readers.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()
