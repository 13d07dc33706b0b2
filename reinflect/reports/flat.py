"""Every figure of a leaderboard as one flat row, for a spreadsheet or a data frame."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from reinflect.catalog.languages import find_language
from reinflect.reports import analysis, tables
from reinflect.reports.contenders import Seeds, with_setting
from reinflect.reports.entries import PublishedFigure
from reinflect.reports.standings import OURS, Board, Mean, Standings, average, dev_accuracy, dev_average, score

_MEASURES = ["levenshtein", *tables.INFLECTION, *tables.HYPHENATION, "dev_accuracy"]


class FlatRow(NamedTuple):
    task: str  # or a pattern such as `conll2018/*/low`, for an average
    system: str
    origin: str
    track: str
    split: str
    metric: str
    mean: float
    spread: float | None = None
    seeds: int | None = None
    gap: float | None = None
    source: str = ""  # our signature, or the publication
    group: str = ""  # the family or script of an average, or the languages that it covers
    train_size: int | None = None
    train_rows: int | None = None
    family: str = ""
    script: str = ""
    note: str = ""


def flat_rows(standings: Standings) -> list[FlatRow]:
    found: list[FlatRow] = []
    for board in (*standings.boards, *standings.singles):
        found += _of_tasks(board)
        found += _of_averages(board, standings.leader)
    for grid in standings.grids:
        for seeds in (seeds for runs in grid.settings.values() for seeds in runs.values()):
            if dev := score(seeds, dev_accuracy):
                found.append(_with(_blank(with_setting(grid.contender, seeds[0]), seeds), "dev_accuracy", dev))
    for contender, entry in standings.set_aside:
        if not entry.grid:
            blank = _blank(contender, [entry])._replace(note=f"seed {entry.seed}; not ranked")
            found.append(_with(blank, "unranked_accuracy", Mean(entry.accuracy)))
    tasks = {row.task for row in found}
    found += [_published(figure) for figure in standings.figures if figure.task in tasks]
    return sorted(found, key=attrgetter("task"))


def _blank(contender: str, seeds: Seeds) -> FlatRow:
    """What all the rows of one contender on one task share."""
    entry = seeds[0]
    language = find_language(entry.target)
    return FlatRow(
        *(entry.task, contender, OURS, entry.track, entry.split, "", 0.0),
        seeds=len(seeds),
        source=entry.signature,
        train_size=entry.train_size or None,
        train_rows=entry.train_rows or None,
        family=language.family if language else "",
        script=language.script if language else "",
    )


def _with(blank: FlatRow, metric: str, value: Mean) -> FlatRow:
    return blank._replace(metric=metric, mean=value.mean, spread=value.spread)


def _of_tasks(board: Board) -> Iterator[FlatRow]:
    for contender, runs in board.runs.items():
        for task, seeds in runs.items():
            blank = _blank(contender, seeds)
            for metric in _MEASURES:
                if value := score(seeds, attrgetter(metric)):
                    best = board.records.get(task) if metric == "form_accuracy" else None
                    yield _with(blank._replace(gap=value.mean - best.value) if best else blank, metric, value)
            for group, percentage in analysis.seen_accuracies({task: seeds}).items():
                yield _with(blank, f"{group}_accuracy", Mean(percentage))
            for kind, percentage in analysis.error_shares({task: seeds}).items():
                yield _with(blank, f"errors_{kind}", Mean(percentage))


def _of_averages(board: Board, leader: str) -> Iterator[FlatRow]:
    def row(system: str, metric: str, value: Mean, group: str, origin: str = OURS) -> FlatRow:
        terms = board.pattern, system, origin, board.track, board.split
        return FlatRow(*terms, metric, value.mean, value.spread, group=group, train_size=board.train_size or None)

    for tasks in board.coverages():
        group = "" if board.single else tables.coverage_name(board, tasks)
        for contender, difference in board.against_best(tasks).items():
            tested = row(contender, "p_value", Mean(difference["p_value_holm"]), group)
            yield tested._replace(note=f"against {difference['first']}")
        if board.single:
            continue
        for contender, runs in board.entrants(tasks).items():
            yield row(contender, "average_accuracy", average(runs), group)
            if dev := dev_average(runs):
                yield row(contender, "average_dev_accuracy", dev, group)
        for mean in board.record_means(tasks):
            yield row(mean.system, "average_accuracy", mean.score, group, mean.origin)
    for grouping in analysis.GROUPINGS:
        for group, tasks in analysis.language_groups(board, leader, grouping).items():
            for contender, runs in board.entrants(tasks).items():
                yield row(contender, f"{grouping}_accuracy", average(runs), group)


def _published(figure: PublishedFigure) -> FlatRow:
    terms = figure.task, figure.system, figure.origin, figure.track, "test", figure.metric
    return FlatRow(*terms, figure.value, source=figure.source, note=figure.doubt or figure.note)


def cells(row: FlatRow) -> tuple[object, ...]:
    """A row with its figures as the CSV file prints them."""
    digits = 6 if row.metric == "p_value" else 3
    mean = f"{row.mean:.{digits}f}" if row.origin == OURS else f"{row.mean:g}"
    spread = "" if row.spread is None else f"{row.spread:.3f}"
    return (
        *row[:6],
        mean,
        spread,
        row.seeds,
        "" if row.gap is None else tables.gap(row.gap, 0),
        *row[10:],
    )
