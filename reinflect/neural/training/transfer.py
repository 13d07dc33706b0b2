"""Continuing from a trained member, whose alphabet and features may be fewer and in another order."""

from dataclasses import replace

import numpy as np

from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.vocabulary import FIRST_LETTER

# For each weight that depends on the vocabulary: its axis, what that axis counts, and how many times over.
_AXES = {
    "letters.embedding": (0, "letters", 1),
    "evidence.marks.embedding": (0, "letters", 4),
    "actions.kernel": (1, "letters", 1),
    "actions.bias": (0, "letters", 1),
    "features.embedding": (0, "features", 1),
    "values.embedding": (0, "features", 1),
    "query.kernel": (1, "features", 1),
    "query.bias": (0, "features", 1),
    "evidence.tags.kernel": (0, "features", 3),
}


def _places(member: Member, what: str) -> dict[object, int]:
    vocabulary = member.vocabulary
    names = [*range(FIRST_LETTER), *vocabulary.letters] if what == "letters" else vocabulary.features
    return {name: place for place, name in enumerate(names)}


def inherit(child: Member, parent: Member) -> Member:
    """The child with every weight that the parent has for the same purpose, and its direction of reading."""
    weights = {name: array.copy() for name, array in child.weights.items()}
    for name in weights.keys() & parent.weights.keys():
        new, old = weights[name], parent.weights[name]
        if name not in _AXES:  # only the encoder's input can differ in size, by the evidence that comes last in it
            new[: len(old)] = old[: len(new)]
            continue
        axis, what, times = _AXES[name]
        own, inherited = _places(child, what), _places(parent, what)
        for into, source in zip(*(np.split(array.swapaxes(0, axis), times) for array in (new, old)), strict=True):
            shared = [key for key, place in inherited.items() if place < len(source) and own[key] < len(into)]
            into[[own[key] for key in shared]] = source[[inherited[key] for key in shared]]
    return replace(child, weights=weights, mirrored=parent.mirrored)
