"""From a folder of runs to the files of a leaderboard."""

import dataclasses
import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled, write_text
from reinflect.reports import analysis, curves, flat, formats, page, tables, transfer
from reinflect.reports.contenders import with_setting
from reinflect.reports.entries import STORE, RunEntry, blaming, merged, published, read_runs, read_store, store_text
from reinflect.reports.formats import TextTable
from reinflect.reports.page import Inspection, Picture, Section
from reinflect.reports.rendered import write_folder
from reinflect.reports.standings import Board, rank

log = logging.getLogger(__name__)

LEGEND = (
    "Accuracies are percentages, on the test set and the standard track unless a table says otherwise. "
    "After ± comes the standard deviation over seeds. A gap is our figure less the strongest published one over the "
    "same languages. The record of each language takes the best system for each, so it is no one system's figure. "
    "A p-value sets a system against our best over languages, seeds and lemmas, with Holm's correction; 0.0001 "
    "stands for any smaller one. A row's origin is our run, published, rescored from published predictions, or a "
    "rerun of its authors' script."
)


class Leaderboard:
    """Ranked runs. It prints as Markdown, shows as tables in a notebook, and has every figure in `rows`."""

    def __init__(
        self, entries: Sequence[RunEntry], inspections: Mapping[Path | None, Inspection] | None = None
    ) -> None:
        self.folder: Path | None = None  # where its files are, once they are written
        self.standings = rank(entries, published())
        self._inspections = inspections or {}
        self._curves = curves.learning_curves(self.standings)
        self._matrices = transfer.matrices(self.standings.boards)
        if aside := self.standings.set_aside:
            log.warning(
                f"{len(aside):,} of the runs, such as {aside[0].entry.system} on {aside[0].entry.task}, are not "
                "ranked: their signature differs from that of their task's latest run. Run them again."
            )

    def __repr__(self) -> str:
        return formats.markdown(self._summary)

    def _repr_markdown_(self) -> str:
        return repr(self)

    @property
    def rows(self) -> list[dict[str, object]]:
        """The rows of `leaderboard.csv`, ready for `pandas.DataFrame`."""
        return [row._asdict() for row in flat.flat_rows(self.standings)]

    @property
    def tables(self) -> dict[str, TextTable]:
        """Every table by its title, each with `columns`, `rows` and `note`."""
        return {table.title: table for table in (*self._summary, *self._analysis, *self._languages)}

    @cached_property
    def _summary(self) -> list[TextTable]:
        standings = self.standings
        return [
            *(table for board in standings.boards for table in tables.averages(board)),
            *tables.single_tasks(standings),
            *(table for grid in standings.grids for table in tables.grid(grid)),
            *(table for curve in self._curves for table in curves.curve_table(curve)),
            *(table for matrix in self._matrices for table in transfer.matrix_tables(matrix)),
            *tables.furthest_behind(standings),
            *tables.set_aside(standings),
        ]

    @cached_property
    def _analysis(self) -> list[TextTable]:
        boards = [*self.standings.boards, *self.standings.singles]
        groups = (table for board in self.standings.boards for table in analysis.by_group(board, self.standings.leader))
        return [*analysis.seen_and_unseen(boards), *analysis.errors_by_kind(boards), *groups]

    @cached_property
    def _languages(self) -> list[TextTable]:
        return [table for board in self.standings.boards for table in tables.by_language(board)]

    def texts(self) -> dict[str, str]:
        """The Markdown, CSV and LaTeX files, by name."""
        main, languages = [*self._summary, *self._analysis], self._languages
        rows = map(flat.cells, flat.flat_rows(self.standings))
        return {
            "leaderboard.md": f"# Leaderboard\n\n{LEGEND}\n\n{formats.markdown(main)}",
            "leaderboard-languages.md": f"# Leaderboard by language\n\n{LEGEND}\n\n{formats.markdown(languages)}",
            "leaderboard.csv": formats.comma_separated(flat.FlatRow._fields, rows),
            "leaderboard.tex": formats.latex([*main, *languages]),
        }

    def files(self) -> dict[str, bytes]:
        """Every file, by name."""
        pictures = self._pictures()
        texts = self.texts() | {"leaderboard.html": self._page(pictures)}
        return {name: text.encode(errors="backslashreplace") for name, text in texts.items()} | pictures

    def _editions(self) -> list[list[Board]]:
        """The boards, in groups that differ only in size."""
        return [list(boards) for _, boards in groupby(self.standings.boards, lambda one: (one.edition, one.terms))]

    def _pictures(self) -> dict[str, bytes]:
        if not (self.standings.boards or self._curves):
            return {}
        from reinflect.reports import plots

        leader, figures = self.standings.leader, {}
        if self._curves:
            figures["leaderboard-curves"] = plots.learning_curves(self._curves, leader)
        if self._matrices:
            figures["leaderboard-transfer"] = plots.heat_maps(self._matrices)
        kinds = ("svg", "pdf")
        pictures = {f"{name}.{kind}": plots.saved(figure, kind) for name, figure in figures.items() for kind in kinds}
        if editions := self._editions():
            largest = max(editions, key=lambda boards: sum(len(runs) for one in boards for runs in one.runs.values()))
            pictures["leaderboard.svg"] = plots.saved(plots.by_size(largest, leader))
        else:
            pictures["leaderboard.svg"] = pictures["leaderboard-curves.svg"]
        return pictures

    def _page(self, pictures: Mapping[str, bytes]) -> str:
        def picture(name: str, description: str) -> list[Picture]:
            return [Picture(description, pictures[name])] if name in pictures else []

        standings, boards = self.standings, [*self.standings.boards, *self.standings.singles]
        curve_tables = [table for curve in self._curves for table in curves.curve_table(curve)]
        matrix_tables = [table for matrix in self._matrices for table in transfer.matrix_tables(matrix)]
        sections = [
            *map(self._edition_section, self._editions()),
            Section("Other tasks", [*tables.single_tasks(standings)]),
            Section("Grids", [table for grid in standings.grids for table in tables.grid(grid)]),
            Section("Learning curves", [*picture("leaderboard-curves.svg", "Learning curves"), *curve_tables]),
            Section("Source by target", [*picture("leaderboard-transfer.svg", "Heat maps"), *matrix_tables]),
            Section("Seen and unseen", [*analysis.seen_and_unseen(boards)]),
            Section("Errors by kind", [*analysis.errors_by_kind(boards)]),
            Section("Furthest behind", [*tables.furthest_behind(standings)]),
            Section("Other signatures", [*tables.set_aside(standings)]),
        ]
        summary = Section("Summary", [*tables.overview(standings), *picture("leaderboard.svg", "Accuracy by size")])
        runs = page.inspections(self._runs(), self._inspections)
        return page.page(summary, [section for section in sections if section.parts], LEGEND, runs)

    def _edition_section(self, boards: Sequence[Board]) -> Section:
        from reinflect.reports import plots

        leader = self.standings.leader
        parts: list[TextTable | Picture] = [table for board in boards for table in tables.averages(board)]
        for board in boards:
            if len(board.tasks) > 3:
                parts.append(Picture(f"{board.title}, by language", plots.saved(plots.by_language(board, leader))))
            parts += [*tables.by_language(board), *analysis.by_group(board, leader)]
        return Section(", ".join([boards[0].edition, *boards[0].terms]), parts)

    def _runs(self) -> Iterator[tuple[str, RunEntry, bool]]:
        """Each run with its contender, and whether its test results may be shown."""
        for board in (*self.standings.boards, *self.standings.singles):
            for contender, runs in board.runs.items():
                yield from ((with_setting(contender, entry), entry, True) for seeds in runs.values() for entry in seeds)
        for grid in self.standings.grids:
            for runs in list(grid.settings.values())[1:]:
                entries = (entry for seeds in runs.values() for entry in seeds)
                yield from ((with_setting(grid.contender, entry), entry, False) for entry in entries)
        yield from ((contender, entry, not entry.grid) for contender, entry in self.standings.set_aside)


