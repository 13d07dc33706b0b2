"""A task as its file defines it, and how it loads its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from reinflect.catalog.columns import read_columns, read_count_column
from reinflect.catalog.loading import Items, find_items, split, warn_of_leaks, without_forms
from reinflect.catalog.loading import TaskData as TaskData
from reinflect.catalog.prepared import prepared
from reinflect.catalog.sources import File, Remote, fetch, sha256
from reinflect.catalog.unimorph import language_files
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row
from reinflect.core.tags import features, with_language
from reinflect.formats.reading import read, read_counts, read_ratings, read_words
from reinflect.system import Dataset, Kind


@dataclass(frozen=True, kw_only=True)
class Task:
    """One task. Making it reads no data; `load`, `train`, `dev` and `test` do."""

    name: str  # safe as a relative path
    kind: Kind = "inflection"
    language: str = ""  # ISO 639-3, where known
    size: str = ""
    description: str = ""
    credit: str = ""
    licence: str = ""

    files: Mapping[str, tuple[File, ...]] = field(repr=False)  # by role: train, dev, test, covered and so on
    transfer: Mapping[str, tuple[File, ...]] = field(default_factory=dict, repr=False)  # by helping language
    columns: tuple[str, ...] = ()  # of its files and its submission; empty if the layout is recognised
    reader: str = ""  # for a source with a format of its own
    stem: int = 0  # how many leading letters decide a word's side of the split; 0 for all of them
    given: tuple[str, ...] = ()  # slots that are known, not asked for, in dev and test
    scored: tuple[str, ...] = ()  # the only slots asked for in dev and test, if any are named

    rules: str = ""  # the edition whose scorer ranks it; empty for the default rules
    pair_accuracy: bool = False  # whether runs also judge right and wrong pairs of lemma and form
    averaged: bool = True  # whether leaderboards average the edition's tasks over their languages
    submission: str = ""  # the file's path inside the edition's archive
    team_folder: bool = False  # whether that path lies under a folder named as the archive is
    submit_with: tuple[str, ...] = ()  # other editions that share the archive

    @property
    def edition(self) -> str:
        """The first part of the name: `conll2018`, `conll2017-task2`, `romanian`."""
        return self.name.partition("/")[0]

    @property
    def transfer_languages(self) -> tuple[str, ...]:
        return tuple(self.transfer)

    @property
    def sources(self) -> list[File]:
        """Its files, once each."""
        return list(dict.fromkeys(file for files in (*self.transfer.values(), *self.files.values()) for file in files))

    @cached_property
    def data(self) -> TaskData:
        """What `load` gives, read once and kept."""
        return self.load()

    @property
    def train(self) -> list[Row]:
        return list(self.data.dataset.train)

    @property
    def dev(self) -> list[Row]:
        return list(self.data.dev)

    @property
    def test(self) -> list[Row]:
        return list(self.data.test)

    def read_train(self) -> list[Row]:
        """The rows of its training files, without downloading the others."""
        return [row for row in _FileReader(self).rows("train", self.files["train"]) if row.form]

    def load(self) -> TaskData:
        """Read the task's rows, downloading its files the first time."""
        reader = _FileReader(self)
        helpers = {code: reader.rows("transfer", files) for code, files in self.transfer.items()}
        roles = self.files or {"all": language_files(self.name.partition("/")[2])}
        parts = {role: reader.rows(role, files) for role, files in roles.items()}
        if "all" in parts:
            parts |= split(parts.pop("all"), self.stem)
            if not (parts["train"] and parts["test"]):
                raise ReinflectError(f"{self.name} has too few lemmas for a split by hash; use `reinflect tasks new`.")
        elif all(isinstance(file, Path) for file in self.sources):  # a published split is taken as it is
            seen = [*parts.get("train", []), *parts.get("dev", []), *helpers.get(self.language, [])]
            warn_of_leaks(self.name, seen, parts.get("test", []))
        extra = [
            row._replace(tags=with_language(row.tags, code)) for code in helpers for row in helpers[code] if row.form
        ]
        return replace(
            self._assemble(parts, extra), sources=reader.hashes, counts=reader.counts, ratings=reader.ratings
        )

    def _assemble(self, parts: Mapping[str, list[Row]], extra: list[Row]) -> TaskData:
        """What a system learns from, what it is asked, and what is scored, from the rows of each role."""
        train = [row for row in parts.get("train", []) if row.form]
        if not train and ("train" in parts or not extra):
            raise ReinflectError(f"{self.name}: the training file has no forms.")
        self._check_slots(train or [*parts.get("test", []), *parts.get("covered", [])])
        covered = parts.get("covered", [])
        dev = find_items(self.name, parts.get("dev", []), parts.get("dev_covered", []), self.given, self.scored)
        test = find_items(self.name, parts.get("test", []), covered, self.given, self.scored)
        asked = [row for row in covered if not row.form] or without_forms(test.scored)
        if not test.scored:
            raise ReinflectError(
                f"{self.name} has nothing to predict. A test file with answers is 'test', not 'covered'."
            )
        if dev.scored and not any(row.form for row in dev.scored):
            raise ReinflectError(f"{self.name}: the dev file has no forms. Leave 'dev' out to hold some of train out.")

        shown = dev if train else Items([], [])  # in a zero-shot task no form of the language reaches the system
        return TaskData(
            dataset=Dataset(
                train=train,
                dev=[row for row in shown.scored if row.form],
                dev_known=shown.known,
                extra=extra,
                kind=self.kind,
                language=self.language,
            ),
            dev=dev.scored,
            dev_known=dev.known,
            test=test.scored,
            test_known=test.known,
            asked=asked,
            covered=covered or list(dict.fromkeys(asked)),
        )

    def _check_slots(self, rows: Sequence[Row]) -> None:
        for tags in (*self.given, *self.scored):
            if not any(features(row.tags) == features(tags) for row in rows):
                near = suggest(tags, {row.tags for row in rows})
                raise ReinflectError(
                    f"{self.name}: no training row has the slot {tags!r} of 'given' or 'scored'.{near}"
                )


