"""Rows as arrays: lemmas, forms, tags, and what each form did to its lemma."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein

from reinflect.core.rows import Row
from reinflect.neural.architectures.config import Config
from reinflect.neural.inputs.shapes import RUNGS, Batch
from reinflect.neural.inputs.vocabulary import UNKNOWN, Ragged, Vocabulary

NO_FORM = -1


def written_letters(rows: Sequence[Row]) -> set[str]:
    """The letters that some form does not copy from its lemma."""
    letters: set[str] = set()
    for lemma, form, _ in rows:
        for kind, _, _, start, end in Levenshtein.opcodes(lemma, form).as_list():
            if kind != "equal":
                letters.update(form[start:end])
    return letters


class Examples:
    """Rows in the network's spelling, read from left to right or mirrored."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary, config: Config, mirrored: bool) -> None:
        self.rows, self.config, self.order = rows, config, -1 if mirrored else 1
        self.source = vocabulary.encode([row.lemma[:: self.order] for row in rows])
        self.vocabulary = vocabulary
        self.bags, self.bundle = vocabulary.bags([row.tags for row in rows], config.features)

    @cached_property
    def target(self) -> Ragged:
        return self.vocabulary.encode([row.form[:: self.order] for row in self.rows])

    @cached_property
    def copied(self) -> Ragged:
        """For each letter of each lemma and for its end: 1 + where the form has it, or 0 if it is not copied."""
        places: list[int] = []
        for lemma, form, _ in self.rows:
            own = [0] * len(lemma)
            for kind, start, end, first, last in Levenshtein.opcodes(lemma, form).as_list():
                if kind == "equal":
                    own[start:end] = (
                        range(first + 1, last + 1) if self.order > 0 else range(len(form) - first, len(form) - last, -1)
                    )
            places += own[:: self.order]
            places.append(len(form) + 1)
        length = self.source.length + 1
        return Ragged(np.array(places, np.int32), length.cumsum() - length, length)

    @cached_property
    def marks(self) -> Ragged:
        """For the same positions: whether the letter is kept, and the first, second and last letter put in there."""
        place, start, length = self.copied
        row = np.repeat(np.arange(len(length)), length)
        at_start = np.arange(len(place)) == start[row]
        before = np.where(at_start, 0, np.roll(place, 1))
        kept = np.flatnonzero(place)
        until = place[kept[np.searchsorted(kept, np.arange(len(place)))]] - 1
        size = np.where(at_start | (before > 0), until - before, 0)
        letters = self.config.letters

        def letter(offset: np.ndarray | int, least: int) -> np.ndarray:
            found = self.target.flat.take(self.target.start[row] + before + offset, mode="clip")
            return np.where(size >= least, np.where(found < letters, found, UNKNOWN), 0)

        columns = letter(0, 1) + letters * (place == 0), letter(1, 2), letter(size - 1, 3)
        return Ragged(np.stack(columns, -1).astype(np.int32), start, length)

    def inputs(self, rows: np.ndarray, rung: int) -> Batch:
        return {"source": self.source.take(rows, RUNGS[rung, 0]), "bag": self.bags[self.bundle[rows]]}

    def evidence(self, known: np.ndarray, rung: int) -> Batch:
        """These examples as known forms. `known` is [row, form], with `NO_FORM` where a row has fewer."""
        return {
            "marks": self.marks.take(known, RUNGS[rung, 0]),
            "known_bags": self.bags[self.bundle[known]],
            "known": (known != NO_FORM).astype(np.float32),
        }
