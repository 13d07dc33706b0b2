"""From a task's files to its rows: fetching, reading, splitting, and setting the given forms apart."""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from reinflect.catalog.columns import read_columns
from reinflect.catalog.prepared import prepared
from reinflect.catalog.readers import comma_below
from reinflect.catalog.sources import Remote, fetch, sha256
from reinflect.catalog.task import Task, TaskData
from reinflect.catalog.unimorph import language_files
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row
from reinflect.core.tables import item, nfc
from reinflect.core.tags import features, with_language
from reinflect.formats.reading import read, read_words
from reinflect.system import Dataset

log = logging.getLogger(__name__)


def load(task: Task) -> TaskData:
    sources: dict[str, str] = {}
    parts: dict[str, list[Row]] = {}
    for role, files in (task.files or {"all": language_files(task.language)}).items():
        paths = [_locate(file, task, role) for file in files]
        hashes = [sha256(path) for path in paths]
        sources.update(zip(map(str, files), hashes, strict=True))
        rows = prepared(task.reader, paths, hashes) if task.reader else _read(task, role, paths)
        if not rows:
            raise ReinflectError(f"{paths[0]} has no rows.")
        parts[role] = rows
    if "all" in parts:
        parts |= split(parts.pop("all"), task.stem)
        if not (parts["train"] and parts["test"]):
            raise ReinflectError(f"{task.name} has too few lemmas for a split by hash; use `reinflect tasks new`.")
    elif all(isinstance(file, Path) for file in task.sources):  # a published split is taken as it is
        _warn_of_leaks(task, parts)
    return _assemble(task, parts, sources)


def split(rows: Iterable[Row], stem: int = 0) -> dict[str, list[Row]]:
    """About 75% train, 5% dev and 20% test, by a hash of the lemma or of its first `stem` letters.

    A lemma's side depends on nothing else, so it stays put when the source grows.
    """
    parts: dict[str, list[Row]] = {"train": [], "dev": [], "test": []}
    sides: dict[str, list[Row]] = {}
    for row in rows:
        if row.lemma not in sides:
            key = comma_below(nfc(row.lemma))[: stem or None]
            bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], "big") % 100
            sides[row.lemma] = parts["test" if bucket < 20 else "dev" if bucket < 25 else "train"]
        sides[row.lemma].append(row)
    return parts


def _warn_of_leaks(task: Task, parts: Mapping[str, list[Row]]) -> None:
    seen = {item(row) for role in ("train", "dev") for row in parts.get(role, []) if row.form}
    if leaked := {item(row): row for row in parts.get("test", []) if item(row) in seen}:
        lemma, _, tags = next(iter(leaked.values()))
        log.warning(
            "%s: test items that are also in train or dev: %d, such as %s %s", task.name, len(leaked), lemma, tags
        )


def _locate(file: Path | Remote, task: Task, role: str) -> Path:
    if isinstance(file, Remote):
        return fetch(file)
    if not file.is_file():
        raise ReinflectError(f"{task.name}: there is no file {file} (the key {role!r} in [files]).")
    return file


def _read(task: Task, role: str, paths: Sequence[Path]) -> list[Row]:
    if task.columns:
        return [row for path in paths for row in read_columns(path, task.columns, role.endswith("covered"))]
    if task.kind == "inflection":
        return [row for path in paths for row in read(path, attested=role in ("all", "train", "transfer"))]
    words = [row for path in paths for row in read_words(path)]
    return [row._replace(form="") for row in words] if role.endswith("covered") else words


def _assemble(task: Task, parts: Mapping[str, list[Row]], sources: Mapping[str, str]) -> TaskData:
    train = [row for row in parts["train"] if row.form]
    if not train:
        raise ReinflectError(f"{task.name}: the training file has no forms.")
    for tags in (*task.given, *task.scored):
        if not any(features(row.tags) == features(tags) for row in train):
            near = suggest(tags, {row.tags for row in train})
            raise ReinflectError(f"{task.name}: no training row has the slot {tags!r} of 'given' or 'scored'.{near}")
    dev, dev_known = _items(task, parts.get("dev", []), parts.get("dev_covered", []))
    test, test_known = _items(task, parts.get("test", []), parts.get("covered", []))
    if not test:
        raise ReinflectError(f"{task.name} has nothing to predict. A test file with answers is 'test', not 'covered'.")
    if not all(row.form for row in dev):
        raise ReinflectError(f"{task.name}: the dev file has no forms. Leave 'dev' out to hold some of train out.")
    extra = [row._replace(tags=with_language(row.tags, task.transfer_language)) for row in parts.get("transfer", [])]
    return TaskData(
        dataset=Dataset(train=train, dev=dev, dev_known=dev_known, extra=extra, kind=task.kind, language=task.language),
        test=test,
        test_known=test_known,
        covered=parts.get("covered") or list(dict.fromkeys(Row(row.lemma, "", row.tags) for row in test)),
        sources=sources,
    )


def _items(task: Task, gold: list[Row], covered: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows to predict, and the forms given beside them."""
    known = [row for row in covered if row.form]
    shown = {(row.lemma, row.tags) for row in known} - {(row.lemma, row.tags) for row in covered if not row.form}
    items = [row for row in gold if row.form]
    if 0 < len(items) < len(gold):
        log.warning("%s: dev or test rows left out for having no answer: %d.", task.name, len(gold) - len(items))
    items = items or [row for row in covered or gold if not row.form]
    items = [row for row in items if (row.lemma, row.tags) not in shown]
    if given := set(map(features, task.given)):
        known += [row for row in items if row.form and features(row.tags) in given]
        items = [row for row in items if features(row.tags) not in given]
    if scored := set(map(features, task.scored)):
        items = [row for row in items if features(row.tags) in scored]
    return items, known
