"""`reinflect change`."""

from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn
from reinflect.cli.model_options import (
    Language,
    ModelArgument,
    Overrides,
    SystemOption,
    check_text,
    print_json,
    warn_if_unsure,
)


def change(
    model: ModelArgument,
    form: Annotated[str, typer.Argument(help="An inflected word.")],
    features: Annotated[str, typer.Argument(help="The features to change, such as SG, 'V;PST' or Number=Sing.")],
    overrides: Overrides = None,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print the form of the same word that has other features: casas and SG give casa."""
    from reinflect.api.loading import load

    check_text(form)
    loaded = load(
        model, overrides=overrides or (), language=language, system=system, encoding=encoding, lemma_column=lemma_column
    )
    answer = loaded.change(form, features)
    if as_json:
        print_json(answer.to_json())
    else:
        print(answer)
    warn_if_unsure([answer])
