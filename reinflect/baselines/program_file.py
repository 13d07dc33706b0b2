"""The TOML file that makes a program a system: its commands, and the settings that they take."""

import glob
import hashlib
import os
import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row
from reinflect.system import KINDS, Kind

FORMAT = 1
MAX_BYTES = 1 << 20
TRAINING_FILES = ("train", "dev", "dev_known", "extra")
_OF_BOTH_COMMANDS = (*TRAINING_FILES, "model", "seed", "effort", "language")
_OF_PREDICT = ("input", "known", "output")
_PLACEHOLDER = re.compile(r"\{(\{\w+\})\}|\{(\w+)\}")  # doubled braces stand for themselves
_SHELL_WORDS = {"|", "<", ">", ">>", "2>", "&&", "||"}
_KEYS = ("format", "kind", "train", "predict", "columns", "code", "settings", "environment")

Value = str | int | float | bool


@dataclass(frozen=True, kw_only=True)
class ProgramFile:
    path: Path
    kind: Kind
    train: tuple[str, ...]  # empty for a program that only predicts
    predict: tuple[str, ...]
    columns: tuple[str, ...]  # of every file that the program reads or writes
    code: tuple[str, ...]  # globs of further files whose change makes results stale
    defaults: Mapping[str, Value]
    environment: Mapping[str, str]

    @property
    def placeholders(self) -> set[str]:
        return placeholders([*self.train, *self.predict])

    def settings(self, changes: Mapping[str, str]) -> dict[str, str]:
        """Every setting as text. A change must be of its default's type."""
        for key, text in changes.items():
            if key not in self.defaults:
                known = ", ".join(self.defaults) or f"none; list them under [settings] in {self.path.name}"
                raise ReinflectError(f"Unknown setting {key!r}.{suggest(key, self.defaults)} Known: {known}.")
            _check_value(key, text, self.defaults[key])
        chosen = {key: str(value) for key, value in self.defaults.items()} | dict(changes)
        for key, default in self.defaults.items():
            if isinstance(default, bool):
                chosen[key] = "true" if chosen[key].lower() in ("true", "1") else "false"
        return chosen

    def digest(self) -> str:
        """A hash of this file, the files that its commands name, and those that `code` matches."""
        folder = self.path.parent
        named = [folder / argument.rpartition("=")[2] for argument in (*self.train, *self.predict)]
        matched = [file for pattern in self.code for file in _matches(folder, pattern)]
        digest = hashlib.sha256()
        for file in dict.fromkeys([self.path, *named, *matched]):
            if os.path.isfile(file):  # noqa: PTH113 (an argument can be too long for a path, and then pathlib raises)
                with file.open("rb") as opened:
                    digest.update(hashlib.file_digest(opened, "sha256").digest())
        return digest.hexdigest()[:16]


def placeholders(command: Sequence[str]) -> set[str]:
    return {match[2] for argument in command for match in _PLACEHOLDER.finditer(argument) if match[2]}


