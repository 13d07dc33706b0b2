"""Plots of accuracy by training size, by language, and by source and target."""

import io
import math
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reinflect.reports.curves import Curve
from reinflect.reports.entries import language_of
from reinflect.reports.standings import OURS, RECORDS, UNDOUBTED_RECORDS, Board, Standing, accuracy, average
from reinflect.reports.transfer import NO_HELP, Matrix

MAX_PANELS, MAX_SYSTEMS = 12, 12
"""The most panels and systems in one picture. The tables have them all."""
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "reinflect",  # the same results give the same file
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#332288",
    "#999933",
    "#882255",
    "#44aa99",
    "#ddcc77",
    "#000000",
)
_MARKERS = "os^Dv"
_THEIRS = "#8c8c8c"
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_LEGEND_LINE = 0.2  # inches


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        yield


def saved(figure: Figure, kind: str = "svg") -> bytes:
    content = io.BytesIO()
    with _styled():
        figure.savefig(content, format=kind, metadata=_UNDATED[kind])
    figure.set_layout_engine("none")  # another format keeps this layout
    return content.getvalue()


def _colours(names: Iterable[str], leader: str) -> dict[str, str]:
    """A colour for each system that is drawn: the leader, and then those that are named first."""
    drawn = sorted(dict.fromkeys(names), key=lambda name: name != leader)[:MAX_SYSTEMS]
    return dict(zip(sorted(drawn, key=lambda name: (name != leader, name)), cycle(_COLOURS)))


def _best_first(board: Board) -> list[str]:
    return sorted(board.runs, key=lambda name: (-len(board.runs[name]), -average(board.runs[name]).mean))


def _legend(figure: Figure, entries: dict[str, Any], place: Any = "outside lower center") -> float:
    """Add a legend below the plots and make room for it. Returns its height in inches."""
    width, height = figure.get_size_inches()
    columns = max(int(width / (0.7 + 0.07 * max(map(len, entries), default=0))), 1)
    added = _LEGEND_LINE * math.ceil(len(entries) / columns)
    figure.set_size_inches(width, height + added)
    figure.legend(entries.values(), entries.keys(), loc=place, ncols=columns)
    return added


def _compared(board: Board, leader: str, drawn: Container[str]) -> tuple[int, dict[str, Standing]]:
    """How many languages the leader has run, and over those our systems and the best of the others; worst first."""
    tasks = board.widest(leader)
    rows: dict[str, Standing] = {}
    for row in board.standings(tasks):
        if (row.origin == OURS and row.system in drawn) or row.system == RECORDS:
            rows[row.system] = row
        elif row.origin != OURS and row.system != UNDOUBTED_RECORDS:
            rows.setdefault("best published system", row)
    return len(tasks), dict(reversed(rows.items()))


@_styled()
def by_size(boards: Sequence[Board], leader: str) -> Figure:
    """A group of bars for each size of one edition. The bars of a group cover the same languages."""
    colours = _colours((contender for board in boards for contender in _best_first(board)), leader)
    groups = [_compared(board, leader, colours) for board in boards]
    width = 0.8 / max(3, *(len(rows) for _, rows in groups))
    figure = Figure(figsize=(6.5, 3.2), layout="constrained")
    axes, legend, labels = figure.subplots(), {}, []
    for at, (board, (count, rows)) in enumerate(zip(boards, groups, strict=True)):
        size = f"{board.size} {board.train_size or ''}".strip()
        labels.append(f"{size}\n{count} {'language' if count == 1 else 'languages'}".strip())
        for place, (name, row) in enumerate(rows.items()):
            colour = colours[name] if row.origin == OURS else _THEIRS
            x = at + (place - (len(rows) - 1) / 2) * width
            bar = axes.bar(x, row.score.mean, width * 0.92, color=colour, alpha=0.5 if name == RECORDS else 1)
            if width / len(boards) > 0.04:  # or the numbers would overlap
                axes.bar_label(bar, fmt="%.1f", padding=2, fontsize=8)
            legend[name] = bar[0]
    axes.set_xticks(range(len(boards)), labels)
    axes.set(
        xlim=(-0.55, len(boards) - 0.45),
        ylim=(0, 106),
        ylabel="Form accuracy, %",
        title=", ".join([boards[0].edition, *boards[0].terms]),
    )
    _legend(figure, legend)
    return figure


