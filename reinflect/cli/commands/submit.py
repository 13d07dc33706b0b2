"""`reinflect submit`."""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.scores import counted


def submit(
    edition: Annotated[
        str, typer.Argument(metavar="EDITION", help="Such as conll2018, a glob of its tasks, or a TOML file.")
    ],
    runs: Annotated[Path, typer.Argument(metavar="RUNS", help="The folder that `run` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="ARCHIVE", help="A .tar.gz, .tgz or .zip file.")],
    system: Annotated[str | None, typer.Option(metavar="NAME", help="Whose runs, if there are several.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Which seed, if there are several.")] = None,
    outside_data: Annotated[
        bool, typer.Option("--outside-data", help="Enter the outside-data track, which runs with --also must.")
    ] = False,
) -> None:
    """Check runs against the covered test files, and pack them with the edition's names and columns."""
    from reinflect.experiments import submission

    packed = submission.submit(edition, runs, output, system=system, seed=seed, outside_data=outside_data)
    print(f"Wrote {output}: {counted(len(packed.files), 'file')}, {counted(packed.rows, 'row')}, {packed.track} track.")