def filled(command: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """A command with its placeholders replaced. A value stays inside its argument, whatever it holds."""
    return [_PLACEHOLDER.sub(lambda match: match[1] or values[match[2]], argument) for argument in command]


def read_program_file(path: Path) -> ProgramFile:
    if not path.is_file():
        raise ReinflectError(f"There is no file {path}, so it cannot be a system.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ReinflectError(f"a program's file holds at most {MAX_BYTES:,} bytes.")
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise ReinflectError(f"not valid TOML in UTF-8: {error}.") from None
        program = _program(path.resolve(), table)
        _check_placeholders(program)
    except ReinflectError as error:
        raise ReinflectError(f"{path}: {error}") from None
    return program


def _program(path: Path, table: Mapping[str, object]) -> ProgramFile:
    if table.get("format", FORMAT) != FORMAT:
        raise ReinflectError(f"it has format {table['format']!r}, and this release reads format {FORMAT}.")
    for key in table:
        if key not in _KEYS:
            raise ReinflectError(f"unknown key {key!r}.{suggest(key, _KEYS)} Known: {', '.join(_KEYS)}.")
    kind = next((kind for kind in KINDS if kind == table.get("kind", "inflection")), None)
    if not kind:
        raise ReinflectError(f"the key 'kind' is {table['kind']!r}, and must be one of: {', '.join(KINDS)}.")
    fields = Row._fields if kind == "inflection" else ("lemma", "form")
    columns = _texts(table, "columns") or fields
    if sorted(columns) != sorted(fields):
        raise ReinflectError(f"the key 'columns' takes {', '.join(fields)}, once each and in any order.")
    code = _texts(table, "code")
    for pattern in code:
        if not _matches(path.parent, pattern):
            raise ReinflectError(f"in 'code', {pattern!r} matches no file.")
    return ProgramFile(
        path=path,
        kind=kind,
        train=_command(table, "train"),
        predict=_command(table, "predict"),
        columns=columns,
        code=code,
        defaults=_values(table, "settings"),
        environment={name: str(value) for name, value in _values(table, "environment").items()},
    )


def _texts(table: Mapping[str, object], key: str) -> tuple[str, ...]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) and "\0" not in value for value in values):
        raise ReinflectError(f"the key {key!r} takes a list of texts, each in quotes.")
    return tuple(values)


def _command(table: Mapping[str, object], key: str) -> tuple[str, ...]:
    """A list of arguments, or one text that is split as a shell would split it."""
    line = table.get(key)
    if not isinstance(line, str):
        return _texts(table, key)
    try:
        arguments = shlex.split(line)
    except ValueError as error:
        raise ReinflectError(f"the command {key!r} cannot be split into arguments: {str(error).lower()}.") from None
    if found := _SHELL_WORDS.intersection(arguments):
        raise ReinflectError(f"the command {key!r} has {min(found)!r}, but no shell runs it. Put that in a script.")
    return _texts({key: arguments}, key)


def _values(table: Mapping[str, object], key: str) -> dict[str, Value]:
    values = table.get(key, {})
    if not isinstance(values, dict) or not all(isinstance(value, Value) for value in values.values()):
        raise ReinflectError(f"[{key}] takes lines of NAME = VALUE, each value a number, a text, true or false.")
    if misplaced := [name for name in values if name in ("train", "predict", "columns", "code", "kind")]:
        raise ReinflectError(f"the key {misplaced[0]!r} belongs above the line [{key}].")
    return values


def _matches(folder: Path, pattern: str) -> list[Path]:
    return [folder / name for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True))]  # noqa: PTH207 (takes absolute patterns)


def _check_placeholders(program: ProgramFile) -> None:
    for key in program.defaults:
        if key in (*_OF_BOTH_COMMANDS, *_OF_PREDICT):
            raise ReinflectError(f"a setting cannot be named {key!r}, since {{{key}}} has a meaning already.")
        if key not in program.placeholders:
            raise ReinflectError(f"no command has {{{key}}}, so that setting would change nothing.")
    for key, command, own in (("train", program.train, ()), ("predict", program.predict, _OF_PREDICT)):
        known = [*_OF_BOTH_COMMANDS, *own, *program.defaults]
        for name in sorted(placeholders(command).difference(known)):
            raise ReinflectError(
                f"the command {key!r} has {{{name}}}, which is unknown there.{suggest(name, known)} "
                f"Known: {', '.join(known)}. Write {{{{{name}}}}} for the text itself."
            )
    if "input" not in placeholders(program.predict):
        raise ReinflectError("it needs a command 'predict' with {input}, the file of rows to answer.")


def _check_value(key: str, text: str, default: Value) -> None:
    if isinstance(default, bool):
        if text.lower() not in ("true", "false", "1", "0"):
            raise ReinflectError(f"The setting {key} takes true or false, not {text!r}.")
        return
    try:
        type(default)(text)
    except ValueError:
        wanted = "a whole number" if isinstance(default, int) else "a number"
        raise ReinflectError(f"The setting {key} takes {wanted}, not {text!r}.") from None
