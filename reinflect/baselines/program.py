"""Any program as a system. Its commands run without a shell, and come from its TOML file alone, never from a model."""

import os
import shlex
import subprocess
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO, ClassVar, Self

import numpy as np

from reinflect.baselines.program_file import TRAINING_FILES, ProgramFile, filled, placeholders, read_program_file
from reinflect.baselines.storage import read_model, write_model
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.splitting import split_by_lemma
from reinflect.formats.writing import tab_line
from reinflect.system import Dataset, Guess, Kind, Options

MAX_MODEL_BYTES = 4 << 30
_SHOWN_LINES = 10
_HELD_OUT = 0.1


def program_system(path: Path) -> type["Program"]:
    """The system that a TOML file describes."""
    described = read_program_file(path)

    class Described(Program):
        file = described
        kind = described.kind
        uses_extra = "extra" in described.placeholders

    return Described


def program_digest(path: Path) -> str:
    return read_program_file(path).digest()


@dataclass(frozen=True, repr=False)
class Program:
    """A trained program: the files that `predict` needs, by their paths inside its working folder."""

    file: ClassVar[ProgramFile]
    kind: ClassVar[Kind]
    uses_extra: ClassVar[bool]

    files: Mapping[str, bytes]
    values: Mapping[str, str]  # of the placeholders that are not paths
    slots: Sequence[str]

    @property
    def details(self) -> dict[str, object]:
        return {"settings": {key: self.values[key] for key in self.file.defaults}}

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        cls.file.settings(settings)

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        if data.kind != cls.kind or options.start:
            raise ReinflectError(f"{cls.file.path.name} does {cls.kind} only, and cannot continue from a model.")
        values = cls.file.settings(options.settings)
        values |= {"seed": str(options.seed), "effort": options.effort, "language": data.language}
        train, dev = data.train, data.dev
        if "dev" in cls.file.placeholders and train and not dev:
            train, dev = split_by_lemma(train, (1 - _HELD_OUT, _HELD_OUT), options.seed)
        parts = {"train": train, "dev": dev, "dev_known": data.dev_known, "extra": data.extra}
        log = options.checkpoint.with_suffix(".log") if options.checkpoint else None
        with _working_folder({f"{name}.tsv": cls._table(rows) for name, rows in parts.items()}) as folder:
            if cls.file.train:
                cls._run(cls.file.train, folder, values, log)
            needed = [folder / f"{name}.tsv" for name in TRAINING_FILES if name in placeholders(cls.file.predict)]
            needed += sorted(path for path in (folder / "model").rglob("*") if path.is_file())
            if sum(path.stat().st_size for path in needed) > MAX_MODEL_BYTES:
                raise ReinflectError(f"{cls.file.path.name} left over {MAX_MODEL_BYTES >> 30} GB in {{model}}.")
            files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in needed}
        return cls(files, values, list(dict.fromkeys(row.tags for row in data.train if row.tags)))

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """One guess a row. A program states no probability, so it is 1."""
        if not rows:
            return []
        asked = [row._replace(form="") for row in rows]
        with _working_folder(
            {**self.files, "input.tsv": self._table(asked), "known.tsv": self._table(known)}
        ) as folder:
            output = folder / "output.tsv"
            if "output" in placeholders(self.file.predict):
                self._run(self.file.predict, folder, self.values)
            else:
                with output.open("wb") as file:
                    self._run(self.file.predict, folder, self.values, stdout=file)
            return [[Guess(form, 1.0)] for form in self._forms(output, asked)]

    def save(self, path: Path) -> None:
        arrays = {name: np.frombuffer(content, np.uint8) for name, content in self.files.items()}
        write_model(path, self._stored_name(), {"values": self.values, "slots": self.slots}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, cls._stored_name()) as (content, arrays):
            if any(PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts for name in arrays):
                raise ValueError("a file lies outside the model's folder")
            stored = {key: str(value) for key, value in content["values"].items()}
            values = cls.file.settings({key: stored[key] for key in cls.file.defaults if key in stored})
            values |= {key: stored[key] for key in ("seed", "effort", "language")}
            files = {name: array.tobytes() for name, array in arrays.items()}
            return cls(files, values, [str(tags) for tags in content["slots"]])

    @classmethod
    def _stored_name(cls) -> str:
        """With its colon no installed system has this name, so the model opens only if the user names the file."""
        return f"program:{cls.file.path.stem}"

    @classmethod
    def _table(cls, rows: Sequence[Row]) -> bytes:
        order = [Row._fields.index(column) for column in cls.file.columns]
        return "".join(tab_line([row[index] for index in order]) for row in rows).encode()

    @classmethod
    def _run(
        cls,
        command: Sequence[str],
        folder: Path,
        values: Mapping[str, str],
        log: Path | None = None,
        stdout: BinaryIO | None = None,
    ) -> None:
        """Run a command beside the TOML file. What it prints goes to `log`, and the end of that into an error."""
        paths = {name: str(folder / f"{name}.tsv") for name in (*TRAINING_FILES, "input", "known", "output")}
        arguments = filled(command, {**values, **paths, "model": str(folder / "model")})
        try:
            process = subprocess.Popen(
                arguments,
                cwd=cls.file.path.parent,
                env={**os.environ, **cls.file.environment},
                stdin=subprocess.DEVNULL,
                stdout=stdout or subprocess.PIPE,
                stderr=subprocess.PIPE if stdout else subprocess.STDOUT,
            )
        except OSError as error:
            raise ReinflectError(f"{cls.file.path.name}: cannot start {arguments[0]}: {error.strerror}.") from error
        last_lines: deque[bytes] = deque(maxlen=_SHOWN_LINES)
        with process, (log or Path(os.devnull)).open("wb", buffering=0) as log_file:
            for line in process.stdout or process.stderr or ():
                log_file.write(line)
                last_lines.append(line)
        if process.returncode:
            said = b"".join(last_lines).decode(errors="replace")
            ending = f"{cls.file.path.name}: `{shlex.join(command)}` ended with status {process.returncode}."
            raise ReinflectError(f"{ending}\n{said}".rstrip())

    @classmethod
    def _forms(cls, output: Path, asked: Sequence[Row]) -> list[str]:
        """The program writes a line for each row: the form alone, or the row with its form."""
        name = cls.file.path.name
        try:
            lines = output.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
        except (OSError, UnicodeError) as error:
            raise ReinflectError(f"{name}: the command 'predict' must write UTF-8 text to {{output}}.") from error
        while len(lines) > len(asked) and not lines[-1]:
            lines.pop()
        if len(lines) != len(asked):
            raise ReinflectError(f"{name}: the command 'predict' wrote {len(lines):,} lines for {len(asked):,} rows.")
        forms = []
        for number, (line, row) in enumerate(zip(lines, asked, strict=True), 1):
            cells = line.split("\t")
            named = dict(zip(cls.file.columns, cells, strict=False))
            if len(cells) > 1 and (named.get("lemma"), named.get("tags", "")) != (row.lemma, row.tags):
                raise ReinflectError(
                    f"{name}: line {number} of the output is {line!r}. Expected the form of {row.lemma} {row.tags}, "
                    f"alone or in the columns {', '.join(cls.file.columns)}."
                )
            forms.append(line if len(cells) == 1 else named.get("form", ""))
        return forms


@contextmanager
def _working_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder with these files and the folder `model`."""
    with TemporaryDirectory(prefix="reinflect-") as name:
        folder = Path(name)
        (folder / "model").mkdir()
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        yield folder