@_styled()
def by_language(board: Board, leader: str) -> Figure:
    """A dot for each run and a dash for each record, the easiest language first."""

    def height(task: str) -> float:
        scores = (accuracy(runs[task]).mean for runs in board.runs.values() if task in runs)
        return board.records[task].value if task in board.records else max(scores)

    places = {task: at for at, task in enumerate(sorted(board.tasks, key=height, reverse=True))}
    figure = Figure(figsize=(max(5, 1 + 0.115 * len(places)), 4))
    axes, legend = figure.subplots(), {}
    if records := {places[task]: board.records[task].value for task in places if task in board.records}:
        (legend["record"],) = axes.plot(list(records), list(records.values()), "_", color="black")
    for (contender, colour), marker in zip(_colours(_best_first(board), leader).items(), cycle(_MARKERS)):
        points = {places[task]: accuracy(seeds).mean for task, seeds in board.runs[contender].items()}
        (legend[contender],) = axes.plot(list(points), list(points.values()), marker, color=colour, markersize=3.5)
    # Plain texts and fixed margins, since a hundred ticks in a constrained layout take seconds.
    for task, at in places.items():
        axes.text(at, -4, language_of(task), rotation=90, fontsize=7, ha="center", va="top")
    axes.set(xlim=(-1, len(places)), xticks=[], ylim=(-2, 102), ylabel="Form accuracy, %", title=board.title)
    below = _legend(figure, legend, "lower center") + 0.3 + 0.055 * min(max(len(language_of(t)) for t in places), 35)
    width, tall = figure.get_size_inches()
    figure.subplots_adjust(left=0.6 / width, right=1 - 0.1 / width, top=1 - 0.3 / tall, bottom=below / tall)
    return figure


def _panels(count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, number) for number in range(1, count + 1)]


@_styled()
def learning_curves(curves: Sequence[Curve], leader: str) -> Figure:
    """A panel for each curve. A band is one standard deviation over seeds."""
    curves = curves[:MAX_PANELS]
    colours = _colours((name for curve in curves for name in curve.ours), leader)
    markers = dict(zip(colours, cycle(_MARKERS)))
    figure, panels = _panels(len(curves), 4 if len(curves) > 1 else 5, 3)
    legend = {}
    for axes, curve in zip(panels, curves, strict=True):
        for name, line in ((name, curve.ours[name]) for name in colours if name in curve.ours):
            sizes = [curve.sizes[place] for place in line]
            means, spreads = np.array([(value.mean, value.spread or 0) for value in line.values()]).T
            (legend[name],) = axes.plot(sizes, means, marker=markers[name], markersize=4, color=colours[name])
            if spreads.any():
                axes.fill_between(sizes, means - spreads, means + spreads, color=colours[name], alpha=0.15, lw=0)
        if curve.theirs:
            best = np.max([[value.mean for value in line.values()] for line in curve.theirs.values()], axis=0)
            (legend["published record"],) = axes.plot(curve.sizes, best, "--", color=_THEIRS)
        if curve.sizes[-1] >= 8 * curve.sizes[0] and len(set(np.diff(curve.sizes))) > 1:
            axes.set_xscale("log")
            axes.minorticks_off()
        ticks = curve.sizes[:: math.ceil(len(curve.sizes) / 7)]
        axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
        axes.set(xlabel="Training rows", ylabel=f"{curve.split.capitalize()} accuracy, %", title=curve.title)
    _legend(figure, legend)
    return figure


@_styled()
def heat_maps(matrices: Sequence[Matrix]) -> Figure:
    """Each cell has its accuracy. Its colour is that too, or the gain over no help where every target has that run."""
    matrices = matrices[:MAX_PANELS]
    columns, rows = max(len(matrix.targets) for matrix in matrices), max(len(matrix.sources) for matrix in matrices)
    figure, panels = _panels(len(matrices), max(2.6 + 0.4 * columns, 4), max(1.6 + 0.3 * rows, 2.6))
    for axes, matrix in zip(panels, matrices, strict=True):
        sources, targets = matrix.sources, matrix.targets
        accuracies = np.full((len(sources), len(targets)), np.nan)
        for (source, target), value in matrix.cells.items():
            accuracies[sources.index(source), targets.index(target)] = value.mean
        if sources[0] == NO_HELP and not np.isnan(accuracies[0]).any():
            gains = accuracies - accuracies[0]
            reach = max(np.nanmax(np.abs(gains)), 1)
            mesh, label = axes.pcolormesh(gains, cmap="RdBu", vmin=-reach, vmax=reach), "Gain over no help, points"
        else:
            mesh, label = axes.pcolormesh(accuracies, cmap="Blues", vmin=0, vmax=100), "Accuracy, %"
        brightness = mesh.to_rgba(np.ma.asarray(mesh.get_array()))[..., :3].mean(axis=-1)
        for row, column in np.argwhere(~np.isnan(accuracies)):
            ink, text = "white" if brightness[row, column] < 0.55 else "black", f"{accuracies[row, column]:.1f}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, size=8, in_layout=False)
        axes.set_xticks(np.arange(len(targets)) + 0.5, targets, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(np.arange(len(sources)) + 0.5, sources)
        axes.set(xlabel="Target", ylabel="Source", title=matrix.title, ylim=(len(sources), 0))
        figure.colorbar(mesh, ax=axes, label=label)
    return figure
