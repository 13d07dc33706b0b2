"""Which runs are seeds of one contender, what that is called, and which setting of a grid stands for it.

Runs share a contender only if they have one identity: the same data, code and settings. Nothing is dropped.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from reinflect.experiments.grids import rank_on_dev
from reinflect.reports.entries import RunEntry

Seeds = list[RunEntry]
"""One contender's runs on one task."""
Runs = dict[str, Seeds]
"""One contender's runs, by task."""


class Named(NamedTuple):
    contender: str
    entry: RunEntry


class Grid(NamedTuple):
    """Runs of one scope that differ only in the settings that `--grid` varied."""

    contender: str
    settings: dict[str, Runs]  # the best on dev first

    @property
    def chosen(self) -> Runs:
        return next(iter(self.settings.values()))


def any_entry(runs: Runs) -> RunEntry:
    return next(iter(runs.values()))[0]


def newest_first(entries: Iterable[RunEntry]) -> list[RunEntry]:
    """A run that another displaced is older than any that kept its place."""
    return sorted(entries, key=lambda entry: (not entry.displaced, entry.finished))[::-1]


def name_runs(entries: Iterable[RunEntry]) -> list[Named]:
    """Each run with its contender, the newest first. Whatever differs from the newest of its kind is tagged."""
    entries = newest_first(entries)
    recipes = [_recipe(entry) for entry in entries]
    uses = Counter(name for name, _ in {(entry.name, recipe) for entry, recipe in zip(entries, recipes, strict=True)})
    named = []
    for entry, recipe in zip(entries, recipes, strict=True):
        if not entry.name:
            named.append(Named(recipe, entry))
        else:
            named.append(Named(entry.name if uses[entry.name] == 1 else f"{entry.name}: {recipe}", entry))

    def code(run: Named, _: int) -> str:
        return f"code {run.entry.code[:6]}" if run.entry.code else f"release {run.entry.version}"

    def numbered(tag: str) -> Callable[[Named, int], str]:
        return lambda _, age: tag if age == 1 else f"{tag} {age}"

    named = _tag_older(named, lambda run: run.entry.system, lambda entry: entry.code or entry.version, code)
    named = _tag_older(named, lambda run: run.entry.task, lambda entry: entry.data_hash, numbered("earlier data"))
    named = _tag_older(named, _cell, lambda entry: entry.recipe, numbered("earlier settings"))
    named = _tag_places(named)
    return _tag_older(named, _seed, id, numbered("earlier run"))


def _recipe(entry: RunEntry) -> str:
    """The system, with whatever sets this run apart from its standard recipe."""
    changes = ["" if entry.effort == "standard" else entry.effort, entry.settings]
    if _in_grid(entry):
        changes.append(_choice(entry))
    else:
        changes.append(entry.grid)
    return f"{entry.system} ({', '.join(filter(None, changes))})" if any(changes) else entry.system


def _choice(entry: RunEntry) -> str:
    return " and ".join(re.findall(r"(?:^| )([^ =]+)=", entry.grid)) + " chosen on dev"


def with_setting(contender: str, entry: RunEntry) -> str:
    """The name of one setting of a grid, where `contender` names the whole grid."""
    if not _in_grid(entry):
        return contender
    if _choice(entry) in contender:
        return contender.replace(_choice(entry), entry.grid)
    return f"{contender} ({entry.grid})"


def _in_grid(entry: RunEntry) -> bool:
    """Without dev scores there is nothing to choose on, and each setting is a contender of its own."""
    return bool(entry.grid) and entry.dev_accuracy is not None


def _cell(run: Named) -> Hashable:
    entry = run.entry
    return run.contender, entry.task, entry.train_size, entry.grid, entry.track, entry.signature


def _seed(run: Named) -> Hashable:
    return _cell(run), run.entry.seed


def _tagged(run: Named, tag: str) -> Named:
    return Named(f"{run.contender} [{tag}]", run.entry)


def _tag_older(
    named: Sequence[Named],
    group: Callable[[Named], Hashable],
    version: Callable[[RunEntry], Hashable],
    tag: Callable[[Named, int], str],
) -> list[Named]:
    """Tag each run whose version is not that of the newest run in its group. `tag` is told how many versions back."""
    ages: defaultdict[Hashable, dict[Hashable, int]] = defaultdict(dict)
    tagged = []
    for run in named:
        versions = ages[group(run)]
        age = versions.setdefault(version(run.entry), len(versions))
        tagged.append(_tagged(run, tag(run, age)) if age else run)
    return tagged


def _tag_places(named: Sequence[Named]) -> list[Named]:
    """Folders that hold the same task and seed of a contender are told apart by name, on all of its tasks."""
    places: defaultdict[Hashable, set[str]] = defaultdict(set)
    for run in named:
        places[_seed(run)].add(run.entry.place)
    rivals = {(run.contender, run.entry.place) for run in named if run.entry.place and len(places[_seed(run)]) > 1}
    return [_tagged(run, run.entry.place) if (run.contender, run.entry.place) in rivals else run for run in named]


def dev_scores(runs: Runs) -> dict[str, list[float]]:
    return {task: [entry.dev_accuracy or 0.0 for entry in seeds] for task, seeds in runs.items()}


def choose_on_dev(named: Iterable[Named]) -> tuple[list[Named], list[Grid]]:
    """The runs whose test scores may be shown, and the grids. Of a grid, only the setting best on dev may."""
    shown = []
    tried: defaultdict[tuple[str, int, str, str], defaultdict[str, Runs]] = defaultdict(lambda: defaultdict(dict))
    for contender, entry in sorted(named, key=lambda run: (run.entry.task, run.entry.seed)):
        if _in_grid(entry):
            runs = tried[entry.scope, entry.train_size, entry.track, contender][entry.grid]
            runs.setdefault(entry.task, []).append(entry)
        else:
            shown.append(Named(contender, entry))
    grids = []
    for (*_, contender), settings in sorted(tried.items()):
        ranked = rank_on_dev({setting: dev_scores(runs) for setting, runs in settings.items()})
        grids.append(Grid(contender, {setting: settings[setting] for setting in ranked}))
        shown += [Named(contender, entry) for seeds in grids[-1].chosen.values() for entry in seeds]
    return shown, grids
