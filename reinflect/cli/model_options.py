"""Arguments and options that the commands which use a model share."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from reinflect.core.errors import ReinflectError

ModelArgument = Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or spa or ron for a ready model.")]
Language = Annotated[str, typer.Option(metavar="CODE", help="The language to use, for a model of several.")]
Overrides = Annotated[
    str | None, typer.Option(metavar="FILE", help="Rows of lemma, form and tags that win over the model's own forms.")
]


def coded(argument: str) -> tuple[str, str]:
    """The language code and the file of `CODE=FILE`. The code is empty for a file that has this very name."""
    match = re.fullmatch(r"([\w-]+)=(.+)", argument)
    return (match[1], match[2]) if match and not Path(argument).exists() else ("", argument)


def check_text(*arguments: str) -> None:
    """Refuse words with bytes that the locale could not decode, which a model would take for letters."""
    for text in arguments:
        if re.search("[\udc80-\udcff]", text):
            raise ReinflectError(
                f"The argument {text!r} is not {sys.getfilesystemencoding()} text, as the locale expects. "
                "Set LC_ALL to a locale with your terminal's encoding, such as C.UTF-8."
            )


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
