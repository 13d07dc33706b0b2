"""The inflector of Şulea, Dinu and Dumitru: an LSTM encoder-decoder for each slot, on endings.

The networks share no weights. They are stacked along a first axis, so that one program trains them all.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import jax
import numpy as np
from flax import nnx

from reinflect.baselines.lstm import IMPOSSIBLE, EndingNetwork
from reinflect.baselines.networks import Alphabet, choose_settings, from_arrays, to_arrays, train
from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import by_slot, check_task, training_rows
from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.rules.alignment import Change, change
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "suffix-lstm"
MAX_SLOTS = 256
_MAX_WEIGHTS = 50_000_000
_COVERED = 0.995  # training pads to lengths that hold this share of lemmas and of endings, and cuts the rest
_SMALLEST_BATCH = 4
_CHUNK = 128  # rows in one call
_BEAM = 3


@dataclass(frozen=True, kw_only=True)
class Settings:
    steps: int = 1600
    hidden: int = 48
    batch: int = 384  # rows in a step, shared out among the slots
    rate: float = 0.02


class Longest(NamedTuple):
    """The largest cut and the longest ending in training, in letters."""

    cut: int
    ending: int


def _stack(slots: int, letters: int, cuts: int, hidden: int, rngs: nnx.Rngs) -> EndingNetwork:
    return jax.vmap(lambda key: EndingNetwork(letters, cuts, hidden, nnx.Rngs(key)))(jax.random.split(rngs(), slots))


def _loss(stack: EndingNetwork, *batch: jax.Array) -> jax.Array:
    return -jax.vmap(EndingNetwork.log_probability)(stack, *batch).mean()


@jax.jit
def _score(stack: EndingNetwork, slot: int, *batch: jax.Array) -> jax.Array:
    return jax.tree.map(lambda weights: weights[slot], stack).log_probability(*batch)


@jax.jit(static_argnums=(3, 4))
def _search(stack: EndingNetwork, slot: int, lemmas: jax.Array, beam: int, length: int) -> tuple[jax.Array, ...]:
    return jax.tree.map(lambda weights: weights[slot], stack).search(lemmas, beam, length)


def _width(texts: Sequence[str]) -> int:
    """Room for the longest text and a `PAD`, rounded up so that few shapes are compiled."""
    return max(16, 1 << max(map(len, texts), default=0).bit_length())


@dataclass(frozen=True, kw_only=True, eq=False)
class SuffixLstm:
    """Generates with beam search, and scores a pair by the probability of its cut and ending. Ignores known forms."""

    kind = "inflection"

    stack: EndingNetwork
    alphabet: Alphabet
    slots: list[str]  # in the order of the stack
    longest: Longest
    details: dict

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        choose_settings(Settings(), Options(settings=settings))

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "inflection", data, options)
        settings = choose_settings(Settings(), options)
        rows = training_rows(NAME, data)
        slots = by_slot(rows)
        if len(slots) > MAX_SLOTS:
            raise ReinflectError(
                f"The system {NAME} trains a network for each slot, up to {MAX_SLOTS}; this task has {len(slots)}."
            )
        if len(slots) * 8 * settings.hidden**2 > _MAX_WEIGHTS:
            raise ReinflectError(f"{len(slots)} networks of that size pass {_MAX_WEIGHTS:,} weights; lower hidden.")
        cut_list, added = zip(*(change(row.lemma, row.form) for row in rows), strict=True)
        alphabet = Alphabet({*added, *(row.lemma for row in rows)})
        width = math.ceil(np.quantile([len(row.lemma) for row in rows], _COVERED))
        lemmas = alphabet.matrix([row.lemma[::-1] for row in rows], width)
        endings = alphabet.matrix(added, math.ceil(np.quantile([len(add) for add in added], _COVERED)) + 1)
        cuts = np.array(cut_list, np.int32).clip(max=width)
        places = [np.array(slot) for slot in slots.values()]
        each = max(settings.batch // len(slots), _SMALLEST_BATCH)

        def draw(chance: np.random.Generator) -> tuple[np.ndarray, ...]:
            picked = np.stack([chance.choice(slot, each) for slot in places])  # (slots, each)
            return lemmas[picked], cuts[picked], endings[picked]

        longest = Longest(int(cuts.max()), max(map(len, added)))
        build = partial(_stack, len(slots), len(alphabet), longest.cut + 1, settings.hidden)
        stack, losses = train(build, _loss, draw, settings.steps, settings.rate, options)
        details = {"settings": asdict(settings), "networks": len(slots), "losses": losses}
        return cls(stack=stack, alphabet=alphabet, slots=list(slots), longest=longest, details=details)

    def _chunks(self, rows: Sequence[Row]) -> Iterator[tuple[int, list[int], list[Row]]]:
        """For rows of trained slots: the slot's number, the rows' places, and the rows, filled up to one size."""
        numbers = {features(tags): number for number, tags in enumerate(self.slots)}
        for tags, places in by_slot(rows).items():
            if features(tags) not in numbers:
                continue
            for some in batches(places, _CHUNK):
                yield numbers[features(tags)], some, [rows[place] for place in np.resize(some, _CHUNK)]

    def _lemmas(self, rows: Sequence[Row]) -> np.ndarray:
        backwards = [row.lemma[::-1] for row in rows]
        return self.alphabet.matrix(backwards, _width(backwards))

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """An unseen slot gives the lemma, with probability 0."""
        answers = [[Guess(row.lemma, 0.0)] for row in rows]
        for slot, places, chunk in self._chunks(rows):
            found = _search(self.stack, slot, self._lemmas(chunk), max(nbest, _BEAM), self.longest.ending + 1)
            for place, *beams in zip(places, *(part.tolist() for part in found), strict=False):
                forms: dict[str, float] = {}
                for cut, ending, score in zip(*beams, strict=True):
                    form = Change(cut, self.alphabet.text(ending)).apply(rows[place].lemma)
                    if form and score > IMPOSSIBLE / 2:
                        forms.setdefault(form, math.exp(score))
                answers[place] = [Guess(*guess) for guess in forms.items()][:nbest] or answers[place]
        return answers

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        scores = np.full(len(rows), IMPOSSIBLE)
        for slot, places, chunk in self._chunks(rows):
            cut_list, added = zip(*(change(row.lemma, row.form) for row in chunk), strict=True)
            cuts, endings = np.array(cut_list, np.int32), self.alphabet.matrix(added, _width(added))
            found = _score(self.stack, slot, self._lemmas(chunk), cuts.clip(max=self.longest.cut), endings)
            scores[places] = np.where(cuts <= self.longest.cut, found, IMPOSSIBLE)[: len(places)]
        return scores.tolist()

    def save(self, path: Path) -> None:
        content = {
            "letters": self.alphabet.letters,
            "slots": self.slots,
            "longest": self.longest,
            "details": self.details,
        }
        write_model(path, NAME, content, to_arrays(self.stack))

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, arrays):
            alphabet, longest, details = (
                Alphabet([content["letters"]]),
                Longest(*content["longest"]),
                content["details"],
            )
            slots = content["slots"]
            build = partial(_stack, len(slots), len(alphabet), longest.cut + 1, details["settings"]["hidden"])
            return cls(
                stack=from_arrays(build, arrays), alphabet=alphabet, slots=slots, longest=longest, details=details
            )
