"""From a folder of runs to the files of a leaderboard."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reinflect.core.errors import ReinflectError
from reinflect.core.files import write_text
from reinflect.experiments.results import find_results, read_result
from reinflect.reports import formats, page, plots, tables
from reinflect.reports.entries import Entry, entry_of, latest, published, read_store, write_store
from reinflect.reports.standings import Standings, rank

log = logging.getLogger(__name__)

LEGEND = (
    "Accuracies are percentages, on the test set and the standard track unless a table says otherwise. "
    "After ± comes the standard deviation over seeds. A gap is our figure less the best published one over the same "
    "languages. A row's origin is our run, published, rescored from published predictions, or a rerun of its authors' "
    "script."
)


def read_runs(folder: Path, inspect: bool) -> tuple[list[Entry], list[dict[str, Any]]]:
    """The rows of a folder's runs, and if wanted what the page shows inside each."""
    entries, inspections = [], []
    for path in find_results(folder):
        result = read_result(path)
        try:
            if entry := entry_of(result):
                entries.append(entry)
                inspections += [page.inspection(entry, result, path.parent)] if inspect else []
            else:
                log.warning(f"{path.parent} is left out: its task has neither dev nor test gold.")
        except ReinflectError:
            raise
        except (KeyError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
            reason = f"it has no usable {error}" if isinstance(error, KeyError) else error
            raise ReinflectError(f"{path} is damaged: {reason}. Run its task again.") from error
    if not entries:
        raise ReinflectError(f"{folder} holds no scored run. `reinflect run` makes some.")
    return entries, inspections


def standings_of(entries: Sequence[Entry]) -> Standings:
    standings = rank(latest(entries), published())
    if aside := standings.set_aside:
        log.warning(
            f"{len(aside):,} of the runs, such as {aside[0].system} on {aside[0].task}, are not ranked: their "
            "signature differs from that of their task's latest run. Run them again."
        )
    return standings


def texts(standings: Standings) -> dict[str, str]:
    """The Markdown, CSV and LaTeX files, by name."""
    summary, languages = tables.summary(standings), tables.languages(standings)
    return {
        "leaderboard.md": f"# Leaderboard\n\n{LEGEND}\n\n{formats.markdown(summary)}",
        "leaderboard-languages.md": f"# Leaderboard by language\n\n{LEGEND}\n\n{formats.markdown(languages)}",
        "leaderboard.csv": formats.comma_separated(tables.flat(standings)),
        "leaderboard.tex": formats.latex([*summary, *languages]),
    }


def render(standings: Standings, folder: Path, inspections: Sequence[dict[str, Any]] = ()) -> None:
    """Write every format. Nothing is written until all of them are ready."""
    files = texts(standings) | {"leaderboard.html": page.page(standings, LEGEND, inspections)}
    if editions := page.editions(standings):
        leader = standings.leader
        largest = max(editions, key=lambda boards: sum(len(board.runs.get(leader, ())) for board in boards))
        files["leaderboard.svg"] = plots.by_size(largest, leader)
    for name, text in files.items():
        write_text(folder / name, text)


def merge(runs: Path | None, folder: Path) -> Standings:
    """Add the scores of some runs to those stored in a folder, and render them there without any test item."""
    entries = latest([*read_store(folder), *(read_runs(runs, inspect=False)[0] if runs else [])])
    if not entries:
        raise ReinflectError(f"{folder} holds no stored results yet; name a folder of runs to add to it.")
    standings = standings_of(entries)
    write_store(folder, entries)
    render(standings, folder)
    return standings
