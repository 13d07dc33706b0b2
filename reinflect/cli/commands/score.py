"""`reinflect score`."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn, check_standard_input
from reinflect.cli.model_options import Language, ModelArgument, SystemOption, print_json
from reinflect.core.errors import ReinflectError

log = logging.getLogger(__name__)


def score(
    model: ModelArgument,
    file: Annotated[
        str,
        typer.Argument(help="Rows of lemma, form and tags, perhaps with a rating after them; - is standard input."),
    ],
    known: Annotated[str | None, typer.Option(metavar="FILE", help="Other forms of the lemmas, as evidence.")] = None,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print each row with its form's log-probability. With ratings, also give their rank correlation."""
    from reinflect.api.loading import load
    from reinflect.formats.reading import read, read_ratings
    from reinflect.formats.text import file_name
    from reinflect.formats.writing import tab_line

    check_standard_input([file, known])
    rows = read(file, encoding, lemma_column=lemma_column)
    if not any(row.form for row in rows):
        raise ReinflectError(f"{file_name(file)} has no forms to score. `reinflect predict` fills them in.")
    ratings = read_ratings(file, encoding, lemma_column=lemma_column) if Path(file).is_file() else {}
    evidence = read(known, encoding, attested=True, lemma_column=lemma_column) if known else []
    scores = load(model, language=language, system=system).score(rows, known=evidence)

    if unscored := [row for row, value in zip(rows, scores, strict=True) if math.isnan(value)]:
        log.warning(f"Rows that cannot be scored: {len(unscored):,}, such as {' '.join(unscored[0])}")
    rated = {row: value for row, value in zip(rows, scores, strict=True) if row in ratings and not math.isnan(value)}
    correlation = _rank_correlation(list(rated.values()), [ratings[row] for row in rated])
    if as_json:
        scored = [
            {**row._asdict(), "log_probability": value if math.isfinite(value) else None}
            for row, value in zip(rows, scores, strict=True)
        ]
        print_json({"rows": scored, "rated": len(rated), "spearman": correlation})
        return
    for row, value in zip(rows, scores, strict=True):
        print(tab_line([*row, f"{value:z.4f}"]), end="")
    if correlation is not None:
        log.info(f"Spearman's rank correlation with the ratings: {correlation:.3f}, over {len(rated):,} forms.")


def _rank_correlation(scores: Sequence[float], ratings: Sequence[float]) -> float | None:
    """None unless both vary."""
    if len(set(scores)) < 2 or len(set(ratings)) < 2:
        return None
    from scipy.stats import spearmanr

    return float(spearmanr(scores, ratings).statistic)
