"""Multilingual reinflection and hyphenation. Names load on first use, so importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from reinflect.data.reading import read as read
    from reinflect.data.rows import Row as Row
    from reinflect.errors import ReinflectError as ReinflectError
    from reinflect.evaluation.scoring import evaluate as evaluate
    from reinflect.model.api import Model as Model
    from reinflect.model.loading import load as load
    from reinflect.model.training import train as train

_HOMES = {
    "Model": "model.api",
    "ReinflectError": "errors",
    "Row": "data.rows",
    "evaluate": "evaluation.scoring",
    "load": "model.loading",
    "read": "data.reading",
    "train": "model.training",
}
__all__ = ["Model", "ReinflectError", "Row", "evaluate", "load", "read", "train"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reinflect' has no attribute {name!r}")
    return getattr(import_module(f"reinflect.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """So that an editor or a notebook completes the names that are not loaded yet."""
    return [*__all__, "__version__"]
