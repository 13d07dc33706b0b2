"""`reinflect tasks`."""

import logging
import shlex
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import Encoding
from reinflect.cli.scores import counted
from reinflect.core.columns import aligned
from reinflect.core.rows import Row

log = logging.getLogger(__name__)

tasks = typer.Typer(no_args_is_help=True, help="List, inspect and export tasks, or make one from your own data.")

TaskName = Annotated[
    str, typer.Argument(metavar="TASK", help="A name such as conll2018/romanian/high, or a TOML file.")
]


@tasks.command("list")
def list_tasks(
    patterns: Annotated[
        list[str] | None, typer.Argument(metavar="[PATTERN]...", help="Such as conll2018 or '*/ron/*'. Default: all.")
    ] = None,
    editions: Annotated[bool, typer.Option("--editions", help="Print a line an edition instead.")] = False,
) -> None:
    """List tasks, one a line. Nothing is downloaded."""
    from reinflect.catalog.tasks import find_tasks

    found = find_tasks(patterns or ["*"])
    if editions:
        groups = [list(group) for _, group in groupby(found, lambda task: task.edition)]
        rows = [[group[0].edition, counted(len(group), "task"), f"such as {group[0].name}"] for group in groups]
    else:
        rows = [[task.name, task.language, task.kind] for task in found]
    print(aligned(rows, left=3))
    if not patterns:
        log.info("Any UniMorph language is a task too: unimorph/CODE. `reinflect tasks show TASK` describes a task.")


@tasks.command()
def show(
    name: TaskName,
    counts: Annotated[
        bool, typer.Option("--counts", help="Also load the data, downloading it if need be, and count it.")
    ] = False,
) -> None:
    """Show a task's source, credit and licence."""
    from reinflect.catalog.tasks import find_task

    task = find_task(name)
    facts = [
        ["Task", task.name],
        ["About", task.description],
        ["Kind", task.kind],
        ["Language", task.language],
        ["Credit", task.credit],
        ["Licence", task.licence],
        ["Rules", task.rules or "default"],
        ["Submission", task.submission],
    ]
    facts += [["Source", str(file)] for file in task.sources]
    print(aligned([fact for fact in facts if fact[1]], left=2), flush=True)
    if counts:
        data = task.load()
        print(f"\n{_counts(data.parts)}\n\nData hash {data.hash}")
        if not data.has_gold:
            print("The test set has no answers, so only dev is scored.")


@tasks.command()
def export(name: TaskName, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")]) -> None:
    """Write a task's train.tsv, dev.tsv and test.tsv, and its given forms or transfer language if it has them."""
    from reinflect.catalog.folders import export_task
    from reinflect.catalog.tasks import find_task

    parts = export_task(find_task(name), folder)
    print(_counts({str(folder / f"{part}.tsv"): rows for part, rows in parts.items()}))


@tasks.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Rows or tables, as TSV, CSV or a workbook.")],
    folder: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Where to write. It names the task.")],
    language: Annotated[str, typer.Option(metavar="CODE", help="The language's ISO 639-3 code.")] = "",
    hyphenation: Annotated[bool, typer.Option("--hyphenation", help="The file lists hy-phen-at-ed words.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides which lemmas go where.")] = 1,
    encoding: Encoding = "utf-8",
) -> None:
    """Make a task from your own data: 70% of the lemmas to train, 10% to dev and 20% to test."""
    from reinflect.catalog.definitions import FILE_NAME
    from reinflect.catalog.folders import new_task

    parts = new_task(
        file,
        folder,
        kind="hyphenation" if hyphenation else "inflection",
        language=language,
        seed=seed,
        encoding=encoding,
    )
    print(_counts(parts))
    print(f"\nRun it with: reinflect run {shlex.quote(str(folder / FILE_NAME))}")


def _counts(parts: Mapping[str, Sequence[Row]]) -> str:
    """A line a part. A slot with several forms is one item and several rows."""
    from reinflect.core.tables import by_item, by_lemma

    table = [["", "lemmas", "items", "rows"]]
    for name, rows in parts.items():
        sizes = len(by_lemma(rows)), len(by_item(rows)), len(rows)
        table.append([name, *(f"{size:,}" for size in sizes)])
    return aligned(table, left=1)
