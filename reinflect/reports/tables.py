"""The rankings as tables: averages, languages, tasks outside the editions, and grids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from reinflect.evaluation.scores import LEVEL
from reinflect.experiments.grids import mean_over_tasks
from reinflect.experiments.results import STANDARD
from reinflect.reports.contenders import Grid, any_entry, dev_scores
from reinflect.reports.differences import Difference, is_pooled
from reinflect.reports.entries import PublishedFigure, language_of
from reinflect.reports.formats import TextTable, compact
from reinflect.reports.standings import (
    DOUBTFUL,
    OURS,
    RECORDS,
    UNDOUBTED_RECORDS,
    Board,
    Mean,
    Standing,
    Standings,
    accuracy,
    average,
    dev_accuracy,
    dev_average,
    score,
)

INFLECTION = {
    "form_accuracy": "Forms",
    "token_accuracy": "Tokens",
    "table_accuracy": "Tables",
    "mismatched": "Pairs, mismatched",
    "near_miss": "Pairs, near miss",
}
HYPHENATION = {"word_accuracy": "Words", "position_accuracy": "Positions", "boundary_f1": "Boundary F1"}
_ONLY_THEIRS = {"pair_accuracy": "Pairs, their protocol", "reported_accuracy": "As cited"}
_CAVEATS = {
    "pair_accuracy": "Şulea et al. judge given pairs and generate no forms. They do not say how their bad pairs were "
    "made, so our two kinds are a reconstruction; our splits differ too, and our nouns come from another lexicon.",
    "position_accuracy": "Şulea et al. do not say what their figure counts; it is most likely positions.",
    "reported_accuracy": "A figure under 'As cited' has a measure and a test set of its own.",
}
_P_NOTE = f"p is against our best system, with † where it is under {LEVEL}."
_OVERVIEW_ROWS = 15


def shown(value: Mean | None) -> str:
    if value is None:
        return ""
    return f"{value.mean:.2f}" + ("" if value.spread is None else f" ± {value.spread:.2f}")


def gap(value: float, record: float | None) -> str:
    return "" if record is None else f"{value - record:+z.2f}"


def _marked(text: str, doubtful: object) -> str:
    return f"{text} {DOUBTFUL}" if doubtful else text


def _p_value(difference: Difference | None) -> str:
    if not difference:
        return ""
    return f"{max(difference['p_value_holm'], 0.0001):.4f}" + (" †" if difference["significant"] else "")


def _p_note(differences: Sequence[Difference]) -> str:
    if not differences:
        return ""
    note = _P_NOTE
    if any(min(difference["seeds"]) < 2 for difference in differences):
        note += " With one seed, p cannot cover luck that a seed has in every language."
    return note


def _remarks(figures: Sequence[PublishedFigure]) -> list[str]:
    """The doubts and notes that go with some figures, and then their sources."""
    doubts = [f"{DOUBTFUL} {figure.doubt}" for figure in figures if figure.doubt]
    sources = sorted({figure.source for figure in figures if not figure.source.startswith("cited by")})
    return [*doubts, *(figure.note for figure in figures), f"Sources: {'; '.join(sources)}." if sources else ""]


def _strongest(rows: Iterable[Standing]) -> float | None:
    return max((row.score.mean for row in rows if row.origin != OURS), default=None)


def coverage_name(board: Board, tasks: frozenset[str]) -> str:
    if tasks == board.whole:
        return f"all {len(tasks)}"
    if len(tasks) <= 3:
        return ", ".join(sorted(map(language_of, tasks)))
    owner = next(contender for contender, runs in board.runs.items() if runs.keys() == tasks)
    return f"the {len(tasks)} run by {owner}"


def averages(board: Board) -> Iterator[TextTable]:
    """A ranking for each set of languages that someone has run."""
    rows: list[list[str]] = []
    tested: list[Difference] = []
    for tasks in board.coverages():
        standings, entrants, against_best = board.standings(tasks), board.entrants(tasks), board.against_best(tasks)
        rivals = [_strongest(standings), None, None]
        if any(row.doubtful for row in standings):
            rivals[1] = _strongest(row for row in standings if not row.doubtful)
        if len(tasks) > 1 and any(row.system == RECORDS for row in standings):
            rivals[2] = _strongest(row for row in standings if row.system not in (RECORDS, UNDOUBTED_RECORDS))
        for system, origin, value, doubtful in standings:
            cells = [""] * 5
            if origin == OURS:
                dev = dev_average(entrants[system]) if board.split == "test" else None
                cells = [shown(dev), _p_value(against_best.get(system)), *(gap(value.mean, best) for best in rivals)]
            rows.append([coverage_name(board, tasks), _marked(system, doubtful), origin, shown(value), *cells])
        tested += against_best.values()
    used = any(row[1].endswith(DOUBTFUL) for row in rows)
    cited = [figure for figure in board.figures if figure.task == board.pattern]
    doubts = [f"{DOUBTFUL} {figure.doubt}" for figure in board.figures if used and figure.doubt]
    yield from compact(
        board.title,
        [
            *("Languages", "System", "Origin", "Accuracy", "Dev", "p"),
            *("Gap", f"Gap without {DOUBTFUL}", "Gap to best system"),
        ],
        rows,
        "Items of all languages are pooled." if is_pooled(board.tasks) else "",
        "Only rows over the same languages compare." if len({row[0] for row in rows}) > 1 else "",
        _p_note(tested),
        *doubts,
        *_remarks(cited),
    )


def by_language(board: Board) -> Iterator[TextTable]:
    """Each language's record beside our runs, and then what else was published for those languages."""
    rows = []
    for task in board.tasks:
        record, undoubted = board.records.get(task), board.undoubted_records.get(task)
        row = [language_of(task), "", "", ""]
        if record:
            row[1:3] = _marked(f"{record.value:.2f}", record.doubt), record.system
        if undoubted and undoubted is not record:
            row[3] = f"{undoubted.value:.2f}"
        for runs in board.runs.values():
            if seeds := runs.get(task):
                value = accuracy(seeds)
                dev = score(seeds, dev_accuracy) if board.split == "test" else None
                row += [shown(value), shown(dev), gap(value.mean, record.value) if record else ""]
            else:
                row += ["", "", ""]
        rows.append(row)
    columns = ["Language", "Record", "Held by", f"Record without {DOUBTFUL}"]
    columns += [name for contender in board.runs for name in (contender, f"Dev, {contender}", f"Gap, {contender}")]
    records = [board.records[task] for task in board.tasks if task in board.records]
    yield from compact(f"{board.title}, by language", columns, rows, *_remarks(records))

    others = [figure for figure in board.figures if figure.task in board.tasks]
    others = [figure for figure in others if figure is not board.records.get(figure.task)]
    yield from compact(
        f"{board.title}, other systems",
        ["Language", "System", "Origin", "Accuracy"],
        [[language_of(f.task), f.system, f.origin, _marked(f"{f.value:.2f}", f.doubt)] for f in others],
        *_remarks(others),
    )


