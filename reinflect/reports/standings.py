"""Who may be compared with whom, and how they stand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean
from typing import NamedTuple

from reinflect.catalog.tasks import catalogue
from reinflect.experiments.results import STANDARD
from reinflect.reports.contenders import Grid, Named, Runs, Seeds, any_entry, choose_on_dev, name_runs
from reinflect.reports.differences import (
    Difference,
    Pair,
    can_conclude,
    differences,
    is_pooled,
    shared_seeds,
    task_weights,
)
from reinflect.reports.entries import PublishedFigure, RunEntry, pattern_of
from reinflect.system import DEFAULT_SYSTEM

OURS, RECORDS = "our run", "record of each language"
DOUBTFUL = "‡"
UNDOUBTED_RECORDS = f"{RECORDS} without {DOUBTFUL}"

Measure = Callable[[RunEntry], float | None]


class Mean(NamedTuple):
    """A mean over seeds, with their standard deviation if there are several."""

    mean: float
    spread: float | None = None


def _spread(values: Sequence[float]) -> float | None:
    if len(values) < 2:
        return None
    mean = fmean(values)
    return (sum((value - mean) * (value - mean) for value in values) / (len(values) - 1)) ** 0.5


def score(seeds: Seeds, measure: Measure) -> Mean | None:
    values = [value for entry in seeds if (value := measure(entry)) is not None]
    return Mean(fmean(values), _spread(values)) if values else None


def accuracy(seeds: Seeds) -> Mean:
    values = [entry.accuracy for entry in seeds]
    return Mean(fmean(values), _spread(values))


def dev_accuracy(entry: RunEntry) -> float | None:
    return entry.dev_accuracy


def average(runs: Runs, measure: Measure = lambda entry: entry.accuracy) -> Mean:
    """The edition's average over tasks. The spread is over the seeds that were run on every task."""
    weights = task_weights(runs)
    mean, by_seed = 0.0, dict.fromkeys(shared_seeds(runs), 0.0)
    for task, seeds in runs.items():
        for entry in seeds:
            points = weights[task] * (measure(entry) or 0.0)
            mean += points / len(seeds)
            if entry.seed in by_seed:
                by_seed[entry.seed] += points
    return Mean(mean, _spread(list(by_seed.values())))


def dev_average(runs: Runs) -> Mean | None:
    """Only if every run has a dev score. Tasks weigh as they do on test."""
    if any(entry.dev_accuracy is None for seeds in runs.values() for entry in seeds):
        return None
    return average(runs, dev_accuracy)


class Standing(NamedTuple):
    """One system's average over one set of languages."""

    system: str
    origin: str
    score: Mean
    doubtful: bool = False  # it rests on a figure that may belong to another track


@cache
def _edition(name: str) -> dict[str, frozenset[str]]:
    """The catalogue's tasks of each pattern, in the order of the edition's task file."""
    tasks = defaultdict(list)
    for task in catalogue(name):
        tasks[pattern_of(task.name)].append(task.name)
    return {pattern: frozenset(names) for pattern, names in tasks.items()}


@dataclass(frozen=True)
class Board:
    """The runs of one edition, size, track and split: everything that may share a ranking.

    A task that is not averaged with others is a board by itself, with its name for a pattern.
    """

    pattern: str
    train_size: int
    track: str
    split: str
    runs: dict[str, Runs]  # by contender
    figures: list[PublishedFigure]  # the form accuracies that others reached under the same terms

    @property
    def single(self) -> bool:
        return self.pattern in self.tasks

    @property
    def edition(self) -> str:
        return self.pattern if self.single else self.pattern.partition("/")[0]

    @property
    def size(self) -> str:
        return "" if self.single else self.pattern.partition("*")[2].lstrip("/")

    @property
    def terms(self) -> list[str]:
        """What sets the board apart from the standard track on the test set."""
        terms = [] if self.track == STANDARD else [f"{self.track} track"]
        return terms if self.split == "test" else [*terms, f"{self.split} set"]

    @property
    def title(self) -> str:
        sample = f"{self.train_size:,} rows" if self.train_size else ""
        return ", ".join(filter(None, [self.edition, self.size, sample, *self.terms]))

    @cached_property
    def tasks(self) -> Runs:
        """Each task that anyone has run, with one contender's seeds for its facts, such as the number of items."""
        return dict(sorted({task: seeds for runs in self.runs.values() for task, seeds in runs.items()}.items()))

    @property
    def whole(self) -> frozenset[str]:
        """The tasks that the published averages cover. Empty for an edition that is not in the catalogue."""
        return frozenset() if self.single else _edition(self.edition).get(self.pattern, frozenset())

    @cached_property
    def records(self) -> dict[str, PublishedFigure]:
        """The best figure of each task, and of the pattern. A rerun baseline is no record."""
        return _best(self.figures)

    @cached_property
    def undoubted_records(self) -> dict[str, PublishedFigure]:
        return _best(figure for figure in self.figures if not figure.doubt)

    def coverages(self) -> list[frozenset[str]]:
        """Each set of tasks that some contender has run, and the whole edition; largest first."""
        found = {frozenset(runs) for runs in self.runs.values()}
        if self.whole and self.pattern in self.records:
            found.add(self.whole)
        return sorted(found, key=lambda tasks: (-len(tasks), sorted(tasks)))

    def widest(self, leader: str) -> frozenset[str]:
        """The tasks of the leader, or without it those of the contender that has run most."""
        return frozenset(self.runs.get(leader) or max(self.runs.values(), key=len))

    def entrants(self, tasks: Collection[str]) -> dict[str, Runs]:
        """The runs on exactly these tasks of each contender that has run them all."""
        complete = {name: runs for name, runs in self.runs.items() if all(task in runs for task in tasks)}
        return {name: {task: runs[task] for task in sorted(tasks)} for name, runs in complete.items()}

    def standings(self, tasks: frozenset[str]) -> list[Standing]:
        """The average over exactly these tasks of everyone who has a score for all of them, best first."""
        rows = [Standing(contender, OURS, average(runs)) for contender, runs in self.entrants(tasks).items()]
        if tasks == self.whole:
            averages = (figure for figure in self.figures if figure.task == self.pattern)
            rows += [Standing(figure.system, figure.origin, Mean(figure.value)) for figure in averages]
        return sorted([*rows, *self.record_means(tasks)], key=lambda row: (-row.score.mean, row.system))

    def record_means(self, tasks: Collection[str]) -> list[Standing]:
        """The average of these tasks' records, if each has one; and if any is doubtful, that of the others too."""
        if not all(task in self.records for task in tasks):
            return []
        if not is_pooled(self.tasks):
            weights = dict.fromkeys(sorted(tasks), 1 / len(tasks))
        elif all(task in self.tasks for task in tasks):
            weights = task_weights({task: self.tasks[task] for task in sorted(tasks)})
        else:
            return []  # only a run tells how many items a task has
        choices = {RECORDS: self.records}
        if any(self.records[task].doubt for task in tasks) and all(task in self.undoubted_records for task in tasks):
            choices[UNDOUBTED_RECORDS] = self.undoubted_records
        rows = []
        for name, records in choices.items():
            first, *others = figures = [records[task] for task in weights]
            mean = sum(weights[figure.task] * figure.value for figure in figures)
            system, origin = (name, "published") if others else (first.system, first.origin)
            rows.append(Standing(system, origin, Mean(mean), any(figure.doubt for figure in figures)))
        return rows

    def against_best(self, tasks: frozenset[str]) -> dict[str, Difference]:
        """How each of our contenders differs from our best on these tasks, where the runs can tell."""
        if tasks not in self._tested:
            entrants = self.entrants(tasks)
            best = min(entrants, key=lambda name: (-average(entrants[name]).mean, name), default="")
            pairs = [Pair((best, name), (entrants[best], runs)) for name, runs in entrants.items() if name != best]
            self._tested[tasks] = {found["second"]: found for found in differences([*filter(can_conclude, pairs)])}
        return self._tested[tasks]

    @cached_property
    def _tested(self) -> dict[frozenset[str], dict[str, Difference]]:
        return {}


