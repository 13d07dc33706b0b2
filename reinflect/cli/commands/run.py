"""`reinflect run`."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.cli.common import EffortOption, Settings, pairs, progress_bars
from reinflect.cli.scores import HYPHENATION, INFLECTION, aligned, counted, figure
from reinflect.core.errors import ReinflectError

if TYPE_CHECKING:
    from reinflect.experiments.results import Result
    from reinflect.experiments.runs import Outcome

log = logging.getLogger(__name__)


def run(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TASK]...", help="Names, globs or TOML files. Without any, the starter tasks."),
    ] = None,
    system: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A system, such as affix. Repeatable. Default: transducer.")
    ] = None,
    effort: EffortOption = "standard",
    seed: Annotated[
        list[int] | None, typer.Option(metavar="N", min=0, max=2**31 - 1, help="Repeatable. Default: 1.")
    ] = None,
    settings: Settings = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many runs at a time. Default: 1 a core; 8 a core on accelerators."),
    ] = None,
    slurm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Queue the runs on Slurm, with this TOML file's parameters.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="[CODE=]FILE", help="Outside training data, which changes the track. Repeatable."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the --also files.")] = "utf-8",
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of runs.")] = Path("runs"),
) -> None:
    """Train, predict and score tasks. Runs that are finished and still current are not done again."""
    from reinflect.experiments.cluster import sweep_on_cluster
    from reinflect.experiments.outside import Outside
    from reinflect.experiments.sweep import plan, sweep, warn_of_unseen_features

    if slurm and jobs:
        raise ReinflectError(f"--jobs is for this machine. On Slurm, set slurm_array_parallelism in {slurm}.")
    runs = plan(
        tasks or (),
        out,
        systems=system or (),
        seeds=seed or (),
        effort=effort,
        settings=pairs(settings, "--set"),
        also=[Outside.parse(argument, encoding) for argument in also or ()],
    )
    log.info(f"{counted(len(runs), 'run')} in {out}")
    finished: dict[str, Outcome] = {}
    causes: set[str] = set()
    with progress_bars() as progress:
        progress("runs", 0, len(runs))
        for outcome in sweep_on_cluster(runs, slurm) if slurm else sweep(runs, jobs, progress):
            finished[outcome.run.name] = outcome
            log.info(f"[{len(finished)}/{len(runs)}] {outcome.run.name}: {_status(outcome)}")
            if outcome.error and outcome.error not in causes:  # a bad setting fails every run alike
                causes.add(outcome.error)
                log.info(f"Error: {outcome.error}")
            progress("runs", len(finished), len(runs))
    outcomes = [finished[run.name] for run in runs]
    warn_of_unseen_features(outcomes)
    print(_summary(outcomes, out))
    if failed := [outcome for outcome in outcomes if outcome.error]:
        raise typer.Exit(1 if all(outcome.crashed for outcome in failed) else 2)


def _status(outcome: "Outcome") -> str:
    if not outcome.result:
        return "failed"
    if outcome.reused:
        return "already done"
    split = "test" if outcome.result["test"] else "dev"
    scores = outcome.result[split] or {}
    accuracies = [f"{split} {scores[key]:.2f}, " for key in ("form_accuracy", "word_accuracy") if key in scores]
    return f"{''.join(accuracies)}{outcome.result['seconds']['total']:.0f} s"


def _summary(outcomes: Sequence["Outcome"], out: Path) -> str:
    results = [outcome.result for outcome in outcomes if outcome.result]
    parts = []
    for kind, names in (("inflection", INFLECTION), ("hyphenation", HYPHENATION)):
        if chosen := [result for result in results if result["kind"] == kind]:
            parts.append(_table(kind, chosen, names))
    if averages := _averages(results):
        parts.append(aligned([["Average", "system", "seed", "tasks", "official"], *averages], left=2))
    if failures := [f"Failed: {outcome.run.name}: {outcome.error}" for outcome in outcomes if outcome.error]:
        parts.append("\n".join(failures))
    reused = sum(outcome.reused for outcome in outcomes)
    closing = f"{len(results)} of {counted(len(outcomes), 'run')} finished" + f" ({reused} earlier)" * bool(reused)
    return "\n\n".join([*parts, closing + f". Models, predictions and scores are in {out}" * bool(results)])


def _table(kind: str, results: Sequence["Result"], names: dict[str, str]) -> str:
    """Test scores in percent, a row a run, with the columns and notes that these runs call for."""
    main = next(iter(names))
    others = {
        "official": ("official", main),
        "mismatched": ("pairs", "mismatched"),
        "near miss": ("pairs", "near_miss"),
    }
    others = {title: place for title, place in others.items() if any(result[place[0]] for result in results)}
    others["dev"] = ("dev", main)
    rows = [[kind.capitalize(), "system", "seed", *names.values(), *others]]
    notes = {}
    for result in results:
        cells = [figure(result["test"], key) for key in names]
        system = result["system"]
        if not result["test"]:
            notes["-"] = "The task has no test answers, so only dev is scored."
        elif result["test"].get("sampled_tables"):
            cells[1] = f"*{cells[1]}"
            notes["*"] = "The test set holds only some cells of each table, so this is not accuracy on whole tables."
        if result["track"] != "standard":
            system += "+"
            notes["+"] = "Trained with outside data."
        cells += [figure(result[part], key) for part, key in others.values()]
        rows.append([result["task"], system, str(result["seed"]), *cells])
    return "\n".join([aligned(rows, left=2), *(f"{mark} {note}" for mark, note in notes.items())])


def _averages(results: Sequence["Result"]) -> list[list[str]]:
    from reinflect.evaluation.official import average

    groups = defaultdict(list)
    for result in results:
        if result["official"]:
            name = f"{result['edition']} {result['size']}".strip()
            groups[name, result["system"], str(result["seed"]), result["rules"]].append(result["official"])
    return [
        [*group, str(len(scores)), f"{average(scores, rules):.2f}"]
        for (*group, rules), scores in groups.items()
        if len(scores) > 1
    ]
