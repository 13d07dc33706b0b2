"""Mixing a task's own rows with outside rows."""

from collections.abc import Sequence

from reinflect.core.rows import Row

OWN_IN_JOINT, OWN_IN_REHEARSAL = 0.2, 0.7  # the share of the task's own rows in these stages


def mixed(own: Sequence[Row], outside: Sequence[Row], own_share: float) -> list[Row]:
    """The outside rows, and then the task's own, repeated until they make up about their share."""
    repeats = round(len(outside) * own_share / (1 - own_share) / len(own))
    return [*outside, *list(own) * max(1, repeats)]
