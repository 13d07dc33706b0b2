"""`reinflect run`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import EffortOption, LemmaColumn, Settings, pairs, progress_bars
from reinflect.cli.model_options import coded
from reinflect.cli.scores import counted
from reinflect.core.errors import ReinflectError

log = logging.getLogger(__name__)


def run(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TASK]...", help="Names, globs or TOML files. Without any, the starter tasks."),
    ] = None,
    system: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Such as affix, PATH.py:CLASS, MODULE:CLASS or PROGRAM.toml. Repeatable. Default: transducer.",
        ),
    ] = None,
    effort: EffortOption = "standard",
    seed: Annotated[list[int] | None, typer.Option(metavar="N", help="Repeatable. Default: 1.")] = None,
    settings: Settings = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Try each value of a setting, and choose on dev. Repeatable."),
    ] = None,
    train_size: Annotated[
        list[str] | None, typer.Option(metavar="N,N", help="Train on nested samples of so many rows.")
    ] = None,
    name: Annotated[str, typer.Option(metavar="LABEL", help="What to call these runs in folders and tables.")] = "",
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many runs at a time. Default: 1 a core; more on accelerators."),
    ] = None,
    slurm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Queue the runs on Slurm, with this TOML file's parameters.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="[CODE=]FILE", help="Outside training data, which changes the track. Repeatable."),
    ] = None,
    related: Annotated[
        bool, typer.Option("--related", help="Let related languages of the catalogue help, which changes the track.")
    ] = False,
    words: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A word list, which changes the track. {language} is each task's code."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the --also and --words files.")] = "utf-8",
    lemma_column: LemmaColumn = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of runs.")] = Path("runs"),
    force: Annotated[bool, typer.Option("--force", help="Train again, even where the result is current.")] = False,
) -> None:
    """Train, predict and score tasks. Runs that are finished and still current are not done again."""
    from reinflect.cli.run_summary import summary
    from reinflect.experiments.outcomes import carry_out
    from reinflect.experiments.outside import Outside
    from reinflect.experiments.planning import plan

    runs = plan(
        tasks or (),
        out,
        systems=system or (),
        seeds=seed or (),
        effort=effort,
        settings=pairs(settings, "--set"),
        grid={key: _split(values) for key, values in pairs(grid, "--grid", "KEY=A,B").items()},
        train_sizes=[size for sizes in train_size or () for size in _sizes(sizes)],
        also=[Outside.at(path, code, encoding, lemma_column) for code, path in map(coded, also or ())],
        related=related,
        words=words,
        encoding=encoding,
        name=name,
        force=force,
    )
    log.info(f"{counted(len(runs), 'run')} in {out}")
    with progress_bars() as progress:
        outcomes = carry_out(runs, jobs, slurm, progress)
    print(summary(outcomes, out))
    if failed := [outcome for outcome in outcomes if outcome.error]:
        raise typer.Exit(1 if all(outcome.crashed for outcome in failed) else 2)


def _split(values: str) -> list[str]:
    return [value.strip() for value in values.split(",")]


def _sizes(text: str) -> list[int]:
    sizes = _split(text)
    if not all(size.isdecimal() and not size.startswith("0") for size in sizes):  # `1,000` is a slip
        raise ReinflectError(f"--train-size takes numbers of rows, such as 50,100,1000, not {text!r}.")
    return [int(size) for size in sizes]
