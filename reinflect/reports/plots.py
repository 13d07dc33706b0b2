"""Plots of accuracy by training size and by language, as SVG."""

import io
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from reinflect.reports.standings import OURS, RECORDS, Board, Standing, accuracy, language_of

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "reinflect",  # the same results give the same file
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_THEIRS = "#8c8c8c"


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _colours(boards: Sequence[Board], leader: str) -> dict[str, str]:
    names = {contender for board in boards for contender in board.runs}
    return dict(zip(sorted(names, key=lambda name: (name != leader, name)), cycle(_COLOURS)))


def _compared(board: Board, leader: str) -> tuple[int, list[Standing]]:
    """How many languages the leader has run, and over those our systems and the best of the others; worst first."""
    tasks = frozenset(board.runs.get(leader) or max(board.runs.values(), key=len))
    standings = board.standings(tasks)
    best = next((row for row in standings if row.origin != OURS), None)
    return len(tasks), [row for row in reversed(standings) if row.origin == OURS or row is best]


def by_size(boards: Sequence[Board], leader: str) -> str:
    """A group of bars for each size of one edition. The bars of a group cover the same languages."""
    colours, groups = _colours(boards, leader), [_compared(board, leader) for board in boards]
    width = 0.8 / max(len(rows) for _, rows in groups)
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(7, 3.4))
        axes, legend, labels = figure.subplots(), {}, []
        for at, (board, (count, rows)) in enumerate(zip(boards, groups, strict=True)):
            labels.append(f"{board.size}\n{count} language{'s' * (count > 1)}".strip())
            for place, row in enumerate(rows):
                ours, whole = row.origin == OURS, count == len(board.whole)
                x = at + (place - (len(rows) - 1) / 2) * width
                bar = axes.bar(x, row.score.mean, width * 0.92, color=colours[row.system] if ours else _THEIRS)
                axes.bar_label(bar, fmt="%.1f", padding=2)
                legend[row.system if ours else "best published system" if whole else RECORDS] = bar[0]
                if not ours:
                    bar[0].set_alpha(1 if whole else 0.5)
        axes.set_xticks(range(len(boards)), labels)
        axes.set(ylim=(0, 106), ylabel="Form accuracy, %", title=", ".join([boards[0].edition, *boards[0].terms]))
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=4)
        return _svg(figure)


def by_language(board: Board, leader: str) -> str:
    """A dot for each run and a dash for each record, the easiest language first."""

    def height(task: str) -> float:
        scores = (accuracy(runs[task]).mean for runs in board.runs.values() if task in runs)
        return board.records[task].value if task in board.records else max(scores)

    places = {task: at for at, task in enumerate(sorted(board.tasks, key=height, reverse=True))}
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(max(5, 1 + 0.115 * len(places)), 4))
        axes, legend = figure.subplots(), {}
        if records := {places[task]: board.records[task].value for task in places if task in board.records}:
            (legend["record"],) = axes.plot(list(records), list(records.values()), "_", color="black")
        for contender, colour in _colours([board], leader).items():
            points = {places[task]: accuracy(seeds).mean for task, seeds in board.runs[contender].items()}
            (legend[contender],) = axes.plot(list(points), list(points.values()), "o", color=colour, markersize=3.5)
        axes.set_xticks(range(len(places)), map(language_of, places), rotation=90, fontsize=7)
        axes.set(xlim=(-1, len(places)), ylim=(-2, 102), ylabel="Form accuracy, %", title=board.title)
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=4)
        return _svg(figure)
