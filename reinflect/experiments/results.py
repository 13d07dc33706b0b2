"""The files of a finished run, and what makes two runs alike."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, cast

from reinflect.core.errors import ReinflectError
from reinflect.core.files import replacing
from reinflect.evaluation.metrics import Scores

FORMAT = 2
RESULT, PREDICTIONS, MODEL, ERRORS = "result.json", "predictions.tsv", "model.safetensors", "errors.tsv"
STANDARD, OUTSIDE_DATA = "standard", "outside-data"
HEADLINE = (
    *("form_accuracy", "table_accuracy", "levenshtein", "word_accuracy", "position_accuracy", "boundary_f1"),
    *("items", "signature"),
)
"""The test scores that a result repeats at its top level."""
UNFINISHED = ".unfinished"
"""The folder in which a run's files are written before they move to their place."""
_DISPLACED = re.compile(r"seed-\d+\.old-.+")


class OutsideFile(TypedDict):
    file: str
    sha256: str
    language: str  # empty for the task's own
    rows: int
    excluded: int  # rows left out for holding a dev or test word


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
    data_hash: str  # of all the task's rows, before any are sampled
    sources: list[SourceFile]
    recipe: str  # a digest of the code, effort, settings, train size and outside files; equal across tasks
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
    pairs: Scores | None
    details: dict[str, Any]  # whatever the system reports


_TYPES = {
    **dict.fromkeys(("version", "task", "edition", "system", "code", "name", "effort", "track", "data_hash"), str),
    **dict.fromkeys(("settings", "grid", "seconds", "hardware"), dict),
    **{"seed": int, "also": list, "finished": str},
}


class DamagedResultError(ReinflectError):
    """A result that cannot be read, which a sweep does again. One of a newer format is not damaged."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def write_result(path: Path, result: Mapping[str, object]) -> None:
    """A result without a format number is written as one of format 1, and gets its digests when it is read."""
    with replacing(path) as partial:
        text = json.dumps({"format": 1, **result}, ensure_ascii=False, indent=1) + "\n"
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
        result = {"code": f"release {result.get('version')}", "name": "", "grid": {}, "train_size": None} | result
    for key, kind in _TYPES.items():
        if not isinstance(result.get(key), kind):
            raise DamagedResultError(f"{path} is damaged: it has no usable {key!r}. Run its task again.")
    if result["format"] == 1:
        _identify(result)
    return cast(Result, result)


def _identify(result: dict[str, Any]) -> None:
    """Add the digests that format 1 lacks. Its release stands for the code, so it is never current."""
    files = [file.get("sha256") for file in result["also"] if isinstance(file, dict)]
    recipe = [result[key] for key in ("system", "code", "effort", "settings", "train_size")]
    result["recipe"] = digest(*recipe, files)
    result["identity"] = digest(result["recipe"], result["data_hash"])


def find_results(folder: Path) -> list[Path]:
    """Every `result.json` under a folder of runs."""
    if not folder.is_dir():
        raise ReinflectError(f"{folder} is not a folder of runs. `reinflect run` writes to ./runs, or to its --out.")
    return sorted(path for path in folder.rglob(RESULT) if path.parent.name != UNFINISHED)


def is_displaced(folder: Path) -> bool:
    """Whether a run with other data, code or settings has taken this one's place at `seed-N`."""
    return _DISPLACED.fullmatch(folder.name) is not None
