"""`reinflect complete`."""

from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import EffortOption, Encoding, Settings, pairs, progress_bars
from reinflect.core.files import refuse_overwrite
from reinflect.system import DEFAULT_SYSTEM, Options, find_system

if TYPE_CHECKING:
    from reinflect.completion.blanks import Completion
    from reinflect.formats.sheets import Sheet


def complete(
    path: Annotated[str, typer.Argument(metavar="SHEET", help="Partly filled tables: a CSV file or a workbook.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="SHEET", help="Name it *.xlsx to get colours.")],
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="A model to continue from.")] = None,
    encoding: Encoding = "utf-8",
    effort: EffortOption = "standard",
    seed: Annotated[int, typer.Option(min=0, help="The seed of the random choices.")] = 1,
    settings: Settings = None,
) -> None:
    """Fill the blanks of a sheet, say how many guesses should be right, and list what to ask a speaker next."""
    from reinflect.api.loading import locate
    from reinflect.completion.blanks import complete_sheet
    from reinflect.completion.folds import NETWORK_SETTINGS
    from reinflect.formats.reading import read_sheet

    origin = locate(start) if start else None
    refuse_overwrite(output, [origin])
    sheet = read_sheet(path, encoding)
    with progress_bars() as progress:
        chosen = NETWORK_SETTINGS | pairs(settings, "--set")
        options = Options(effort=effort, seed=seed, settings=chosen, start=origin, progress=progress)
        completion = complete_sheet(sheet, output, find_system(DEFAULT_SYSTEM), options)
    _report(sheet, output, completion)


def _report(sheet: "Sheet", output: str, completion: "Completion") -> None:
    from reinflect.core.tables import item
    from reinflect.formats.side_file import side_path
    from reinflect.formats.text import is_workbook

    blanks = [cell for cell in sheet.cells if cell.state in ("blank", "guessed")]
    left = [cell for cell in blanks if item(cell.query()) not in completion.guesses]
    given = sum(cell.state == "given" for cell in sheet.cells)
    marks = "Guesses are coloured" if is_workbook(output) else f"{side_path(output)} lists the guesses"
    print(f"Filled {len(blanks) - len(left):,} blanks from {given:,} given cells and wrote {output}. {marks}.")
    if earlier := sum(cell.state == "guessed" for cell in blanks):
        print(f"{earlier:,} of the blanks held unconfirmed guesses from an earlier round.")
    if left:
        slots = ", ".join(dict.fromkeys(cell.tags for cell in left))
        print(f"{len(left):,} blanks stay empty, for want of an example of their slot: {slots}")
    if expected := completion.expected:
        interval = f"95% interval {expected.low:.1%} to {expected.high:.1%}"
        print(f"Expect {expected.accuracy:.1%} to be right ({interval}, from hiding {expected.cells:,} given cells).")
    elif completion.guesses:
        print("There are too few given cells to tell how many guesses are right.")
    if completion.questions:
        print("\nMost worth asking a speaker:")
    cells = {item(cell.query()): cell for cell in reversed(blanks)}
    for key in completion.questions:
        found = completion.guesses.get(key, [])[:2]
        guess = " or ".join(f"{form} ({share:.0%})" for form, share in found) or "no example of this slot yet"
        print(f"  {sheet.address(cells[key]):<4} {cells[key].lemma}, {cells[key].tags}: {guess}")
