"""The files of a finished run, and what makes two runs alike."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypedDict, cast

from reinflect.core.errors import ReinflectError
from reinflect.core.files import replacing
from reinflect.evaluation.scores import PairScores, Scores, accuracy

FORMAT = 2
RESULT, PREDICTIONS, MODEL, ERRORS = "result.json", "predictions.tsv", "model.safetensors", "errors.tsv"
STANDARD, OUTSIDE_DATA = "standard", "outside-data"
HEADLINE = (
    *("form_accuracy", "table_accuracy", "levenshtein", "word_accuracy", "position_accuracy", "boundary_f1"),
    *("items", "signature"),
)
"""The test scores that a result repeats at its top level."""
UNFINISHED = ".unfinished"
"""Ends the name of the folder in which a run's files are written before they move to their place."""
_DISPLACED = re.compile(r"seed-\d+\.old-.+")
Split = Literal["dev", "test"]


class OutsideFile(TypedDict):
    file: str
    sha256: str
    language: str  # empty for the task's own
    rows: int
    excluded: int  # rows left out for holding a dev or test word


class RelatedRows(TypedDict):
    language: str
    task: str  # whose training rows they are
    fit: float | None  # how well they explain the run's own, from 0 to 1
    rows: int
    excluded: int


class WordsFile(TypedDict):
    file: str
    sha256: str
    words: int


class SourceFile(TypedDict):
    file: str
    sha256: str


class Seconds(TypedDict):
    train: float
    predict: float
    total: float


class Result(TypedDict):
    """The contents of `result.json`. Runs are seeds of one another only if their `identity` is equal."""

    format: int
    version: str
    task: str
    edition: str
    language: str
    transfer_languages: list[str]  # the task's own helping languages
    size: str
    kind: str
    rules: str
    system: str
    code: str  # a digest of the system's code
    name: str  # from `--name`; a label, and no part of the identity
    seed: int
    effort: str
    settings: dict[str, str]  # from `--set` and `--grid`
    grid: dict[str, str]  # those of the settings that a grid chose
    train_size: int | None  # from `--train-size`; None for all rows
    track: str
    also: list[OutsideFile]
    related: list[RelatedRows] | None  # what `--related` found; None without that option
    words: WordsFile | None
    data_hash: str  # of all the task's rows, before any are sampled
    sources: list[SourceFile]
    recipe: str  # a digest of the code, effort, settings, train size and outside data
    identity: str  # a digest of the recipe and the data
    fingerprint: str  # a digest of the identity, the seed and the scoring
    train_rows: int
    finished: str
    seconds: Seconds
    hardware: dict[str, str | int]
    unseen_features: dict[str, int]
    test: Scores | None
    official: Scores | None
    dev: Scores | None
    pairs: PairScores | None
    details: dict[str, Any]  # whatever the system reports


_TYPES: dict[str, type | UnionType] = {
    **dict.fromkeys(("version", "task", "edition", "system", "code", "name", "effort", "track", "data_hash"), str),
    **dict.fromkeys(("settings", "grid", "seconds", "hardware"), dict),
    **dict.fromkeys(("finished", "recipe", "identity", "fingerprint"), str),
    **{"seed": int, "also": list, "related": list | None, "words": dict | None, "train_size": int | None},
}


class DamagedResultError(ReinflectError):
    """A result that cannot be read, which a sweep does again. One of a newer format is not damaged."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def write_result(path: Path, result: Mapping[str, object]) -> None:
    with replacing(path) as partial:
        text = json.dumps({"format": FORMAT, **result}, ensure_ascii=False, indent=1) + "\n"
        partial.write_bytes(text.encode(errors="backslashreplace"))


def read_result(path: Path) -> Result:
    """The contents of a `result.json` of this format version or an earlier one."""
    try:
        result = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DamagedResultError(f"{path} is damaged ({error}). Run its task again.") from error
    if not isinstance(result, dict) or not isinstance(result.get("format"), int):
        raise DamagedResultError(f"{path} is not the result of a run: it has no format number.")
    if result["format"] > FORMAT:
        raise ReinflectError(
            f"{path} has result format {result['format']}, and this release reads up to {FORMAT}. Upgrade reinflect."
        )
    if result["format"] == 1:
        result = _from_format_1(result)
    result = {"related": None, "words": None} | result
    for key, kind in _TYPES.items():
        if key not in result or not isinstance(result[key], kind):
            raise DamagedResultError(f"{path} is damaged: it has no usable {key!r}. Run its task again.")
    return cast(Result, result)


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has no digest of the code, so its release stands for that."""
    result: dict[str, Any] = {"name": "", "grid": {}, "train_size": None, "transfer_languages": []}
    result |= {"code": f"release {old.get('version')}", **old}
    recipe = digest(*(result.get(key) for key in ("system", "code", "effort", "settings", "train_size")), _files(old))
    identity = digest(recipe, result.get("data_hash"))
    return {"recipe": recipe, "identity": identity, "fingerprint": digest(identity, old.get("seed"))} | result


def _files(result: Mapping[str, Any]) -> list[object]:
    """What tells outside files apart. Their names do not, nor the counts of rows, which follow from the task."""
    files = result.get("also")
    if not isinstance(files, list):
        return []
    return [(file.get("sha256"), file.get("language", "")) for file in files if isinstance(file, dict)]


def _outside_data(result: Result) -> tuple[object, ...]:
    words = result["words"]
    return _files(result), result["related"] is not None, words.get("sha256") if words else None


def outside_options(result: Result) -> list[str]:
    """A run's outside data as tables name it. That is alike for all tasks of a sweep."""
    options = [f"also={file['file']}#{file['sha256'][:6]}" for file in result["also"]]
    if result["related"] is not None:
        options.append("related")
    if result["words"]:
        options.append(f"words={result['words']['file']}")
    return options


def differences(first: Result, second: Result) -> list[str]:
    """The parts of their identities in which two runs differ."""
    parts = {
        "system": (first["system"], second["system"]),
        "code": (first["code"], second["code"]),
        "data": (first["data_hash"], second["data_hash"]),
        "size": (first["train_size"], second["train_size"]),
        "outside-data": (_outside_data(first), _outside_data(second)),
        "effort": (first["effort"], second["effort"]),
        "settings": (first["settings"], second["settings"]),
    }
    return [part for part, (one, other) in parts.items() if one != other]


def accuracy_on(result: Result, split: Split) -> float | None:
    """The accuracy on forms or words; on test, under the edition's rules if it has some. None without gold."""
    scores = result["dev"] if split == "dev" else result.get("official") or result["test"]
    return accuracy(scores) if scores else None


def find_results(folder: Path) -> list[Path]:
    """Every `result.json` under a folder of runs."""
    if not folder.is_dir():
        raise ReinflectError(f"{folder} is not a folder of runs. `reinflect run` writes to ./runs, or to its --out.")
    return sorted(path for path in folder.rglob(RESULT) if not path.parent.name.endswith(UNFINISHED))


def is_displaced(folder: Path) -> bool:
    """Whether a run with other data, code or settings has taken this one's place at `seed-N`."""
    return _DISPLACED.fullmatch(folder.name) is not None
