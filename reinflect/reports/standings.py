"""Who may be compared with whom, and how they stand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import NamedTuple

from reinflect.catalog.languages import language_code
from reinflect.catalog.tasks import catalogue
from reinflect.evaluation.official import RULES, average
from reinflect.experiments.results import STANDARD
from reinflect.reports.entries import Entry, Figure
from reinflect.system import DEFAULT_SYSTEM

OURS, RECORDS = "our run", "record of each language"
_SIZES = ("low", "small", "medium", "large", "high")

Seeds = list[Entry]
"""One contender's runs on one task."""


class Score(NamedTuple):
    """A mean over seeds, with their standard deviation if there are several."""

    mean: float
    spread: float | None = None


def over_seeds(values: Sequence[float]) -> Score:
    return Score(fmean(values), stdev(values) if len(values) > 1 else None)


def score(seeds: Seeds, metric: str = "form_accuracy") -> Score | None:
    values = [value for entry in seeds if (value := getattr(entry, metric)) is not None]
    return over_seeds(values) if values else None


def accuracy(seeds: Seeds) -> Score:
    """Form accuracy, which every entry of a board has."""
    return over_seeds([entry.form_accuracy or 0.0 for entry in seeds])


class Standing(NamedTuple):
    """One system's average over one set of languages."""

    system: str
    origin: str
    score: Score


def _pattern(task: str) -> str:
    """The name with a star for its language."""
    edition, _, rest = task.partition("/")
    return "/".join([edition, "*", *rest.split("/")[1:]])


def language_of(task: str) -> str:
    return task.split("/")[1]


@dataclass(frozen=True)
class Board:
    """The runs of one edition, size, track and split: everything that may share a ranking."""

    pattern: str
    track: str
    split: str
    runs: dict[str, dict[str, Seeds]]  # by contender, then by task
    figures: list[Figure]  # the form accuracies that others reached under the same terms

    @property
    def edition(self) -> str:
        return self.pattern.partition("/")[0]

    @property
    def size(self) -> str:
        return self.pattern.partition("*")[2].lstrip("/")

    @property
    def terms(self) -> list[str]:
        """What sets the board apart from the standard track on the test set."""
        return [f"{self.track} track"] * (self.track != STANDARD) + [f"{self.split} set"] * (self.split != "test")

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.edition, self.size, *self.terms]))

    @property
    def tasks(self) -> list[str]:
        return sorted({task for tasks in self.runs.values() for task in tasks})

    @cached_property
    def whole(self) -> frozenset[str]:
        """The tasks that the published averages cover. Empty for an edition that is not in the catalogue."""
        return frozenset(task.name for task in catalogue(self.edition) if _pattern(task.name) == self.pattern)

    @cached_property
    def records(self) -> dict[str, Figure]:
        """The best figure of each task, and of the pattern. A rerun baseline is no record."""
        contest = (figure for figure in self.figures if figure.origin != "rerun")
        return {figure.task: figure for figure in sorted(contest, key=lambda figure: figure.value)}

    @cached_property
    def rules(self) -> str | None:
        first = next(seeds[0] for tasks in self.runs.values() for seeds in tasks.values())
        name = first.signature.removeprefix("rules:").partition("|")[0]
        return name if name in RULES else None

    def coverages(self) -> list[frozenset[str]]:
        """Each set of tasks that some contender has run, and the whole edition; largest first."""
        found = {frozenset(tasks) for tasks in self.runs.values()}
        if self.whole and self.pattern in self.records:
            found.add(self.whole)
        return sorted(found, key=lambda tasks: (-len(tasks), sorted(tasks)))

    def standings(self, tasks: frozenset[str]) -> list[Standing]:
        """The average over exactly these tasks of everyone who has a score for all of them, best first."""
        rows = [
            Standing(contender, OURS, self._average([runs[task] for task in sorted(tasks)]))
            for contender, runs in self.runs.items()
            if tasks <= runs.keys()
        ]
        if tasks == self.whole:
            rows += [Standing(f.system, f.origin, Score(f.value)) for f in self.figures if f.task == self.pattern]
        elif tasks <= self.records.keys():
            first, *others = records = [self.records[task] for task in sorted(tasks)]
            holder = (RECORDS, "published") if others else (first.system, first.origin)
            rows.append(Standing(*holder, Score(fmean(record.value for record in records))))
        return sorted(rows, key=lambda row: (-row.score.mean, row.system))

    def _average(self, cells: Sequence[Seeds]) -> Score:
        """The edition's average. The spread is over the seeds that were run on every task."""

        def of(chosen: Iterable[Seeds]) -> float:
            scores = [
                {"items": s[0].items, "correct": fmean(e.correct for e in s), "form_accuracy": accuracy(s).mean}
                for s in chosen
            ]
            return average(scores, self.rules)

        shared = sorted(set.intersection(*({entry.seed for entry in seeds} for seeds in cells)))
        by_seed = [of([entry for entry in seeds if entry.seed == seed] for seeds in cells) for seed in shared]
        return Score(of(cells), stdev(by_seed) if len(by_seed) > 1 else None)


@dataclass(frozen=True)
class Standings:
    """Every run, sorted into what can be ranked."""

    boards: list[Board]
    singles: list[Seeds]  # on tasks that belong to no edition: the papers', the starters, a user's own
    set_aside: list[Entry]  # scored against other gold, or by another scorer, than their task's latest run
    figures: list[Figure]

    @property
    def leader(self) -> str:
        """The contender that the summaries follow: our model if it is on a board, or else the one with most runs."""
        counts: defaultdict[str, int] = defaultdict(int)
        for board in self.boards:
            for contender, runs in board.runs.items():
                counts[contender] += len(runs)
        return max(counts, key=lambda name: (name == DEFAULT_SYSTEM, counts[name]), default="")


def _in_edition(entry: Entry) -> bool:
    """The papers' tasks are named for their language, as in `romanian/verbs`, and are not averaged."""
    edition, _, rest = entry.task.partition("/")
    return bool(rest) and entry.form_accuracy is not None and edition == language_code(edition) != "starter"


def _order(board: Board) -> tuple:
    year = "".join(filter(str.isdigit, board.edition))[:4]
    return year, board.edition, board.terms, _SIZES.index(board.size) if board.size in _SIZES else -1, board.size


def rank(entries: Sequence[Entry], figures: list[Figure]) -> Standings:
    """Sort runs into boards. On each task only the signature of its latest run is ranked."""
    current = {(entry.task, entry.split): entry.signature for entry in sorted(entries, key=lambda e: e.finished)}
    cells: defaultdict[tuple[str, ...], Seeds] = defaultdict(list)
    set_aside = []
    for entry in entries:
        if entry.signature == current[entry.task, entry.split]:
            cells[entry.task, entry.contender, entry.track, entry.split].append(entry)
        else:
            set_aside.append(entry)

    grouped: defaultdict[tuple[str, str, str], dict[str, dict[str, Seeds]]] = defaultdict(dict)
    singles = []
    for (task, contender, track, split), seeds in sorted(cells.items()):
        if _in_edition(seeds[0]):
            grouped[_pattern(task), track, split].setdefault(contender, {})[task] = seeds
        else:
            singles.append(seeds)
    theirs = defaultdict(list)
    for figure in figures:
        if figure.metric == "form_accuracy":
            theirs[_pattern(figure.task), figure.track, "test"].append(figure)
    boards = [Board(*key, dict(sorted(runs.items())), theirs[key]) for key, runs in grouped.items()]
    return Standings(sorted(boards, key=_order), singles, set_aside, figures)
