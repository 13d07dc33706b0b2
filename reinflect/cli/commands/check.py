"""`reinflect check`."""

import json
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, EffortOption, Encoding, LemmaColumn, Settings, pairs, progress_bars
from reinflect.core.errors import ReinflectError
from reinflect.system import Options


def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Tab-separated rows, CSV files or workbooks.")],
    model: Annotated[bool, typer.Option("--model", help="Also train models and list the least likely forms.")] = False,
    as_json: AsJson = False,
    show: Annotated[int, typer.Option(min=0, help="How many findings of each kind to print. JSON has all.")] = 10,
    hyphenation: Annotated[bool, typer.Option("--hyphenation", help="The files list hy-phen-at-ed words.")] = False,
    encoding: Encoding = "utf-8",
    lemma_column: LemmaColumn = None,
    effort: EffortOption = "standard",
    settings: Settings = None,
) -> None:
    """Look for faults in data files, and for items that leak between them. Exit status 1 means faults."""
    from reinflect.checks.entries import locate
    from reinflect.checks.faults import KINDS, check_files

    if model and hyphenation:
        raise ReinflectError("--model judges inflected forms, so it does not go with --hyphenation.")
    located = [locate(path, encoding, hyphenation, lemma_column) for path in dict.fromkeys(files)]
    sheets = [file.sheet for file in located if file.sheet]
    if not as_json:
        for sheet in sheets:
            print(f"{sheet.describe()}\n", flush=True)
    entries = [entry for file in located for entry in file.entries]
    findings = check_files(located)
    if model:
        from reinflect.completion.typos import likely_typos

        with progress_bars() as progress:
            options = Options(effort=effort, settings=pairs(settings, "--set"), progress=progress)
            findings += likely_typos(entries, options, [row for sheet in sheets for row in sheet.evidence_rows()])

    by_kind = {kind: found for kind in KINDS if (found := [finding for finding in findings if finding.kind == kind])}
    faults = sum(len(found) for kind, found in by_kind.items() if KINDS[kind].fault)
    read = {
        "forms": sum(bool(entry.row.form) for entry in entries),
        "lemmas": len({entry.row.lemma or entry.table for entry in entries}),
        "slots": len({entry.row.tags for entry in entries}),
    }
    if as_json:
        counts = {kind: len(found) for kind, found in by_kind.items()}
        listed = [finding._asdict() | {"fault": KINDS[finding.kind].fault} for finding in findings]
        tables = [table for sheet in sheets for table in sheet.statements()]
        report = {**read, "faults": faults, "sheets": tables, "counts": counts, "findings": listed}
        print(json.dumps(report, ensure_ascii=False))
    else:
        for kind, found in by_kind.items():
            print(f"{KINDS[kind].title}: {len(found):,}{'' if KINDS[kind].fault else ' (not counted as faults)'}")
            for finding in found[:show]:
                print(f"  {finding.place}: {finding.message}")
            print(f"  and {len(found) - show:,} more\n" if len(found) > show > 0 else "")
        print(", ".join(f"{name}: {count:,}" for name, count in (read | {"faults": faults}).items()).capitalize())
    if faults:
        raise typer.Exit(1)
