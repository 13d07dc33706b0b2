"""The rows of a leaderboard: one for each run, and one for each published figure. They hold scores and no test item."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled, write_text
from reinflect.experiments.results import Result
from reinflect.formats.text import lines

FORMAT = 1
STORE = "results.tsv"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One run. Its scores are the official ones where the task has rules of its own."""

    format: int = FORMAT
    task: str
    system: str
    effort: str
    settings: str  # what `--set` and `--also` changed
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

    @property
    def contender(self) -> str:
        """The system, with whatever sets this run apart from its standard recipe."""
        changes = ", ".join(filter(None, ["" if self.effort == "standard" else self.effort, self.settings]))
        return f"{self.system} ({changes})" if changes else self.system

    @property
    def key(self) -> tuple[str, str, str, int]:
        """A later run with the same key replaces this one."""
        return self.task, self.contender, self.track, self.seed


@dataclass(frozen=True, kw_only=True)
class Figure:
    """One score of someone else's system. A task such as `conll2018/*/low` means the edition's own average."""

    task: str
    system: str
    track: str
    origin: str  # published; rescored from published predictions; or rerun from the authors' script
    metric: str
    value: float
    source: str


T = TypeVar("T", Entry, Figure)


def _typed(kind: type[T], cells: Mapping[str, Any]) -> T:
    """A row from text or JSON values, each read as its field's type."""
    values: dict[str, Any] = {}
    for field in fields(kind):
        cell = cells.get(field.name)
        try:
            if field.type == float | None and cell in (None, ""):
                values[field.name] = None
            elif cell is None:
                raise ValueError
            elif field.type is str:
                values[field.name] = " ".join(str(cell).encode(errors="replace").decode().split())
            elif not math.isfinite(number := float(cell)):
                raise ValueError
            else:
                values[field.name] = int(cell) if field.type is int else round(number, 4)
        except (ValueError, TypeError, OverflowError):
            raise ValueError(f"it has no usable {field.name!r}") from None
    if values.get("items", 1) < 1:
        raise ValueError("it has no items")
    return kind(**values)


def scores_of(result: Result) -> tuple[str, Result | None]:
    """The split that a run is ranked on, and its scores there."""
    test = result.get("official") or result.get("test")
    return ("test", test) if test else ("dev", result.get("dev"))


def entry_of(result: Result) -> Entry | None:
    """The row of a run, or nothing if it had no gold to be scored on."""
    split, scores = scores_of(result)
    if not scores:
        return None
    seen, machine = (result.get(split) or {}).get("by_seen"), result["hardware"]
    settings = [f"{key}={value}" for key, value in sorted(result["settings"].items())]
    settings += [f"also={data['file']}#{data['sha256'][:6]}" for data in result["also"]]
    device = (result.get("details") or {}).get("device")
    derived = {
        "format": FORMAT,
        "settings": " ".join(settings),
        "split": split,
        "sampled_tables": scores.get("sampled_tables", False),
        "unseen_tags": seen and 100 * (seen["lemma"]["items"] + seen["neither"]["items"]) / result[split]["items"],
        "data_hash": result["data_hash"][:12],
        "seconds": round(result["seconds"]["total"], 1),
        "hardware": f"{machine['processor']}, {machine['cores']}-core" + (f", on {device}" if device else ""),
    }
    return _typed(Entry, result | scores | (result.get("pairs") or {}) | derived)


def _read(kind: type[T], path: Path) -> Iterator[T]:
    rows = csv.DictReader((line.removeprefix("\ufeff") for line in lines(path)), delimiter="\t")
    try:
        for row in rows:
            if (row.get("format") or "").isdecimal() and int(row["format"]) > FORMAT:
                raise ValueError(f"it has format {row['format']}, and this release reads up to {FORMAT}")
            yield _typed(kind, row)
    except ReinflectError:
        raise
    except (ValueError, csv.Error) as error:
        raise ReinflectError(f"{path}, line {rows.line_num}: {error}.") from error


def published() -> list[Figure]:
    return list(_read(Figure, bundled("leaderboards") / "published.tsv"))


def read_store(folder: Path) -> list[Entry]:
    """The rows kept in a folder, which has none at first."""
    return list(_read(Entry, folder / STORE)) if (folder / STORE).exists() else []


def write_store(folder: Path, entries: Iterable[Entry]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, [field.name for field in fields(Entry)], delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows(map(asdict, entries))
    write_text(folder / STORE, text.getvalue())


def latest(entries: Iterable[Entry]) -> list[Entry]:
    """The last run of each key, in key order."""
    kept = {entry.key: entry for entry in sorted(entries, key=lambda entry: entry.finished)}
    return [kept[key] for key in sorted(kept)]
