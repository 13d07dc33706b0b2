"""Scoring predictions against gold."""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row, Rows, as_rows
from reinflect.evaluation import metrics
from reinflect.evaluation.error_kinds import count_errors
from reinflect.evaluation.matching import Matched, examples, key_of, match
from reinflect.evaluation.official import DEFAULT, ScoringRules, find_rules
from reinflect.evaluation.scores import Scores
from reinflect.formats.reading import read_counts, read_words, stream
from reinflect.formats.text import file_name

log = logging.getLogger(__name__)

SCORER_VERSION = 1
"""Part of every signature. Raise it with any change that can alter a score."""

RowSource = str | Path | Rows
"""A file, its rows, or a data frame."""
T = TypeVar("T")


class Reader(NamedTuple):
    """How the files of one scoring are read."""

    hyphenation: bool = False
    encoding: str = "utf-8"
    lemma_column: str | None = None

    def rows(self, source: RowSource) -> Iterable[Row]:
        """A file's rows are streamed. Spaces around a form are kept, since some editions count them as wrong."""
        if not isinstance(source, str | Path):
            return as_rows(source)
        if self.hyphenation:
            return read_words(source, self.encoding)
        return stream(source, self.encoding, trim=False, lemma_column=self.lemma_column)

    def counts(self, source: RowSource) -> Mapping[Row, float]:
        """From a file's column of counts. Standard input and pipes cannot be read a second time for it."""
        if isinstance(source, str | Path) and Path(source).is_file() and not self.hyphenation:
            return read_counts(source, self.encoding, self.lemma_column)
        return {}


def evaluate(
    gold: RowSource,
    predicted: RowSource,
    *,
    rules: str | None = None,
    train: RowSource | None = None,
    given: RowSource = (),
    counts: Mapping[Row, float] | None = None,
    hyphenation: bool = False,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
) -> Scores:
    """Score predictions. The result is what `reinflect evaluate --json` prints.

    By default rows match on lemma and feature set, text is compared in NFC, any gold variant is right, and an empty or
    missing guess is wrong. `rules` names an edition whose script to follow instead. `train` adds the breakdowns by seen
    lemma and tags and by kind of error. `given` holds the cells that table completion shows to the system, which are
    not scored. `counts` says how often each gold row occurs in text, for accuracy by token; a gold file may
    have a column of them.
    """
    chosen, reader = find_rules(rules), Reader(hyphenation, encoding, lemma_column)
    given_rows = list(reader.rows(given))
    if hyphenation and (chosen is not DEFAULT or train is not None or given_rows):
        raise ReinflectError("--rules, --train and --given are for inflection; leave them out with --hyphenation.")
    if chosen.repeats_given and not given_rows:
        raise ReinflectError(f"{chosen.name} leaves out the cells that were given: name the covered file with --given.")
    answers, (guesses,) = scored_rows(gold, [predicted], chosen, reader)
    shown = [row for row in given_rows if row.form]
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
    if counts := counts or reader.counts(gold):
        scores |= metrics.token_scores(found, answers, counts, chosen)
    if train is not None:
        training = list(reader.rows(train))
        scores["by_seen"] = metrics.by_seen(found, training, chosen)
        if training:  # stems and endings are told apart by these rows
            scores["by_error"] = count_errors(found, training, shown)
    return rounded(scores, chosen)


def source_name(source: RowSource, otherwise: str) -> str:
    return file_name(source) if isinstance(source, str | Path) else otherwise


def scored_rows(
    gold: RowSource, predicted: Sequence[RowSource], rules: ScoringRules, reader: Reader
) -> tuple[list[Row], list[Iterable[Row]]]:
    """The gold rows that count, and each system's guesses.

    An edition's script scores a gold row that has no form like any other. Our own rules leave it and its guess out.
    """
    rows, name = list(reader.rows(gold)), source_name(gold, "The gold")
    blank = [row for row in rows if not row.form.strip()]
    if len(blank) == len(rows):
        raise ReinflectError(f"{name} holds no answers to score against.")
    guesses = [reader.rows(source) for source in predicted]
    if not blank:
        return rows, guesses
    treatment = "are not scored" if rules is DEFAULT else f"count against any guess, as in {rules.name}"
    log.warning(f"{name}: {len(blank):,} of {len(rows):,} rows have no form and {treatment}: {examples(blank)}")
    if rules is not DEFAULT:
        return rows, guesses
    answers, key = [row for row in rows if row.form.strip()], key_of(rules)
    unscored = set(map(key, blank)) - set(map(key, answers))
    return answers, [[row for row in system if key(row) not in unscored] for system in guesses]


def signature(gold: Iterable[Row], rules: ScoringRules, hyphenation: bool) -> str:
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
        (found.rows[index].lemma, found.rows[index].tags, " / ".join(found.golds(index)), found.guesses[index] or "")
        for index in found.wrong
    ]


def rounded(figures: T, rules: ScoringRules) -> T:
    """Figures, at any depth, with as many decimals as the edition's script prints."""
    if rules.digits and isinstance(figures, dict):
        return cast(T, {key: rounded(value, rules) for key, value in figures.items()})
    if rules.digits and isinstance(figures, float):
        return cast(T, round(figures, rules.digits))
    return figures
