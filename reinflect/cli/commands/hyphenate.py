"""`reinflect hyphenate`."""

import logging
import sys
from typing import Annotated

import typer

from reinflect.cli.common import Encoding
from reinflect.cli.model_options import ModelArgument, SystemOption, check_text

log = logging.getLogger(__name__)


def hyphenate(
    model: ModelArgument,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Words or text. Without any, standard input.")
    ] = None,
    margins: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="LEFT RIGHT", help="Give line-break points, this many letters or more from a word's ends."
        ),
    ] = None,
    mark: Annotated[str, typer.Option(help="What to put at each point; 'soft' is the soft hyphen, U+00AD.")] = "-",
    overrides: Annotated[
        str | None, typer.Option(metavar="FILE", help="A list of hy-phen-at-ed words that win over the model's own.")
    ] = None,
    system: SystemOption = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Split words or running text into syllables. Addresses, file names, markup and placeholders stay as they are."""
    from reinflect.api.loading import load
    from reinflect.core.batches import batches
    from reinflect.formats.reading import read_words
    from reinflect.formats.text import lines

    check_text(*words or [])
    loaded = load(model, overrides=read_words(overrides, encoding) if overrides else (), system=system)
    mark = "\N{SOFT HYPHEN}" if mark == "soft" else mark
    reading = not words or words == ["-"]
    texts = (line.rstrip("\r\n") for line in lines("-", encoding)) if reading else words or ()
    loaded.hyphenate_many([], margins=margins)  # a model that cannot hyphenate says so before any input is awaited
    for batch in batches(texts, 1 if reading and sys.stdin.isatty() else None):
        if reading and not all(map(str.isalpha, batch)):  # a tag or a block of code may run over several lines
            batch = ["\n".join(batch)]
        split = loaded.hyphenate_many(batch, margins=margins)
        print("\n".join(map(mark.join, split)), flush=True)
        for error in dict.fromkeys(pieces.error for pieces in split if pieces.error):
            log.warning("%s It is left whole.", error)
