"""Multilingual reinflection and hyphenation. Names load on first use, so importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from reinflect.api.loading import load as load
    from reinflect.api.model import Model as Model
    from reinflect.api.training import train as train
    from reinflect.core.errors import ReinflectError as ReinflectError
    from reinflect.core.rows import Row as Row
    from reinflect.evaluation.scoring import evaluate as evaluate
    from reinflect.formats.reading import read as read

_HOMES = {
    "Model": "api.model",
    "ReinflectError": "core.errors",
    "Row": "core.rows",
    "evaluate": "evaluation.scoring",
    "load": "api.loading",
    "read": "formats.reading",
    "train": "api.training",
}
__all__ = ["Model", "ReinflectError", "Row", "evaluate", "load", "read", "train"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reinflect' has no attribute {name!r}")
    return getattr(import_module(f"reinflect.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """So that an editor or a notebook completes the names that are not loaded yet."""
    return [*__all__, "__version__"]
