"""`reinflect leaderboard`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import Force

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
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="With --merge: drop stored rows with a new run's task, settings and seed, not keep both."
        ),
    ] = False,
    force: Force = False,
) -> None:
    """Rank runs beside the published systems and analyse them, in Markdown, CSV, LaTeX and HTML."""
    from reinflect.reports import report

    board = report.leaderboard(runs, out, merge=merge, replace=replace, force=force)
    print(board, end="")
    if board.folder:
        log.info(f"Wrote {board.folder / 'leaderboard.html'}, and beside it the same in Markdown, CSV and LaTeX.")
