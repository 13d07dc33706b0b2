"""`reinflect submit`."""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import Force, pairs
from reinflect.cli.scores import counted


def submit(
    edition: Annotated[
        str, typer.Argument(metavar="EDITION", help="Such as conll2018, a glob of its tasks, or a TOML file.")
    ],
    runs: Annotated[Path, typer.Argument(metavar="RUNS", help="The folder that `run` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="ARCHIVE", help="A .tar.gz, .tgz or .zip file.")],
    system: Annotated[str | None, typer.Option(metavar="NAME", help="Whose runs, if there are several.")] = None,
    name: Annotated[str | None, typer.Option(metavar="LABEL", help="Which name, if there are several.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Which seed, if there are several.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Which point of a grid. Default: the best on dev."),
    ] = None,
    train_size: Annotated[int | None, typer.Option(metavar="N", help="Which sample. Default: all rows.")] = None,
    outside_data: Annotated[
        bool, typer.Option("--outside-data", help="Enter the outside-data track, which runs with --also must.")
    ] = False,
    mixed: Annotated[bool, typer.Option("--mixed", help="Pack runs that differ in code, effort or settings.")] = False,
    force: Force = False,
) -> None:
    """Check runs against the covered test files, and pack them with the edition's names and columns."""
    from reinflect.experiments import submission
    from reinflect.experiments.selection import Selection

    wanted = Selection(system=system, name=name, seed=seed, train_size=train_size, settings=pairs(settings, "--set"))
    packed = submission.submit(edition, runs, output, wanted, outside_data=outside_data, mixed=mixed, force=force)
    print(f"Wrote {output}: {counted(len(packed.files), 'file')}, {counted(packed.rows, 'row')}, {packed.track} track.")
