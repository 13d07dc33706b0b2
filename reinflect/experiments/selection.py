"""Picking one run a task out of a folder, for a submission."""

import logging
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.experiments.grids import accuracies, fixed_settings, rank_on_dev, scope, spelled
from reinflect.experiments.names import one_spelling
from reinflect.experiments.results import Result, find_results, is_displaced, read_result

log = logging.getLogger(__name__)


class StoredRun(NamedTuple):
    folder: Path
    result: Result


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which runs are wanted. What is left open must be the same in all runs, or have an evident choice."""

    system: str | None = None
    name: str | None = None
    seed: int | None = None
    train_size: int | None = None
    settings: Mapping[str, str] = field(default_factory=dict)

    def admits(self, result: Result) -> bool:
        """Whether a run has all that is asked for, whatever its seed."""
        return (
            (self.system is None or one_spelling(self.system) == result["system"])
            and self.name in (None, result["name"])
            and self.train_size in (None, result["train_size"])
            and self.settings.items() <= result["settings"].items()
        )


def select(runs: Path, tasks: Container[str], wanted: Selection) -> dict[str, StoredRun]:
    """The run of each task that has one. Displaced runs count only if their own folder is named."""
    folders = [path for path in find_results(runs) if path.parent == runs or not is_displaced(path.parent)]
    stored = (StoredRun(path.parent, read_result(path)) for path in folders)
    found = [run for run in stored if run.result["task"] in tasks and wanted.admits(run.result)]
    found = [run for run in found if run.result["train_size"] is None] or found  # all rows go before a sample
    choices = {
        "--system": {run.result["system"] for run in found},
        "--name": {repr(run.result["name"]) for run in found},
        "--train-size": {f"{run.result['train_size']} rows" for run in found},
    }
    for option, values in choices.items():
        if len(values) > 1:
            raise ReinflectError(f"{runs} has runs of {' and '.join(sorted(values))}; choose one with {option}.")
    chosen: dict[str, StoredRun] = {}
    for run in _best_on_dev(found):
        if wanted.seed not in (None, run.result["seed"]):
            continue
        other = chosen.setdefault(run.result["task"], run)
        if other is not run:
            raise ReinflectError(
                f"{other.folder} and {run.folder} are runs of one task; choose with --seed or a narrower folder."
            )
    return chosen


def _best_on_dev(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The runs without the points of a grid that lose on dev, over all seeds. A plain run is one more point."""
    grids: dict[str, dict[str, list[StoredRun]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        grids[scope(run.result)][spelled(run.result["grid"])].append(run)
    kept = []
    for tasks, grid in grids.items():
        dev = {point: accuracies((run.result for run in own), "dev") for point, own in grid.items()}
        best = rank_on_dev(dev)[0]
        if len(grid) > 1:
            log.info(f"{tasks}: packing {best or 'the run outside the grid'}, the best of {len(grid)} on dev.")
        kept += grid[best]
    return kept


def _kinds_of_help(result: Result) -> str:
    options = {"--related": result["related"] is not None, "--words": result["words"] is not None}
    return " ".join(option for option, given in options.items() if given) or "of neither --related nor --words"


def check_alike(results: Sequence[Result]) -> None:
    """Raise unless the runs are of one recipe. Their outside files may differ, and so may what a grid chose."""
    first = results[0]
    for other in results[1:]:
        parts = {
            "code": (first["code"], other["code"]),
            "effort": (first["effort"], other["effort"]),
            "outside data": (_kinds_of_help(first), _kinds_of_help(other)),
            "settings": (spelled(fixed_settings(first)) or "none", spelled(fixed_settings(other)) or "none"),
        }
        for part, (one, another) in parts.items():
            if one != another:
                raise ReinflectError(
                    f"The runs are of mixed recipes: {first['task']} has the {part} {one}, and {other['task']} has "
                    f"{another}. Run them alike, or pass --mixed to pack them as they are."
                )
