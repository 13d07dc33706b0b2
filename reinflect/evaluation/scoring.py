"""Scoring predictions against gold."""

import gc
import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.evaluation import metrics
from reinflect.evaluation.matching import Matched, examples, key_of, match
from reinflect.evaluation.metrics import Scores
from reinflect.evaluation.official import DEFAULT, Rules, find_rules
from reinflect.formats.reading import read_words, stream
from reinflect.formats.text import file_name

log = logging.getLogger(__name__)

SCORER_VERSION = 1
"""Part of every signature. Raise it with any change that can alter a score."""

Source = str | Path | Iterable[Row]
"""A file, or its rows."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows form no cycles, and searching a million of them for some takes a third of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def evaluate(
    gold: Source,
    predicted: Source,
    *,
    rules: str | None = None,
    train: Source | None = None,
    given: Source = (),
    hyphenation: bool = False,
    encoding: str = "utf-8",
) -> Scores:
    """Score predictions. The result is what `reinflect evaluate --json` prints.

    By default rows match on lemma and feature set, text is compared in NFC, any gold variant is right, and an empty or
    missing guess is wrong. `rules` names an edition whose script to follow instead. `train` adds the breakdown by seen
    lemma and tags. `given` holds the cells that table completion shows to the system, which are not scored.
    """
    chosen = find_rules(rules)
    if hyphenation and (chosen is not DEFAULT or train is not None or given):
        raise ReinflectError("--rules, --train and --given are for inflection; leave them out with --hyphenation.")
    if chosen.repeats_given and not given:
        raise ReinflectError(f"{chosen.name} leaves out the cells that were given: name the covered file with --given.")
    answers, guesses = gold_rows(gold, hyphenation, encoding), rows_of(predicted, hyphenation, encoding)
    shown = [row for row in rows_of(given, False, encoding) if row.form]
    unrepeated: list[Row] = []
    if shown:
        key, guesses = key_of(chosen), list(guesses)
        keys = set(map(key, shown))
        if chosen.repeats_given:
            echo = match(shown, guesses, chosen)
            unrepeated = [row for row, right in zip(echo.rows, echo.right, strict=True) if not right]
        answers, guesses = ([row for row in rows if key(row) not in keys] for rows in (answers, guesses))
        if not answers:
            raise ReinflectError("Every gold cell is also given, so nothing is left to score.")

    found = match(answers, guesses, chosen)
    found.warn(source_name(predicted, "The predictions"))
    if hyphenation:
        scores = metrics.hyphenation_scores(found)
    else:
        scores = metrics.form_scores(found, chosen) | metrics.table_scores(found, chosen, shown, unrepeated)
    scores["signature"] = signature(answers, chosen, hyphenation)
    scores |= {"missing": len(found.missing), "extra": len(found.extra), "repeated": len(found.repeated)}
    if not hyphenation:
        scores |= metrics.breakdowns(found, chosen)
    if train is not None:
        scores["by_seen"] = metrics.by_seen(found, rows_of(train, False, encoding), chosen)
    return rounded(scores, chosen)


def source_name(source: Source, otherwise: str) -> str:
    return file_name(source) if isinstance(source, str | Path) else otherwise


def rows_of(source: Source, hyphenation: bool, encoding: str) -> Iterable[Row]:
    """The rows of a source, streamed. Spaces around a form are kept, since some editions count them as wrong."""
    if not isinstance(source, str | Path):
        return (row if isinstance(row, Row) else Row(*row) for row in source)
    return read_words(source, encoding) if hyphenation else stream(source, encoding, trim=False)


def gold_rows(source: Source, hyphenation: bool, encoding: str) -> Sequence[Row]:
    """The rows of a source that hold an answer."""
    rows, name = list(rows_of(source, hyphenation, encoding)), source_name(source, "The gold")
    blank = [row for row in rows if not row.form.strip()]
    if len(blank) == len(rows):
        raise ReinflectError(f"{name} holds no answers to score against.")
    if blank:
        log.warning(f"{name}: {len(blank):,} of {len(rows):,} rows have no form and are not scored: {examples(blank)}")
        return [row for row in rows if row.form.strip()]
    return rows


def signature(gold: Iterable[Row], rules: Rules, hyphenation: bool) -> str:
    """Two scores compare only if their signatures are equal."""
    digest = hashlib.sha256()
    for row in gold:
        digest.update(f"{row.lemma}\t{row.form}\t{row.tags}\n".encode(errors="surrogatepass"))
    return (
        f"rules:{'hyphenation' if hyphenation else rules.name}|gold:{digest.hexdigest()[:12]}|scorer:{SCORER_VERSION}"
    )


def mistakes(found: Matched) -> list[tuple[str, str, str, str]]:
    """Lemma, tags, gold variants and guess of each wrong item."""
    return [
        (row.lemma, row.tags, " / ".join(found.golds(index)), found.guesses[index] or "")
        for index, row in enumerate(found.rows)
        if not found.right[index]
    ]


def rounded(scores: Scores, rules: Rules) -> Scores:
    """Scores with as many decimals as the edition's script prints."""

    def shown(value: object) -> object:
        if isinstance(value, dict):
            return {key: shown(inner) for key, inner in value.items()}
        return round(value, rules.digits) if isinstance(value, float) and rules.digits else value

    return {key: shown(value) for key, value in scores.items()}
