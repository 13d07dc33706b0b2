"""The rows of a leaderboard: one for each run, and one for each published figure. They hold scores and no test item."""

import csv
import io
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from reinflect.catalog.languages import find_language
from reinflect.catalog.tasks import is_averaged
from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled
from reinflect.evaluation.scores import Scores, accuracy
from reinflect.experiments.grids import fixed_settings, spelled
from reinflect.experiments.results import RESULT, Result, find_results, is_displaced, outside_options, read_result
from reinflect.formats.text import lines

log = logging.getLogger(__name__)

FORMAT = 2
STORE = "results.tsv"

Counts = dict[str, int]
"""Stored as `both=12 lemma=4`."""


@dataclass(frozen=True, kw_only=True)
class RunEntry:
    """One run. Its scores are the official ones where the task has rules of its own.

    Fields with a default are not in rows of format 1.
    """

    format: int
    task: str
    system: str
    effort: str
    settings: str  # what `--set` and outside data changed
    track: str
    seed: int
    split: str  # dev where the test set has no gold
    items: int
    correct: int
    form_accuracy: float | None
    table_accuracy: float | None
    sampled_tables: int  # 1 if the split holds only some cells of each table
    levenshtein: float | None
    word_accuracy: float | None
    position_accuracy: float | None
    boundary_f1: float | None
    mismatched: float | None
    near_miss: float | None
    unseen_tags: float | None  # the percentage of items whose bundle is not in the training data
    signature: str
    data_hash: str
    version: str
    seconds: float | None
    hardware: str
    finished: str
    name: str = ""
    grid: str = ""  # the settings that a grid chose, which `settings` leaves out
    train_size: int = 0  # the size of a sample of the training rows; 0 for all of them
    train_rows: int = 0
    language: str = ""
    code: str = ""  # a digest of the system's code; without one, the version stands for it
    recipe: str = ""
    place: str = ""  # what sets the run's folder apart from the usual one
    displaced: int = 0  # 1 if another run has taken its folder
    dev_accuracy: float | None = None
    token_accuracy: float | None = None
    seen_items: Counts = field(default_factory=dict)  # by what training holds of an item: both, lemma, tags, neither
    seen_correct: Counts = field(default_factory=dict)
    errors: Counts = field(default_factory=dict)  # by kind
    folder: Path | None = field(default=None, compare=False)  # while the run's files are at hand; never stored

    @property
    def accuracy(self) -> float:
        """What it is ranked on: forms, or for hyphenation words."""
        return self.form_accuracy or self.word_accuracy or 0.0

    @property
    def rules(self) -> str:
        return self.signature.removeprefix("rules:").partition("|")[0]

    @property
    def scope(self) -> str:
        """The tasks that it is averaged with, as a pattern; or its own task, if that stands alone."""
        edition, _, rest = self.task.partition("/")
        averaged = rest and self.form_accuracy is not None and is_averaged(edition)
        return pattern_of(self.task) if averaged else self.task

    @property
    def target(self) -> str:
        """The code of the language that it is scored on. If that is not known, the task counts as a language."""
        return self.language or _named_language(self.task) or self.task


def pattern_of(task: str) -> str:
    """The name with a star for its language."""
    edition, _, rest = task.partition("/")
    return "/".join([edition, "*", *rest.split("/")[1:]])


def language_of(task: str) -> str:
    """The part of the name that its pattern has a star for."""
    return task.split("/")[1] if "/" in task else task


@cache
def _named_language(task: str) -> str:
    """As in `conll2018/spanish/low`, `sigmorphon2019/spanish--occitan` and `spanish/verbs`."""
    names = (part.rpartition("--")[2] for part in reversed(task.split("/")[:2]))
    return next((language.code for name in names if (language := find_language(name))), "")


@dataclass(frozen=True, kw_only=True)
class PublishedFigure:
    """One score of someone else's system. A task such as `conll2018/*/low` means the edition's own average."""

    task: str
    system: str
    track: str
    origin: str  # published; rescored from published predictions; or rerun from the authors' script
    metric: str
    value: float
    source: str
    doubt: str = ""  # why it may belong to another track
    note: str = ""


