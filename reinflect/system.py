"""The one protocol behind our model, the baselines and outside systems."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, Literal, NamedTuple, Protocol, Self, get_args, runtime_checkable

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row

Kind = Literal["inflection", "hyphenation"]
Effort = Literal["quick", "standard", "best"]
Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""

DEFAULT_SYSTEM = "transducer"
KINDS: tuple[Kind, ...] = get_args(Kind)


def silent(label: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """Everything that a system may learn from. It never holds test answers."""

    train: Sequence[Row]
    dev: Sequence[Row] = ()
    dev_known: Sequence[Row] = ()  # forms given beside the dev items, as in table completion
    extra: Sequence[Row] = ()  # a transfer task's source language or outside data, tagged by `with_language`
    words: Mapping[str, float] = field(default_factory=dict)  # a word list with counts, for a `WordListReader`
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

    It may also have any of the attributes of `Facts`.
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


@runtime_checkable
class Hyphenating(Protocol):
    """A system that hyphenates faster when no probabilities are wanted."""

    def hyphenate(self, words: Sequence[str]) -> list[str]:
        """Each word written `hy-phen-at-ed`."""


@runtime_checkable
class Forgetful(Protocol):
    """A system that can do without its training forms."""

    def without_forms(self) -> Self:
        """A copy from which no training word can be read."""


@runtime_checkable
class WordListReader(Protocol):
    """A system that favours the forms in a word list. It reads `Dataset.words`, and keeps them in its file."""

    def with_words(self, words: Mapping[str, float]) -> Self:
        """A copy that has these counted words besides its own."""


@runtime_checkable
class Configurable(Protocol):
    """A system that can judge its settings before any training."""

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        """Raise `ReinflectError` for a key or a value that `fit` would refuse."""


@dataclass(frozen=True, kw_only=True)
class Facts:
    """What a trained system may tell of itself, in attributes of these names."""

    kind: Kind | None = None  # the only kind of task that it does
    slots: Sequence[str] = ()  # the bundles that it trained on
    known: Sequence[Row] = ()  # the training forms that it holds
    details: Mapping[str, object] = field(default_factory=dict)  # JSON for `result.json`: settings, device, curves
    extras: Mapping[str, Any] = field(default_factory=dict)  # the profile and statistics in a file of format 1 or 2


def facts(system: System) -> Facts:
    """The one place that reads a system's optional attributes."""
    return Facts(**{fact.name: getattr(system, fact.name) for fact in fields(Facts) if hasattr(system, fact.name)})


class Traits(NamedTuple):
    """What is known of a system before it trains."""

    kinds: tuple[Kind, ...]
    ensemble: bool  # it trains by our recipe, so it takes `members` and `holdout`, and can share a batched program
    uses_extra: bool  # it learns from other languages' rows in `Dataset.extra`


class _BuiltIn(NamedTuple):
    home: str
    traits: Traits  # stated here, so that planning a sweep does not import JAX
    code: tuple[str, ...]  # the folders whose source decides its answers


_INFLECTS = Traits(("inflection",), ensemble=False, uses_extra=False)
_HYPHENATES = _INFLECTS._replace(kinds=("hyphenation",))
_OURS = Traits(KINDS, ensemble=True, uses_extra=True)
_BUILT_IN = {
    DEFAULT_SYSTEM: _BuiltIn("reinflect.neural.system:NeuralSystem", _OURS, ("neural", "rules")),
    "transformer": _BuiltIn(
        "reinflect.neural.system:TransformerSystem", _OURS._replace(kinds=("inflection",)), ("neural", "rules")
    ),
    "affix": _BuiltIn("reinflect.baselines.affix:Affix", _INFLECTS, ("baselines", "rules")),
    "suffix-lstm": _BuiltIn("reinflect.baselines.suffix_lstm:SuffixLstm", _INFLECTS, ("baselines", "neural", "rules")),
    "window": _BuiltIn("reinflect.baselines.window:Window", _HYPHENATES, ("baselines", "neural")),
    "randft": _BuiltIn("reinflect.baselines.randft:RandFT", _INFLECTS, ("baselines",)),
}


