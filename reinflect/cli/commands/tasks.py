"""`reinflect tasks`."""

import logging
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import Encoding, Force, LemmaColumn
from reinflect.cli.scores import counted
from reinflect.core.columns import aligned
from reinflect.core.rows import Row
from reinflect.core.splitting import SplitBy, overlap
from reinflect.core.tables import by_item, by_lemma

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
        log.info(
            "Any UniMorph language is a task too, unimorph/CODE, and so is transfer/SOURCE--TARGET/zero. "
            "`reinflect tasks show TASK` describes a task."
        )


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
        ["Language", _describe_language(task.language)],
        ["Helped by", ", ".join(task.transfer_languages)],
        ["Credit", task.credit],
        ["Licence", task.licence],
        ["Rules", task.rules or "default"],
        ["Submission", task.submission],
    ]
    facts += [["Source", str(file)] for file in task.sources]
    print(aligned([fact for fact in facts if fact[1]], left=2), flush=True)
    if counts:
        data = task.load()
        print(f"\n{_counts(data.parts)}")
        if task.kind == "inflection" and "train" in data.parts:
            print(f"\n{_overlaps(data.parts)}")
        print(f"\nData hash {data.hash}")
        if not data.has_gold:
            print("The test set has no answers, so only dev is scored.")


@tasks.command()
def export(
    name: TaskName, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")], force: Force = False
) -> None:
    """Write a task's train.tsv, dev.tsv and test.tsv, and its given forms or helping languages if it has them."""
    from reinflect.catalog.folders import export_task
    from reinflect.catalog.tasks import find_task

    parts = export_task(find_task(name), folder, force)
    print(_counts({str(folder / f"{part}.tsv"): rows for part, rows in parts.items()}))


@tasks.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Rows or tables, as TSV, CSV or a workbook.")],
    folder: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Where to write. It names the task.")],
    language: Annotated[str, typer.Option(metavar="CODE", help="The language's ISO 639-3 code.")] = "",
    hyphenation: Annotated[bool, typer.Option("--hyphenation", help="The file lists hy-phen-at-ed words.")] = False,
    split: Annotated[
        SplitBy, typer.Option(help="What stays on one side. With frequency, common rows tend to go to train.")
    ] = "lemma",
    shares: Annotated[str, typer.Option(metavar="TRAIN,DEV,TEST", help="The sizes of the parts.")] = "70,10,20",
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A counted word list or plain text, for rows without counts.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Decides what goes where.")] = 1,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Make a task from your own data, by splitting it into train, dev and test."""
    from reinflect.catalog.definitions import FILE_NAME
    from reinflect.catalog.folders import Split, new_task

    try:
        sizes = tuple(float(share.strip("% ")) for share in re.split("[,:/]", shares))
    except ValueError:
        sizes = ()
    parts = new_task(
        file,
        folder,
        Split(by=split, shares=sizes, seed=seed),
        kind="hyphenation" if hyphenation else "inflection",
        language=language,
        words=words,
        encoding=encoding,
        lemma_column=lemma_column,
        force=force,
    )
    print(_counts(parts))
    if not hyphenation:
        print(f"\n{_overlaps(parts)}")
    print(f"\nRun it with: reinflect run {shlex.quote(str(folder / FILE_NAME))}")


def _describe_language(code: str) -> str:
    from reinflect.catalog.languages import find_language

    if language := find_language(code):
        return f"{code} ({language.name}; {', '.join(language.lineage)}; {language.script} script)"
    return code


def _overlaps(parts: Mapping[str, Sequence[Row]]) -> str:
    """The share of dev and test items whose lemma or bundle the training rows have."""
    table = [["seen in train", "both", "lemma only", "bundle only", "neither"]]
    for name in ("dev", "test"):
        if name in parts:
            items = overlap(parts["train"], parts[name])
            table.append([name, *(f"{count / sum(items):.1%}" for count in items)])
    return aligned(table, left=1)


def _counts(parts: Mapping[str, Sequence[Row]]) -> str:
    """A line a part. A slot with several forms is one item and several rows."""
    table = [["", "lemmas", "items", "rows"]]
    for name, rows in parts.items():
        sizes = len(by_lemma(rows)), len(by_item(rows)), len(rows)
        table.append([name, *(f"{size:,}" for size in sizes)])
    return aligned(table, left=1)
