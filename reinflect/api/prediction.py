"""Answering the rows of a file, a batch at a time."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reinflect.api.model import Model
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.formats.answering import answer_file
from reinflect.formats.conllu import is_universal
from reinflect.system import Guess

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
    """Write the rows of `path` with their forms, or with `nbest` a row a candidate. A hyphenator takes a word list."""
    bundles: Counter[str] = Counter()
    reasons: list[str] = []

    def answer(rows: list[Row]) -> list[list[Guess]]:
        if not model.inflects:
            return model.predict(rows, (), nbest or 1)
        bundles.update(row.tags for row in rows)
        found = model.inflector.predict(rows, known, nbest or 1)
        reasons.extend(reason for _, reason in found if reason)
        return [guesses for guesses, _ in found]

    check = (lambda row: model.inflector.slots.resolve(row.tags)) if model.profile.closed else None
    answer_file(
        path, output, answer, encoding=encoding, ranked=nbest is not None, words=not model.inflects, check=check
    )
    if reasons:
        log.warning(f"Rows left without a form: {len(reasons):,}. The first: {reasons[0]}")
    if bundles and not model.profile.closed:
        _warn_of_unseen_features(bundles, model.inflector.slots.features)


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
