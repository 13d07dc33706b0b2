"""Folders of plain files: a task's rows exported to one, and a new task made in one."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from reinflect.catalog.definitions import FILE_NAME, FORMAT, safe_name
from reinflect.catalog.languages import language_code
from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, refuse_overwrite
from reinflect.core.rows import Row
from reinflect.core.splitting import SplitBy, split_by_bundle, split_by_frequency, split_by_item, split_by_lemma
from reinflect.core.tables import nfc
from reinflect.formats.reading import read, read_counts, read_words
from reinflect.formats.word_lists import read_word_list
from reinflect.formats.writing import tab_line
from reinflect.system import Kind

Parts = dict[str, Sequence[Row]]


@dataclass(frozen=True, kw_only=True)
class Split:
    """How to part a file's rows."""

    by: SplitBy = "lemma"
    shares: tuple[float, ...] = (70, 10, 20)  # of train, dev and test
    seed: int = 1

    def __post_init__(self) -> None:
        sound = len(self.shares) == 3 and all(0 <= share < math.inf for share in self.shares)
        if not (sound and self.shares[0] and self.shares[2]):
            raise ReinflectError("--shares takes three numbers for train, dev and test, as in 80,10,10. Dev may be 0.")

    def apply(self, rows: Sequence[Row], counts: Mapping[Row, float]) -> Parts:
        shares = {name: share for name, share in zip(("train", "dev", "test"), self.shares, strict=True) if share}
        if self.by != "frequency":
            method = {"lemma": split_by_lemma, "row": split_by_item, "bundle": split_by_bundle}[self.by]
            sides = method(rows, list(shares.values()), self.seed)
        elif any(counts.values()):
            sides = split_by_frequency(rows, list(shares.values()), self.seed, counts)
        else:
            raise ReinflectError(
                "A split by frequency needs counts: a column headed 'count', or a counted word list with --words."
            )
        return dict(zip(shares, sides, strict=True))

    def __str__(self) -> str:
        return f"Split by {self.by}, {':'.join(f'{share:g}' for share in self.shares)}, with seed {self.seed}."


def export_task(task: Task, folder: Path, force: bool = False) -> Parts:
    """Write all that `run` gives a system, and the test answers. Returns the rows of each part."""
    data = task.load()
    numbers = {"train": data.counts, "dev": data.counts, "test": data.counts, "ratings": data.ratings}
    texts = {f"{name}.tsv": _text(rows, task.kind, numbers.get(name, {})) for name, rows in data.parts.items()}
    _write(folder, texts, data.sources, force)
    return data.parts


def new_task(
    file: Path,
    folder: Path,
    split: Split,
    *,
    kind: Kind = "inflection",
    language: str = "",
    words: Path | None = None,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
    force: bool = False,
) -> Parts:
    """Split a file's rows, and write them beside a task file. Returns the rows of each part."""
    if not re.fullmatch(r"[\w-]*", language):
        raise ReinflectError(f"--language takes a code or a name such as 'ron' or 'old-irish', not {language!r}.")
    counts: Mapping[Row, float] = {}
    if kind == "hyphenation":
        rows = list(dict.fromkeys(read_words(file, encoding)))
    else:
        rows = list(dict.fromkeys(read(file, encoding, attested=True, lemma_column=lemma_column)))
        if file.is_file():  # a pipe can be read only once
            counts = read_counts(file, encoding, lemma_column=lemma_column)
    if not rows:
        raise ReinflectError(f"{file} has no row with a form.")
    if words and counts:
        raise ReinflectError(f"{file} has counts of its own; leave out --words, or delete that column.")
    if words:
        counts = _counts_of_words(rows, kind, words, encoding)
    try:
        parts = split.apply(rows, counts)
    except ReinflectError as error:
        raise ReinflectError(f"{file}: {error}") from None

    definition = [
        f"format = {FORMAT}",
        f'name = "{safe_name(folder.resolve().name)}"',
        f'language = "{language_code(language.lower())}"',
        f'kind = "{kind}"',
        f'description = "{split}"',
        'credit = ""',
        'licence = ""',
    ]
    if kind == "inflection":
        columns = ['"lemma"', '"form"', '"tags"', '"count"'] if counts else ['"lemma"', '"form"', '"tags"']
        definition.append(f"columns = [{', '.join(columns)}]")
    definition += ["\n[files]", *(f'{name} = "{name}.tsv"' for name in parts)]
    texts = {f"{name}.tsv": _text(part, kind, counts) for name, part in parts.items()}
    _write(folder, texts | {FILE_NAME: "\n".join(definition) + "\n"}, [file, words], force)
    return parts


def _counts_of_words(rows: Sequence[Row], kind: Kind, words: Path, encoding: str) -> dict[Row, float]:
    """Each row's count from a word list. Rows with one spelling share its count equally."""
    listed = read_word_list(words, encoding)
    spellings = {row: nfc(row.form if kind == "inflection" else row.lemma) for row in rows}
    sharing = Counter(spellings.values())
    counts = {row: listed.get(word, listed.get(word.lower(), 0)) / sharing[word] for row, word in spellings.items()}
    if not any(counts.values()):
        raise ReinflectError(f"{words} holds none of the forms, such as {spellings[rows[0]]!r}.")
    return counts


def _text(rows: Sequence[Row], kind: Kind, numbers: Mapping[Row, float]) -> str:
    """A part's file, in the format that `train` reads. A repeated row has its number once."""
    if kind == "hyphenation":
        return "".join(tab_line([row.form or row.lemma]) for row in rows)
    if not numbers:
        return "".join(map(tab_line, rows))
    unwritten = dict(numbers)
    return "".join(tab_line([*row, f"{unwritten.pop(row, 0):.15g}"]) for row in rows)


def _write(folder: Path, texts: Mapping[str, str], inputs: Collection[str | Path | None], force: bool) -> None:
    """No file is replaced until all are written, so a failure cannot mix two splits."""
    if folder.exists() and not folder.is_dir():
        raise ReinflectError(f"{folder} is a file; give the name of a folder.")
    with ExitStack() as stack:
        for name, text in texts.items():
            refuse_overwrite(folder / name, inputs)
            stack.enter_context(atomic(folder / name, force)).write_bytes(text.encode())
