"""Training on accelerators, where the members of all the runs in this process share batched programs.

A block is one member's batches for many steps. A cohort is the members whose blocks, all of one size, run together.
It is always filled up to the same number, so what a member learns depends neither on its companions nor on timing.
"""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

import jax
import numpy as np

from reinflect.neural import programs
from reinflect.neural.architectures.config import Config
from reinflect.neural.inputs.shapes import BLOCK_STEPS, Batch

_FEW_STEPS = 5
_MOST_MEMBERS = 16  # of a cohort, on each device
_PATIENCE = 0.1  # seconds for which idle devices wait for more members


def has_accelerator() -> bool:
    """Several simulated CPU devices count as one."""
    return programs.started_jax().default_backend() != "cpu" or jax.local_device_count() > 1


def stacked(items: Sequence[Batch], count: int) -> Batch:
    """Each field on a new first axis of `count` places, padded to the largest item with zeros, which mean nothing."""
    fields = {}
    for name, first in items[0].items():
        arrays = [item[name] for item in items]
        fields[name] = np.zeros((count, *np.max([array.shape for array in arrays], 0)), first.dtype)
        for place, array in enumerate(arrays):
            fields[name][place, ...][tuple(map(slice, array.shape))] = array
    return fields


def blocks(batches: Sequence[Batch]) -> Iterator[Batch]:
    """One block, or several if very long words give some batches fewer rows. `real` marks the steps to take."""
    groups = [list(group) for _, group in groupby(batches, lambda batch: len(batch["source"]))]
    for group in groups:
        steps = _FEW_STEPS if len(groups) > 1 and len(group) <= _FEW_STEPS else BLOCK_STEPS
        yield stacked(group, steps) | {"real": np.arange(steps) < len(group)}


class _Request(NamedTuple):
    program: programs.Program
    cohort_size: int
    state: Any
    block: Batch
    done: Future[tuple[Any, int]]  # the new state, and how many members shared the program


class Batcher:
    """Runs cohorts one after another. The member that has waited longest decides which is next."""

    def __init__(self) -> None:
        self.runs = 1  # that train at a time; a sweep sets it
        self._members = 0
        self._waiting: list[_Request] = []
        self._changed = threading.Condition()
        self._dispatching = threading.Lock()

    @contextmanager
    def member(self) -> Iterator[None]:
        """Count one more member in training, for which a cohort may wait."""
        with self._changed:
            self._members += 1
        try:
            yield
        finally:
            with self._changed:
                self._members -= 1
                self._changed.notify()

    def update(self, config: Config, members: int, state: Any, block: Batch) -> tuple[Any, int]:
        """The state of one of a run's `members` after a block, and how many members shared the program."""
        from reinflect.neural.training import cohorts

        devices = jax.local_device_count()
        on_each = -(-members * self.runs // devices)
        size = devices * min(1 << (on_each - 1).bit_length(), _MOST_MEMBERS)
        sizes = {name: jax.ShapeDtypeStruct((size, *array.shape), array.dtype) for name, array in block.items()}
        with jax.enable_x64(False):
            state = jax.device_put(state, cohorts.everywhere())  # moves it only the first time
            together = cohorts.update_together(config, cohorts.precision_on(jax.devices()[0]))
            key = ("update_together", *sizes.items())
            program = programs.program(config, key, lambda: together.lower([state] * size, sizes), False, devices)
            request = _Request(program, size, state, block, Future())
            with self._changed:
                self._waiting.append(request)
                self._changed.notify()
            while not request.done.done():
                with self._dispatching:
                    if not request.done.done():
                        self._train(self._next_cohort())
        return request.done.result()

    def _next_cohort(self) -> list[_Request]:
        with self._changed:
            leader = self._waiting[0]
            self._changed.wait_for(lambda: len(self._waiting) >= min(self._members, leader.cohort_size), _PATIENCE)
            cohort = [request for request in self._waiting if request.program is leader.program][: leader.cohort_size]
            chosen = {request.done for request in cohort}
            self._waiting = [request for request in self._waiting if request.done not in chosen]
            return cohort

    @staticmethod
    def _train(cohort: list[_Request]) -> None:
        leader = cohort[0]
        states = [request.state for request in cohort] + [leader.state] * (leader.cohort_size - len(cohort))
        try:
            all_blocks = stacked([request.block for request in cohort], leader.cohort_size)
            states = jax.block_until_ready(leader.program(states, all_blocks))
        except Exception as error:  # such as no memory for this size of block
            for request in cohort:
                request.done.set_exception(error)
        else:
            for request, state in zip(cohort, states, strict=False):
                request.done.set_result((state, len(cohort)))


BATCHER = Batcher()
