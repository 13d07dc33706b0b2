"""The HTML page. It loads nothing from elsewhere."""

import base64
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from reinflect.experiments.results import ERRORS, Result
from reinflect.formats.text import lines
from reinflect.reports import plots, tables
from reinflect.reports.entries import Entry, scores_of
from reinflect.reports.standings import Board, Standings
from reinflect.reports.tables import Table

MAX_ERRORS = 1000
"""The most errors of one run that a page holds, so that a whole sweep still opens at once."""
_WORST_SLOTS = 10


class Section(NamedTuple):
    title: str
    parts: list[Table | str]  # a string is a plot's data address


def inspection(entry: Entry, result: Result, folder: Path) -> dict[str, Any]:
    """What the page shows of one run: its learning curves, worst slots and errors. The errors are test items."""
    slots = (scores_of(result)[1] or {}).get("by_slot", {})
    wrong = {slot: round(found["items"] * (1 - found["accuracy"] / 100)) for slot, found in slots.items()}
    worst = [slot for slot in sorted(wrong, key=wrong.__getitem__, reverse=True)[:_WORST_SLOTS] if wrong[slot]]
    errors = lines(folder / ERRORS) if (folder / ERRORS).exists() else iter(())
    return {
        "name": f"{entry.task}, {entry.contender}, seed {entry.seed}",
        "curves": (result.get("details") or {}).get("curves", []),
        "slots": [[slot, wrong[slot], slots[slot]["items"], f"{slots[slot]['accuracy']:.1f}"] for slot in worst],
        "errors": [line.rstrip("\r\n").split("\t") for line in islice(errors, MAX_ERRORS)],
        "more": sum(1 for _ in errors),
    }


def editions(standings: Standings) -> list[list[Board]]:
    """The boards, in groups that differ only in size."""
    return [list(boards) for _, boards in groupby(standings.boards, lambda board: (board.edition, board.terms))]


def _address(svg: str) -> str:
    """As an image a plot is inert, whatever names it holds."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _sections(standings: Standings) -> Iterator[Section]:
    for boards in editions(standings):
        parts: list[Table | str] = [_address(plots.by_size(boards, standings.leader))] if len(boards) > 1 else []
        parts += [table for board in boards for table in tables.averages(board)]
        for board in boards:
            parts += [_address(plots.by_language(board, standings.leader))] if len(board.tasks) > 2 else []
            parts += tables.by_language(board)
        yield Section(", ".join([boards[0].edition, *boards[0].terms]), parts)
    for title, build in (
        ("Other tasks", tables.single_tasks),
        ("Furthest behind", tables.furthest_behind),
        ("Other signatures", tables.set_aside),
    ):
        if found := list(build(standings)):
            yield Section(title, [*found])


def page(standings: Standings, legend: str, inspections: Sequence[dict[str, Any]]) -> str:
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    return template.render(sections=list(_sections(standings)), legend=legend, runs=inspections) + "\n"
