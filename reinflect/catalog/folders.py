"""Folders of plain files: a task's rows exported to one, and a new task made in one."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from reinflect.catalog.definitions import FILE_NAME, FORMAT, safe_name
from reinflect.catalog.languages import language_code
from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic, refuse_overwrite
from reinflect.core.rows import Row
from reinflect.core.splitting import split_by_lemma
from reinflect.formats.reading import read, read_words
from reinflect.formats.writing import tab_line
from reinflect.system import Kind

SHARES = {"train": 0.7, "dev": 0.1, "test": 0.2}


def export_task(task: Task, folder: Path) -> dict[str, Sequence[Row]]:
    """Write all that `run` gives a system, and the test answers. Returns the rows of each part."""
    data = task.load()
    _write(folder, _texts(data.parts, task.kind), data.sources)
    return data.parts


def new_task(
    file: Path, folder: Path, *, kind: Kind = "inflection", language: str = "", seed: int = 1, encoding: str = "utf-8"
) -> dict[str, Sequence[Row]]:
    """Split a file's rows by lemma, and write them beside a task file. Returns the rows of each part."""
    if not re.fullmatch(r"[\w-]*", language):
        raise ReinflectError(f"--language takes a code or a name such as 'ron' or 'old-irish', not {language!r}.")
    rows = read(file, encoding, attested=True) if kind == "inflection" else read_words(file, encoding)
    if not rows:
        raise ReinflectError(f"{file} has no row with a form.")
    try:
        sides = split_by_lemma(list(dict.fromkeys(rows)), list(SHARES.values()), seed)
    except ReinflectError as error:
        raise ReinflectError(f"{file}: {error}") from None
    parts: dict[str, Sequence[Row]] = dict(zip(SHARES, sides, strict=True))
    definition = [
        f"format = {FORMAT}",
        f'name = "{safe_name(folder.resolve().name)}"',
        f'language = "{language_code(language.lower())}"',
        f'kind = "{kind}"',
        f'description = "Split by lemma with seed {seed}."',
        'credit = ""',
        'licence = ""',
        *['columns = ["lemma", "form", "tags"]'] * (kind == "inflection"),
        "\n[files]",
        *(f'{role} = "{role}.tsv"' for role in SHARES),
    ]
    _write(folder, _texts(parts, kind) | {FILE_NAME: "\n".join(definition) + "\n"}, [str(file)])
    return parts


def _texts(parts: Mapping[str, Sequence[Row]], kind: Kind) -> dict[str, str]:
    """Each part's file, in the format that `train` reads."""
    return {
        f"{name}.tsv": "".join(tab_line(row if kind == "inflection" else [row.form or row.lemma]) for row in rows)
        for name, rows in parts.items()
    }


def _write(folder: Path, texts: Mapping[str, str], inputs: Collection[str]) -> None:
    """No file is replaced until all are written, so a failure cannot mix two splits."""
    if folder.exists() and not folder.is_dir():
        raise ReinflectError(f"{folder} is a file; give the name of a folder.")
    with ExitStack() as stack:
        for name, text in texts.items():
            refuse_overwrite(folder / name, inputs)
            stack.enter_context(atomic(folder / name)).write_bytes(text.encode())
