"""`reinflect leaderboard`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled

log = logging.getLogger(__name__)


def leaderboard(
    runs: Annotated[
        Path | None,
        typer.Argument(help="A folder of runs. Without it: ./runs, or if there is none the project's own results."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Where to write. By default RUNS/leaderboard.")
    ] = None,
    merge: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Add the scores of RUNS to DIR/results.tsv, and write the tables of all of them in DIR. "
            "They hold no test item, so they can be published.",
        ),
    ] = None,
) -> None:
    """Rank runs beside the published systems, in Markdown, CSV, LaTeX and HTML."""
    from reinflect.reports import entries, formats, report, tables

    if merge and out:
        raise ReinflectError("--merge writes into its own folder; leave out --out.")
    if merge:
        standings, out = report.merge(runs, merge), merge
    else:
        if runs or Path("runs").is_dir():
            runs = runs or Path("runs")
            out = out or runs / "leaderboard"
            found, inspections = report.read_runs(runs, inspect=True)
        else:
            log.info("There is no ./runs, so these are the project's own results.")
            found, inspections = entries.read_store(bundled("leaderboards")), []
        if out and (out / entries.STORE).exists():
            raise ReinflectError(f"{out} holds stored results, whose tables this would replace. Use --merge {out}.")
        standings = report.standings_of(found)
        if out:
            report.render(standings, out, inspections)
    print(formats.markdown(tables.summary(standings)), end="")
    if out:
        log.info(f"Wrote {out / 'leaderboard.html'}, and beside it the same in Markdown, CSV and LaTeX.")
