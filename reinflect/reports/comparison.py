"""`compare` on folders of runs: which systems are set against which."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, overload

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import DataFrame
from reinflect.evaluation.scoring import RowSource
from reinflect.evaluation.significance import FileComparison, compare_files
from reinflect.experiments.results import find_results
from reinflect.reports.contenders import Named, Runs, choose_on_dev, name_runs, newest_first, with_setting
from reinflect.reports.differences import Difference, Pair, differences
from reinflect.reports.entries import STORE, RunEntry, read_runs, read_store

MAX_COMPARISONS = 1000

RunSource = str | Path | Iterable[Mapping[str, object]] | DataFrame
"""A folder of runs or of stored results, or records from `reinflect.run` or `reinflect.results`."""


class Comparison(Difference):
    """Every comparison that was made. If there is only one, its keys are at the top level too."""

    comparisons: list[Difference]


class _System(NamedTuple):
    """One contender of one source, at one training size."""

    source: str
    contender: str
    train_size: int
    runs: Runs

    @property
    def name(self) -> str:
        return f"{self.contender}, {self.train_size:,} rows" if self.train_size else self.contender


@overload
def compare(first: RunSource, *others: RunSource, baseline: str | None = None, dev: bool = False) -> Comparison: ...
@overload
def compare(
    first: RowSource, second: RowSource, /, *, gold: RowSource, hyphenation: bool = False
) -> FileComparison: ...
def compare(
    first: Any,
    *others: Any,
    baseline: str | None = None,
    dev: bool = False,
    gold: RowSource | None = None,
    hyphenation: bool = False,
) -> Comparison | FileComparison:
    """Test whether systems differ, over languages, seeds and lemmas. The result is what `compare --json` prints.

    The systems of `others` are set against those of `first`: against their namesakes if it holds several, or against
    `baseline`. With `first` alone, its systems are set against each other. A grid is represented by its setting that
    is best on dev; `dev` compares dev scores, and then every setting takes part.

    With `gold`, the two arguments are predictions instead: files, rows or data frames.
    """
    if gold is None and not hyphenation:
        return _compare_runs(first, others, baseline, dev)
    if gold is None or len(others) != 1 or baseline or dev:
        raise ReinflectError("Predictions are compared as compare(first, second, gold=...), without baseline or dev.")
    return compare_files(gold, first, others[0], hyphenation=hyphenation)


def _compare_runs(first: RunSource, others: Sequence[RunSource], baseline: str | None, dev: bool) -> Comparison:
    sources = [(_title(source, number), name_runs(_entries(source))) for number, source in enumerate([first, *others])]
    groups = [_systems(title, named, dev) for title, named in sources]
    lone_grid = not others and not dev and any(run.entry.grid for run in sources[0][1])
    if lone_grid and len({system.contender for system in groups[0]}) == 1:
        dev = True
        groups = [_systems(*sources[0], dev)]

    opponents = _opponents(groups[0], [system for group in groups[1:] for system in group], baseline)
    sharing = [(one, two) for one, two in opponents if _shared_tasks(one, two)]
    if not sharing:
        raise ReinflectError(_why_not(opponents, sources[0][0]))
    if len(sharing) > MAX_COMPARISONS:
        raise ReinflectError(
            f"That makes {len(sharing):,} comparisons, and the most is {MAX_COMPARISONS:,}. "
            "Name one system with --baseline, or narrower folders."
        )
    found = differences([_pair(one, two, bool(others)) for one, two in sharing], dev)
    for difference, (one, two) in zip(found, sharing, strict=True):
        difference["caveats"] += _unlike(one, two)
    return {**found[0], "comparisons": found} if len(found) == 1 else {"comparisons": found}


def _title(source: RunSource, number: int) -> str:
    return str(source) if isinstance(source, str | Path) else f"runs {number + 1}"


def _entries(source: RunSource) -> list[RunEntry]:
    """Runs that others have displaced take part only if they are named by themselves."""
    if isinstance(source, str | Path):
        stored = Path(source, STORE).is_file() and not find_results(Path(source))
        entries = read_store(Path(source)) if stored else [entry for entry, _ in read_runs(Path(source))]
    else:
        try:
            folders = source["folder"] if isinstance(source, DataFrame) else [record["folder"] for record in source]
        except (KeyError, TypeError):
            raise ReinflectError(
                "compare takes folders of runs, or records with their 'folder', as reinflect.results() gives them. "
                "For two sets of predictions, name their answers with gold=."
            ) from None
        entries = [entry for folder in dict.fromkeys(folders) for entry, _ in read_runs(Path(str(folder)))]
    if not entries:
        raise ReinflectError("One side of the comparison has no runs.")
    return [entry for entry in entries if not entry.displaced] or entries


def _systems(source: str, named: Sequence[Named], dev: bool) -> list[_System]:
    if dev:
        named = [Named(with_setting(*run), run.entry) for run in named if run.entry.dev_accuracy is not None]
        if not named:
            raise ReinflectError(f"No run of {source} has a dev score.")
    else:
        named = choose_on_dev(named)[0]
    runs: defaultdict[tuple[str, int], Runs] = defaultdict(dict)
    for contender, entry in named:
        runs[contender, entry.train_size].setdefault(entry.task, []).append(entry)
    for by_task in runs.values():
        for task, seeds in by_task.items():
            signature = newest_first(seeds)[0].signature
            by_task[task] = [entry for entry in seeds if entry.signature == signature]
    return [_System(source, *key, dict(sorted(runs[key].items()))) for key in sorted(runs)]


def _opponents(
    firsts: Sequence[_System], seconds: Sequence[_System], baseline: str | None
) -> list[tuple[_System, _System]]:
    if baseline is not None:
        chosen = [system for system in firsts if baseline in (system.contender, system.name)]
        if not chosen:
            names = sorted({system.contender for system in firsts})
            raise ReinflectError(
                f"{firsts[0].source} has no system {baseline!r}.{suggest(baseline, names)} It has: {'; '.join(names)}."
            )
        firsts, seconds = chosen, seconds or [system for system in firsts if system not in chosen]
        pairs = [(one, two) for two in seconds for one in firsts]
    elif seconds:
        pairs = [(one, two) for two in seconds for one in firsts]
        if len({system.contender for system in firsts}) > 1:
            pairs = [(one, two) for one, two in pairs if one.contender == two.contender] or pairs
    else:
        pairs = list(combinations(firsts, 2))
    return [(one, two) for one, two in pairs if one.train_size == two.train_size] or pairs


def _shared_tasks(one: _System, two: _System) -> list[str]:
    """The tasks on which both were scored against the same gold by the same rules."""
    both = (task for task in one.runs if task in two.runs)
    return [task for task in both if one.runs[task][0].signature == two.runs[task][0].signature]


def _pair(one: _System, two: _System, name_sources: bool) -> Pair:
    tasks = _shared_tasks(one, two)
    first, second = (f"{system.name} in {system.source}" if name_sources else system.name for system in (one, two))
    return Pair((first, second), ({task: one.runs[task] for task in tasks}, {task: two.runs[task] for task in tasks}))


def _why_not(opponents: Sequence[tuple[_System, _System]], source: str) -> str:
    if not opponents:
        return f"{source} holds the runs of one system. Name a second folder to compare it with."
    if any(one.runs.keys() & two.runs.keys() for one, two in opponents):
        return "The runs were scored against other gold or by other rules, so they do not compare. Run them again."
    return "The systems have no task in common, so there is nothing to compare."


def _unlike(one: _System, two: _System) -> list[str]:
    """What makes a comparison less than even."""
    tasks, caveats = _shared_tasks(one, two), []
    if left_out := sorted((one.runs.keys() | two.runs.keys()) - set(tasks)):
        caveats.append(f"Left out, since only one has run them on this gold: {_some(left_out)}.")
    if other_data := [task for task in tasks if one.runs[task][0].data_hash != two.runs[task][0].data_hash]:
        caveats.append(f"They were trained on different data: {_some(other_data)}.")
    if any(one.runs[task][0].track != two.runs[task][0].track for task in tasks):
        caveats.append("Only one of them was trained with outside data.")
    return caveats


def _some(tasks: Sequence[str]) -> str:
    return ", ".join(tasks[:3]) + (f" and {len(tasks) - 3:,} more" if len(tasks) > 3 else "")
