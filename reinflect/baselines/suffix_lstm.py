"""The inflector of Şulea, Dinu and Dumitru: an LSTM encoder-decoder for each slot, on endings.

The networks share no weights. They are stacked along a first axis, so that one program trains them all.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from reinflect.baselines.networks import Settings, train
from reinflect.baselines.storage import read_model, write_model
from reinflect.baselines.training import by_slot, check_task, training_rows
from reinflect.core.batches import batches
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.architectures.config import Config
from reinflect.neural.decoding.member import LEAST_SCORE, Member
from reinflect.neural.inputs.shapes import Batch
from reinflect.neural.inputs.vocabulary import FIRST_LETTER, Vocabulary
from reinflect.rules.alignment import Change, change
from reinflect.system import Dataset, Guess, Kind, Options

NAME = "suffix-lstm"
MAX_SLOTS = 256
_MAX_WEIGHTS = 50_000_000
_COVERED = 0.995  # training pads to lengths that hold this share of lemmas and of endings, and cuts the rest
_SMALLEST_BATCH = 4
_CHUNK = 128  # rows in one call
_BEAM = 3
_EMBEDDING = 16
DEFAULTS = Settings(steps=1600, hidden=48, batch=384, rate=0.02)  # a batch's rows are shared out among the slots


class Longest(NamedTuple):
    """The largest cut and the longest ending in training, in letters."""

    cut: int
    ending: int


def _config(vocabulary: Vocabulary, slots: int, longest: Longest, hidden: int) -> Config:
    letters = len(vocabulary.letters) + FIRST_LETTER
    return Config("suffix-lstm", letters, hidden, _EMBEDDING, outputs=letters + longest.cut + 1, features=slots)


def _padded(vocabulary: Vocabulary, texts: Sequence[str], width: int = 0) -> np.ndarray:
    """Without a width, there is room for the longest text and its end, rounded up so that few shapes are compiled."""
    width = width or max(16, 1 << max(map(len, texts)).bit_length())
    return vocabulary.encode(texts).take(np.arange(len(texts)), width)


@dataclass(frozen=True, kw_only=True, eq=False)
class SuffixLstm:
    """Generates with beam search, and scores a pair by the probability of its cut and ending. Ignores known forms."""

    kind = "inflection"

    member: Member
    slots: list[str]  # in the order of the stack
    longest: Longest
    details: dict[str, Any]

    @classmethod
    def check_settings(cls, kind: Kind, settings: Mapping[str, str]) -> None:
        DEFAULTS.chosen(Options(settings=settings))

    @classmethod
    def fit(cls, data: Dataset, options: Options) -> Self:
        check_task(NAME, "inflection", data, options)
        settings = DEFAULTS.chosen(options)
        rows = training_rows(NAME, data)
        slots = by_slot(rows)
        if len(slots) > MAX_SLOTS:
            raise ReinflectError(
                f"The system {NAME} trains a network for each slot, up to {MAX_SLOTS}; this task has {len(slots)}."
            )
        if len(slots) * 8 * settings.hidden**2 > _MAX_WEIGHTS:
            raise ReinflectError(f"{len(slots)} networks of that size pass {_MAX_WEIGHTS:,} weights; lower hidden.")
        cut_list, added = zip(*(change(row.lemma, row.form) for row in rows), strict=True)
        vocabulary = Vocabulary().grown("", [*added, *(row.lemma for row in rows)])
        width = math.ceil(np.quantile([len(row.lemma) for row in rows], _COVERED))
        lemmas = _padded(vocabulary, [row.lemma[::-1] for row in rows], width)
        endings = _padded(vocabulary, added, math.ceil(np.quantile([len(add) for add in added], _COVERED)) + 1)
        cuts = np.array(cut_list, np.int32).clip(max=width)
        places = [np.array(slot) for slot in slots.values()]
        each, numbers = max(settings.batch // len(slots), _SMALLEST_BATCH), np.arange(len(slots), dtype=np.int32)

        def draw(random: np.random.Generator) -> Batch:
            picked = np.concatenate([random.choice(slot, each) for slot in places])
            return {"slots": numbers, "source": lemmas[picked], "cut": cuts[picked], "target": endings[picked]}

        longest = Longest(int(cuts.max()), max(map(len, added)))
        config = _config(vocabulary, len(slots), longest, settings.hidden)
        weights, details = train(config, settings, draw, data, options)
        details["networks"] = len(slots)
        return cls(member=Member(vocabulary, config, weights), slots=list(slots), longest=longest, details=details)

    def _batches(self, rows: Sequence[Row]) -> Iterator[tuple[list[int], list[Row], Batch]]:
        """For rows of trained slots: their places, the rows filled up to one size, and their lemmas as a batch."""
        numbers = {features(tags): number for number, tags in enumerate(self.slots)}
        for tags, places in by_slot(rows).items():
            if features(tags) in numbers:
                for some in batches(places, _CHUNK):
                    filled = [rows[place] for place in np.resize(some, _CHUNK)]
                    lemmas = _padded(self.member.vocabulary, [row.lemma[::-1] for row in filled])
                    yield some, filled, {"slots": np.array([numbers[features(tags)]], np.int32), "source": lemmas}

    def predict(self, rows: Sequence[Row], known: Sequence[Row] = (), nbest: int = 1) -> list[list[Guess]]:
        """An unseen slot gives the lemma, with probability 0."""
        answers, config = [[Guess(row.lemma, 0.0)] for row in rows], self.member.config
        limits = {
            "letters": np.array(config.outputs, np.int32),
            "longest": np.array([self.longest.ending + 2], np.int32),
        }
        for places, _, batch in self._batches(rows):
            for place, numbers, scores in zip(
                places, *self.member.beams(batch | limits, max(nbest, _BEAM)), strict=False
            ):
                cuts, endings = numbers[:, 0] - config.letters, self.member.vocabulary.decode(numbers[:, 1:])
                forms: dict[str, float] = {}
                for cut, ending, score in zip(cuts.tolist(), endings, scores.tolist(), strict=True):
                    if score > LEAST_SCORE and (form := Change(cut, ending).apply(rows[place].lemma)):
                        forms.setdefault(form, math.exp(score))
                answers[place] = [Guess(*guess) for guess in forms.items()][:nbest] or answers[place]
        return answers

    def score(self, rows: Sequence[Row], known: Sequence[Row] = ()) -> list[float]:
        scores = np.full(len(rows), LEAST_SCORE)
        for places, filled, batch in self._batches(rows):
            cut_list, added = zip(*(change(row.lemma, row.form) for row in filled), strict=True)
            cuts = np.array(cut_list, np.int32)
            batch |= {"cut": cuts.clip(max=self.longest.cut), "target": _padded(self.member.vocabulary, added)}
            found = np.where(cuts <= self.longest.cut, self.member.run("score", batch), LEAST_SCORE)
            scores[places] = found[: len(places)]
        return scores.tolist()

    def save(self, path: Path) -> None:
        letters = self.member.vocabulary.letters
        content = {"letters": letters, "slots": self.slots, "longest": self.longest, "details": self.details}
        write_model(path, NAME, content, self.member.weights)

    @classmethod
    def load(cls, path: Path) -> Self:
        with read_model(path, NAME) as (content, weights):
            vocabulary, longest = Vocabulary(content["letters"]), Longest(*content["longest"])
            slots, details = content["slots"], content["details"]
            config = _config(vocabulary, len(slots), longest, details["settings"]["hidden"])
            return cls(member=Member(vocabulary, config, weights), slots=slots, longest=longest, details=details)
