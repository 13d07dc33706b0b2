"""The one protocol behind our model, the baselines and outside systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, NamedTuple, Protocol, Self, runtime_checkable

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row

Kind = Literal["inflection", "hyphenation"]
Effort = Literal["quick", "standard", "best"]
Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""

DEFAULT_SYSTEM = "transducer"
_BUILT_IN = {
    DEFAULT_SYSTEM: "reinflect.neural.system:Transducer",
    "affix": "reinflect.baselines.affix:Affix",
    "suffix-lstm": "reinflect.baselines.suffix_lstm:SuffixLstm",
    "window": "reinflect.baselines.window:Window",
    "randft": "reinflect.baselines.randft:RandFT",
}


def silent(label: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Everything that a system may learn from. It never holds test answers."""

    train: Sequence[Row]
    dev: Sequence[Row] = ()
    dev_known: Sequence[Row] = ()  # forms given beside the dev items, as in table completion
    extra: Sequence[Row] = ()  # a transfer task's source language or outside data, tagged by `with_language`
    kind: Kind = "inflection"
    language: str = ""  # ISO 639-3, where known


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to train."""

    effort: Effort = "standard"
    seed: int = 1
    settings: Mapping[str, str] = field(default_factory=dict)  # from `--set KEY=VALUE`
    start: Path | None = None  # a model file to continue from
    checkpoint: Path | None = None  # a file in which a long training keeps its state, to resume after a kill
    progress: Progress = silent


class Guess(NamedTuple):
    """A predicted form, and the system's probability that it is right."""

    form: str
    probability: float


class System(Protocol):
    """A trainable inflector or hyphenator.

    It may also have `details`, a JSON-ready mapping that goes into `result.json` (settings, device, learning curve),
    and `kind`, if it does only one kind of task.
    """

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        """Train. Raise `ReinflectError` for a task or a setting that the system does not support."""

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """From one to `nbest` distinct guesses a row, best first. `known` holds given forms of the rows' lemmas."""

    def save(self, path: Path) -> None: ...

    @classmethod
    def load(cls, path: Path) -> Self: ...


@runtime_checkable
class PairScorer(Protocol):
    """A system that can also judge a given lemma and form."""

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        """The log-probability of each row's form, or any score that is higher for a likelier pair."""


def find_system(name: str) -> type[System]:
    """A built-in system, or one that a package registers in the entry-point group `reinflect.systems`."""
    if name in _BUILT_IN:
        return resolve_name(_BUILT_IN[name])
    from importlib.metadata import entry_points

    points = entry_points(group="reinflect.systems")
    if name not in points.names:
        names = sorted({*points.names, *_BUILT_IN})
        raise ReinflectError(f"Unknown system {name!r}.{suggest(name, names)} Known: {', '.join(names)}.")
    return points[name].load()
