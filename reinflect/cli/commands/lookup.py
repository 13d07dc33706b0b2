"""`reinflect lookup`."""

import logging
from typing import Annotated

import typer

from reinflect.cli.common import AsJson
from reinflect.cli.model_options import Language, ModelArgument, SystemOption, check_text, print_json

log = logging.getLogger(__name__)


def lookup(
    model: ModelArgument,
    lemma: Annotated[str, typer.Argument(help="The dictionary form.")],
    language: Language = "",
    system: SystemOption = None,
    as_json: AsJson = False,
) -> None:
    """Print the dictionary's words with a lemma: part of speech, gender, and uses in a billion words."""
    from reinflect.api.loading import load

    check_text(lemma)
    loaded = load(model, language=language, system=system)
    entries = loaded.lookup(lemma)
    if not entries:
        log.warning(f"{lemma!r} is no lemma of the dictionary.{loaded.inflector.doubts.advice(lemma.lower())}")
    if as_json:
        print_json([entry._asdict() for entry in entries])
        return
    for entry in entries:
        labels = (f"{column}={label}" for column, label in entry.labels.items())
        print(
            entry.lemma, entry.pos, entry.gender, f"{entry.frequency:.0f}" if entry.frequency else "", *labels, sep="\t"
        )