def _best(figures: Iterable[PublishedFigure]) -> dict[str, PublishedFigure]:
    contest = (figure for figure in figures if figure.origin != "rerun")
    return {figure.task: figure for figure in sorted(contest, key=lambda figure: (figure.value, not figure.doubt))}


@dataclass(frozen=True)
class Standings:
    """Every run, sorted into what can be ranked."""

    boards: list[Board]  # of editions
    singles: list[Board]  # of tasks that belong to none: the papers', the starters, a user's own
    grids: list[Grid]
    set_aside: list[Named]  # scored against other gold, or by another scorer, than their task's latest run
    figures: list[PublishedFigure]

    @cached_property
    def leader(self) -> str:
        """The contender that the summaries follow: the one with most runs, of our model if that is on a board."""
        counts: Counter[tuple[str, str]] = Counter()
        for board in self.boards:
            counts.update({(any_entry(runs).system, contender): len(runs) for contender, runs in board.runs.items()})
        return max(counts, key=lambda key: (key[0] == DEFAULT_SYSTEM, counts[key]), default=("", ""))[1]


def _order(board: Board) -> tuple:
    """By year, then by size: as a number, as the edition's task file lists it, or by the rows trained on."""
    year = "".join(filter(str.isdigit, board.edition))[:4]
    listed = [] if board.single else list(_edition(board.edition))
    if board.size.isdecimal():
        size = int(board.size)
    elif board.pattern in listed:
        size = listed.index(board.pattern)
    else:
        size = 0 if board.single else any_entry(board.tasks).train_rows
    return year, board.edition, board.terms, size, board.size, not board.train_size, board.train_size


def boards_of(named: Iterable[Named], figures: Iterable[PublishedFigure] = ()) -> list[Board]:
    grouped: defaultdict[tuple[str, int, str, str], defaultdict[str, Runs]] = defaultdict(lambda: defaultdict(dict))
    for contender, entry in sorted(named, key=lambda run: (run.contender, run.entry.task, run.entry.seed)):
        grouped[entry.scope, entry.train_size, entry.track, entry.split][contender].setdefault(entry.task, []).append(
            entry
        )
    theirs = defaultdict(list)
    for figure in figures:
        if figure.metric == "form_accuracy":
            for pattern in {pattern_of(figure.task), figure.task}:
                theirs[pattern, 0, figure.track, "test"].append(figure)
    return sorted((Board(*key, dict(runs), theirs[key]) for key, runs in grouped.items()), key=_order)


def rank(entries: Iterable[RunEntry], figures: list[PublishedFigure]) -> Standings:
    """Sort runs into boards. On each task only the signature of its latest run is ranked."""
    signatures: dict[tuple[str, str], str] = {}
    ranked, set_aside = [], []
    for run in name_runs(entries):
        if run.entry.signature == signatures.setdefault((run.entry.task, run.entry.split), run.entry.signature):
            ranked.append(run)
        else:
            set_aside.append(run)
    shown, grids = choose_on_dev(ranked)
    boards = boards_of(shown, figures)
    singles = sorted((board for board in boards if board.single), key=lambda board: board.pattern)
    set_aside.sort(key=lambda run: (run.entry.task, run.contender, run.entry.seed))
    return Standings([board for board in boards if not board.single], singles, grids, set_aside, figures)
