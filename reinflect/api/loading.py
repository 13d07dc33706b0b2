"""Finding and opening a ready model, a built one, or a model file."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path

from reinflect.api.contents import Contents
from reinflect.api.model import Model
from reinflect.api.systems import StoredSystem
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Rows
from reinflect.core.tables import nfc
from reinflect.system import System, WordListReader, find_system

READY = Path(__file__).parents[1] / "ready"
BUILT = "unimorph/"
"""Before a built model's name, it tells that from a ready model of the same language."""

WordSource = str | Path | Mapping[str, float] | Iterable[str]
"""A file of words or of text, words with their counts, or the words of a text."""


def models_folder() -> Path:
    """Where built models are kept. It is not the cache, which may be deleted at any time."""
    from platformdirs import user_data_path

    return Path(os.environ.get("REINFLECT_MODELS") or user_data_path("reinflect") / "models").expanduser()


def ready_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(READY.glob("*.safetensors"))}


def built_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(models_folder().glob("[!.]*.safetensors"))}


def locate(name: str | Path) -> Path:
    """The file of a ready model such as `spa`, else the path, else a built model's. `./spa` is always a path."""
    if isinstance(name, str) and name in ready_models():
        return ready_models()[name]
    path = Path(name)
    if (path / "model.safetensors").is_file():  # the folder of a run
        return path / "model.safetensors"
    is_name = isinstance(name, str) and re.fullmatch(rf"({BUILT})?[\w-]+", name)
    if is_name and not model_file.is_model_file(path) and (found := _by_language(str(name))):
        return found
    if not path.is_file():
        raise ReinflectError(_not_found(str(name), bool(is_name)))
    return path


def _by_language(name: str) -> Path | None:
    from reinflect.catalog.languages import language_code

    known = built_models() if name.startswith(BUILT) else built_models() | ready_models()
    language = name.removeprefix(BUILT).lower()
    return known.get(language) or known.get(language_code(language))


def _not_found(name: str, is_name: bool) -> str:
    from reinflect.catalog.languages import find_language

    names = list(ready_models() | built_models())
    language = name.removeprefix(BUILT).lower()
    if is_name and (find_language(language) or re.fullmatch("[a-z]{3}", language)):
        advice = f" `reinflect build {language}` downloads that language's data from UniMorph and trains one."
    else:
        advice = suggest(name, names)
    return f"There is no model file {name}.{advice} Models by name: {', '.join(names) or 'none'}."


def open_model(path: Path, system: str | None = None) -> tuple[System | StoredSystem, Contents]:
    if system and not model_file.is_model_file(path):  # a user's own kind of file
        own = find_system(system).load(path)
        return own, Contents.from_system(own)
    stored = StoredSystem(model_file.read(path), system)
    if not stored.stored.names_its_system:
        raise ReinflectError(f"{path} is not a model file, or it is damaged.")
    stored.check()
    sections = stored.stored.sections
    loaded = None if sections else stored.system
    try:
        return stored, Contents.from_sections(sections) if loaded is None else Contents.from_system(loaded)
    except ReinflectError as error:
        raise ReinflectError(f"{path}: {error}") from error
    except (TypeError, ValueError, AttributeError, LookupError) as error:
        raise ReinflectError(f"{path}: its language profile is damaged.") from error


def word_counts(words: WordSource, encoding: str = "utf-8") -> dict[str, float]:
    if isinstance(words, str | os.PathLike):
        from reinflect.formats.word_lists import read_word_list

        return read_word_list(words, encoding)
    counts: dict[str, float] = {}
    for word, times in words.items() if isinstance(words, Mapping) else ((word, 1) for word in words):
        if not (isinstance(word, str) and isinstance(times, Real) and 0 <= float(times) < math.inf):
            raise ReinflectError(f"A word list holds words and their counts, not {word!r:.40} with {times!r:.20}.")
        counts[nfc(word)] = counts.get(nfc(word), 0) + float(times)
    return counts


def _with_words(system: System | StoredSystem, contents: Contents, words: Mapping[str, float]) -> System:
    opened = system.system if isinstance(system, StoredSystem) else system
    if not isinstance(opened, WordListReader) or "inflection" not in contents.kinds:
        raise ReinflectError("This model cannot use a word list, so --words would do nothing.")
    return opened.with_words(words)


def load(
    model: str | Path,
    *,
    overrides: str | Path | Rows = (),
    words: WordSource = (),
    language: str = "",
    system: str | None = None,
    encoding: str = "utf-8",
    lemma_column: str | None = None,
) -> Model:
    """Open a ready model (`spa`, `ron`), one that `reinflect build` made, or a model file. Nothing is downloaded.

    `overrides` are forms that win over the model's own: rows, or a file of them in `encoding`. Guesses favour the
    forms in `words`. `language` chooses one language of a model of several. `system` is `PATH.py:CLASS`, for a model of
    a class of your own.
    """
    opened, contents = open_model(locate(model), system)
    if counts := word_counts(words, encoding):
        opened = _with_words(opened, contents, counts)
    if not isinstance(overrides, str | os.PathLike):
        return Model(opened, contents, overrides=overrides, language=language)
    from reinflect.formats.reading import read

    rows = read(overrides, encoding, attested=True, lemma_column=lemma_column)
    try:
        return Model(opened, contents, overrides=rows, language=language)
    except ReinflectError as error:
        raise ReinflectError(f"With the overrides in {overrides}: {error}") from None
