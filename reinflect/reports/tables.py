"""Standings as tables of plain text, which every format then escapes in its own way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reinflect.evaluation.official import find_rules
from reinflect.experiments.results import STANDARD
from reinflect.reports.entries import Figure
from reinflect.reports.standings import OURS, Board, Score, Standings, accuracy, language_of, score

_NUMBER = re.compile(r"[+-]?\d[\d,.]*( ± [\d.]+)?( \(sampled\))?|")
_INFLECTION = {
    "form_accuracy": "Forms",
    "table_accuracy": "Tables",
    "mismatched": "Pairs, mismatched",
    "near_miss": "Pairs, near miss",
    "pair_accuracy": "Pairs, their protocol",
    "reported_accuracy": "As cited",
}
_HYPHENATION = {
    "word_accuracy": "Words",
    "position_accuracy": "Positions",
    "boundary_f1": "Boundary F1",
    "reported_accuracy": "As cited",
}
_CAVEATS = {
    "pair_accuracy": "Şulea et al. judge given pairs and generate no forms. They do not say how their bad pairs were "
    "made, so our two kinds are a reconstruction; our splits differ too, and our nouns come from another lexicon.",
    "position_accuracy": "Şulea et al. do not say what their figure counts; it is most likely positions.",
    "reported_accuracy": "A figure under 'As cited' has a measure and a test set of its own.",
}


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [all(_NUMBER.fullmatch(row[at]) for row in self.rows) for at in range(len(self.columns))]


def _compact(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], *notes: str) -> Iterator[Table]:
    """The table without its empty columns, if it has any rows."""
    used = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    if rows:
        note = " ".join(filter(None, notes))
        yield Table(title, [columns[at] for at in used], [[row[at] for at in used] for row in rows], note)


def _shown(value: Score | None) -> str:
    if value is None:
        return ""
    return f"{value.mean:.2f}" + ("" if value.spread is None else f" ± {value.spread:.2f}")


def _gap(value: float, record: float | None) -> str:
    return "" if record is None else f"{round(value - record, 2) + 0.0:+.2f}"  # adding 0.0 turns -0.0 into 0.0


def _sources(figures: Iterable[Figure]) -> str:
    sources = sorted({figure.source for figure in figures})
    return f"Sources: {'; '.join(sources)}." if sources else ""


def averages(board: Board) -> Iterator[Table]:
    """A ranking for each set of languages that someone has run."""
    rows: list[list[str]] = []
    for tasks in board.coverages():
        standings = board.standings(tasks)
        best = max((row.score.mean for row in standings if row.origin != OURS), default=None)
        if tasks == board.whole:
            over = f"all {len(tasks)}"
        elif len(tasks) <= 3:
            over = ", ".join(sorted(map(language_of, tasks)))
        else:
            owner = next(contender for contender, runs in board.runs.items() if runs.keys() == tasks)
            over = f"the {len(tasks)} run by {owner}"
        for system, origin, value in standings:
            rows.append([over, system, origin, _shown(value), _gap(value.mean, best) if origin == OURS else ""])
    cited = (f for f in board.figures if f.task == board.pattern)
    yield from _compact(
        board.title,
        ["Languages", "System", "Origin", "Accuracy", "Gap"],
        rows,
        "Items of all languages are pooled." if find_rules(board.rules).pooled else "",
        "Only rows over the same languages compare." if len({row[0] for row in rows}) > 1 else "",
        _sources(cited),
    )


def by_language(board: Board) -> Iterator[Table]:
    """Each language's record beside our runs, and then what else was published for those languages."""
    rows = []
    for task in board.tasks:
        record = board.records.get(task)
        row = [language_of(task), *([f"{record.value:.2f}", record.system] if record else ["", ""])]
        for runs in board.runs.values():
            value = accuracy(runs[task]) if task in runs else None
            row += [_shown(value), _gap(value.mean, record.value) if value and record else ""]
        rows.append(row)
    columns = ["Language", "Record", "Held by", *(name for who in board.runs for name in (who, f"Gap, {who}"))]
    records = [board.records[task] for task in board.tasks if task in board.records]
    yield from _compact(f"{board.title}, by language", columns, rows, _sources(records))
    tasks = set(board.tasks)
    others = [
        [language_of(f.task), f.system, f.origin, f"{f.value:.2f}", f.source]
        for f in board.figures
        if f.task in tasks and f is not board.records.get(f.task)
    ]
    yield from _compact(f"{board.title}, other systems", ["Language", "System", "Origin", "Accuracy", "Source"], others)


