"""The public data behind the ready models. What is slow to read is kept in the cache, under its pinned name."""

import csv
import json
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from reinflect.catalog.readers import comma_below, morfologik
from reinflect.catalog.sources import Remote, fetch
from reinflect.catalog.tasks import find_tasks
from reinflect.core.files import cache_dir, write_text
from reinflect.core.rows import Row


class Counted(NamedTuple):
    """A lemma of `doozan/spanish_data`, with how often each form stood for it."""

    lemma: str
    pos: str
    forms: dict[str, int]


def _kept(name: str, read: Callable[[], Any]) -> Any:
    path = cache_dir() / "ready" / f"{name}.json"
    if not path.is_file():
        write_text(path, json.dumps(read(), ensure_ascii=False), force=True)
    return json.loads(path.read_text(encoding="utf-8"))


def languagetool(code: str, name: str) -> list[list[str]]:
    """The form, lemma and tag of each line of one of LanguageTool's lexicons."""
    folder = f"languagetool-language-modules/{code}/src/main/resources/org/languagetool/resource/{code}"
    remotes = [Remote("Flipkart/languagetool", f"{folder}/{name}.{ending}") for ending in ("dict", "info")]

    def read() -> list[list[str]]:
        lines = morfologik.entries(*map(fetch, remotes))
        return [[comma_below(form), comma_below(lemma), tag] for form, lemma, tag in lines]

    return _kept(remotes[0].pinned().sha256, read)


def task_rows(name: str, *parts: str) -> list[Row]:
    """The rows of a task's `train`, `dev` or `test` parts."""

    def read() -> list[Row]:
        data = find_tasks([name])[0].load()
        found = {"train": data.dataset.train, "dev": data.dataset.dev, "test": data.test}
        return [row for part in parts for row in found[part]]

    return [Row(*row) for row in _kept("-".join([*name.split("/"), *parts]), read)]


@cache
def spanish_lemmas() -> list[Counted]:
    with fetch(Remote("doozan/spanish_data", "frequency.csv")).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    uses = ([use.split(":", 1) for use in row["usage"].split("|")] for row in rows)
    return [
        Counted(row["spanish"], row["pos"], {form: int(count) for count, form in own})
        for row, own in zip(rows, uses, strict=True)
    ]


@cache
def word_counts(code: str) -> dict[str, float]:
    """How often each word occurs in a billion, by wordfreq. `code` is from ISO 639-1."""
    import wordfreq

    return {word: share * 1e9 for word, share in wordfreq.get_frequency_dict(code).items()}
