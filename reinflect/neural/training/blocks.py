"""Blocks: one member's batches for many steps, in the form in which they travel to an accelerator.

The network ignores zeros after a word's end and in the place of a known form. So a block can be padded to the size of
a larger one, and trains as before.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from reinflect.neural.inputs.shapes import Batch

Block = dict[str, np.ndarray]
"""A batch's fields with the step as first axis, `gain` to scale the dropout mask, and `live` for the real steps."""

STEPS = 50
_FEW_STEPS = 5
_SMALL_NUMBERS = {"bag": np.float32, "known_bags": np.float32, "marks": np.int32}  # sent as bytes where they fit


def stack(items: Sequence[Batch], count: int) -> Batch:
    """Each field on a new first axis of `count` places, padded with zeros to the largest item."""
    stacked = {}
    for field, first in items[0].items():
        arrays = [item[field] for item in items]
        stacked[field] = np.zeros((count, *np.max([array.shape for array in arrays], 0)), first.dtype)
        for place, array in enumerate(arrays):
            stacked[field][place, ...][tuple(map(slice, array.shape))] = array
    return stacked


def pack(batches: Sequence[Batch]) -> Iterator[Block]:
    """At most `STEPS` batches as one block, or as several if very long words give some of them fewer rows."""
    groups = [list(group) for _, group in groupby(batches, lambda batch: len(batch["source"]))]
    for group in groups:
        block = stack(group, _FEW_STEPS if len(groups) > 1 and len(group) <= _FEW_STEPS else STEPS)
        mask = block["dropout"]
        block |= {"dropout": mask > 0, "gain": mask.max((1, 2)), "live": np.arange(len(mask)) < len(group)}
        for field in _SMALL_NUMBERS.keys() & block.keys():
            if np.array_equal(small := block[field].astype(np.uint8), block[field]):
                block[field] = small
        yield block


def unpack(step: dict[str, Any]) -> dict[str, Any]:
    """One step of a block as the batch that it was. This runs on the device."""
    widened = {field: step[field].astype(kind) for field, kind in _SMALL_NUMBERS.items() if field in step}
    return step | widened | {"dropout": step["dropout"] * step["gain"]}


def fits(block: Block, larger: Block) -> bool:
    """Whether padding can give a block the size of another. Rows cannot be added, since the loss is their mean."""
    return block["source"].shape[1] == larger["source"].shape[1] and all(
        array.dtype == larger[field].dtype and all(map(int.__le__, array.shape, larger[field].shape))
        for field, array in block.items()
    )
