"""The files of a finished run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reinflect.core.errors import ReinflectError
from reinflect.core.files import write_text

FORMAT = 1
RESULT, PREDICTIONS, MODEL, ERRORS = "result.json", "predictions.tsv", "model.safetensors", "errors.tsv"
STANDARD, OUTSIDE_DATA = "standard", "outside-data"
HEADLINE = (
    *("form_accuracy", "table_accuracy", "levenshtein", "word_accuracy", "position_accuracy", "boundary_f1"),
    *("items", "signature"),
)
"""The test scores that a result repeats at its top level."""

Result = dict[str, Any]
_REQUIRED = {"task": str, "edition": str, "system": str, "seed": int, "track": str}


class DamagedResultError(ReinflectError):
    """A result that cannot be read, which a sweep may replace. One of a newer format is not damaged."""


def write_result(path: Path, result: Mapping[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **result}, ensure_ascii=False, indent=1) + "\n")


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
    for key, kind in _REQUIRED.items():
        if not isinstance(result.get(key), kind):
            raise DamagedResultError(f"{path} is damaged: it has no usable {key!r}. Run its task again.")
    return result


def find_results(folder: Path) -> list[Path]:
    """Every `result.json` under a folder of runs."""
    if not folder.is_dir():
        raise ReinflectError(f"{folder} is not a folder of runs. `reinflect run` writes to ./runs, or to its --out.")
    return sorted(folder.rglob(RESULT))
