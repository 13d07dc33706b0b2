"""Continuing from a trained member, whose alphabet and features may be fewer and in another order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.vocabulary import FIRST_LETTER
from reinflect.neural.kernels import weight_sizes

_COUNTS = ("letters", "outputs", "features")  # the sizes in a config that follow the vocabulary


def inherit(child: Member, parent: Member) -> Member:
    """The child with every weight that the parent has for the same purpose, and its direction of reading."""
    weights = {name: array.copy() for name, array in child.weights.items()}
    matched = dict(_matched_places(child, parent))
    for name in weights.keys() & parent.weights.keys():
        new, old = weights[name], parent.weights[name]
        # Along any other axis the two share their start, as an encoder's inputs do with and without known forms.
        places = [
            matched.get((name, axis), [range(size)] * 2) for axis, size in enumerate(np.minimum(new.shape, old.shape))
        ]
        new[np.ix_(*(own for own, _ in places))] = old[np.ix_(*(inherited for _, inherited in places))]
    return replace(child, weights=weights, mirrored=parent.mirrored)


def _matched_places(child: Member, parent: Member) -> Iterator[tuple[tuple[str, int], list]]:
    """For each weight's axis that counts letters or features: where child and parent have the same ones.

    Such an axis shows itself by growing with the vocabulary, so no architecture needs to name it.
    """
    for count in _COUNTS:
        own_size, inherited_size = getattr(child.config, count), getattr(parent.config, count)
        own, inherited = (_numbers(member, count) for member in (child, parent))
        shared = [key for key in inherited if key in own]
        for name, grown in weight_sizes(child.config._replace(**{count: own_size + 1})).items():
            for axis, times in enumerate(np.subtract(grown, child.weights[name].shape)):
                if times and child.weights[name].shape[axis] == times * own_size:
                    own_places = [part * own_size + own[key] for part in range(times) for key in shared]
                    old_places = [part * inherited_size + inherited[key] for part in range(times) for key in shared]
                    yield (name, axis), [own_places, old_places]


def _numbers(member: Member, count: str) -> dict[object, int]:
    """The place of each letter or feature along an axis. Places without one are known by their own number."""
    vocabulary, size = member.vocabulary, getattr(member.config, count)
    names = vocabulary.features if count == "features" else [*range(FIRST_LETTER), *vocabulary.letters]
    return {name: number for number, name in enumerate([*names, *range(len(names), size)][:size])}