T = TypeVar("T", RunEntry, PublishedFigure)


def _text(cell: object) -> str:
    return " ".join(str(cell).encode(errors="replace").decode().split())


def _number(cell: Any) -> float:
    if not math.isfinite(number := float(cell)):
        raise ValueError
    return round(number, 4)


def _count(cell: Any) -> int:
    if not 0 <= (count := int(cell)) < 2**63:
        raise ValueError
    return count


def _counts(cell: Any) -> Counts:
    pairs = cell.items() if isinstance(cell, dict) else (pair.split("=") for pair in str(cell).split())
    return {name: _count(count) for name, count in pairs}


_READERS: dict[object, Callable[[Any], object]] = {
    str: _text,
    int: _count,
    float: _number,
    float | None: _number,
    Counts: _counts,
}


_COLUMNS = {kind: [field for field in fields(kind) if field.type in _READERS] for kind in (RunEntry, PublishedFigure)}


def _typed(kind: type[T], cells: Mapping[str, object], **known: Any) -> T:
    """A row from text or JSON values, each read as its field's type."""
    for column in _COLUMNS[kind]:
        cell = cells.get(column.name)
        if cell is None or (cell == "" and column.type is not str):
            if column.type == float | None:
                known[column.name] = None
            elif column.default is MISSING and column.default_factory is MISSING:
                raise ValueError(f"it has no usable {column.name!r}")
            continue
        try:
            known[column.name] = _READERS[column.type](cell)
        except (ValueError, TypeError, OverflowError):
            raise ValueError(f"it has no usable {column.name!r}") from None
    if known.get("items") == 0:
        raise ValueError("it has no items")
    if kind is RunEntry and known["form_accuracy"] is None and known["word_accuracy"] is None:
        raise ValueError("it has no accuracy")
    return kind(**known)


def scores_of(result: Result) -> tuple[str, Scores | None]:
    """The split that a run is ranked on, and its scores there."""
    test = result.get("official") or result.get("test")
    return ("test", test) if test else ("dev", result.get("dev"))


def _entry(result: Result, folder: Path, root: Path) -> RunEntry | None:
    split, scores = scores_of(result)
    if not scores:
        return None
    dev, machine = result.get("dev"), result["hardware"]
    seen = scores.get("by_seen", {})
    unseen = 100 * (seen["lemma"]["items"] + seen["neither"]["items"]) / scores["items"] if seen else None
    device = (result.get("details") or {}).get("device")
    derived = {
        "format": FORMAT,
        "settings": " ".join([spelled(fixed_settings(result)), *outside_options(result)]),
        "grid": spelled(result["grid"]),
        "split": split,
        "sampled_tables": scores.get("sampled_tables", False),
        "unseen_tags": unseen,
        "data_hash": result["data_hash"][:12],
        "code": "" if result["code"] == f"release {result['version']}" else result["code"],
        "recipe": result["recipe"] if result["format"] > 1 else "",
        "seconds": round(result["seconds"]["total"], 1),
        "hardware": f"{machine['processor']}, {machine['cores']}-core" + (f", on {device}" if device else ""),
        "place": _place(folder, root, result["task"]),
        "displaced": is_displaced(folder),
        "dev_accuracy": accuracy(dev) if dev else None,
        "seen_items": {name: group["items"] for name, group in seen.items()},
        "seen_correct": {name: round(group["items"] * group["accuracy"] / 100) for name, group in seen.items()},
        "errors": scores.get("by_error"),
    }
    return _typed(RunEntry, {**result, **scores, **(result.get("pairs") or {}), **derived}, folder=folder)


