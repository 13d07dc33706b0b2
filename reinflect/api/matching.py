"""Comparing the features that are asked for with those of a slot. Case is ignored, and `GEN/DAT` covers `DAT`."""

from collections.abc import Iterable
from functools import lru_cache

from reinflect.core.schema import DIMENSION

UNMARKED = frozenset(["NOM", "INDF", "MASC", "SG", "3", "IND", "PRS", "POS", "ACT", "FIN"])
"""What a slot or a token is taken to have where it names no feature of that dimension."""

NOT_FINITE = frozenset(["NFIN", "V.PTCP", "V.CVB", "V.MSDR"])


@lru_cache(maxsize=1 << 14)
def values(feature: str) -> frozenset[str]:
    return frozenset(feature.casefold().split("/"))


def dimension(feature: str) -> str:
    """`case` for `GEN/DAT`. A feature outside the schema is a dimension of its own."""
    return DIMENSION.get(feature.partition("/")[0].upper(), feature)


def stray(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features asked for that none on offer covers."""
    return [feature for feature in asked if not any(values(feature) <= values(other) for other in offered)]


def omitted(asked: Iterable[str], offered: Iterable[str]) -> list[str]:
    """The features on offer that were not asked for."""
    return [other for other in offered if not any(values(feature) <= values(other) for feature in asked)]


def overlaps(feature: str, offered: Iterable[str]) -> bool:
    return any(values(feature) & values(other) for other in offered)


def conflicts(feature: str, offered: Iterable[str]) -> bool:
    """Whether a slot has another value of the feature's dimension, and not this one."""
    rivals = [other for other in offered if dimension(other) == dimension(feature)]
    return bool(rivals) and not overlaps(feature, rivals)
