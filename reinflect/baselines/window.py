"""The hyphenator of Şulea, Dinu and Dumitru: a feed-forward network that sees three letters on each side of a gap."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np
import optax
from flax import nnx
from jax import Array
from scipy.special import expit

from reinflect.baselines.networks import Settings, train
from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import check_task, training_rows
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.neural.architectures.config import Config
from reinflect.neural.architectures.hyphenation import BreakNetwork
from reinflect.neural.architectures.network import Dropout, Inputs
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.shapes import Batch
from reinflect.neural.inputs.vocabulary import EDGE, FIRST_LETTER, Vocabulary
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "window"
DEFAULTS = Settings(steps=8000, hidden=128, batch=512, rate=0.01)  # a batch counts gaps
_SIDE = 3
_CHUNK = 4096  # gaps judged in one call


class WindowNetwork(BreakNetwork):
    """A row of its batches is one gap."""

    def __init__(self, config: Config, rngs: nnx.Rngs) -> None:
        self.letters = config.letters
        self.first = nnx.Embed(2 * _SIDE * config.letters, config.hidden, rngs=rngs)  # summed: a layer over one-hots
        self.second = nnx.Linear(config.hidden, config.hidden, rngs=rngs)
        self.out = nnx.Linear(config.hidden, 1, rngs=rngs)

    def logits(self, batch: Inputs, dropout: Dropout) -> Array:
        first = self.first(batch["source"] + self.letters * np.arange(2 * _SIDE)).sum(1)
        return self.out(nnx.relu(self.second(nnx.relu(first))))[:, 0]

    def log_probability(self, batch: Inputs, dropout: Dropout) -> Array:
        return -optax.sigmoid_binary_cross_entropy(self.logits(batch, dropout), batch["breaks"])


def _config(vocabulary: Vocabulary, hidden: int) -> Config:
    return Config(NAME, len(vocabulary.letters) + FIRST_LETTER, hidden, embedding=hidden)


def _windows(vocabulary: Vocabulary, words: Sequence[str]) -> np.ndarray:
    """The six letters around each gap inside each word."""
    letters, start, length = vocabulary.encode(words)
    gaps = np.maximum(length - 1, 0)
    word = np.repeat(np.arange(len(words)), gaps)
    gap = 1 + np.arange(len(word)) - (gaps.cumsum() - gaps)[word]
    places = gap[:, None] + np.arange(-_SIDE, _SIDE)
    inside = (places >= 0) & (places < length[word, None])
    return np.where(inside, letters.take(start[word, None] + places, mode="clip"), EDGE)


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


@dataclass(frozen=True, eq=False)
class Window:
    """Decides each gap of a word on its own."""

    kind = "hyphenation"

    member: Member
    details: dict[str, Any]

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        DEFAULTS.chosen(Options(settings=settings))

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "hyphenation", data, options)
        settings = DEFAULTS.chosen(options)
        forms = [row.form for row in training_rows(NAME, data)]
        words = [form.replace("-", "") for form in forms]
        vocabulary = Vocabulary().grown("", words)
        windows = _windows(vocabulary, words)
        hyphens = np.array([hyphen for form in forms for hyphen in _hyphens(form)], np.float32)
        if not len(hyphens):
            raise ReinflectError(f"The system {NAME} needs a word of two letters or more to train on.")

        def draw(random: np.random.Generator) -> Batch:
            picked = random.integers(len(hyphens), size=settings.batch)
            return {"source": windows[picked], "breaks": hyphens[picked]}

        config = _config(vocabulary, settings.hidden)
        weights, details = train(config, settings, draw, data, options)
        return cls(Member(vocabulary, config, weights), details)

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        windows = _windows(self.member.vocabulary, [row.lemma for row in rows])
        chunks = math.ceil(len(windows) / _CHUNK)
        chances = []
        for chunk in np.resize(windows, (chunks, _CHUNK, 2 * _SIDE)):
            chances += expit(np.asarray(self.member.run("breaks", {"source": chunk}))).tolist()
        left = iter(chances)
        return [_best_splits(row.lemma, [next(left) for _ in row.lemma[1:]], nbest) for row in rows]

    def save(self, path: Path) -> None:
        content = {"letters": self.member.vocabulary.letters, "details": self.details}
        write_model(path, NAME, content, self.member.weights)

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, weights):
            vocabulary, details = Vocabulary(content["letters"]), content["details"]
            return cls(Member(vocabulary, _config(vocabulary, details["settings"]["hidden"]), weights), details)
