"""`reinflect classes`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn
from reinflect.cli.model_options import Language, SystemOption, print_json
from reinflect.core.columns import aligned
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column, is_label

if TYPE_CHECKING:
    from reinflect.completion.classes import Classes, InflectionClass
    from reinflect.completion.tables import Table

_MEMBERS, _TELLING = 30, 6  # how many are printed


def classes(
    source: Annotated[str, typer.Argument(metavar="MODEL|SHEET", help="A model, or a file of tables or rows.")],
    show: Annotated[int, typer.Option(min=0, help="How many classes to print. JSON has all.")] = 10,
    as_json: AsJson = False,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Group the lemmas into inflection classes, and name the few cells that tell the classes apart."""
    from reinflect.completion.classes import find_classes
    from reinflect.core.model_file import is_model_file

    is_sheet = source == "-" or (Path(source).is_file() and not is_model_file(Path(source)) and not system)
    if is_sheet and language:
        raise ReinflectError(f"--language chooses a language of a model, and {source} is a sheet.")
    if not is_sheet and lemma_column:
        raise ReinflectError(f"--lemma-column names a column of a sheet, and {source} is no sheet.")
    tables = _of_sheet(source, encoding, lemma_column) if is_sheet else _of_model(source, language, system)
    found = find_classes(tables)
    if not found.classes:
        raise ReinflectError(f"{source} holds no forms to compare.")
    if as_json:
        print_json(_to_json(tables, found))
    else:
        _report(tables, found, show)


def _of_sheet(path: str, encoding: str, lemma_column: str | None) -> list["Table"]:
    from reinflect.completion.tables import read_tables
    from reinflect.formats.reading import read_sheet

    return read_tables(read_sheet(path, encoding, lemma_column))[0]


def _of_model(name: str, language: str, system: str | None) -> list["Table"]:
    from reinflect.api.loading import load
    from reinflect.completion.tables import tables_of_rows

    return tables_of_rows(load(name, language=language, system=system).attested())


def _sample(tables: list["Table"], own: "InflectionClass") -> dict[str, list[str]]:
    """The fullest member's forms."""
    given = tables[own.members[0]].given
    return {slot: list(forms) for slot, forms in given.items() if slot in own.patterns}


def _labels(tables: list["Table"], own: "InflectionClass") -> dict[str, Counter[str]]:
    """How many members have each value in each class or gender column."""
    counts: dict[str, Counter[str]] = {}
    for number in own.members:
        for slot in filter(is_label, tables[number].given):
            counts.setdefault(evidence_column(slot), Counter()).update(tables[number].given[slot])
    return counts


def _to_json(tables: list["Table"], found: "Classes") -> dict[str, object]:
    listed = [
        {
            "members": [tables[number].name for number in own.members],
            "sample": {"lemma": tables[own.members[0]].name, "forms": _sample(tables, own)},
            "labels": _labels(tables, own),
        }
        for own in found.classes
    ]
    return {
        "classes": listed,
        "telling": [telling._asdict() for telling in found.telling],
        "undecided": [{"lemma": tables[number].name, "ask": slot} for number, slot in found.undecided.items()],
    }


def _report(tables: list["Table"], found: "Classes", show: int) -> None:
    placed = sum(len(own.members) for own in found.classes)
    print(f"Lemmas: {placed:,}, classes: {len(found.classes):,}")
    if placed < len(tables):
        print(f"Lemmas without a form to go by: {len(tables) - placed:,}")
    if found.telling:
        print("\nThe cells that tell the classes apart, each adding to those above it:")
        print(
            aligned(
                [("", slot, f"{share:.1%} of pairs of lemmas") for slot, share in found.telling[:_TELLING]], left=None
            )
        )
    for rank, own in enumerate(found.classes[:show], 1):
        labels = (f"; {name} {', '.join(counts)}" for name, counts in _labels(tables, own).items())
        print(f"\nClass {rank}, like {tables[own.members[0]].name} (lemmas: {len(own.members):,}{''.join(labels)})")
        print(aligned([("", slot, " / ".join(forms)) for slot, forms in _sample(tables, own).items()], left=None))
        names = [tables[number].name + ("?" if number in found.undecided else "") for number in own.members]
        print(f"  Members: {_first(names)}")
    if rest := found.classes[show:]:
        names = [f"{tables[own.members[0]].name} ({len(own.members):,})" for own in rest]
        print(f"\nOther classes, which --show {len(found.classes)} prints: {_first(names)}")
    if found.undecided:
        questions = [f"{tables[number].name} ({slot})" for number, slot in found.undecided.items()]
        print(f"\nA lemma marked ? fits several classes. Ask a speaker for: {_first(questions)}")


def _first(names: list[str]) -> str:
    more = f" and {len(names) - _MEMBERS:,} more" if len(names) > _MEMBERS else ""
    return ", ".join(names[:_MEMBERS]) + more
