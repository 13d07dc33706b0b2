"""Which blanks are most worth asking a speaker about."""

import heapq
from collections.abc import Mapping

import numpy as np

from reinflect.completion.kinship import Kinship
from reinflect.completion.tables import Place

_CONSIDERED = 1000  # the most doubtful cells


def worth_asking(confidence: Mapping[Place, float], kinship: Kinship, count: int) -> list[Place]:
    """The cells whose answers should put right the most guesses, best first.

    An answer settles its own cell. It also tells its table's class, and so settles the related slots of that table,
    and it shows the tables of that class what to do in its slot. Each choice lowers the doubt that is left.
    """
    places = heapq.nsmallest(_CONSIDERED, confidence, key=confidence.__getitem__)
    doubt = 1 - np.array([confidence[place] for place in places], float)
    bearing = kinship.bearing(places)
    chosen: list[int] = []
    for _ in range(min(count, len(places))):
        settled = bearing * np.minimum(doubt, doubt[:, None])
        gain = settled.sum(1)
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        doubt -= settled[chosen[-1]]
    return [places[index] for index in chosen]