class _FileReader:
    """Reads a task's files, and notes their hashes and the numbers beside their rows."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.hashes: dict[str, str] = {}
        self.counts: dict[Row, float] = {}
        self.ratings: dict[Row, float] = {}

    def rows(self, role: str, files: Sequence[File]) -> list[Row]:
        paths = [self._locate(role, file) for file in files]
        hashes = [sha256(path) for path in paths]
        self.hashes.update(zip(map(str, files), hashes, strict=True))
        if self.task.reader:
            rows = prepared(self.task.reader, paths, hashes)
        else:
            rows = [row for path in paths for row in self._read(role, path)]
        if not rows:
            raise ReinflectError(f"{paths[0]} has no rows.")
        return rows

    def _locate(self, role: str, file: File) -> Path:
        if isinstance(file, Remote):
            return fetch(file)
        if not file.is_file():
            raise ReinflectError(f"{self.task.name}: there is no file {file} (the key {role!r} in [files]).")
        return file

    def _read(self, role: str, path: Path) -> list[Row]:
        columns, covered = self.task.columns, role.endswith("covered")
        if role == "ratings":
            ratings = read_ratings(path)
            if not ratings:
                raise ReinflectError(f"{path} has no column of ratings after lemma, form and tags.")
            self.ratings |= ratings
            return list(ratings)
        if self.task.kind == "hyphenation":
            return without_forms(read_words(path)) if covered else read_words(path)
        counted = role in ("all", "train", "dev", "test")
        if not columns:
            self.counts |= read_counts(path) if counted else {}
            return read(path, attested=role in ("all", "train", "transfer"))
        if counted and "count" in columns:
            self.counts |= read_count_column(path, columns)
        return read_columns(path, columns, covered)
