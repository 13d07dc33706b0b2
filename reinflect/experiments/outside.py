"""Outside data: further rows, without any that could give away a dev or test answer, and word lists."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from reinflect.api.relatives import find_relatives
from reinflect.api.training import with_helping
from reinflect.catalog.languages import language_code
from reinflect.catalog.loading import HeldOutWords
from reinflect.catalog.sources import sha256
from reinflect.catalog.task import Task, TaskData
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import language
from reinflect.experiments.results import OutsideFile, RelatedRows, WordsFile
from reinflect.formats.reading import read, read_words
from reinflect.formats.word_lists import read_word_list
from reinflect.system import Dataset, Kind

log = logging.getLogger(__name__)
_LANGUAGE = "{language}"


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
        _check_unchanged(self.path, self.sha256)
        if kind == "hyphenation":
            return read_words(self.path, self.encoding)
        return read(self.path, self.encoding, attested=True, lemma_column=self.lemma_column)


@dataclass(frozen=True)
class OutsideWords:
    """A file of words that occur in a task's language."""

    path: Path
    sha256: str
    name: str  # as the user wrote it, so that the lists of one sweep share it
    encoding: str = "utf-8"

    @classmethod
    def of(cls, task: Task, pattern: str | Path, encoding: str = "utf-8") -> Self:
        """The task's own list, where the path has `{language}` for its code."""
        if _LANGUAGE in str(pattern) and not task.language:
            raise ReinflectError(f"--words: {task.name} names no 'language', so {_LANGUAGE} stands for nothing.")
        path = Path(str(pattern).replace(_LANGUAGE, task.language))
        if not path.is_file():
            raise ReinflectError(f"--words: there is no file {path} for {task.name}.")
        return cls(path.resolve(), sha256(path), Path(pattern).name, encoding)

    def read(self) -> dict[str, float]:
        _check_unchanged(self.path, self.sha256)
        return read_word_list(self.path, self.encoding)


def _check_unchanged(path: Path, planned: str) -> None:
    if sha256(path) != planned:
        raise ReinflectError(f"{path} has changed since this sweep began. Give the command again.")


def with_outside(dataset: Dataset, task: TaskData, files: Sequence[Outside]) -> tuple[Dataset, list[OutsideFile]]:
    """The training data with the files' rows added as `train --also` adds them, and what was taken from each."""
    if not files:
        return dataset, []
    held_out = HeldOutWords(task.held_out)
    records = []
    for file in files:
        rows = file.read(dataset.kind)
        kept = held_out.absent_from(rows)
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


def with_relatives(dataset: Dataset, task: TaskData) -> tuple[Dataset, list[RelatedRows]]:
    """The training data with the rows of its language's relatives, apart from those that help it already."""
    names = {language(row.tags) for row in dataset.extra}
    helping = {language_code(name.lower()) for name in names}
    found = find_relatives(dataset.train, dataset.language, held_out=task.held_out, besides=helping)
    records = [
        RelatedRows(language=one.language, task=one.task, fit=one.fit, rows=len(one.rows), excluded=one.excluded)
        for one in found
    ]
    return with_helping(dataset, {one.language: one.rows for one in found}), records


def with_words(dataset: Dataset, file: OutsideWords) -> tuple[Dataset, WordsFile]:
    """The training data with a word list. No word is left out, since a list does not say whose form a word is."""
    words = file.read()
    log.info(f"{file.path.name}: using {len(words):,} words.")
    return replace(dataset, words=words), WordsFile(file=file.name, sha256=file.sha256, words=len(words))
