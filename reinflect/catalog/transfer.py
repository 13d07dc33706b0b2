"""Cross-lingual tasks for any sources and targets among the languages of one edition."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from reinflect.catalog.definitions import MAX_TASKS
from reinflect.catalog.languages import in_group, language_code
from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError, suggest

SIZES = ("zero", "low")  # how much of the target's own training data a task has
NO_HELP = "none"
_MAX_NAME = 100


def transfer_tasks(pattern: str, edition: Sequence[Task]) -> list[Task]:
    """The tasks of `SOURCES--TARGETS/SIZE`, such as `spa,por,spa+por--cat,oci/zero`. No size means both."""
    languages, _, size = pattern.lower().rstrip("/").partition("/")
    sources, _, targets = languages.partition("--")
    if not (sources and targets) or size not in ("", "*", *SIZES):
        raise ReinflectError(
            f"Write transfer/SOURCES--TARGETS/SIZE, such as transfer/spa,por--cat,oci/zero, not 'transfer/{pattern}'. "
            f"The size is {' or '.join(SIZES)}."
        )
    largest = {task.language: task for task in edition}  # a language's sizes are listed from small to large
    smallest = {task.language: task for task in reversed(edition)}
    teams = [team for source in sources.split(",") for team in _teams(source, largest)]
    codes = [code for target in targets.split(",") for code in _codes(target, largest)]
    sizes = [size] if size in SIZES else SIZES
    if len(teams) * len(codes) * len(sizes) > MAX_TASKS:
        raise ReinflectError(f"transfer/{pattern} names more than {MAX_TASKS:,} tasks.")

    tasks = []
    for size, team, code in product(sizes, teams, codes):
        helpers = [largest[source] for source in team if source != code]
        if helpers or (not team and size != "zero"):
            tasks.append(_task(helpers, smallest[code], size))
    if not tasks:
        raise ReinflectError(f"transfer/{pattern} names no task: a target needs a source other than itself.")
    return tasks


def _codes(name: str, known: Mapping[str, Task]) -> list[str]:
    """The language of this name, or every language of the group of this name."""
    if (code := language_code(name)) in known:
        return [code]
    if members := sorted(code for code in known if in_group(code, name)):
        return members
    names = [*known, *(task.name.split("/")[1] for task in known.values())]
    edition = next(iter(known.values())).edition
    raise ReinflectError(f"{name!r} is no language of {edition}, nor a family or branch of one.{suggest(name, names)}")


def _teams(source: str, known: Mapping[str, Task]) -> list[list[str]]:
    """The sets of languages that help together: `romance` is one set a language, `spa+por` and `romance+` are one."""
    if source == NO_HELP:
        return [[]]
    if "+" not in source:
        return [[code] for code in _codes(source, known)]
    return [sorted({code for name in source.removesuffix("+").split("+") for code in _codes(name, known)})]


def _task(helpers: Sequence[Task], target: Task, size: str) -> Task:
    sources = "+".join(helper.language for helper in helpers) or NO_HELP
    if len(sources) > _MAX_NAME:
        raise ReinflectError(f"{len(helpers)} helping languages are too many for a name; list them in a task file.")
    return replace(
        target,
        name=f"transfer/{sources}--{target.language}/{size}",
        size=size,
        description=f"The test items of {target.name}, with {'none' if size == 'zero' else 'all'} of its training "
        "rows and the largest training file of each source.",
        files={role: files for role, files in target.files.items() if role != "train" or size != "zero"},
        transfer={helper.language: helper.files["train"] for helper in helpers},
        submission="",
    )
