"""Multilingual reinflection and hyphenation. Names load on first use, so importing the package is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from reinflect.api.loading import load as load
    from reinflect.api.model import Model as Model
    from reinflect.api.training import train as train
    from reinflect.catalog.tasks import find_task as task
    from reinflect.core.errors import ReinflectError as ReinflectError
    from reinflect.core.rows import Row as Row
    from reinflect.evaluation.scoring import evaluate as evaluate
    from reinflect.experiments.interface import run as run
    from reinflect.experiments.records import results as results
    from reinflect.formats.reading import read as read
    from reinflect.reports.comparison import compare as compare
    from reinflect.reports.report import leaderboard as leaderboard

_HOMES = {
    "Model": "api.model:Model",
    "ReinflectError": "core.errors:ReinflectError",
    "Row": "core.rows:Row",
    "compare": "reports.comparison:compare",
    "evaluate": "evaluation.scoring:evaluate",
    "leaderboard": "reports.report:leaderboard",
    "load": "api.loading:load",
    "read": "formats.reading:read",
    "results": "experiments.records:results",
    "run": "experiments.interface:run",
    "task": "catalog.tasks:find_task",
    "train": "api.training:train",
}
__all__ = [
    "Model",
    "ReinflectError",
    "Row",
    "compare",
    "evaluate",
    "leaderboard",
    "load",
    "read",
    "results",
    "run",
    "task",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reinflect' has no attribute {name!r}")
    module, _, attribute = _HOMES[name].partition(":")
    return getattr(import_module(f"reinflect.{module}"), attribute)


def __dir__() -> list[str]:
    """So that an editor or a notebook completes the names that are not loaded yet."""
    return [*__all__, "__version__"]
