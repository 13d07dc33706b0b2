"""The hyphenator of Şulea, Dinu and Dumitru: a feed-forward network that sees three letters on each side of a gap."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from heapq import nlargest
from itertools import accumulate
from pathlib import Path
from typing import Self

import jax
import numpy as np
import optax
from flax import nnx

from reinflect.baselines.networks import PAD, Alphabet, choose_settings, from_arrays, to_arrays, train
from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import check_task, training_rows
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "window"
_SIDE = 3
_CHUNK = 4096  # gaps judged in one call


@dataclass(frozen=True, kw_only=True)
class Settings:
    steps: int = 8000
    hidden: int = 128  # units in each of two layers
    batch: int = 512  # gaps in a step
    rate: float = 0.01


class _Network(nnx.Module):
    def __init__(self, letters: int, hidden: int, rngs: nnx.Rngs) -> None:
        self.letters = letters
        self.first = nnx.Embed(2 * _SIDE * letters, hidden, rngs=rngs)  # summed, it is a layer over the one-hot window
        self.second = nnx.Linear(hidden, hidden, rngs=rngs)
        self.out = nnx.Linear(hidden, 1, rngs=rngs)

    def __call__(self, windows: jax.Array) -> jax.Array:
        """(gaps, 6) letters -> (gaps,) log-odds of a hyphen."""
        first = self.first(windows + self.letters * np.arange(2 * _SIDE)).sum(1)
        return self.out(nnx.relu(self.second(nnx.relu(first))))[:, 0]


_log_odds = nnx.jit(_Network.__call__)


def _windows(alphabet: Alphabet, words: Sequence[str]) -> np.ndarray:
    """The six letters around each gap inside each word."""
    margin = [PAD] * _SIDE
    line = [*margin]
    gaps: list[int] = []
    for word in words:
        gaps.extend(range(len(line) + 1, len(line) + len(word)))
        line += alphabet.numbers(word) + margin
    return np.array(line, np.int32)[np.array(gaps, np.int32)[:, None] + np.arange(-_SIDE, _SIDE)]


def _hyphens(form: str) -> list[bool]:
    """Whether each gap of `hy-phen` has a hyphen."""
    *ends, length = accumulate(map(len, form.split("-")))
    return [gap in ends for gap in range(1, length)]


def _best_splits(word: str, chances: Sequence[float], nbest: int) -> list[Guess]:
    """The likeliest ways to split a word, since its gaps are judged independently."""
    splits = [(1.0, word[:1])]
    for letter, chance in zip(word[1:], chances, strict=True):
        ways = ((1 - chance, letter), (chance, "-" + letter))
        splits = nlargest(nbest, [(so_far * share, text + more) for so_far, text in splits for share, more in ways])
    return [Guess(text, probability) for probability, text in splits]


class Window:
    """Decides each gap of a word on its own."""

    kind = "hyphenation"

    def __init__(self, network: _Network, alphabet: Alphabet, details: dict) -> None:
        self._network, self._alphabet, self.details = network, alphabet, details

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        choose_settings(Settings(), Options(settings=settings))

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "hyphenation", data, options)
        settings = choose_settings(Settings(), options)
        forms = [row.form for row in training_rows(NAME, data)]
        words = [form.replace("-", "") for form in forms]
        alphabet = Alphabet(words)
        windows = _windows(alphabet, words)
        hyphens = np.array([hyphen for form in forms for hyphen in _hyphens(form)], np.float32)
        if not len(hyphens):
            raise ReinflectError(f"The system {NAME} needs a word of two letters or more to train on.")

        def draw(chance: np.random.Generator) -> tuple[np.ndarray, ...]:
            picked = chance.integers(len(hyphens), size=settings.batch)
            return windows[picked], hyphens[picked]

        def loss(network: _Network, some: jax.Array, answers: jax.Array) -> jax.Array:
            return optax.sigmoid_binary_cross_entropy(network(some), answers).mean()

        build = partial(_Network, len(alphabet), settings.hidden)
        network, losses = train(build, loss, draw, settings.steps, settings.rate, options)
        return cls(network, alphabet, {"settings": asdict(settings), "losses": losses})

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        windows = _windows(self._alphabet, [row.lemma for row in rows])
        chunks = math.ceil(len(windows) / _CHUNK)
        chances = []
        for chunk in np.resize(windows, (chunks, _CHUNK, 2 * _SIDE)):
            chances += jax.nn.sigmoid(_log_odds(self._network, chunk)).tolist()
        left = iter(chances)
        return [_best_splits(row.lemma, [next(left) for _ in row.lemma[1:]], nbest) for row in rows]

    def save(self, path: Path) -> None:
        write_model(path, NAME, {"letters": self._alphabet.letters, "details": self.details}, to_arrays(self._network))

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, arrays):
            alphabet, details = Alphabet([content["letters"]]), content["details"]
            build = partial(_Network, len(alphabet), details["settings"]["hidden"])
            return cls(from_arrays(build, arrays), alphabet, details)
