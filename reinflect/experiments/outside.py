"""Outside data, without anything that could give away a dev or test answer."""

import logging
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reinflect.api.training import with_helping
from reinflect.catalog.languages import language_code
from reinflect.catalog.sources import sha256
from reinflect.catalog.task import TaskData
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.experiments.results import OutsideFile
from reinflect.formats.reading import read, read_words
from reinflect.system import Dataset, Kind

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outside:
    """A file of further training rows."""

    path: Path
    sha256: str
    language: str = ""  # empty for the task's own
    encoding: str = "utf-8"
    lemma_column: str | None = None

    @classmethod
    def at(cls, path: str | Path, language: str = "", encoding: str = "utf-8", lemma_column: str | None = None) -> Self:
        if not Path(path).is_file():
            raise ReinflectError(f"--also: there is no file {path}.")
        return cls(Path(path).resolve(), sha256(Path(path)), language, encoding, lemma_column)

    def is_of(self, language: str) -> bool:
        """Whether its rows are of a task's own language: `spa`, `es` and `spanish` are all `spa`."""
        return not self.language or language_code(self.language.lower()) == language

    def read(self, kind: Kind) -> list[Row]:
        if sha256(self.path) != self.sha256:
            raise ReinflectError(f"{self.path} has changed since this sweep began. Give the command again.")
        if kind == "hyphenation":
            return read_words(self.path, self.encoding)
        return read(self.path, self.encoding, attested=True, lemma_column=self.lemma_column)


def with_outside(dataset: Dataset, task: TaskData, files: Sequence[Outside]) -> tuple[Dataset, list[OutsideFile]]:
    """The training data with the files' rows added as `train --also` adds them, and what was taken from each.

    Sources write tags differently, so matching items would let answers through. Instead a row is left out when its
    lemma or its form is the lemma or the answer of any dev or test item.
    """
    if not files:
        return dataset, []
    held_out = {_loose(word) for row in (*task.test, *task.asked, *task.dev) for word in (row.lemma, row.form)}
    records = []
    for file in files:
        rows = file.read(dataset.kind)
        kept = [row for row in rows if _loose(row.lemma) not in held_out and _loose(row.form) not in held_out]
        excluded = len(rows) - len(kept)
        if not kept:
            raise ReinflectError(f"{file.path} adds nothing: it has no row with a form and without a dev or test word.")
        log.info(f"{file.path.name}: using {len(kept):,} rows; left out {excluded:,} with a dev or test word.")
        records.append(
            OutsideFile(
                file=file.path.name, sha256=file.sha256, language=file.language, rows=len(kept), excluded=excluded
            )
        )
        dataset = with_helping(dataset, {"" if file.is_of(dataset.language) else file.language: kept})
    return dataset, records


def _loose(word: str) -> str:
    """A word without case, marks and hyphens, so that another source's spelling of it is recognised."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("-", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