def leaderboard(
    runs: str | Path | None = None,
    out: str | Path | None = None,
    *,
    merge: str | Path | None = None,
    replace: bool = False,
    force: bool = False,
) -> Leaderboard:
    """Rank a folder of runs and write its tables and plots to `out`, by default `RUNS/leaderboard`.

    Without `runs` it reads ./runs, or where there is none the project's own results. `merge` names a folder whose
    `results.tsv` gets the runs' scores, and renders all of its rows there; with `replace`, a run takes the place of
    stored ones with its task, settings and seed. `force` replaces files that were changed since we wrote them.
    """
    if merge and out:
        raise ReinflectError("--merge writes into its own folder; leave out --out.")
    if replace and not (merge and runs):
        raise ReinflectError("--replace goes with a folder of runs and --merge.")
    if merge:
        return _merge(Path(runs) if runs else None, Path(merge), replace, force)
    if not runs and Path("runs").is_dir():
        runs = "runs"
    if runs and not out:
        out = Path(runs, "leaderboard")
    if out and Path(out, STORE).exists():
        raise ReinflectError(f"{out} holds stored results, whose tables this would replace. Use --merge {out}.")
    if runs:
        board = read_leaderboard(Path(runs))
    else:
        log.info("There is no ./runs, so these are the project's own results.")
        board = Leaderboard(read_store(bundled("leaderboards")))
    if out:
        board.folder = Path(out)
        write_folder(board.folder, board.files(), force)
    return board


def read_leaderboard(runs: Path) -> Leaderboard:
    entries, inspections = [], {}
    for entry, result in read_runs(runs):
        entries.append(entry)
        with blaming(entry.folder or runs):
            inspections[entry.folder] = page.inspection(result)
    return Leaderboard(entries, inspections)


def _merge(runs: Path | None, folder: Path, replace: bool, force: bool) -> Leaderboard:
    """What is rendered comes from the stored rows alone, so it holds no test item and renders the same again."""
    added = [dataclasses.replace(entry, folder=None) for entry, _ in read_runs(runs)] if runs else []
    entries = merged(read_store(folder, strict=bool(added) and not force), added, replace)
    if not entries:
        raise ReinflectError(f"{folder} holds no stored results yet; name a folder of runs to add to it.")
    board = Leaderboard(entries)
    board.folder = folder
    write_folder(folder, board.files(), force)
    if added:
        write_text(folder / STORE, store_text(entries), force=True)  # it holds every row that was just read from it
    return board