@runtime_checkable
class _Decodes(Protocol):
    """Tells a network from a system, without importing Flax."""

    def step(self) -> None: ...

    def log_probability(self) -> None: ...


def find_system(name: str) -> type[System]:
    """The system that a user names: an installed one, `PATH.py:CLASS`, `MODULE:CLASS` or `PROGRAM.toml`."""
    found = find_class(name)
    if isinstance(found, _Decodes):
        return resolve_name("reinflect.neural.system:system_of")(_absolute(name))
    if not all(hasattr(found, method) for method in ("fit", "predict", "save")):
        raise ReinflectError(f"{name} is neither a Network nor a system with fit, predict and save.")
    return found


def installed_system(name: str) -> type[System]:
    """A built-in system, or one in the entry-point group `reinflect.systems`. It is safe to call with a file's word."""
    _installed_class(name)
    return find_system(name)


def find_class(name: str) -> type:
    """The class behind a name, be it a system or a network."""
    if _is_program(name):
        return resolve_name("reinflect.baselines.program:program_system")(Path(name))
    return _class_at(_absolute(name)) if ":" in name else _installed_class(name)


def _is_program(name: str) -> bool:
    return name.lower().endswith(".toml")


def _absolute(name: str) -> str:
    place, mark, attribute = name.rpartition(":")
    return f"{Path(place).resolve()}{mark}{attribute}" if place.endswith(".py") else name


def _installed_class(name: str) -> type:
    if name in _BUILT_IN:
        return resolve_name(_BUILT_IN[name].home)
    from importlib.metadata import entry_points

    points = entry_points(group="reinflect.systems")
    if name not in points.names:
        names = sorted({*points.names, *_BUILT_IN})
        raise ReinflectError(
            f"Unknown system {name!r}.{suggest(name, names)} Known: {', '.join(names)}. "
            "Name a class of your own as PATH.py:CLASS."
        )
    return points[name].load()


@cache
def _class_at(name: str) -> type:
    place, _, attribute = name.rpartition(":")
    try:
        module = _module_in(Path(place)) if place.endswith(".py") else resolve_name(f"{place}:")
        return getattr(module, attribute)
    except Exception as error:  # the user's code can fail in any way
        raise ReinflectError(f"Cannot load the system {name}: {type(error).__name__}: {error}") from error


def _module_in(path: Path) -> ModuleType:
    """Run from the source itself, since bytecode from the second before an edit would pass for current."""
    module = ModuleType(f"_system_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def traits(name: str) -> Traits:
    if name in _BUILT_IN:
        return _BUILT_IN[name].traits
    system = find_class(name)
    if isinstance(system, _Decodes):
        return _BUILT_IN["transformer"].traits
    kind = getattr(system, "kind", None)
    return Traits((kind,) if kind else KINDS, ensemble=False, uses_extra=getattr(system, "uses_extra", True))


def check_settings(name: str, kind: Kind, settings: Mapping[str, str]) -> None:
    """Refuse bad settings before any training, if the system can tell."""
    system = find_system(name)
    if isinstance(system, Configurable):
        system.check_settings(kind, settings)


def code_digest(name: str) -> str:
    """A hash of the source that decides a system's answers, and of the version of the package that holds it."""
    if name in _BUILT_IN:
        package = Path(__file__).parent
        return _digest([file for folder in _BUILT_IN[name].code for file in (package / folder).rglob("*.py")], [])
    if _is_program(name):
        return resolve_name("reinflect.baselines.program:program_digest")(Path(name))
    from importlib.metadata import entry_points

    found = find_class(name)
    top = Path(inspect.getfile(sys.modules[found.__module__.partition(".")[0]]))
    versions = [point.dist.version for point in entry_points(group="reinflect.systems", name=name) if point.dist]
    if isinstance(found, _Decodes):
        versions.append(code_digest(DEFAULT_SYSTEM))
    return _digest(list(top.parent.rglob("*.py")) if top.stem == "__init__" else [top], versions)


def _digest(files: Sequence[Path], versions: Sequence[str]) -> str:
    sources = [file.read_bytes().splitlines() for file in sorted(files)]  # line ends differ between checkouts
    return hashlib.sha256(repr((sources, versions)).encode()).hexdigest()[:16]
