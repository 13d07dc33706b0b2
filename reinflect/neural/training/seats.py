"""A member's end of batched training. The batcher is in this process, or in one that a sweep started for all runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from multiprocessing.connection import Client, Connection, Pipe
from typing import TYPE_CHECKING, Any

import jax

from reinflect.core.hardware import DeviceHost
from reinflect.neural import programs
from reinflect.neural.inputs.shapes import Batch, Shape
from reinflect.neural.training import blocks

if TYPE_CHECKING:
    from reinflect.neural.training.batcher import Batcher

_remote: DeviceHost | None = None


def train_elsewhere(remote: DeviceHost) -> None:
    """Train with the batcher at a socket, and leave the devices to its process. Call this before JAX does anything."""
    global _remote
    _remote = remote
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_num_cpu_devices", 1)


def batched() -> bool:
    """Whether members train in cohorts, which they do on anything but a single CPU device."""
    return bool(_remote) or jax.default_backend() != "cpu" or jax.device_count() > 1


def device() -> str:
    """What training runs on, in words."""
    return _remote.device if _remote else programs.device()


@cache
def _own_batcher() -> "Batcher":
    from reinflect.neural.training.batcher import Batcher

    return Batcher()


def _connect(batcher: "Batcher") -> Connection:
    ours, theirs = Pipe()
    batcher.admit(theirs)
    return ours


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise RuntimeError(f"The process that trains on {device()} has ended, perhaps for lack of memory.") from error


class Seat:
    """Holds the state of one of a run's `members` on the devices, until it is closed."""

    def __init__(self, shape: Shape, members: int, state: dict[str, Any]) -> None:
        with _reaching():
            self._connection = Client(_remote.address) if _remote else _connect(_own_batcher())
            self._connection.send((shape, members, state))

    def train(self, batches: Sequence[Batch]) -> list[int]:
        """Take a step on each batch. The result is the number of members in each cohort that this took."""
        return [self._ask(block) for block in blocks.pack(batches)]

    def state(self) -> dict[str, Any]:
        return self._ask(None)

    def close(self) -> None:
        self._connection.close()

    def _ask(self, message: blocks.Block | None) -> Any:
        with _reaching():
            self._connection.send(message)
            answer = self._connection.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer
