"""`reinflect analyze`."""

import logging
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding
from reinflect.cli.model_options import Language, ModelArgument, Overrides, check_text, print_json


def analyze(
    model: ModelArgument,
    form: Annotated[str, typer.Argument(help="An inflected word.")],
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Print at most this many readings.")] = 10,
    overrides: Overrides = None,
    language: Language = "",
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print the lemmas and tags that give a form, the likeliest first, each with its confidence and source."""
    from reinflect.api.loading import load

    check_text(form)
    readings = load(model, overrides=overrides or (), language=language, encoding=encoding).analyze(form)[:top]
    if not readings:
        logging.getLogger(__name__).warning("The model generates %r from no lemma.", form)
    if as_json:
        print_json([reading._asdict() for reading in readings])
        return
    for lemma, tags, confidence, source in readings:
        print(lemma, tags, f"{confidence:.3f}", source, sep="\t")
