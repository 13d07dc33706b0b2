"""`reinflect export`."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from reinflect.cli.common import Force
from reinflect.cli.model_options import Language, ModelArgument, SystemOption

log = logging.getLogger(__name__)


def export(
    model: ModelArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="The file to write, or for Paralex the folder.")
    ],
    standard: Annotated[Literal["unimorph", "paralex"], typer.Option("--format", help="What to write.")] = "unimorph",
    language: Language = "",
    system: SystemOption = None,
    force: Force = False,
) -> None:
    """Write the attested tables in a model's dictionary as UniMorph rows or as a Paralex package."""
    from reinflect.api.loading import load, locate
    from reinflect.core.files import refuse_overwrite

    refuse_overwrite(output, [locate(model)])
    loaded = load(model, language=language, system=system)
    loaded.export(output, standard, force=force)
    licence = loaded.card.get("licence")
    log.info(f"Wrote {output}. Its licence is the model's: {licence}." if licence else f"Wrote {output}.")
