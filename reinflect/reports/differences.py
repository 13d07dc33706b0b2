"""The difference between two contenders on the tasks that both have run, and how sure it is."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np

from reinflect.evaluation.official import RULES
from reinflect.evaluation.scores import LEVEL
from reinflect.evaluation.variation import Points, holm, over_units_and_seeds
from reinflect.experiments.results import ERRORS, PREDICTIONS
from reinflect.reports.contenders import Runs
from reinflect.reports.entries import RunEntry

FEW_LANGUAGES = 10
"""With fewer, the spread between languages says little of that between lemmas, so the runs' errors are read too."""


class LanguageDifference(TypedDict):
    language: str
    first_accuracy: float
    second_accuracy: float
    difference: float


class Difference(TypedDict, total=False):
    """The second system less the first, in points of accuracy."""

    first: str
    second: str
    split: str
    first_accuracy: float
    second_accuracy: float
    difference: float
    interval: list[float]  # 95%
    p_value: float  # over languages, seeds and lemmas
    p_value_holm: float  # the same, corrected for the other comparisons made with it
    p_value_these_languages: float | None  # over seeds and lemmas alone; given for a few languages
    conclusive: bool  # whether the runs can tell a difference between systems from one between trained models
    significant: bool
    tasks: int
    languages: int
    seeds: list[int]  # how many each system has on every task
    wins: int  # languages in which the second is ahead
    losses: int
    ties: int
    by_language: list[LanguageDifference]
    caveats: list[str]


class Pair(NamedTuple):
    """Two contenders with the same tasks."""

    names: tuple[str, str]
    runs: tuple[Runs, Runs]


def is_pooled(runs: Runs) -> bool:
    return all(seeds[0].rules in RULES and RULES[seeds[0].rules].pooled for seeds in runs.values())


def task_weights(runs: Runs) -> dict[str, float]:
    """Each task's share of the average. They weigh alike, unless their edition pools its items."""
    pooled = is_pooled(runs)
    sizes = {task: seeds[0].items if pooled else 1 for task, seeds in runs.items()}
    total = sum(sizes.values())
    return {task: size / total for task, size in sizes.items()}


def shared_seeds(runs: Runs) -> list[int]:
    """The seeds that were run on every task."""
    return sorted(set.intersection(*({entry.seed for entry in seeds} for seeds in runs.values())))


def can_conclude(pair: Pair) -> bool:
    """One language needs several seeds of both systems, and their errors by lemma."""
    if len({seeds[0].target for seeds in pair.runs[0].values()}) > 1:
        return True
    return all(len(shared_seeds(runs)) > 1 and _has_errors(runs) for runs in pair.runs)


def differences(pairs: Sequence[Pair], on_dev: bool = False) -> list[Difference]:
    """Each pair's difference, with Holm's correction for making them all."""
    found = [_difference(pair, on_dev) for pair in pairs]
    for difference, corrected in zip(found, holm([each["p_value"] for each in found]), strict=True):
        difference["p_value_holm"] = corrected
        difference["significant"] = difference["conclusive"] and corrected < LEVEL
    return found


def _difference(pair: Pair, on_dev: bool) -> Difference:
    weights = task_weights(pair.runs[0])
    language_of = {task: seeds[0].target for task, seeds in pair.runs[0].items()}
    shares: defaultdict[str, float] = defaultdict(float)
    for task, weight in weights.items():
        shares[language_of[task]] += weight

    rows = {language: row for row, language in enumerate(shares)}

    def points(entry: RunEntry) -> np.ndarray:
        score = (entry.dev_accuracy or 0.0) if on_dev else entry.accuracy
        given = np.zeros(len(rows))
        given[rows[language_of[entry.task]]] = weights[entry.task] * score
        return given

    first, second = (_points(runs, len(rows), points) for runs in pair.runs)
    difference = float(second.mean.sum() - first.mean.sum())
    estimates = [over_units_and_seeds(first, second, np.array(list(shares.values())))]
    these_languages = None
    by_lemma = len(shares) < FEW_LANGUAGES and not on_dev and all(map(_has_errors, pair.runs))
    if by_lemma:
        over_lemmas = over_units_and_seeds(*_by_lemma(pair, weights))
        if len(shares) == 1:
            estimates = [over_lemmas]
        else:
            estimates.append(over_lemmas)  # a few languages may agree by chance more than their seeds and lemmas allow
            these_languages = over_lemmas.p_value(difference)
    margin = max(estimate.margin for estimate in estimates)

    by_language = _by_language(shares, first, second)
    signs = Counter(np.sign(language["difference"]) for language in by_language)
    seeds = [len(shared_seeds(runs)) for runs in pair.runs]
    return {
        "first": pair.names[0],
        "second": pair.names[1],
        "split": "dev" if on_dev or all(seeds[0].split == "dev" for seeds in pair.runs[0].values()) else "test",
        "first_accuracy": float(first.mean.sum()),
        "second_accuracy": float(second.mean.sum()),
        "difference": difference,
        "interval": [max(difference - margin, -100.0), min(difference + margin, 100.0)],
        "p_value": max(estimate.p_value(difference) for estimate in estimates),
        "p_value_these_languages": these_languages,
        "conclusive": len(shares) > 1 or (min(seeds) > 1 and by_lemma),
        "tasks": len(weights),
        "languages": len(shares),
        "seeds": seeds,
        "wins": signs[1],
        "losses": signs[-1],
        "ties": signs[0],
        "by_language": by_language,
        "caveats": _caveats(pair, len(shares), seeds, by_lemma),
    }


