"""Results as flat records, a row of a data frame each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reinflect.experiments.grids import ranked_grids, spelled
from reinflect.experiments.results import (
    HEADLINE,
    Result,
    accuracy_on,
    find_results,
    is_displaced,
    read_result,
)

Record = dict[str, str | int | float | bool | None]
_COPIED = (
    *("task", "edition", "language", "size", "kind", "system", "name", "seed", "effort"),
    *("train_size", "train_rows", "track", "identity", "recipe", "code", "data_hash", "finished"),
)


def results(runs: str | Path = "runs") -> list[Record]:
    """A flat record for each run under a folder, ready for `pandas.DataFrame`."""
    return records([(path.parent, read_result(path)) for path in find_results(Path(runs))])


def records(runs: Sequence[tuple[Path, Result]]) -> list[Record]:
    """The record of each folder and result. `chosen` is false where a run was displaced, or lost in a grid on dev."""
    current = [result for folder, result in runs if not is_displaced(folder)]
    winners = (grid[0] for grid in ranked_grids(current))
    chosen = {id(result) for winner in winners for result in winner.results}
    return [_record(folder, result, id(result) in chosen) for folder, result in runs]


def _record(folder: Path, result: Result, chosen: bool) -> Record:
    related, words = result["related"], result["words"]
    record = _scalars(result, _COPIED)
    record |= {
        "settings": spelled(result["settings"]),
        "related": None if related is None else " ".join(rows["language"] for rows in related),
        "words": words["file"] if words else None,
        "chosen": chosen,
        "dev_accuracy": accuracy_on(result, "dev"),
        "test_accuracy": accuracy_on(result, "test"),
        **_scalars(result["test"] or {}, HEADLINE),
        "seconds": result["seconds"]["total"],
        "folder": str(folder.absolute()),
        "displaced": is_displaced(folder),
    }
    for key, value in result["settings"].items():
        record[f"setting_{key}" if key in record else key] = _number_or_text(value)
    return record


def _scalars(values: Mapping[str, object], keys: Sequence[str]) -> Record:
    return {key: value for key in keys if key in values and isinstance(value := values[key], str | int | float | None)}


def _number_or_text(value: str) -> str | int | float:
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return value
