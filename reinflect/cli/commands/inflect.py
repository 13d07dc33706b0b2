"""`reinflect inflect`."""

import sys
from typing import Annotated

import typer

from reinflect.cli.common import AsJson, Encoding, LemmaColumn, pairs
from reinflect.cli.model_options import (
    Language,
    ModelArgument,
    Overrides,
    SystemOption,
    check_text,
    print_json,
    warn_if_unsure,
)
from reinflect.core.errors import ReinflectError


def inflect(
    model: ModelArgument,
    lemma: Annotated[str, typer.Argument(help="The dictionary form: a word, a compound or a phrase.")],
    tags: Annotated[str | None, typer.Argument(help="Features in any order or case, such as 'V;IND;PRS;1;SG'.")] = None,
    pos: Annotated[
        str, typer.Option(metavar="TAGS", help="The table's part of speech, alone or with more features: N, 'V;IND'.")
    ] = "",
    given: Annotated[
        list[str] | None, typer.Option(metavar="TAGS=FORM", help="A known form of this lemma, as evidence. Repeatable.")
    ] = None,
    overrides: Overrides = None,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Print one form of a lemma, or its whole table when TAGS is left out."""
    from reinflect.api.loading import load

    check_text(lemma, *given or [])
    if pos and tags is not None:
        raise ReinflectError("--pos is for a whole table; give either it or TAGS.")
    known = pairs(given, "--given", "TAGS=FORM")
    loaded = load(
        model, overrides=overrides or (), language=language, system=system, encoding=encoding, lemma_column=lemma_column
    )
    if tags is None:
        table = loaded.table(lemma, pos, given=known)
        if as_json:
            print_json([answer.to_json() for answer in table.values()])
        else:
            print(repr(table) if sys.stdout.isatty() else table)
        warn_if_unsure(table.values())
        return
    answer = loaded.inflect(lemma, tags, given=known)
    if as_json:
        print_json(answer.to_json())
    else:
        print(answer)
    warn_if_unsure([answer])
    if sys.stdout.isatty() and not as_json and answer.like:
        print(f"A guess, like {', '.join(map(str, answer.like))}.", file=sys.stderr)
