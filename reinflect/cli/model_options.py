"""Arguments and options that the commands which use a model share."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reinflect.core.errors import ReinflectError

if TYPE_CHECKING:
    from reinflect.api.answers import Answer

log = logging.getLogger(__name__)

_SURE = 0.9

ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model file, or the code of a ready or built model, such as spa.")
]
SystemOption = Annotated[
    str | None, typer.Option("--system", metavar="PATH.py:CLASS", help="For a model of your own class: where that is.")
]
Language = Annotated[str, typer.Option(metavar="CODE", help="The language to use, for a model of several.")]
Overrides = Annotated[
    str | None, typer.Option(metavar="FILE", help="Rows of lemma, form and tags that win over the model's own forms.")
]
Words = Annotated[
    str | None, typer.Option(metavar="FILE", help="A word list or a text of the language. Guesses favour its forms.")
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


def warn_if_unsure(answers: Iterable["Answer"]) -> None:
    """Pass on the answers' notes, and say so once if the forms of an unknown word are doubtful."""
    answers = list(answers)
    for note in dict.fromkeys(answer.note for answer in answers if answer.note):
        log.warning(note)
    guesses = [answer for answer in answers if answer.form and not answer.known and not answer.note]
    least = min(guesses, key=lambda answer: answer.confidence, default=None)
    if least and least.confidence < _SURE:
        log.warning(
            f"{least.lemma!r} is not in the dictionary, and {least.form!r} is a guess ({least.confidence:.0%} sure). "
            "A known form helps: --given TAGS=FORM."
        )


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
