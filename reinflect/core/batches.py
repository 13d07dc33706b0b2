"""Taking a long input a part at a time, which bounds memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH = 20_000


def batches(values: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    values = iter(values)
    while batch := list(islice(values, size or BATCH)):
        yield batch
