"""`reinflect inflect`."""

from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, pairs
from reinflect.cli.model_options import Language, ModelArgument, Overrides, check_text, print_json
from reinflect.core.errors import ReinflectError


def inflect(
    model: ModelArgument,
    lemma: Annotated[str, typer.Argument(help="The dictionary form.")],
    tags: Annotated[str | None, typer.Argument(help="Features in any order or case, such as 'V;IND;PRS;1;SG'.")] = None,
    pos: Annotated[
        str, typer.Option(metavar="TAGS", help="The table's part of speech, alone or with more features: N, 'V;IND'.")
    ] = "",
    given: Annotated[
        list[str] | None, typer.Option(metavar="TAGS=FORM", help="A known form of this lemma, as evidence. Repeatable.")
    ] = None,
    overrides: Overrides = None,
    language: Language = "",
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print one form of a lemma, or its whole table when TAGS is left out."""
    from reinflect.api.loading import load

    check_text(lemma, *given or [])
    if pos and tags is not None:
        raise ReinflectError("--pos is for a whole table; give either it or TAGS.")
    known = pairs(given, "--given", "TAGS=FORM")
    loaded = load(model, overrides=overrides or (), language=language, encoding=encoding)
    if tags is not None:
        answer = loaded.inflect(lemma, tags, given=known)
        print_json(answer.to_json()) if as_json else print(answer)
    else:
        table = loaded.table(lemma, pos, given=known)
        print_json([answer.to_json() for answer in table.values()]) if as_json else print(table)
