"""`reinflect analyze`."""

import logging
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn
from reinflect.cli.model_options import Language, ModelArgument, Overrides, SystemOption, check_text, print_json
from reinflect.core.errors import ReinflectError

log = logging.getLogger(__name__)


def analyze(
    model: ModelArgument,
    form: Annotated[str, typer.Argument(help="An inflected word.")],
    pos: Annotated[
        str, typer.Option("--pos", metavar="POS", help="Only readings of this part of speech: V, N, or NOUN.")
    ] = "",
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Print at most this many readings.")] = 10,
    overrides: Overrides = None,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print the lemmas and tags that give a form, the likeliest first, each with its confidence and source."""
    from reinflect.api.loading import load

    check_text(form)
    loaded = load(
        model, overrides=overrides or (), language=language, system=system, encoding=encoding, lemma_column=lemma_column
    )
    [readings] = loaded.analyze_many([form], pos)
    if readings.error:
        raise ReinflectError(readings.error)
    if not readings:
        log.warning("The model generates %r from no lemma%s.", form, pos and f" as {pos}")
    elif readings[0].source == "network":
        log.warning(f"The dictionary has no {form!r}{pos and f' as {pos}'}, so its lemma is a guess.")
    if as_json:
        print_json([reading._asdict() for reading in readings[:top]])
        return
    for lemma, tags, confidence, source in readings[:top]:
        print(lemma, tags, f"{confidence:.3f}", source, sep="\t")
