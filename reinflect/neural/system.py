"""Our model as a `System`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, TypeVar

from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.neural import storage
from reinflect.neural.decoding.hyphenator import Hyphenator
from reinflect.neural.decoding.inflector import Inflector
from reinflect.neural.inputs.memory import Memory
from reinflect.neural.training import recipe
from reinflect.neural.training.holdout import hold_out
from reinflect.system import Dataset, Guess, Kind, Options

T = TypeVar("T")
R = TypeVar("R")


def _in_chunks(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    return [result for batch in batches(items) for result in work(batch)]


def _check_lengths(rows: Sequence[Row], hyphenation: bool = False) -> None:
    for row in rows:
        if len(row.lemma) > MAX_LENGTH or len(row.form) > MAX_LENGTH * (1 + hyphenation):
            word = max(row[:2], key=len)
            raise ReinflectError(f"{word[:20]!r}… has {len(word):,} characters; the limit is {MAX_LENGTH}.")


@dataclass(frozen=True, repr=False)
class Transducer:
    """An inflector, a hyphenator or both, as stored in one model file."""

    inflector: Inflector | None = None
    hyphenator: Hyphenator | None = None
    slots: list[str] = field(default_factory=list)  # the bundles seen in training
    known: list[Row] = field(default_factory=list)  # training forms, kept as evidence and for analogies
    extras: dict[str, Any] = field(default_factory=dict)  # free JSON for the layers above
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> Kind | None:
        if self.inflector and self.hyphenator:
            return None
        return "inflection" if self.inflector else "hyphenation"

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        recipe.choose(kind, 1, 1, 0, "standard", settings)

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        """Outside data makes a first stage, trained together with the task's own, from which the second goes on."""
        from reinflect.neural.training import fitting

        rows = [row for row in data.train if row.form]
        if not rows:
            raise ReinflectError("There is no row with a form to train on.")
        _check_lengths([*rows, *data.dev, *data.dev_known, *data.extra], data.kind == "hyphenation")
        chosen = recipe.choose(data.kind, len(rows), len(rows), 0, options.effort, options.settings)
        dev = [row for row in data.dev if row.form]
        train, dev = (rows, dev) if dev else hold_out(rows, chosen.holdout)
        data = replace(data, train=train, dev=dev)
        parent = cls.load(options.start) if options.start else cls()
        start = parent.hyphenator if data.kind == "hyphenation" else parent.inflector
        if options.start and not start:
            raise ReinflectError(
                f"{options.start} was not trained for {data.kind}, so this training cannot go on from it."
            )
        fit: Callable[..., Any] = fitting.fit_hyphenator if data.kind == "hyphenation" else fitting.fit_inflector
        if data.extra and chosen.outside:
            first = replace(options, checkpoint=options.checkpoint and options.checkpoint.with_suffix(".first"))
            joint = replace(data, train=[*data.extra, *train * max(1, len(data.extra) // (4 * len(train)))])
            network, details = fit(data, options, fit(joint, first, start, "joint")[0], "tuning")
            if first.checkpoint:
                first.checkpoint.unlink(missing_ok=True)
        else:
            network, details = fit(data, options, start, "only")
        if data.kind == "hyphenation":
            return cls(hyphenator=network, details=details)
        slots = list(dict.fromkeys([*(row.tags for row in rows), *parent.slots]))
        return cls(network, slots=slots, known=rows, details=details)

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """A model that only hyphenates gives one guess for each row's lemma."""
        if not self.inflector:
            words = [row.lemma for row in rows]
            return [[guess] for guess in _in_chunks(self._hyphenator_for(words).predict, words)]
        _check_lengths([*rows, *known])
        given = Memory(known, self.inflector.vocabulary)
        return _in_chunks(partial(self.inflector.predict, memory=self._memory, given=given, nbest=nbest), rows)

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        if not self.inflector:
            raise ReinflectError("This model only hyphenates.")
        _check_lengths([*rows, *known])
        return self.inflector.score(rows, self._memory, Memory(known, self.inflector.vocabulary))

    def hyphenate(self, words: Sequence[str]) -> list[str]:
        """Each word written `hy-phen-at-ed`."""
        return _in_chunks(self._hyphenator_for(words).hyphenate, words)

    def without_forms(self) -> Self:
        return replace(self, known=[])

    def save(self, path: Path) -> None:
        notes = {"slots": self.slots, "extras": self.extras, "details": self.details}
        storage.write(Path(path), self.inflector, self.hyphenator, self.known, **notes)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**storage.read(Path(path)))

    @cached_property
    def _memory(self) -> Memory:
        assert self.inflector
        return Memory(self.known, self.inflector.vocabulary)

    def _hyphenator_for(self, words: Sequence[str]) -> Hyphenator:
        if not self.hyphenator:
            raise ReinflectError("This model does not hyphenate. Train one with --hyphenation.")
        if max(map(len, words), default=0) > MAX_LENGTH:
            _check_lengths([Row(word, "", "") for word in words])
        return self.hyphenator
