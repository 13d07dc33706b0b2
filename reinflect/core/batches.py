"""Taking a long input a part at a time, which bounds memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH = 20_000


def batches(
    values: Iterable[T], size: int | None = None, together: Callable[[T], object] | None = None
) -> Iterator[list[T]]:
    """Neighbours with one value of `together`, such as the rows of a table, stay in a batch of up to twice the size."""
    values, size = iter(values), size or BATCH
    held: list[T] = []
    while batch := held + list(islice(values, size - len(held))):
        held = []
        if together:
            for value in islice(values, size):
                if together(value) != together(batch[-1]):
                    held = [value]
                    break
                batch.append(value)
        yield batch
