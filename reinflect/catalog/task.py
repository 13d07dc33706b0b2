"""A task as its file defines it, and the data that it loads."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reinflect.catalog.sources import Remote
from reinflect.core.rows import Row
from reinflect.system import Dataset, Kind


@dataclass(frozen=True, kw_only=True)
class TaskData:
    """A task's rows. Only `dataset`, `test_known` and the test items without their forms may reach a system."""

    dataset: Dataset
    test: list[Row]  # the items to predict, a row a gold variant; the forms are empty where there is no gold
    test_known: list[Row]  # forms given beside the test items
    covered: list[Row]  # the rows that a submission holds, in order; a form is empty unless it is given
    sources: Mapping[str, str]  # the SHA-256 of each file that was read

    @property
    def has_gold(self) -> bool:
        return any(row.form for row in self.test)

    @property
    def parts(self) -> dict[str, Sequence[Row]]:
        """The lists of rows that are not empty, by the names that `tasks export` gives their files."""
        data = self.dataset
        parts = {"train": data.train, "dev": data.dev, "test": self.test}
        parts |= {"dev-known": data.dev_known, "test-known": self.test_known, "transfer": data.extra}
        return {name: rows for name, rows in parts.items() if rows}

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of every row, whatever files they came from."""
        data = self.dataset
        digest = hashlib.sha256(f"{data.kind}\t{data.language}".encode())
        for rows in (data.train, data.dev, data.dev_known, data.extra, self.test, self.test_known):
            digest.update(("\0" + "\n".join(map("\t".join, rows))).encode())
        return digest.hexdigest()


@dataclass(frozen=True, kw_only=True)
class Task:
    """One task. Making it reads no data; `load` does."""

    name: str  # safe as a relative path
    kind: Kind = "inflection"
    language: str = ""  # ISO 639-3, where known
    size: str = ""
    description: str = ""
    credit: str = ""
    licence: str = ""
    rules: str = ""  # the edition whose scorer ranks it; empty for the default rules
    files: Mapping[str, tuple[Path | Remote, ...]]  # by role: train, dev, test, covered and so on
    columns: tuple[str, ...] = ()  # of its files and its submission; empty if the layout is recognised
    reader: str = ""  # for a source with a format of its own
    stem: int = 0  # how many leading letters decide a word's side of the split; 0 for all of them
    given: tuple[str, ...] = ()  # slots that are known, not asked for, in dev and test
    scored: tuple[str, ...] = ()  # the only slots asked for in dev and test, if any are named
    transfer_language: str = ""
    submission: str = ""  # the file's path inside the edition's archive

    @property
    def edition(self) -> str:
        """The first part of the name: `conll2018`, `conll2017-task2`, `romanian`."""
        return self.name.partition("/")[0]

    @property
    def sources(self) -> list[Path | Remote]:
        """Its files, once each."""
        return list(dict.fromkeys(file for files in self.files.values() for file in files))

    def load(self) -> TaskData:
        """Read the task's rows, downloading its files the first time."""
        from reinflect.catalog.loading import load

        return load(self)
