"""What the sections share: timing a whole process, the data and models, and printing a table."""

import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, product
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.dictionary.words import part_of
from reinflect.formats.reading import read, read_words
from reinflect.formats.writing import write_rows
from reinflect.reports.formats import TextTable, markdown

REINFLECT = Path(sys.executable).with_name("reinflect")
COST = ("Seconds", "CPU seconds", "Peak MB")


class Cost(NamedTuple):
    """One process, from start to exit. CPU seconds far below seconds mean that the machine was busy."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f}", f"{self.cpu_seconds:.2f}", f"{self.megabytes:,.0f}"]


def measure(*command: object, cache: Path | None = None, stdin: Path | str = os.devnull, **variables: str) -> Cost:
    """Run a command to its end. `cache` replaces the user's cache, which holds the compiled programs."""
    words = [str(word) for word in command]
    print(shlex.join(words), file=sys.stderr)
    environment = os.environ | variables | ({"REINFLECT_CACHE": str(cache)} if cache else {})
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with Path(stdin).open("rb") as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=out, stderr=err, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise ReinflectError(f"{shlex.join(words)} failed:\n{err.read().decode(errors='replace')[-3000:]}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, out.read().decode())


def median_run(repeats: int, *command: object, **options: Any) -> Cost:
    """The run with the median time."""
    return sorted(measure(*command, **options) for _ in range(repeats))[repeats // 2]


def call(name: str, *arguments: object) -> Any:
    """The result of a function of `calls`, run in a process of its own so that this one stays small."""
    return json.loads(measure(sys.executable, "-m", "benchmarks.calls", name, *arguments).output)


def accuracy(gold: Path, predicted: Path) -> float:
    return json.loads(measure(REINFLECT, "evaluate", gold, predicted, "--json").output)["form_accuracy"]


def show(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> None:
    print(markdown([TextTable(title, columns, rows, note)]), flush=True)


def _endless(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows over and over, each pass behind a new prefix, so that no system can reuse an earlier answer."""
    for letters in chain.from_iterable(product(ascii_lowercase, repeat=length) for length in count()):
        prefix = "".join(letters)
        yield from (Row(prefix + row.lemma, prefix + row.form, row.tags) for row in rows)


def _made_up_tables(rows: Sequence[Row]) -> Iterator[Row]:
    """Whole tables of new lemmas. Each joins the halves of two lemmas, and has the slots of their part of speech."""
    parts: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        parts[part_of(row.tags)][row.tags] = None
    seen, chance = {row.lemma for row in rows}, random.Random(1)
    for _ in range(len(rows) ** 2):  # a small task runs out of pairs
        first, second = chance.sample(rows, 2)
        lemma = first.lemma[: len(first.lemma) // 2] + second.lemma[len(second.lemma) // 2 - 1 :]
        if lemma not in seen:
            seen.add(lemma)
            yield from (Row(lemma, lemma, tags) for tags in parts[part_of(second.tags)])


class Bench:
    """The options, and the files of one task, each made when first needed."""

    def __init__(self, options: Namespace, hyphenation: bool = False) -> None:
        self.options = options
        self.hyphenation = hyphenation
        self.task = options.hyphenation_task if hyphenation else options.task
        self.folder = options.work.resolve() / re.sub(r"\W+", "-", self.task)

    def split(self, name: str) -> Path:
        """The task's train, dev or test file."""
        path = self.folder / f"{name}.tsv"
        if not path.exists():
            measure(REINFLECT, "tasks", "export", self.task, self.folder)
        return path

    def sample(self, size: int, split: str = "test", columns: Sequence[str] = Row._fields) -> Path:
        """A file of exactly `size` rows made from a split."""
        path = self.folder / f"{split}-{size}-{'-'.join(columns)}.tsv"
        if not path.exists():
            rows = (read_words if self.hyphenation else read)(self.split(split))
            write_rows(path, islice(_endless(rows), size), columns)
        return path

    def tables(self, size: int) -> Path:
        """A file of up to `size` rows, in whole tables of lemmas that training lacks."""
        path = self.folder / f"tables-{size}.tsv"
        if not path.exists():
            write_rows(path, islice(_made_up_tables(read(self.split("train"))), size))
        return path

    def train(self, rows: Path, model: Path, *settings: str, **options: Any) -> Cost:
        flags = [f"--set={setting}" for setting in (*self.options.set, *settings)]
        flags += ["--hyphenation"] * self.hyphenation
        return measure(REINFLECT, "train", rows, "--dev", self.split("dev"), "-o", model, *flags, **options)

    @property
    def predicted(self) -> Path:
        return self.folder / "predicted.tsv"

    def predict_command(self, model: Path | str, rows: Path) -> tuple[object, ...]:
        """It writes to `predicted`."""
        return REINFLECT, "predict", model, rows, "-o", self.predicted, "--force"

    def model(self) -> Path | str:
        """The model that was named, or one trained on the task with the given settings."""
        if named := self.options.hyphenator if self.hyphenation else self.options.model:
            return named
        path = self.folder / f"{'-'.join(['model', *self.options.set])}.safetensors"
        if not path.exists():
            self.train(self.split("train"), path)
        return path

    def repeats(self, items: int) -> int:
        """Short commands are repeated; a long one averages out its own noise."""
        return self.options.repeats if items <= 1000 else 1
