"""Outside data, without anything that could give away a dev or test answer."""

import logging
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from reinflect.catalog.sources import sha256
from reinflect.catalog.task import TaskData
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import language, with_language
from reinflect.formats.reading import read, read_words
from reinflect.system import Dataset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outside:
    """A file of further training rows."""

    path: Path
    sha256: str
    language: str = ""  # empty for the task's own
    encoding: str = "utf-8"

    @classmethod
    def parse(cls, argument: str, encoding: str = "utf-8") -> Self:
        """From `FILE`, or `CODE=FILE` for another language."""
        code, mark, file = argument.partition("=")
        if Path(argument).is_file() or not (mark and code.isidentifier()):
            code, file = "", argument
        if not Path(file).is_file():
            raise ReinflectError(f"--also: there is no file {file}.")
        return cls(Path(file).resolve(), sha256(Path(file)), code, encoding)


def _loose(word: str) -> str:
    """A word without case, marks and hyphens, so that another source's spelling of it is recognised."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("-", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def with_outside(data: TaskData, files: Iterable[Outside]) -> tuple[Dataset, list[dict[str, Any]]]:
    """The task's training data with the files' rows added, and a record of what was taken from each.

    Sources write tags differently, so matching items would let answers through. Instead a row is left out when its
    lemma or its form is the lemma or the answer of any dev or test item.
    """
    dataset, records = data.dataset, []
    for file in files:
        held_out = {_loose(word) for row in (*data.test, *dataset.dev) for word in (row.lemma, row.form)}
        words = dataset.kind == "hyphenation"
        rows = read_words(file.path, file.encoding) if words else read(file.path, file.encoding, attested=True)
        code = file.language or dataset.language
        kept = [
            row if language(row.tags) else Row(row.lemma, row.form, with_language(row.tags, code))
            for row in rows
            if _loose(row.lemma) not in held_out and _loose(row.form) not in held_out
        ]
        excluded = len(rows) - len(kept)
        log.info(f"{file.path.name}: using {len(kept):,} rows; left out {excluded:,} with a dev or test word.")
        records.append({"file": file.path.name, "sha256": file.sha256, "rows": len(kept), "excluded": excluded})
        dataset = replace(dataset, extra=[*dataset.extra, *kept])
    return dataset, records