def _place(folder: Path, root: Path, task: str) -> str:
    """A run's folder within the folder of runs, without the `TASK/SYSTEM/seed-N` that every run has."""
    parts, task_parts = folder.parts[len(root.parts) :], tuple(task.split("/"))
    start = len(parts) - len(task_parts) - 2
    if parts[start:-2] != task_parts:
        return "/".join(parts)
    ending = parts[-1].removeprefix("seed-").lstrip("0123456789").lstrip(".-_ ")
    return "/".join(filter(None, [*parts[:start], ending]))


@contextmanager
def blaming(folder: Path) -> Iterator[None]:
    """Name the run's `result.json` if a value in it turns out to be unusable."""
    try:
        yield
    except ReinflectError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        reason = f"it has no usable {error}" if isinstance(error, KeyError) else error
        raise ReinflectError(f"{folder / RESULT} is damaged: {reason}. Run its task again.") from error


def read_runs(root: Path) -> Iterator[tuple[RunEntry, Result]]:
    """Each scored run under a folder, one result in memory at a time."""
    scored = False
    for path in find_results(root):
        result = read_result(path)
        with blaming(path.parent):
            entry = _entry(result, path.parent, root)
        if entry:
            scored = True
            yield entry, result
        else:
            log.warning(f"{path.parent} is left out: its task has neither dev nor test gold.")
    if not scored:
        raise ReinflectError(f"{root} holds no scored run. `reinflect run` makes some.")


def _read(kind: type[T], path: Path, strict: bool = False) -> Iterator[T]:
    rows = csv.DictReader((line.removeprefix("\ufeff") for line in lines(path)), delimiter="\t")
    names = {column.name for column in _COLUMNS[kind]}
    try:
        rows.fieldnames = [name.strip().casefold() for name in rows.fieldnames or ()]
        if rows.fieldnames and "task" not in rows.fieldnames:
            raise ValueError("it is not the header, which names the columns with tabs between them")
        for row in (row for row in rows if any(row.values())):
            if (row.get("format") or "").isdecimal() and int(row["format"]) > FORMAT:
                raise ValueError(f"it has format {row['format']}, and this release reads up to {FORMAT}")
            if strict and (added := [name for name in row if name not in names and row[name]]):
                raise ValueError(f"merging would lose your column {added[0]!r}. Move it, or merge with --force")
            yield _typed(kind, row)
    except ReinflectError:
        raise
    except (ValueError, csv.Error) as error:
        raise ReinflectError(f"{path}, line {rows.line_num}: {error}.") from error


def published() -> list[PublishedFigure]:
    return list(_read(PublishedFigure, bundled("leaderboards") / "published.tsv"))


def read_store(folder: Path, strict: bool = False) -> list[RunEntry]:
    """The rows kept in a folder, which has none at first. `strict` refuses columns that are not ours."""
    return list(_read(RunEntry, folder / STORE, strict)) if (folder / STORE).exists() else []


def store_text(entries: Iterable[RunEntry]) -> str:
    def cell(value: object) -> object:
        return " ".join(f"{name}={count}" for name, count in value.items()) if isinstance(value, dict) else value

    text, names = io.StringIO(), [column.name for column in _COLUMNS[RunEntry]]
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(names)
    writer.writerows([cell(vars(entry)[name]) for name in names] for entry in entries)
    return text.getvalue()


def merged(stored: Sequence[RunEntry], added: Sequence[RunEntry], replace: bool) -> list[RunEntry]:
    """Both lists in task order. A stored row goes only if the same run with the same scores is added again.

    With `replace` it goes if any run with its task, settings and seed is added, whatever the data, code and scores.
    """

    def slot(entry: RunEntry) -> tuple[object, ...]:
        settings = entry.system, entry.name, entry.effort, entry.settings, entry.grid, entry.train_size
        return entry.task, *settings, entry.track, entry.seed

    def outcome(entry: RunEntry) -> tuple[object, ...]:
        identity = entry.code or entry.version, entry.recipe, entry.data_hash
        return *slot(entry), *identity, entry.signature, entry.correct, entry.levenshtein

    key = slot if replace else outcome
    superseded = set(map(key, added))
    return sorted([*(entry for entry in stored if key(entry) not in superseded), *added], key=slot)
