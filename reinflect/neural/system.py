"""An ensemble of networks as a `System`. One class serves the transducer, the Transformer and a user's own network."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.neural import storage
from reinflect.neural.architectures.config import BUILT_IN
from reinflect.neural.decoding.ensemble import Ensemble
from reinflect.neural.decoding.hyphenator import HyphenationEnsemble
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.known_forms import Attested
from reinflect.neural.training import recipe
from reinflect.neural.training.holdout import hold_out
from reinflect.neural.training.mixture import OWN_IN_JOINT, mixed
from reinflect.rules.reversal import both_ways
from reinflect.rules.word_list import WordList
from reinflect.system import DEFAULT_SYSTEM, Dataset, Guess, Kind, Options

T = TypeVar("T")
R = TypeVar("R")


def _in_batches(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    return [result for batch in batches(items) for result in work(batch)]


def _check_lengths(rows: Sequence[Row], longest_form: int = MAX_LENGTH) -> None:
    for row in rows:
        if len(row.lemma) > MAX_LENGTH or len(row.form) > longest_form:
            word = max(row[:2], key=len)
            raise ReinflectError(f"{word[:20]!r}… has {len(word):,} characters; the limit is {MAX_LENGTH}.")


@dataclass(frozen=True, repr=False)
class NeuralSystem:
    """An inflector, a hyphenator or both, as stored in one model file. A subclass only names what `fit` trains."""

    architecture: ClassVar[str] = DEFAULT_SYSTEM

    inflector: Ensemble | None = None
    hyphenator: HyphenationEnsemble | None = None
    slots: list[str] = field(default_factory=list)  # the bundles seen in training
    known: list[Row] = field(default_factory=list)  # training forms, kept as evidence and for analogies
    extras: dict[str, Any] = field(default_factory=dict)  # see `Facts`
    details: dict[str, object] = field(default_factory=dict)

    @property
    def kind(self) -> Kind | None:
        if self.inflector and self.hyphenator:
            return None
        return "inflection" if self.inflector else "hyphenation"

    @classmethod
    def _needs(cls, kind: Kind) -> recipe.Needs:
        if cls.architecture == DEFAULT_SYSTEM:
            return recipe.Needs()  # without importing Flax
        if kind != "inflection":
            raise ReinflectError(f"The system {cls.architecture} does inflection only, and this task is {kind}.")
        from reinflect.neural.kernels import network_class

        network = network_class(cls.architecture)
        return recipe.Needs(network.edits, network.settings)

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        recipe.choose(kind, cls._needs(kind), recipe.Amounts(1), "standard", settings)

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> "NeuralSystem":
        """Outside data makes a first stage, trained together with the task's own, from which the second goes on."""
        from reinflect.neural.training import fitting

        rows = [row for row in data.train if row.form]
        hyphenation, needs = data.kind == "hyphenation", cls._needs(data.kind)
        _check_lengths([*rows, *data.dev, *data.dev_known, *data.extra], 2 * MAX_LENGTH if hyphenation else MAX_LENGTH)
        if hyphenation and data.words:
            raise ReinflectError("Hyphenation has no use for a word list.")
        chosen = recipe.choose(data.kind, needs, recipe.Amounts(len(rows)), options.effort, options.settings)
        extra = list(data.extra) if chosen.outside else []
        if not rows and not extra:
            raise ReinflectError("There is no row with a form to train on.")
        dev = [row for row in data.dev if row.form]
        train, dev = (rows or extra, dev) if dev else hold_out(rows or extra, chosen.holdout)
        train = both_ways(train)
        data = replace(data, train=train, dev=dev)

        parent = cls._parent(options.start, data.kind) if options.start else NeuralSystem()
        start = parent.hyphenator if hyphenation else parent.inflector
        fit: Callable[..., Any] = partial(fitting.fit_inflector, cls.architecture, needs)
        if hyphenation:
            fit = fitting.fit_hyphenator
        if rows and extra:
            checkpoint = options.checkpoint and options.checkpoint.with_suffix(".first")
            joint = replace(data, train=mixed(train, extra, OWN_IN_JOINT))
            start, _ = fit(joint, replace(options, checkpoint=checkpoint), start, "joint")
            ensemble, details = fit(data, options, start, "tuning")
            if checkpoint:
                checkpoint.unlink(missing_ok=True)
                checkpoint.with_suffix(".alone").unlink(missing_ok=True)
        else:
            ensemble, details = fit(data, options, start, "only")
        if hyphenation:
            return NeuralSystem(hyphenator=ensemble, details=details)
        slots = list(dict.fromkeys([*(row.tags for row in rows or extra), *parent.slots]))
        return NeuralSystem(ensemble, slots=slots, known=both_ways(rows), details=details)

    @classmethod
    def _parent(cls, path: Path, kind: Kind) -> "NeuralSystem":
        parent = cls.load(path)
        if parent.kind not in (None, kind):
            raise ReinflectError(f"{path} was not trained for {kind}, so this training cannot go on from it.")
        members = parent.inflector.members if parent.inflector and kind == "inflection" else ()
        if others := {member.config.architecture for member in members} - {cls.architecture}:
            raise ReinflectError(f"{path} holds a {min(others)}, so go on from it with --system {min(others)}.")
        return parent

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """A model that only hyphenates gives one guess for each row's lemma."""
        if not self.inflector:
            words = [row.lemma for row in rows]
            return [[guess] for guess in _in_batches(self._hyphenator_for(words).predict, words)]
        _check_lengths([*rows, *known])
        given = Attested(known, self.inflector.vocabulary)
        parts = batches(rows, together=lambda row: row.lemma)
        return [guesses for part in parts for guesses in self.inflector.predict(part, self._training, given, nbest)]

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        if not self.inflector:
            raise ReinflectError("This model only hyphenates.")
        _check_lengths([*rows, *known])
        return self.inflector.score(rows, self._training, Attested(known, self.inflector.vocabulary))

    def hyphenate(self, words: Sequence[str]) -> list[str]:
        """Each word written `hy-phen-at-ed`."""
        return _in_batches(self._hyphenator_for(words).hyphenate, words)

    def without_forms(self) -> Self:
        return replace(self, known=[], inflector=self.inflector and replace(self.inflector, words=None))

    def with_words(self, words: Mapping[str, float]) -> Self:
        if not self.inflector:
            raise ReinflectError("This model only hyphenates, so it has no use for a word list.")
        counts = Counter(self.inflector.words.counts if self.inflector.words else {})
        counts.update(words)
        return replace(self, inflector=replace(self.inflector, words=WordList(counts) if counts else None))

    def save(self, path: Path) -> None:
        notes = {"slots": self.slots, "extras": self.extras, "details": self.details}
        storage.write(Path(path), storage.Contents(self.inflector, self.hyphenator, self.known, notes))

    @classmethod
    def load(cls, path: Path) -> "NeuralSystem":
        inflector, hyphenator, known, notes = storage.read(Path(path), partial(cls._adopted, path))
        return NeuralSystem(inflector, hyphenator, known=known, **notes)

    @classmethod
    def _adopted(cls, path: Path, member: Member) -> Member:
        """A member of a user's own network, with the class that the user has named for it."""
        name = member.config.architecture.rpartition(":")[2]
        if cls.architecture in BUILT_IN:
            raise ReinflectError(f"{path} holds a network of your own. Name its code with --system PATH.py:{name}.")
        from reinflect.neural.kernels import weight_sizes

        config = member.config._replace(architecture=cls.architecture)
        if weight_sizes(config) != {weight: array.shape for weight, array in member.weights.items()}:
            raise ReinflectError(f"{path} holds the weights of a network {name}, which do not fit {cls.architecture}.")
        return replace(member, config=config)

    @cached_property
    def _training(self) -> Attested:
        assert self.inflector
        return Attested(self.known, self.inflector.vocabulary)

    def _hyphenator_for(self, words: Sequence[str]) -> HyphenationEnsemble:
        if not self.hyphenator:
            raise ReinflectError("This model does not hyphenate. Train one with --hyphenation.")
        _check_lengths([Row(max(words, key=len, default=""), "", "")])
        return self.hyphenator


@cache
def system_of(architecture: str) -> type[NeuralSystem]:
    """The system that trains and opens networks of one architecture."""
    return type("NeuralSystem", (NeuralSystem,), {"architecture": architecture})


TransformerSystem = system_of("transformer")
