"""Opening a ready model or a model file."""

import os
from collections.abc import Iterable
from pathlib import Path

from reinflect.api.extras import read_profile
from reinflect.api.model import Model
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row
from reinflect.system import DEFAULT_SYSTEM, System, find_system

READY = Path(__file__).parents[1] / "ready"


def locate(name: str | Path) -> Path:
    """The file of a ready model such as `spa`, or else the path. `./spa` is always a path."""
    ready = {path.stem: path for path in sorted(READY.glob("*.safetensors"))}
    path = ready.get(name, Path(name)) if isinstance(name, str) else name
    if path.is_dir() and (path / "model.safetensors").is_file():  # the folder of a run
        return path / "model.safetensors"
    if not path.is_file():
        raise ReinflectError(
            f"There is no model file {name}.{suggest(str(name), ready)} Ready models: {', '.join(ready) or 'none'}."
        )
    return path


def system_name(path: Path) -> str:
    """The system that wrote a model file."""
    with model_file.opened(path) as stored:
        return stored.header.get("system", DEFAULT_SYSTEM)


def open_system(path: Path) -> System:
    system = find_system(system_name(path)).load(path)
    try:
        read_profile(system, getattr(system, "extras", {}))
    except ReinflectError as error:
        raise ReinflectError(f"{path}: {error}") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise ReinflectError(f"{path}: its language profile is damaged.") from error
    return system


def load(
    model: str | Path, *, overrides: str | Path | Iterable[Row] = (), language: str = "", encoding: str = "utf-8"
) -> Model:
    """Open a ready model (`spa`, `ron`) or a model file.

    `overrides` are forms that win over the model's own: rows, or a file of them in `encoding`. `language` chooses one
    language of a model of several.
    """
    system = open_system(locate(model))
    if not isinstance(overrides, str | os.PathLike):
        return Model(system, overrides=overrides, language=language)
    from reinflect.formats.reading import read

    rows = read(overrides, encoding, attested=True)
    try:
        return Model(system, overrides=rows, language=language)
    except ReinflectError as error:
        raise ReinflectError(f"With the overrides in {overrides}: {error}") from None
