"""The HTML page. It loads nothing from elsewhere."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypedDict

import jinja2

from reinflect.experiments.results import ERRORS, Result
from reinflect.formats.text import lines
from reinflect.reports.entries import RunEntry, scores_of
from reinflect.reports.formats import TextTable

MAX_ERRORS, MAX_ALL_ERRORS = 1000, 100_000
"""The most errors that a page holds of one run, and of all together, so that a whole sweep still opens at once."""
_WORST_SLOTS = 10


class Picture(NamedTuple):
    description: str
    svg: bytes

    @property
    def address(self) -> str:
        """As an image a plot is inert, whatever names it holds."""
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


class Section(NamedTuple):
    title: str
    parts: Sequence[TextTable | Picture]


class Inspection(TypedDict):
    """What the page shows inside one run. The errors are test items."""

    name: str
    curves: list[object]  # training loss and dev accuracy by step, as the system reports them
    slots: list[tuple[str, int, int, str]]  # the worst: tags, errors, items, accuracy
    errors: list[list[str]]
    more: int


def inspection(result: Result) -> Inspection:
    """The part that comes from the result, taken while that is in memory."""
    scores = scores_of(result)[1]
    slots = scores.get("by_slot", {}) if scores else {}
    wrong = {slot: round(found["items"] * (1 - found["accuracy"] / 100)) for slot, found in slots.items()}
    worst = [slot for slot in sorted(wrong, key=wrong.__getitem__, reverse=True)[:_WORST_SLOTS] if wrong[slot]]
    return {
        "name": "",
        "curves": (result.get("details") or {}).get("curves", []),
        "slots": [(slot, wrong[slot], slots[slot]["items"], f"{slots[slot]['accuracy']:.1f}") for slot in worst],
        "errors": [],
        "more": 0,
    }


def inspections(
    runs: Iterable[tuple[str, RunEntry, bool]], begun: Mapping[Path | None, Inspection]
) -> list[Inspection]:
    """Finish the inspection of each run, given with its contender and whether its test results may be shown."""
    most = min(MAX_ERRORS, MAX_ALL_ERRORS // max(len(begun), 1))
    finished = []
    for contender, entry, tested in runs:
        if not (entry.folder and entry.folder in begun):
            continue
        found = begun[entry.folder].copy()
        sample = f", {entry.train_size:,} rows" if entry.train_size else ""
        found["name"] = f"{entry.task}, {contender}{sample}, seed {entry.seed}"
        if not tested:
            found["slots"] = []
        elif (path := entry.folder / ERRORS).exists():
            found["errors"] = [line.rstrip("\r\n").split("\t") for line in islice(lines(path), most)]
            found["more"] = max(path.read_bytes().count(b"\n") - most, 0)
        finished.append(found)
    return finished


def page(summary: Section, sections: Sequence[Section], legend: str, runs: Sequence[Inspection]) -> str:
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    return template.render(summary=summary, sections=sections, legend=legend, runs=runs) + "\n"
