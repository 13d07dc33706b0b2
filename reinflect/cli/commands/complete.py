"""`reinflect complete`."""

from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import EffortOption, Encoding, Force, LemmaColumn, Settings, pairs, progress_bars
from reinflect.core.files import refuse_overwrite
from reinflect.system import DEFAULT_SYSTEM, Options, check_settings

if TYPE_CHECKING:
    from reinflect.completion.blanks import Filled
    from reinflect.formats.sheets import Sheet


def complete(
    path: Annotated[str, typer.Argument(metavar="SHEET", help="Partly filled tables: a CSV file or a workbook.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="SHEET", help="Name it *.xlsx to get colours.")],
    words: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your texts, or a word list. Forms found there are favoured.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="A model to continue from.")] = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    effort: EffortOption = "standard",
    seed: Annotated[int, typer.Option(min=0, help="The seed of the random choices.")] = 1,
    settings: Settings = None,
    force: Force = False,
) -> None:
    """Fill the blanks of a sheet, say how many guesses should be right, and list what to ask a speaker next."""
    from reinflect.api.loading import locate
    from reinflect.completion.blanks import complete_sheet
    from reinflect.formats.filling import check_output
    from reinflect.formats.reading import read_sheet
    from reinflect.formats.side_file import side_path
    from reinflect.formats.word_lists import read_word_list

    origin = locate(start) if start else None
    chosen = pairs(settings, "--set")
    check_settings(DEFAULT_SYSTEM, "inflection", chosen)
    sheet = read_sheet(path, encoding, lemma_column)
    check_output(sheet, output, force)
    for written in (output, side_path(output)):
        refuse_overwrite(written, [origin, words])
    word_list = read_word_list(words, encoding) if words else None
    print(sheet.describe(), end="\n\n", flush=True)
    with progress_bars() as progress:
        options = Options(effort=effort, seed=seed, settings=chosen, start=origin, progress=progress)
        filled = complete_sheet(sheet, output, DEFAULT_SYSTEM, options, word_list, force)
    _report(sheet, output, filled)
    if words:
        print(f"Guesses found in {words}: {len(filled.completion.found):,}")
    _list_questions(sheet, filled)


def _report(sheet: "Sheet", output: str, filled: "Filled") -> None:
    from reinflect.formats.side_file import side_path
    from reinflect.formats.text import is_workbook

    completion, blanks, left = filled
    given = sum(cell.state == "given" for cell in sheet.cells)
    marks = "Guesses are coloured" if is_workbook(output) else f"{side_path(output)} lists the guesses"
    print(f"Filled {len(blanks) - len(left):,} blanks from {given:,} given cells and wrote {output}. {marks}.")
    if earlier := sum(cell.state == "guessed" for cell in blanks):
        print(f"{earlier:,} of the blanks held unconfirmed guesses from an earlier round.")
    shown = {cell.tags for cell in [*sheet.cells, *sheet.evidence] if cell.state == "given"}
    unseen = [cell.tags for cell in left if cell.tags not in shown]
    if unseen:
        slots = ", ".join(dict.fromkeys(unseen))
        print(f"{len(unseen):,} blanks stay empty, for want of an example of their slot: {slots}")
    if len(left) > len(unseen):
        print(f"{len(left) - len(unseen):,} blanks stay empty, for want of a word to make them from.")
    if expected := completion.expected:
        print(f"Expect {expected.accuracy:.1%} to be right (95% interval {expected.low:.1%} to {expected.high:.1%}).")


def _list_questions(sheet: "Sheet", filled: "Filled") -> None:
    completion, blanks, _ = filled
    if completion.questions:
        print("\nMost worth asking a speaker:")
    cells = {place: cell for cell, place in reversed(blanks.items())}
    for place in completion.questions:
        found = completion.guesses.get(place, [])[:2]
        guess = " or ".join(f"{form} ({share:.0%})" for form, share in found) or "no example of this slot yet"
        cell = cells[place]
        print(f"  {sheet.address(cell):<4} {sheet.query(cell).lemma or 'no word yet'}, {cell.tags}: {guess}")
