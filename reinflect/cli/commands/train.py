"""`reinflect train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import (
    EffortOption,
    Encoding,
    Force,
    LemmaColumn,
    Settings,
    check_standard_input,
    pairs,
    progress_bars,
)
from reinflect.cli.model_options import Words, coded
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.system import DEFAULT_SYSTEM

log = logging.getLogger(__name__)


def train(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Rows of lemma, form and tags. CODE=FILE for several languages."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    dev: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Rows that pick the best checkpoint. Without them, some are held out."),
    ] = None,
    dev_known: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Given forms of the dev lemmas, as in table completion.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="[CODE=]FILE", help="More rows, or with a code those of a related language."),
    ] = None,
    related: Annotated[
        bool, typer.Option("--related", help="Let the catalogue's languages that fit the rows best help.")
    ] = False,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="The language of the rows, in whose family --related then searches.")
    ] = "",
    words: Words = None,
    system: Annotated[
        str, typer.Option(metavar="NAME", help="The system to train, or PATH.py:CLASS.")
    ] = DEFAULT_SYSTEM,
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="Continue from this model.")] = None,
    hyphenation: Annotated[
        bool, typer.Option("--hyphenation", help="Learn from lists of hy-phen-at-ed words.")
    ] = False,
    effort: EffortOption = "standard",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model on the same machine.")] = 1,
    settings: Settings = None,
    forms: Annotated[bool, typer.Option(help="Keep the training forms in the model file, as its dictionary.")] = True,
    lemma_column: LemmaColumn = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Train a model on your own files. After a kill, the same command goes on from a checkpoint."""
    from reinflect.api import training
    from reinflect.api.loading import locate, word_counts
    from reinflect.core.files import atomic, is_special, refuse_overwrite
    from reinflect.core.model_file import is_model_file

    groups = [files, dev or [], dev_known or [], also or []]
    sources = [coded(argument)[1] for group in groups for argument in group]
    check_standard_input([*sources, words])
    if language and not related:
        raise ReinflectError("--language is for --related. To name the languages of a model, write CODE=FILE.")
    refuse_overwrite(output, [*sources, words, locate(start) if start else None])
    *coded_rows, helping_rows = (_read(group, hyphenation, encoding, lemma_column) for group in groups)
    rows, dev_rows, given_rows = map(_of_one_or_several, coded_rows)
    checkpoint = None if is_special(output) else output.resolve().with_name(f".{output.name}.checkpoint")
    # A place that is read-only, or holds something else than a model, is refused before the training.
    with atomic(output, force or is_model_file(output)) as partial, progress_bars() as progress:
        model = training.train(
            rows,
            dev=dev_rows,
            dev_known=given_rows,
            also=helping_rows,
            related=language or related,
            words=word_counts(words or (), encoding),
            system=system,
            start=start,
            hyphenation=hyphenation,
            effort=effort,
            seed=seed,
            settings=pairs(settings, "--set"),
            keep_forms=forms,
            checkpoint=checkpoint,
            progress=progress,
        )
        model.save(partial)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    held = sum(len(model.contents.dictionary(code)) for code in {"", *model.languages})
    remark = f" Its dictionary holds the forms of {held:,} lemmas; --no-forms leaves them out." if held else ""
    log.info(f"Wrote {output}.{remark}")


def _read(arguments: list[str], hyphenation: bool, encoding: str, lemma_column: str | None) -> dict[str, list[Row]]:
    from reinflect.formats.reading import read, read_words

    by_code: dict[str, list[Row]] = {}
    for code, path in map(coded, arguments):
        if hyphenation:
            rows = read_words(path, encoding)
        else:
            rows = read(path, encoding, attested=True, evidence=True, lemma_column=lemma_column)
        if not rows:
            raise ReinflectError(f"{path} has no row with a form.")
        by_code.setdefault(code, []).extend(rows)
    return by_code


def _of_one_or_several(by_code: dict[str, list[Row]]) -> list[Row] | dict[str, list[Row]]:
    if "" in by_code and len(by_code) > 1:
        raise ReinflectError("Give a language code to every file (CODE=FILE), or to none.")
    return by_code.get("", by_code)
