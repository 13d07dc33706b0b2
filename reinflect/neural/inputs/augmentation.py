"""Made-up training rows: real affixes on stems that the network has not seen."""

import numpy as np

from reinflect.neural.inputs.examples import Examples
from reinflect.neural.inputs.shapes import Batch


def _along(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return values[np.arange(len(values))[:, None], places.clip(0, values.shape[1] - 1)]


def hide_letters(batch: Batch, copied: np.ndarray, share: float, random: np.random.Generator) -> None:
    """Negate some copied letters in lemma and form alike: the network reads those as unseen ones."""
    rows, places = np.nonzero((random.random(copied.shape) < share) & (copied > 0) & (batch["source"] > 0))
    batch["source"][rows, places] *= -1
    batch["target"][rows, copied[rows, places] - 1] *= -1


class Stems:
    """Replaces a part of the stem with a piece of another lemma, joined at a letter that both have.

    More is kept of the stem's end than of its beginning, in either direction of reading, as it often decides the form.
    """

    def __init__(self, examples: Examples) -> None:
        lemmas = np.array(list({row.lemma: number for number, row in enumerate(examples.rows)}.values()))
        start, length = examples.source.start[lemmas], examples.source.length[lemmas]
        self.letters, self.mirrored = examples.source.flat, examples.order < 0
        self.depth = np.concatenate([np.arange(size) for size in length])  # letters before this one in its lemma
        self.place = np.repeat(start, length) + self.depth
        order = np.argsort(self.letters[self.place], kind="stable")
        self.depth, self.place = self.depth[order], self.place[order]
        self.sorted = self.letters[self.place]

    def swap(self, batch: Batch, copied: np.ndarray, share: float, random: np.random.Generator) -> None:
        source, target = batch["source"], batch["target"]
        rows, places = np.arange(len(source)), np.arange(source.shape[1])
        start, end = _longest_run(batch, copied)
        front, back = random.integers(-1, 3, len(rows)).clip(0), random.integers(1, 5, len(rows))  # letters kept
        first, last = (start + back, end - front - 1) if self.mirrored else (start + front, end - back)
        joint = np.abs(source[rows, last.clip(0)])
        donor = random.integers(
            np.searchsorted(self.sorted, joint), np.searchsorted(self.sorted, joint, "right").clip(1) + (joint == 0)
        ).clip(0, len(self.place) - 1)
        room = np.minimum((source == 0).sum(1), (target == 0).sum(1)) - 1
        size = np.minimum(self.depth[donor], np.minimum(room + last - first, 8))
        chosen = (random.random(len(rows)) < share) & (last > first) & (size > 0)
        size, last = np.where(chosen, size, 0), np.where(chosen, last, first)
        growth = (size - last + first)[:, None]

        def spliced(letters: np.ndarray, at: np.ndarray) -> np.ndarray:
            inside = np.arange(letters.shape[1]) - at[:, None]
            piece = self.letters.take((self.place[donor] - size)[:, None] + inside, mode="wrap")
            after = _along(letters, np.arange(letters.shape[1]) - growth)
            return np.where(inside < 0, letters, np.where(inside < size[:, None], piece, after))

        batch["source"] = spliced(source, first)
        batch["target"] = spliced(target, first + copied[rows, start] - 1 - start)
        if "marks" in batch:
            inside = places - first[:, None]
            moved = np.where(inside <= 0, places, np.where(inside <= size[:, None], last[:, None], places - growth))
            marks = _along(batch["marks"].swapaxes(1, 2), moved) * (places - growth < len(places))[..., None, None]
            batch["marks"] = marks.swapaxes(1, 2)


def _longest_run(batch: Batch, copied: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and end of the longest stretch of each lemma that its form and the known forms all leave alone."""
    places = np.arange(copied.shape[1])
    kept = (copied > 0) & (batch["source"] != 0)
    joined = kept & np.roll(kept, 1, 1) & (copied == np.roll(copied, 1, 1) + 1)
    if "marks" in batch:
        changed = ((batch["marks"][..., 0] > 0) * batch["known"][..., None]).any(1)
        joined &= ~changed
    run = np.where(kept, places + 1 - np.maximum.accumulate(np.where(joined, 0, places), 1), 0)
    end = run.argmax(1) + 1
    return end - run.max(1).clip(1), end
