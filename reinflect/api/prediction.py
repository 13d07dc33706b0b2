"""Answering the rows of a file, a batch at a time."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reinflect.api.model import Model
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.core.rows import Row
from reinflect.core.tables import bare_letters
from reinflect.core.tags import features
from reinflect.formats.answering import Reply, answer_rows
from reinflect.formats.conllu import is_universal

log = logging.getLogger(__name__)

_SHOWN = 10


def predict_file(
    model: Model,
    path: str | Path,
    output: str | Path | None = None,
    *,
    known: Sequence[Row] = (),
    nbest: int | None = None,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
    force: bool = False,
) -> None:
    """Write the rows of `path` with their forms, or with `nbest` a row a candidate. A hyphenator takes a word list.

    Every row is written. If some have tags that a ready model lacks, an error follows.
    """
    bundles: Counter[str] = Counter()
    refused: set[str] = set()  # the tags of rows without a form
    by_lemma: dict[str, list[Row]] = {}
    for row in known:
        by_lemma.setdefault(_loosely(row.lemma), []).append(row)
    if model.inflects:
        model.inflector.listing(known, lenient=True)  # faulty ones are refused before anything is written

    def answer(rows: list[Row], attested: Sequence[Row]) -> list[Reply]:
        if not model.inflects:
            return list(map(Reply, model.predict(rows, (), nbest or 1)))
        bundles.update(row.tags for row in rows)
        lemmas = dict.fromkeys(map(_loosely, {row.lemma: None for row in rows})) if by_lemma else {}
        evidence = [row for lemma in lemmas for row in by_lemma.get(lemma, ())]
        evidence += [row for row in attested if not _fault_in(model, row.tags)]
        found = model.inflector.predict(rows, evidence, nbest or 1)
        refused.update(row.tags for row, (_, reason) in zip(rows, found, strict=True) if reason)
        return [Reply((), reason) if reason else Reply(guesses) for guesses, reason in found]

    unanswered = answer_rows(
        path,
        output,
        answer,
        encoding=encoding,
        lemma_column=lemma_column,
        ranked=nbest is not None,
        words=not model.inflects,
        force=force,
    )
    if bundles and not model.profile.closed:
        _warn_of_unseen_features(bundles, model.inflector.slots.features)
    if not unanswered:
        return
    report = f"Rows left without a form: {len(unanswered):,}." + "".join(f"\n  {row}" for row in unanswered[:_SHOWN])
    if any(_fault_in(model, tags) for tags in refused):
        raise ReinflectError(report)
    log.warning(report)


def _loosely(lemma: str) -> str:
    """Alike for all the ways to type a lemma, with a particle before it too."""
    return bare_letters(lemma).rpartition(" ")[2]


def _fault_in(model: Model, tags: str) -> bool:
    """Whether a ready model has no slot for the tags. A trained one takes any."""
    try:
        if model.profile.closed and not evidence_column(tags):
            model.inflector.slots.resolve(tags)
    except ReinflectError:
        return True
    return False


def _warn_of_unseen_features(bundles: Counter[str], seen: frozenset[str]) -> None:
    unseen: Counter[str] = Counter()
    rows = 0
    for tags, times in bundles.items():
        if seen and not is_universal(tags) and (new := features(tags) - seen):
            unseen.update(dict.fromkeys(sorted(new), times))
            rows += times
    if rows:
        counts = [f"{feature} ({times})" for feature, times in unseen.most_common(_SHOWN)]
        if len(unseen) > _SHOWN:
            counts.append("…")
        log.warning(
            f"Rows with features unseen in training, answered all the same: {rows:,}. "
            f"The features: {', '.join(counts)}."
        )
