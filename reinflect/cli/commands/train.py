"""`reinflect train`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.common import EffortOption, Encoding, Settings, pairs, progress_bars
from reinflect.cli.model_options import coded
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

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
        list[str] | None, typer.Option(metavar="[CODE=]FILE", help="Helping data, such as a related language.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help="Continue from this model.")] = None,
    hyphenation: Annotated[
        bool, typer.Option("--hyphenation", help="Learn from lists of hy-phen-at-ed words.")
    ] = False,
    effort: EffortOption = "standard",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model on the same machine.")] = 1,
    settings: Settings = None,
    forms: Annotated[bool, typer.Option(help="Keep the training forms in the model file, as evidence.")] = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Train a model on your own files. After a kill, the same command goes on from a checkpoint."""
    from reinflect.api import training
    from reinflect.api.loading import locate
    from reinflect.core.files import atomic, is_special, refuse_overwrite

    groups = [files, dev or [], dev_known or [], also or []]
    sources = [coded(argument)[1] for group in groups for argument in group]
    refuse_overwrite(output, [*sources, locate(start) if start else None])
    rows, dev_rows, given_rows, helping_rows = (_read(group, hyphenation, encoding) for group in groups)
    checkpoint = None if is_special(output) else output.resolve().with_name(f".{output.name}.checkpoint")
    with atomic(output) as partial, progress_bars() as progress:  # refuses a read-only place before the training
        model = training.train(
            rows,
            dev=dev_rows,
            dev_known=given_rows,
            also=helping_rows,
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
    held = len(getattr(model.system, "known", ()))
    log.info(f"Wrote {output}." + f" It holds {held:,} training forms; --no-forms leaves them out." * bool(held))


def _read(arguments: list[str], hyphenation: bool, encoding: str) -> list[Row] | dict[str, list[Row]]:
    from reinflect.formats.reading import read, read_words

    by_code: dict[str, list[Row]] = {}
    for code, path in map(coded, arguments):
        rows = read_words(path, encoding) if hyphenation else read(path, encoding, attested=True)
        if not rows:
            raise ReinflectError(f"{path} has no row with a form.")
        by_code.setdefault(code, []).extend(rows)
    if "" in by_code and len(by_code) > 1:
        raise ReinflectError("Give a language code to every file (CODE=FILE), or to none.")
    return by_code.get("", by_code)