def furthest_behind(standings: Standings, count: int = 10) -> Iterator[TextTable]:
    """The languages in which the leader is furthest below a record, each with its worst task."""
    found = [
        (accuracy(seeds).mean - board.records[task].value, task, seeds, board)
        for board in standings.boards
        if board.track == STANDARD
        for task, seeds in board.runs.get(standings.leader, {}).items()
        if task in board.records
    ]
    behind = sorted((row for row in found if round(row[0], 2) < 0), key=lambda row: row[:2])
    worst: dict[str, list[str]] = {}
    doubts = []
    for distance, task, seeds, board in behind:
        if seeds[0].target not in worst and len(worst) < count:
            record, undoubted, ours = board.records[task], board.undoubted_records.get(task), accuracy(seeds)
            worst[seeds[0].target] = [
                *(task, shown(ours), _marked(f"{record.value:.2f}", record.doubt), gap(distance, 0), record.system),
                gap(ours.mean, undoubted.value) if undoubted and record.doubt else "",
                f"{seeds[0].items:,}",
                *(shown(score(seeds, attrgetter(cause))) for cause in ("unseen_tags", "levenshtein")),
            ]
            doubts.append(record.doubt and f"{DOUBTFUL} {record.doubt}")
    yield from compact(
        f"Where {standings.leader} is furthest behind the record",
        [
            *("Task", "Accuracy", "Record", "Gap", "Held by", f"Gap without {DOUBTFUL}"),
            *("Test items", "Unseen bundles, %", "Mean edit distance"),
        ],
        list(worst.values()),
        f"Of {len(found):,} tasks with a record, it is behind on {len(behind):,}.",
        "A language is listed once, with its worst task.",
        *doubts,
    )


def single_tasks(standings: Standings) -> Iterator[TextTable]:
    """Tasks outside the editions, each system's row beside the published ones."""
    words = [board for board in standings.singles if any_entry(board.tasks).word_accuracy is not None]
    forms = [board for board in standings.singles if any_entry(board.tasks).word_accuracy is None]
    yield from _single_tasks("Inflection tasks", forms, INFLECTION, standings.figures)
    yield from _single_tasks("Hyphenation tasks", words, HYPHENATION, standings.figures)


