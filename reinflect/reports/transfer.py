"""Cross-lingual runs by source and target. Their tasks are named `EDITION/SOURCE--TARGET`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reinflect.reports.entries import language_of
from reinflect.reports.formats import TextTable, compact
from reinflect.reports.standings import Board, Mean, accuracy
from reinflect.reports.tables import shown

NO_HELP = "none"
_TARGETS_A_TABLE = 12


class Matrix(NamedTuple):
    """One contender's accuracy for each pair of languages that it has run."""

    title: str
    cells: dict[tuple[str, str], Mean]  # by source and target

    @property
    def sources(self) -> list[str]:
        return sorted({source for source, _ in self.cells}, key=lambda source: (source != NO_HELP, source))

    @property
    def targets(self) -> list[str]:
        return sorted({target for _, target in self.cells})


def matrices(boards: Iterable[Board]) -> list[Matrix]:
    found = []
    for board in boards:
        for contender, runs in board.runs.items():
            cells = {}
            for task, seeds in runs.items():
                source, _, target = language_of(task).rpartition("--")
                cells[source or NO_HELP, target] = accuracy(seeds)
            if any(source != NO_HELP for source, _ in cells):
                found.append(Matrix(f"{board.title}, {contender}", cells))
    return found


def matrix_tables(matrix: Matrix) -> Iterator[TextTable]:
    """Many targets take several tables, each with the sources that they have."""
    all_targets = matrix.targets
    for start in range(0, len(all_targets), _TARGETS_A_TABLE):
        targets = all_targets[start : start + _TARGETS_A_TABLE]
        rows = [[source, *(shown(matrix.cells.get((source, to))) for to in targets)] for source in matrix.sources]
        yield from compact(
            f"Source by target: {matrix.title}" + (f", from {targets[0]}" if start else ""),
            ["Source", *targets],
            [row for row in rows if any(row[1:])],
            "Accuracy on the language of the column, with help from that of the row.",
        )
