"""Answering the rows of a file, a batch at a time."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reinflect.api.inflection import Inflector, Query
from reinflect.api.model import Model
from reinflect.api.words import NotCovered
from reinflect.core.rows import Row
from reinflect.core.tables import by_lemma, nfc
from reinflect.core.tags import features
from reinflect.formats.answering import answer_file
from reinflect.system import Guess

log = logging.getLogger(__name__)


class _Open:
    """Gives a trained model the rows as they are, so that the answers are those of `run`."""

    def __init__(self, inflector: Inflector, known: Sequence[Row], nbest: int) -> None:
        self._inflector, self._known, self._nbest = inflector, by_lemma(known), nbest
        self._unseen: Counter[str] = Counter()
        self._rows = 0

    def check(self, row: Row) -> None:
        seen = self._inflector.slots.features
        if seen and not features(row.tags) <= seen:
            self._unseen.update(features(row.tags) - seen)
            self._rows += 1

    def answer(self, rows: list[Row]) -> list[list[Guess]]:
        lemmas = dict.fromkeys(nfc(row.lemma) for row in rows) if self._known else ()
        known = [row for lemma in lemmas for row in self._known.get(lemma, ())]
        guesses = self._inflector.predict(rows, known, self._nbest)
        if overrides := self._inflector.overrides:
            for at, (lemma, _, tags) in enumerate(rows):
                if forms := overrides.get(nfc(lemma), {}).get(self._inflector.slots.spelled(tags)):
                    guesses[at] = [Guess(form, 1.0) for form in forms[: self._nbest]]
        return guesses

    def warn(self) -> None:
        if self._rows:
            counts = ", ".join(f"{feature} ({rows})" for feature, rows in self._unseen.most_common(10))
            log.warning(
                f"Rows with features unseen in training, answered all the same: {self._rows:,}. "
                f"The features: {counts}{', …' * (len(self._unseen) > 10)}."
            )


class _Ready:
    """Answers as `inflect` does. Unknown tags are refused, and a lemma that is not covered gets no form."""

    def __init__(self, inflector: Inflector, known: Sequence[Row], nbest: int) -> None:
        self._inflector, self._known, self._nbest = inflector, inflector.listing(known), nbest
        self._rows = 0
        self._first_refusal = ""

    def check(self, row: Row) -> None:
        self._inflector.slots.resolve(row.tags)

    def answer(self, rows: list[Row]) -> list[list[Guess]]:
        queries: dict[Row, Query] = {}
        for row in rows:
            try:
                queries[row] = self._inflector.query(row.lemma, row.tags)
            except NotCovered as refusal:
                self._rows += 1
                self._first_refusal = self._first_refusal or str(refusal)
        guesses = dict(
            zip(queries, self._inflector.ranked(list(queries.values()), self._known, self._nbest), strict=True)
        )
        return [guesses.get(row, [Guess("", 0.0)]) for row in rows]

    def warn(self) -> None:
        if self._rows:
            log.warning(f"Rows left without a form: {self._rows:,}. The first: {self._first_refusal}")


def predict_file(
    model: Model,
    path: str | Path,
    output: str | Path | None = None,
    *,
    known: Sequence[Row] = (),
    nbest: int | None = None,
    encoding: str = "utf-8",
) -> None:
    """Write the rows of `path` with their forms, or with `nbest` a row a candidate. A hyphenator takes a word list."""
    ranked = nbest is not None
    if not model.inflects:
        answer_file(
            path,
            output,
            lambda rows: model.system.predict(rows, (), nbest or 1),
            encoding=encoding,
            ranked=ranked,
            words=True,
        )
        return
    predictor = (_Ready if model.profile.closed else _Open)(model.inflector, known, nbest or 1)
    answer_file(path, output, predictor.answer, encoding=encoding, ranked=ranked, check=predictor.check)
    predictor.warn()