def _single_tasks(
    title: str, boards: Sequence[Board], measures: dict[str, str], published: Iterable[PublishedFigure]
) -> Iterator[TextTable]:
    all_measures, tasks = measures | _ONLY_THEIRS, {board.pattern for board in boards}
    samples = {(entry.task, entry.data_hash) for board in boards for entry in map(any_entry, board.runs.values())}
    sizes_differ = len(samples) > len(tasks) or any(board.train_size for board in boards)
    rows, tested = [], list[Difference]()
    for board in boards:
        against_best = board.against_best(frozenset(board.tasks))
        tested += against_best.values()
        for contender, runs in board.runs.items():
            seeds = runs[board.pattern]
            cells = {measure: shown(score(seeds, attrgetter(measure))) for measure in measures}
            if seeds[0].sampled_tables and cells.get("table_accuracy"):
                cells["table_accuracy"] += " (sampled)"
            size = f"{seeds[0].train_rows:,}" if sizes_differ and seeds[0].train_rows else ""
            dev = score(seeds, dev_accuracy) if board.split == "test" else None
            rows.append([board.pattern, contender, ", ".join([OURS, *board.terms]), size])
            rows[-1] += [cells.get(measure, "") for measure in all_measures]
            rows[-1] += [shown(dev), _p_value(against_best.get(contender))]

    figures = [figure for figure in published if figure.task in tasks and figure.metric in all_measures]
    theirs: defaultdict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for figure in figures:
        theirs[figure.task, figure.system, figure.origin][figure.metric] = f"{figure.value:g}"
    rows += [[*key, "", *(cells.get(measure, "") for measure in all_measures), "", ""] for key, cells in theirs.items()]
    sampled = any(cell.endswith("(sampled)") for row in rows for cell in row[3:])
    yield from compact(
        title,
        ["Task", "System", "Origin", "Training rows", *all_measures.values(), "Dev", "p"],
        sorted(rows, key=lambda row: row[0]),
        "Sampled: the test set holds only some cells of each table." if sampled else "",
        _p_note(tested),
        *(text for metric, text in _CAVEATS.items() if any(figure.metric == metric for figure in figures)),
        *_remarks(figures),
    )


def grid(found: Grid) -> Iterator[TextTable]:
    """Every setting's dev accuracy, and the test accuracy of the best alone."""
    entry, tasks = any_entry(found.chosen), list(found.chosen)
    sample = [f"{entry.train_size:,} rows"] if entry.train_size else []
    where = ", ".join(tasks) if len(tasks) <= 2 else f"{len(tasks)} tasks"
    rows = []
    for setting, runs in found.settings.items():
        tested = runs is found.chosen and all(seeds[0].split == "test" for seeds in runs.values())
        spread = average(runs, dev_accuracy).spread
        choice = "chosen" if runs is found.chosen else ""
        dev = shown(Mean(mean_over_tasks(dev_scores(runs)), spread))
        count = "" if len(runs) == len(tasks) else f"{len(runs)} of {len(tasks)}"
        rows.append([setting, dev, shown(average(runs)) if tested else "", choice, count])
    yield from compact(
        ", ".join([f"Grid: {entry.scope}", *sample, found.contender]),
        ["Setting", "Dev", "Test", "Choice", "Tasks run"],
        rows,
        f"Ranked by mean dev accuracy on {where}. Test is shown for the chosen setting alone.",
    )


def set_aside(standings: Standings) -> Iterator[TextTable]:
    yield from compact(
        "Not ranked",
        ["Task", "System", "Seed", "Accuracy", "Signature"],
        [
            [entry.task, contender, str(entry.seed), "" if entry.grid else f"{entry.accuracy:.2f}", entry.signature]
            for contender, entry in standings.set_aside
        ],
        "The latest run of each of these tasks has another signature: its gold, rules or scorer differ.",
        "Run these again to rank them.",
    )


def overview(standings: Standings) -> Iterator[TextTable]:
    """The best of our systems on the largest boards, as many as fit a screen."""
    everything = [*standings.boards, *standings.singles]
    largest = sorted(range(len(everything)), key=lambda at: -len(everything[at].tasks))[:_OVERVIEW_ROWS]
    boards = [everything[at] for at in sorted(largest)]
    rows = []
    for board in boards:
        tasks = board.widest(standings.leader)
        ranking, entrants = board.standings(tasks), board.entrants(tasks)
        strongest = next((row for row in ranking if row.origin != OURS), None)
        for system, _, value, _ in [row for row in ranking if row.origin == OURS][: _OVERVIEW_ROWS // len(boards)]:
            dev = dev_average(entrants[system]) if board.split == "test" else None
            row = [board.title, str(len(tasks)), system, shown(value), shown(dev)]
            row.append(_p_value(board.against_best(tasks).get(system)))
            row += [_marked(shown(strongest.score), strongest.doubtful)] if strongest else [""]
            rows.append([*row, gap(value.mean, strongest.score.mean) if strongest else ""])
    marks = {"†": _P_NOTE, DOUBTFUL: f"{DOUBTFUL} Includes figures of doubtful track."}
    yield from compact(
        "Summary",
        ["Tasks", "Count", "System", "Accuracy", "Dev", "p", "Strongest known", "Gap"],
        rows,
        f"The {len(boards)} largest of {len(everything)} rankings." if len(boards) < len(everything) else "",
        *(note for mark, note in marks.items() if any(cell.endswith(mark) for row in rows for cell in row)),
    )
