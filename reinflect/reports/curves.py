"""Learning curves: accuracy by the number of training rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from reinflect.reports.contenders import Named, Runs, with_setting
from reinflect.reports.entries import language_of
from reinflect.reports.formats import TextTable, compact
from reinflect.reports.standings import RECORDS, Board, Mean, Standings, average, boards_of, dev_average
from reinflect.reports.tables import shown

_ONE_BY_ONE = 3  # up to so many languages get a curve each, and more get one curve of their average

Line = dict[int, Mean]
"""A system's accuracy at each place in a curve's list of sizes."""


class Curve(NamedTuple):
    title: str
    split: str
    sizes: list[int]  # training rows, ascending
    ours: dict[str, Line]
    theirs: dict[str, Line]


def learning_curves(standings: Standings) -> list[Curve]:
    """Curves of test accuracy, and for the settings of grids curves of dev accuracy."""
    settings = [
        Named(with_setting(grid.contender, entry), entry)
        for grid in standings.grids
        for runs in grid.settings.values()
        for seeds in runs.values()
        for entry in seeds
    ]
    tried, ranked = _series(boards_of(settings)), _series([*standings.boards, *standings.singles])
    return [
        *(curve for title, boards in tried for curve in _curves(f"{title}, grid on dev", boards, on_dev=True)),
        *(curve for title, boards in ranked for curve in _curves(title, boards, on_dev=False)),
    ]


def _series(boards: Iterable[Board]) -> list[tuple[str, list[Board]]]:
    """Boards that differ only in their rows: an edition's own sizes, and the samples of one size."""
    series = defaultdict(list)
    for board in boards:
        series[board.edition, board.size, *board.terms].append(board)
        if board.size and not board.train_size:
            series[board.edition, "", *board.terms].append(board)
    return [(", ".join(filter(None, key)), members) for key, members in series.items() if len(members) > 1]


def _curves(title: str, boards: Sequence[Board], on_dev: bool) -> Iterator[Curve]:
    tasks = [{language_of(task): task for task in board.tasks} for board in boards]
    sizes = Counter(language for names in tasks for language in names)
    languages = sorted(language for language, count in sizes.items() if count > 1)
    shared = [language for language in languages if sizes[language] == len(boards)]
    if len(languages) > _ONE_BY_ONE and len(shared) > 1:
        choices = {f"{title}, mean of {len(shared)} languages": shared}
    else:
        choices = {title if boards[0].single else f"{title}, {language}": [language] for language in languages}
    for name, chosen in choices.items():
        points = [
            (board, [names[language] for language in chosen])
            for board, names in zip(boards, tasks, strict=True)
            if all(language in names for language in chosen)
        ]
        points = sorted((point for point in points if _rows(*point)), key=lambda point: _rows(*point))
        if len(points) > 1:
            yield _curve(name, points, on_dev)


def _rows(board: Board, tasks: Sequence[str]) -> int:
    """The mean number of training rows, or 0 if it is not known, as for rows of format 1."""
    counts = [max(runs[task][0].train_rows for runs in board.runs.values() if task in runs) for task in tasks]
    if all(counts):
        return round(fmean(counts))
    return board.train_size or (int(board.size) if board.size.isdecimal() else 0)


def _curve(title: str, points: Sequence[tuple[Board, list[str]]], on_dev: bool) -> Curve:
    measure: Callable[[Runs], Mean | None] = dev_average if on_dev else average
    ours: defaultdict[str, Line] = defaultdict(dict)
    theirs: defaultdict[str, Line] = defaultdict(dict)
    for place, (board, tasks) in enumerate(points):
        for contender, runs in board.entrants(tasks).items():
            if value := measure(runs):
                ours[contender][place] = value
        for record in board.record_means(tasks)[:1]:
            theirs[RECORDS if len(tasks) > 1 else "record"][place] = record.score
        for figure in board.figures:
            if [figure.task] == tasks and figure.origin != "rerun":
                theirs[figure.system][place] = Mean(figure.value)
    complete = {name: line for name, line in theirs.items() if len(line) == len(points)}
    return Curve(title, "dev" if on_dev else points[0][0].split, [_rows(*point) for point in points], ours, complete)


def curve_table(curve: Curve) -> Iterator[TextTable]:
    lines: Mapping[str, Line] = curve.ours | curve.theirs
    rows = [[f"{size:,}", *(shown(line.get(at)) for line in lines.values())] for at, size in enumerate(curve.sizes)]
    whole = [line if len(line) == len(curve.sizes) else {} for line in lines.values()]
    rows.append(["Mean", *(f"{fmean(value.mean for value in line.values()):.2f}" if line else "" for line in whole)])
    note = f"Accuracy on the {curve.split} set." + (f" Published: {', '.join(curve.theirs)}." if curve.theirs else "")
    yield from compact(f"Learning curve: {curve.title}", ["Training rows", *lines], rows, note)
