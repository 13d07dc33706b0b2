"""What `run` prints at its end."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from reinflect.cli.scores import HYPHENATION, INFLECTION, counted, figure
from reinflect.core.columns import aligned
from reinflect.evaluation.official import average
from reinflect.experiments.grids import accuracies, mean_over_tasks, ranked_grids, scope
from reinflect.experiments.results import STANDARD, Result, Split
from reinflect.experiments.runs import Outcome

_NO_GOLD = "- The task has no test answers, so only dev is scored."
_SAMPLED = "* The test set holds only some cells of each table, so this is not accuracy on whole tables."
_OUTSIDE = "+ Trained with outside data."


def summary(outcomes: Sequence[Outcome], out: Path) -> str:
    results = [outcome.result for outcome in outcomes if outcome.result]
    parts = [_grid_table(results)] if any(result["grid"] for result in results) else _run_tables(results)
    if failures := [f"Failed: {outcome.run.name}: {outcome.error}" for outcome in outcomes if outcome.error]:
        parts.append("\n".join(failures))
    closing = f"{len(results)} of {counted(len(outcomes), 'run')} finished"
    if reused := sum(outcome.reused for outcome in outcomes):
        closing += f" ({reused} earlier)"
    if results:
        closing += f". Models, predictions and scores are in {out}"
    return "\n\n".join([*parts, closing])


def _contender(result: Result) -> str:
    """The system, with its name, its sample and the mark of outside data."""
    text = result["system"] if result["track"] == STANDARD else f"{result['system']}+"
    if result["name"]:
        text += f" ({result['name']})"
    if result["train_size"]:
        text += f", {counted(result['train_size'], 'row')}"
    return text


def _notes(results: Sequence[Result]) -> list[str]:
    notes = []
    if not all(result["test"] for result in results):
        notes.append(_NO_GOLD)
    if any(result["track"] != STANDARD for result in results):
        notes.append(_OUTSIDE)
    for result in results:
        if result["related"] is not None:
            taken = ", ".join(rows["language"] for rows in result["related"]) or "none, so it took no rows"
            notes.append(f"  Relatives of {result['task']}: {taken}.")
    return list(dict.fromkeys(notes))


def _grid_table(results: Sequence[Result]) -> str:
    """Each grid ranked on dev. Only its chosen point shows a test score, so that nobody chooses by that."""
    rows = [["Grid", "system", "settings", "runs", "dev", "test"]]
    for grid in ranked_grids(results):
        for point, own in grid:
            test = _mean(own, "test") if point == grid[0].point else ""
            rows.append([scope(own[0]), _contender(own[0]), point, str(len(own)), _mean(own, "dev"), test])
    legend = "Means over tasks and seeds. The best on dev comes first, and only its test accuracy is shown."
    return "\n".join([aligned(rows, left=3), legend, *_notes(results)])


def _mean(results: Sequence[Result], split: Split) -> str:
    by_task = accuracies(results, split)
    return f"{mean_over_tasks(by_task):.2f}" if by_task else "-"


def _run_tables(results: Sequence[Result]) -> list[str]:
    tables = []
    for kind, names in (("inflection", INFLECTION), ("hyphenation", HYPHENATION)):
        if of_kind := [result for result in results if result["kind"] == kind]:
            tables.append(_run_table(kind, of_kind, names))
    if averages := _averages(results):
        tables.append(aligned([["Average", "system", "seed", "tasks", "official"], *averages], left=2))
    return tables


def _run_table(kind: str, results: Sequence[Result], names: Mapping[str, str]) -> str:
    """Test scores in percent, a row a run, with the columns and notes that these runs call for."""
    main = next(iter(names))
    columns = {title: [figure(result["test"], key) for result in results] for key, title in names.items()}
    notes = _notes(results)
    for at, result in enumerate(results):
        if result["test"] and result["test"].get("sampled_tables"):
            columns["tables"][at] = f"*{columns['tables'][at]}"
            if _SAMPLED not in notes:
                notes.append(_SAMPLED)
    optional = {
        "tokens": [figure(result["test"], "token_accuracy") for result in results],
        "official": [figure(result["official"], main) for result in results],
        "mismatched": [figure(result["pairs"], "mismatched") for result in results],
        "near miss": [figure(result["pairs"], "near_miss") for result in results],
    }
    columns |= {title: cells for title, cells in optional.items() if set(cells) != {"-"}}
    columns["dev"] = [figure(result["dev"], main) for result in results]
    rows = [[kind.capitalize(), "system", "seed", *columns]]
    for result, *cells in zip(results, *columns.values(), strict=True):
        rows.append([result["task"], _contender(result), str(result["seed"]), *cells])
    return "\n".join([aligned(rows, left=2), *notes])


def _averages(results: Sequence[Result]) -> list[list[str]]:
    groups = defaultdict(list)
    for result in results:
        if result["official"]:
            groups[scope(result), _contender(result), str(result["seed"]), result["rules"]].append(result["official"])
    return [
        [*group, str(len(scores)), f"{average(scores, rules):.2f}"]
        for (*group, rules), scores in groups.items()
        if len(scores) > 1
    ]
