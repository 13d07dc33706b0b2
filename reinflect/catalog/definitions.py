"""Task files: TOML that defines one task, or with `each` a whole edition."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, get_args

from reinflect.catalog.columns import check_columns
from reinflect.catalog.languages import language_code
from reinflect.catalog.readers import READERS
from reinflect.catalog.sources import File, Remote
from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError, suggest
from reinflect.system import Kind

FORMAT = 1
MAX_BYTES = 1 << 20
MAX_TASKS = 10_000
MAX_TEXT = 2_000
FILE_NAME = "task.toml"  # a folder that holds a file of this name stands for it

_TEXTS = ("name", "kind", "language", "size", "description", "credit", "licence", "rules", "reader", "submission")
_LISTS = ("columns", "given", "scored", "submit_with")
_SWITCHES = ("pair_accuracy", "averaged", "team_folder")
_KEYS: dict[str, type] = {
    **dict.fromkeys((*_TEXTS, "transfer_language", "source"), str),
    **dict.fromkeys((*_LISTS, "each"), list),
    **dict.fromkeys(("format", "stem"), int),
    **dict.fromkeys(_SWITCHES, bool),
    **dict.fromkeys(("files", "transfer", "sha256"), dict),
}
_TYPE_NAMES = {str: "text in quotes", list: "a list", int: "a whole number", bool: "true or false", dict: "a table"}
_ROLES = ("all", "train", "dev", "test", "covered", "dev_covered", "transfer", "ratings")
_PART = r"\w(?:[\w.+-]{0,98}[\w+-])?"
_SAFE_PATH = re.compile(rf"{_PART}(?:/{_PART}){{0,9}}")
_SOURCE = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([0-9a-f]{40}))?")
_VARIABLE = re.compile(r"\{(\w+)\}")


def read_tasks(path: Path) -> list[Task]:
    """The tasks that a file defines. No data is read."""
    try:
        table = _parse(path)
        tasks = [_task(table, values, path) for values in _combinations(table.get("each", [{}]))]
        for name, count in Counter(task.name.casefold() for task in tasks).items():
            if count > 1:
                raise ReinflectError(f"{count} tasks are named {name!r}; use the variables of 'each' in 'name'.")
        paths = {file.path for task in tasks for file in task.sources if isinstance(file, Remote)}
        for name in table.get("sha256", {}):
            if name not in paths:
                raise ReinflectError(f"'sha256' pins {name!r}, which is no file of the source.{suggest(name, paths)}")
    except ReinflectError as error:
        raise ReinflectError(f"{path}: {error}") from None
    return tasks


def safe_name(text: str) -> str:
    """The nearest thing to `text` that can be part of a task's name."""
    return re.sub(r"[^\w+-]+", "-", text)[:100].strip("+-") or "task"