def furthest_behind(standings: Standings, count: int = 10) -> Iterator[Table]:
    """The languages in which the leader is furthest below a record, each with its worst task."""
    leader, worst = standings.leader, {}
    found = [
        (accuracy(seeds).mean - board.records[task].value, task, seeds, board.records[task])
        for board in standings.boards
        if board.track == STANDARD
        for task, seeds in board.runs.get(leader, {}).items()
        if task in board.records
    ]
    for gap, task, seeds, record in sorted(found, key=lambda row: row[:2]):
        if round(gap, 2) < 0 and language_of(task) not in worst:
            figures = [_shown(accuracy(seeds)), f"{record.value:.2f}", _gap(gap, 0), record.system]
            causes = [f"{seeds[0].items:,}", _shown(score(seeds, "unseen_tags")), _shown(score(seeds, "levenshtein"))]
            worst[language_of(task)] = [task, *figures, *causes]
    yield from _compact(
        f"Where {leader} is furthest behind the record",
        ["Task", "Accuracy", "Record", "Gap", "Held by", "Test items", "Unseen bundles, %", "Mean edit distance"],
        list(worst.values())[:count],
        f"Of {len(found):,} tasks with a record, it is behind on {sum(round(row[0], 2) < 0 for row in found):,}.",
        "A language is listed once, with its worst task.",
    )


def single_tasks(standings: Standings) -> Iterator[Table]:
    """Tasks outside the editions, each system's row beside the published ones."""
    for title, metrics in (("Inflection tasks", _INFLECTION), ("Hyphenation tasks", _HYPHENATION)):
        rows, tested = [], set()
        for seeds in standings.singles:
            first = seeds[0]
            if (first.word_accuracy is None) != (metrics is _INFLECTION):
                continue
            cells = {metric: _shown(score(seeds, metric)) for metric in metrics if hasattr(first, metric)}
            if first.sampled_tables:
                cells["table_accuracy"] += " (sampled)"
            terms = [first.track] * (first.track != STANDARD) + [f"{first.split} set"] * (first.split != "test")
            rows.append([first.task, first.contender, ", ".join([OURS, *terms]), *(cells.get(m, "") for m in metrics)])
            tested.add(first.task)
        figures = [figure for figure in standings.figures if figure.task in tested and figure.metric in metrics]
        theirs: defaultdict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
        for figure in figures:
            theirs[figure.task, figure.system, figure.origin][figure.metric] = f"{figure.value:g}"
        rows += [[*key, *(cells.get(metric, "") for metric in metrics)] for key, cells in theirs.items()]
        sampled = any(cell.endswith("(sampled)") for row in rows for cell in row[3:])
        yield from _compact(
            title,
            ["Task", "System", "Origin", *metrics.values()],
            sorted(rows, key=lambda row: row[0]),
            "Sampled: the test set holds only some cells of each table." if sampled else "",
            *(text for metric, text in _CAVEATS.items() if any(figure.metric == metric for figure in figures)),
            _sources(figure for figure in figures if not figure.source.startswith("cited by")),
        )


def set_aside(standings: Standings) -> Iterator[Table]:
    yield from _compact(
        "Not ranked",
        ["Task", "System", "Seed", "Signature"],
        [[entry.task, entry.contender, str(entry.seed), entry.signature] for entry in standings.set_aside],
        "The latest run of each of these tasks has another signature: its gold, rules or scorer differ.",
        "Run these again to rank them.",
    )


def summary(standings: Standings) -> list[Table]:
    """Everything but the tables by language."""
    boards = (table for board in standings.boards for table in averages(board))
    return [*boards, *single_tasks(standings), *furthest_behind(standings), *set_aside(standings)]


def languages(standings: Standings) -> list[Table]:
    return [table for board in standings.boards for table in by_language(board)]


def flat(standings: Standings) -> Table:
    """One row for each task, system and measure, for a spreadsheet or a data frame."""
    metrics = ["levenshtein", *_INFLECTION, *_HYPHENATION]
    cells = [seeds for board in standings.boards for runs in board.runs.values() for seeds in runs.values()]
    records = {(task, b.track, b.split): f.value for b in standings.boards for task, f in b.records.items()}
    rows = []
    for seeds in [*cells, *standings.singles]:
        first = seeds[0]
        for metric in metrics:
            if hasattr(first, metric) and (value := score(seeds, metric)):
                record = records.get((first.task, first.track, first.split)) if metric == "form_accuracy" else None
                spread = "" if value.spread is None else f"{value.spread:.3f}"
                numbers = [f"{value.mean:.3f}", spread, str(len(seeds)), _gap(value.mean, record)]
                rows.append([first.task, first.contender, OURS, first.track, first.split, metric, *numbers])
                rows[-1].append(first.signature)
    tasks = {row[0] for row in rows} | {board.pattern for board in standings.boards}
    for f in standings.figures:
        if f.task in tasks:
            rows.append([f.task, f.system, f.origin, f.track, "test", f.metric, f"{f.value:g}", "", "", "", f.source])
    columns = ["task", "system", "origin", "track", "split", "metric", "mean", "spread", "seeds", "gap", "source"]
    return Table("", columns, sorted(rows, key=lambda row: row[0]))
