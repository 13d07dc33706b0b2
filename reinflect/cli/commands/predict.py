"""`reinflect predict`."""

from typing import Annotated

import typer

from reinflect.cli.common import Encoding, Force, LemmaColumn, check_standard_input
from reinflect.cli.model_options import Language, ModelArgument, Overrides, SystemOption, Words, coded

MAX_NBEST = 100


def predict(
    model: ModelArgument,
    file: Annotated[
        str, typer.Argument(help="Rows of lemma and tags, or - for standard input. A sheet keeps its forms.")
    ],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    known: Annotated[str | None, typer.Option(metavar="FILE", help="Other forms of the lemmas, as evidence.")] = None,
    nbest: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_NBEST, metavar="K", help="Write K candidates a row, with rank and probability."),
    ] = None,
    words: Words = None,
    overrides: Overrides = None,
    language: Language = "",
    system: SystemOption = None,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Fill in the form of every row of a file, keeping its order and layout."""
    from reinflect.api.loading import load, locate
    from reinflect.api.prediction import predict_file
    from reinflect.core.files import refuse_overwrite
    from reinflect.formats.reading import read

    code, file = coded(file)
    check_standard_input([file, known, words, overrides])
    if output:
        refuse_overwrite(output, [file, known, words, overrides, locate(model)])
    evidence = read(known, encoding, attested=True, lemma_column=lemma_column) if known else []
    loaded = load(
        model,
        overrides=overrides or (),
        words=words or (),
        language=code or language,
        system=system,
        encoding=encoding,
        lemma_column=lemma_column,
    )
    predict_file(
        loaded, file, output, known=evidence, nbest=nbest, encoding=encoding, lemma_column=lemma_column, force=force
    )