def _parse(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise ReinflectError("there is no such task file.")
    if path.stat().st_size > MAX_BYTES:
        raise ReinflectError(f"a task file holds at most {MAX_BYTES:,} bytes.")
    try:
        table = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ReinflectError("a task file must be saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ReinflectError(f"not valid TOML: {error}.") from None
    version = table.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise ReinflectError(f"this task file has format {version}, and this release reads format {FORMAT}. Upgrade.")
    for key, value in table.items():
        if key not in _KEYS:
            raise ReinflectError(f"unknown key {key!r}.{suggest(key, _KEYS)} Known: {', '.join(sorted(_KEYS))}.")
        if type(value) is not _KEYS[key]:
            raise ReinflectError(f"the key {key!r} takes {_TYPE_NAMES[_KEYS[key]]}.")
    for key, known in (("kind", get_args(Kind)), ("reader", READERS)):
        if key in table and table[key] not in known:
            raise ReinflectError(f"the key {key!r} is {table[key]!r}, and must be one of: {', '.join(known)}.")
    if table.get("stem", 0) < 0:
        raise ReinflectError("the key 'stem' takes a number of letters.")
    if "columns" in table:
        if table.get("kind") == "hyphenation":
            raise ReinflectError("the key 'columns' is for inflection; hyphenation files hold one word a line.")
        check_columns(_strings(table["columns"], "columns"))
    for name, digest in table.get("sha256", {}).items():
        if not (isinstance(digest, str) and re.fullmatch("[0-9a-fA-F]{64}", digest)):
            raise ReinflectError(f"in 'sha256', {name!r} needs 64 hexadecimal digits, and its path in quotes.")
    _check_roles(table.get("files", {}), helped=bool(table.get("transfer")))
    return table


def _check_roles(files: Mapping[str, object], helped: bool) -> None:
    for role in files:
        if role not in _ROLES:
            hint = " It belongs above the line [files]." if role in _KEYS else suggest(role, _ROLES)
            raise ReinflectError(f"unknown key {role!r} in [files].{hint} Known: {', '.join(_ROLES)}.")
    if "all" in files and files.keys() - {"all", "transfer", "ratings"}:
        raise ReinflectError("[files] has 'all', which is split into train, dev and test, so it cannot name those too.")
    trains = helped or files.keys() & {"train", "transfer"}
    if "all" not in files and not (trains and files.keys() & {"test", "covered"}):
        raise ReinflectError("[files] needs 'train' (or a helping language) with 'test' or 'covered', or else 'all'.")
    if "dev_covered" in files and "dev" not in files:
        raise ReinflectError("[files] has 'dev_covered', which needs 'dev'.")


def _strings(value: object, key: str) -> tuple[str, ...]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if key.startswith("each."):  # a size may be written as a number
        values = [str(item) if type(item) is int else item for item in values]
    if not values or not all(isinstance(item, str) and item and "\0" not in item for item in values):
        raise ReinflectError(f"the key {key!r} takes text in quotes, or a list of such, and none may be empty.")
    return tuple(values)


def _combinations(groups: list[Any]) -> Iterator[dict[str, str]]:
    if not groups or not all(isinstance(group, dict) for group in groups):
        raise ReinflectError("the key 'each' takes a list of tables, such as [{ language = ['ron', 'spa'] }].")
    choices = [{key: _strings(value, f"each.{key}") for key, value in group.items()} for group in groups]
    if sum(math.prod(map(len, group.values())) for group in choices) > MAX_TASKS:
        raise ReinflectError(f"a task file defines at most {MAX_TASKS:,} tasks.")
    for group in choices:
        for values in product(*group.values()):
            yield dict(zip(group, values, strict=True))


def _task(table: Mapping[str, Any], values: Mapping[str, str], path: Path) -> Task:
    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            raise ReinflectError(f"'each' gives no value for {match[0]}.{suggest(match[1], values)}")
        return values[match[1]]

    def fill(text: str) -> str:
        if len(text) + sum(len(value(match)) - len(match[0]) for match in _VARIABLE.finditer(text)) > MAX_TEXT:
            raise ReinflectError(f"a value has at most {MAX_TEXT:,} characters; {text[:30]!r}… gives more.")
        return _VARIABLE.sub(value, text)

    def paths(names: object, key: str) -> tuple[File, ...]:
        return tuple(_file(fill(name), table, path.parent) for name in _strings(names, key))

    fields: dict[str, Any] = {key: values.get(key, "") for key in ("language", "size", "transfer_language")}
    fields["name"] = safe_name(path.resolve().parent.name if path.name.lower() == FILE_NAME else path.stem)
    fields |= {key: fill(table[key]) for key in (*_TEXTS, "transfer_language") if key in table}
    fields |= {key: _strings(table[key], key) for key in _LISTS if key in table}
    fields |= {key: table[key] for key in (*_SWITCHES, "stem") if key in table}
    fields["language"] = language_code(fields["language"].lower())
    for key in ("name", "submission"):
        if key in fields and not _SAFE_PATH.fullmatch(fields[key]):
            raise ReinflectError(
                f"the key {key!r} is {fields[key]!r}. It becomes a path, so it takes parts of letters, digits and "
                "'_.+-', joined by '/'."
            )

    files = {role: paths(names, f"files.{role}") for role, names in table["files"].items()}
    helpers = [(fill(name), paths(names, f"transfer.{name}")) for name, names in table.get("transfer", {}).items()]
    transfer_language = fields.pop("transfer_language")
    if "transfer" in files:
        if not transfer_language:
            raise ReinflectError("[files] has 'transfer', which needs the key 'transfer_language'.")
        helpers.append((transfer_language, files.pop("transfer")))
    transfer: dict[str, tuple[File, ...]] = {}
    for language, sources in helpers:
        if not re.fullmatch(r"[\w-]+", language):
            raise ReinflectError(f"a helping language takes a code or a name such as 'old-irish', not {language!r}.")
        code = language_code(language.lower())
        transfer[code] = transfer.get(code, ()) + sources
    return Task(**fields, files=files, transfer=transfer)


def _file(name: str, table: Mapping[str, Any], folder: Path) -> File:
    """`owner/repository[@commit]:path`, a path in the task's `source`, or else a path beside the task file."""
    source, mark, path = name.partition(":")
    if not (mark and _SOURCE.fullmatch(source)):
        if "source" not in table:
            return folder.resolve() / name
        source, path = table["source"], name
    if not (match := _SOURCE.fullmatch(source)):
        raise ReinflectError(f"the key 'source' takes OWNER/REPOSITORY@COMMIT, with all 40 digits, not {source!r}.")
    if "\\" in path or {"", ".", ".."} & set(path.split("/")):
        raise ReinflectError(f"{path!r} is not a path inside the repository {match[1]}.")
    return Remote(match[1], path, match[2] or "", table.get("sha256", {}).get(path, "").lower())