def _by_language(shares: Mapping[str, float], first: Points, second: Points) -> list[LanguageDifference]:
    """The second system's largest win first."""
    found: list[LanguageDifference] = []
    for row, (language, share) in enumerate(shares.items()):
        one, two = float(first.mean[row] / share), float(second.mean[row] / share)
        gain = round(two - one, 9)  # so that equal accuracies tie
        found.append({"language": language, "first_accuracy": one, "second_accuracy": two, "difference": gain})
    return sorted(found, key=lambda language: -language["difference"])


def _caveats(pair: Pair, languages: int, seeds: Sequence[int], by_lemma: bool) -> list[str]:
    caveats = []
    if lacking := [name for name, count in zip(pair.names, seeds, strict=True) if count < 2]:
        single = lacking[0] if len(lacking) == 1 else "each"
        unknown = "a better system from a luckier seed" if languages == 1 else "luck that a seed has in every language"
        caveats.append(f"With one seed of {single}, this cannot tell {unknown}. Run three seeds of each.")
    if languages == 1:
        caveats.append("With one language, this cannot tell how other languages would fare.")
    if languages == 1 and not by_lemma:
        caveats.append("This cannot tell how other lemmas would fare, which takes the runs' lists of test errors.")
    return caveats


def _points(runs: Runs, units: int, points: Callable[[RunEntry], np.ndarray]) -> Points:
    """Add up what each run gives each unit."""
    columns = {seed: column for column, seed in enumerate(shared_seeds(runs))}
    mean, by_seed = np.zeros(units), np.zeros((units, len(columns)))
    for seeds in runs.values():
        for entry in seeds:
            given = points(entry)
            mean += given / len(seeds)
            if entry.seed in columns:
                by_seed[:, columns[entry.seed]] += given
    return Points(mean, by_seed)


def _has_errors(runs: Runs) -> bool:
    """Stored rows have no folder, and a run that is scored on dev lists no errors."""
    return all(
        entry.folder
        and entry.split == "test"
        and all((entry.folder / name).is_file() for name in (ERRORS, PREDICTIONS))
        for seeds in runs.values()
        for entry in seeds
    )


def _lemmas(entry: RunEntry, file: str) -> list[bytes]:
    """The lemma of each line in one of the run's files."""
    return [line.partition(b"\t")[0] for line in Path(entry.folder or "", file).read_bytes().splitlines()]


def _by_lemma(pair: Pair, weights: Mapping[str, float]) -> tuple[Points, Points, np.ndarray]:
    """The points that each system loses on each lemma of each language, and the lemmas' shares of the average."""
    asked = {task: _lemmas(seeds[0], PREDICTIONS) for task, seeds in pair.runs[0].items()}
    of_language: defaultdict[str, dict[bytes, int]] = defaultdict(dict)  # the unit of each lemma
    units = {task: of_language[seeds[0].target] for task, seeds in pair.runs[0].items()}
    size = 0
    for task, lemmas in asked.items():
        new = [lemma for lemma in dict.fromkeys(lemmas) if lemma not in units[task]]
        units[task].update(zip(new, itertools.count(size)))
        size += len(new)

    def counts(task: str, lemmas: Sequence[bytes]) -> np.ndarray:
        known = units[task]  # a gold row that was not asked for is missed by both systems alike
        return np.bincount(np.array([known[lemma] for lemma in lemmas if lemma in known], dtype=int), minlength=size)

    def lost(entry: RunEntry) -> np.ndarray:
        return -100 * weights[entry.task] / entry.items * counts(entry.task, _lemmas(entry, ERRORS))

    first, second = (_points(runs, size, lost) for runs in pair.runs)
    shares = [weights[task] * counts(task, lemmas) / max(len(lemmas), 1) for task, lemmas in asked.items()]
    return first, second, np.sum(shares, axis=0)
