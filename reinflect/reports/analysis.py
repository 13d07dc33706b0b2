"""Where systems win and lose: seen and unseen words, families and scripts, and kinds of error."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from reinflect.catalog.languages import Language, find_language
from reinflect.evaluation.error_kinds import KINDS
from reinflect.reports.contenders import Runs
from reinflect.reports.entries import Counts, RunEntry
from reinflect.reports.formats import TextTable, compact
from reinflect.reports.standings import DOUBTFUL, Board, average
from reinflect.reports.tables import shown

SEEN = {
    "seen_lemma": ("both", "lemma"),
    "unseen_lemma": ("tags", "neither"),
    "seen_bundle": ("both", "tags"),
    "unseen_bundle": ("lemma", "neither"),
    "unseen_both": ("neither",),
}
"""Each group of items, from those that scoring counts."""
GROUPINGS: dict[str, Callable[[Language], str]] = {"family": attrgetter("family"), "script": attrgetter("script")}

Shares = dict[str, float]


def _pooled(runs: Runs, counts: Callable[[RunEntry], Counts]) -> defaultdict[str, float]:
    """Counts summed over tasks, each task's being the mean of its seeds. Empty unless every run has them."""
    total: defaultdict[str, float] = defaultdict(float)
    if all(counts(entry) for seeds in runs.values() for entry in seeds):
        for seeds in runs.values():
            for entry in seeds:
                for name, count in counts(entry).items():
                    total[name] += count / len(seeds)
    return total


def seen_accuracies(runs: Runs) -> Shares:
    """Accuracy on each of the groups in `SEEN` that has items."""
    items, correct = _pooled(runs, attrgetter("seen_items")), _pooled(runs, attrgetter("seen_correct"))
    sizes = {group: sum(items[part] for part in parts) for group, parts in SEEN.items()}
    return {group: 100 * sum(correct[part] for part in SEEN[group]) / size for group, size in sizes.items() if size}


def error_shares(runs: Runs) -> Shares:
    """The percentage of the errors that each kind has."""
    errors = _pooled(runs, attrgetter("errors"))
    total = sum(errors.values())
    return {kind: 100 * errors[kind] / total for kind in KINDS} if total else {}


def _rows(boards: Iterable[Board], shares: Callable[[Runs], Shares], names: Iterable[str]) -> list[list[str]]:
    return [
        [board.title, contender, str(len(runs)), *(f"{found[name]:.1f}" if name in found else "" for name in names)]
        for board in boards
        for contender, runs in board.runs.items()
        if (found := shares(runs))
    ]


def seen_and_unseen(boards: Sequence[Board]) -> Iterator[TextTable]:
    yield from compact(
        "Seen and unseen in training",
        ["Tasks", "System", "Count", *(group.replace("_", " ").capitalize() for group in SEEN)],
        _rows(boards, seen_accuracies, SEEN),
        "Accuracy by whether an item's lemma and tag bundle occur in training, pooled over the system's tasks.",
    )


def errors_by_kind(boards: Sequence[Board]) -> Iterator[TextTable]:
    yield from compact(
        "Errors by kind",
        ["Tasks", "System", "Count", *KINDS.values()],
        _rows(boards, error_shares, KINDS),
        "Percentages of the system's errors, pooled over its tasks.",
    )


def language_groups(board: Board, leader: str, grouping: str) -> dict[str, frozenset[str]]:
    """The leader's tasks by the family or script of their language, the largest group first. Empty for one task."""
    groups = defaultdict(set)
    for task in board.widest(leader):
        language = find_language(board.tasks[task][0].target)
        groups[GROUPINGS[grouping](language) if language else "Not known"].add(task)
    if len(board.tasks) < 2 or groups.keys() == {"Not known"}:
        return {}
    return {name: frozenset(groups[name]) for name in sorted(groups, key=lambda name: (-len(groups[name]), name))}


def by_group(board: Board, leader: str) -> Iterator[TextTable]:
    """A table by family and one by script. A system has a figure for a group once it has run all of it."""
    doubts = any(board.records[task].doubt for task in board.tasks if task in board.records)
    for grouping in GROUPINGS:
        rows = []
        for name, tasks in language_groups(board, leader, grouping).items():
            entrants, records = board.entrants(tasks), board.record_means(tasks)
            ours = [shown(average(entrants[contender])) if contender in entrants else "" for contender in board.runs]
            best = shown(records[0].score) if records else ""
            undoubted = shown(records[-1].score) if doubts and records and not records[-1].doubtful else ""
            rows.append([name, str(len(tasks)), *ours, best, undoubted])
        columns = [grouping.capitalize(), "Tasks", *board.runs, "Records", f"Records without {DOUBTFUL}"]
        yield from compact(f"{board.title}, by {grouping}", columns, rows)
