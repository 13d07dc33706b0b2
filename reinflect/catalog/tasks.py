"""Finding tasks by name, pattern or path. Only the task files that a pattern can match are parsed."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from reinflect.catalog.definitions import FILE_NAME, read_tasks
from reinflect.catalog.languages import find_language, with_codes
from reinflect.catalog.task import Task as Task
from reinflect.catalog.task import TaskData as TaskData
from reinflect.catalog.transfer import transfer_tasks
from reinflect.catalog.unimorph import LICENCE, unimorph_code, unimorph_credit, unimorph_name
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.files import bundled


def find_tasks(patterns: Iterable[str] = ()) -> list[Task]:
    """The tasks that the patterns name, once each, in order. No pattern means the starter tasks.

    A pattern is a name, a glob, the first parts of a name, `unimorph/CODE`, `transfer/SOURCES--TARGETS`,
    `FILE.toml`, `FILE.toml#PATTERN`, or a folder that holds a `task.toml`.
    """
    found: dict[str, Task] = {}
    for pattern in list(patterns) or ["starter"]:
        for task in _find(pattern):
            if found.setdefault(task.name, task) != task:
                raise ReinflectError(f"Two different tasks are named {task.name!r}; change the 'name' of one.")
    return list(found.values())


def find_task(pattern: str) -> Task:
    """The one task that a pattern names."""
    first, *others = find_tasks([pattern])
    if others:
        example = f"{pattern}#{first.name}" if pattern.lower().endswith(".toml") else first.name
        raise ReinflectError(f"{pattern!r} names {len(others) + 1} tasks; name one, such as {example!r}.")
    return first


def catalogue(edition: str = "*") -> list[Task]:
    """The bundled tasks, from `tasks/EDITION.toml` and `tasks/EDITION/`."""
    folder = bundled("tasks")
    files = sorted(folder.rglob("*.toml"), key=lambda file: file.with_suffix("").parts)
    editions = (file.relative_to(folder).parts[0].removesuffix(".toml") for file in files)
    wanted = (file for file, name in zip(files, editions, strict=True) if _matches(name, edition))
    return [task for file in wanted for task in read_tasks(file)]


@cache
def is_averaged(edition: str) -> bool:
    """Whether an edition's tasks are averaged over languages. Those of a user's `german/nouns` are one language's."""
    if tasks := catalogue(edition):
        return tasks[0].averaged
    return find_language(edition) is None


def _unimorph_task(name: str) -> Task:
    return Task(
        name=f"unimorph/{name}",
        language=unimorph_code(name),
        description="A whole UniMorph language, split by lemma.",
        credit=unimorph_credit(name),
        licence=LICENCE,
        reader="unimorph",
        files={},  # which files a language has is known only once it is downloaded
    )


def _matches(name: str, pattern: str) -> bool:
    pattern = pattern.lower().rstrip("/")
    spellings = ((name.lower(), pattern), (with_codes(name), with_codes(pattern)))
    return any(fnmatchcase(text, glob) or fnmatchcase(text, f"{glob}/*") for text, glob in spellings)


def _find(pattern: str) -> list[Task]:
    edition, _, rest = pattern.partition("/")
    if pattern.lower().endswith(".toml"):
        return read_tasks(Path(pattern))
    if Path(pattern, FILE_NAME).is_file():
        return read_tasks(Path(pattern, FILE_NAME))
    if ".toml#" in pattern.lower():
        file, _, pattern = pattern.rpartition("#")
        candidates = read_tasks(Path(file))
    elif edition == "unimorph":
        return [_unimorph_task(unimorph_name(rest))]
    elif edition == "transfer":
        return transfer_tasks(rest, catalogue("conll2018"))
    else:
        pattern = pattern.replace("-task1", "")  # an edition's first task has no suffix
        candidates = catalogue(pattern.partition("/")[0])
    if tasks := [task for task in candidates if _matches(task.name, pattern)]:
        return tasks
    if Path(pattern).is_file():
        raise ReinflectError(f"{pattern} is not a task file. `reinflect tasks new FILE -o DIR` makes one from data.")
    if own := sorted(Path(pattern).glob("*.[tT][oO][mM][lL]")):
        raise ReinflectError(f"{pattern} is a folder; name a task file, such as {own[0]}.")
    names = [task.name for task in candidates or catalogue()]
    near = suggest(pattern, names if rest else {name.partition("/")[0] for name in names})
    raise ReinflectError(f"Unknown task {pattern!r}.{near} `reinflect tasks list` shows them all.")
