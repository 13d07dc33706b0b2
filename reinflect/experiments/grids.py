"""Choosing among the points of a grid. Only dev scores take part."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from reinflect.catalog.tasks import is_averaged
from reinflect.experiments.results import Result, Split, accuracy_on, outside_options


class Candidate(NamedTuple):
    """One point of a grid, with its runs."""

    point: str  # such as `hallucinate=0 rate=0.003`
    results: list[Result]


def rank_on_dev(dev: Mapping[str, Mapping[str, Sequence[float]]]) -> list[str]:
    """The points, best first, from each one's dev accuracies by task and seed.

    A point that lacks some of the tasks comes after those that have more. Ties keep sorted order.
    """
    return sorted(sorted(dev), key=lambda point: (-len(dev[point]), -mean_over_tasks(dev[point])))


def mean_over_tasks(by_task: Mapping[str, Sequence[float]]) -> float:
    """Every task weighs the same, however many seeds it has."""
    return fmean(map(fmean, by_task.values())) if by_task else 0.0


def spelled(settings: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in sorted(settings.items()))


def fixed_settings(result: Result) -> dict[str, str]:
    """The settings that no grid varied."""
    return {key: value for key, value in result["settings"].items() if key not in result["grid"]}


def scope(result: Result) -> str:
    """The tasks for which one point is chosen: an edition at one size, or one task that is not averaged."""
    if is_averaged(result["edition"]):
        return f"{result['edition']} {result['size']}".strip()
    return result["task"]


def ranked_grids(results: Iterable[Result]) -> list[list[Candidate]]:
    """Each grid among the runs, with its chosen point first. A grid's runs are alike in all but their points."""
    grids: dict[tuple[object, ...], dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        recipe = (result["system"], result["code"], result["name"], result["effort"], result["train_size"])
        outside = tuple(outside_options(result))
        grid = grids[scope(result), recipe, outside, spelled(fixed_settings(result)), tuple(sorted(result["grid"]))]
        grid[spelled(result["grid"])].append(result)
    return [_ranked(grid) for grid in grids.values()]


def accuracies(results: Iterable[Result], split: Split) -> dict[str, list[float]]:
    """The accuracy of each seed, by task."""
    by_task = defaultdict(list)
    for result in results:
        if (accuracy := accuracy_on(result, split)) is not None:
            by_task[result["task"]].append(accuracy)
    return by_task


def _ranked(grid: Mapping[str, list[Result]]) -> list[Candidate]:
    dev = {point: accuracies(results, "dev") for point, results in grid.items()}
    return [Candidate(point, grid[point]) for point in rank_on_dev(dev)]
