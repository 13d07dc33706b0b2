"""Options and displays that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from reinflect.core.errors import ReinflectError
from reinflect.system import Effort, Progress

Encoding = Annotated[str, typer.Option(help="The encoding of the text files read.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace files that reinflect did not write, or that have changed since.")
]
LemmaColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The header of a sheet's lemma column, or `none` if it has no citation forms."),
]
EffortOption = Annotated[Effort, typer.Option(help="How long to train: quick for a first look, best for a submission.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one setting of the recipe. Repeatable.")
]


def check_standard_input(files: list[str | None]) -> None:
    if files.count("-") > 1:
        raise ReinflectError("Standard input can be read only once.")


def pairs(values: list[str] | None, option: str, shape: str = "KEY=VALUE") -> dict[str, str]:
    """The values of a repeatable `KEY=VALUE` option."""
    found: dict[str, str] = {}
    for value in values or []:
        key, mark, text = value.rpartition("=")
        if not (key and mark):
            raise ReinflectError(f"{option} takes {shape}, not {value!r}.")
        key, text = key.strip(), text.strip()
        if found.setdefault(key, text) != text:
            raise ReinflectError(f"{option} gives {key} twice, as {found[key]!r} and as {text!r}. Give it once.")
    return found


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A callback that draws a bar a label on standard error, when that is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    bars: dict[str, progress.TaskID] = {}
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as display:

        def update(label: str, done: int, total: int) -> None:
            if label not in bars:
                bars[label] = display.add_task(label)
            display.update(bars[label], completed=done, total=total, visible=done < total)

        yield update
