"""The one process of a sweep that opens the accelerators. It trains for all workers, so that their runs share programs.

The workers keep the work that holds Python's lock: making batches, decoding and scoring.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from tempfile import TemporaryDirectory

from reinflect.core.hardware import DeviceHost
from reinflect.experiments.workers import Child

_CONNECTIONS = 10_000  # one for each member in training


def may_have_devices() -> bool:
    """Whether JAX could find more than one CPU device. Asking JAX itself would cost every sweep a second."""
    simulated = "JAX_NUM_CPU_DEVICES" in os.environ or "host_platform_device_count" in os.environ.get("XLA_FLAGS", "")
    return os.name == "posix" and (simulated or any(map(find_spec, ("jax_plugins", "libtpu"))))


class Trainer:
    """The sweep's end of that process. `device` is empty if JAX has only one CPU device after all."""

    def __init__(self, address: Path, runs: int) -> None:
        self._address, self._runs = address, runs
        self.device = ""
        self._child: Child | None = None

    def ready(self) -> DeviceHost:
        """Where workers find it. It is started if it is not running, so its death fails only the runs in training."""
        if not self._child or self._child.connection.poll():
            self.stop()
            self._child = Child(_serve, str(self._address), self._runs)
            with suppress(EOFError):  # JAX could not start, and each run will say why
                self.device = self._child.connection.recv()
        return DeviceHost(str(self._address), self.device)

    def stop(self) -> None:
        if self._child:
            self._child.stop()
        self._address.unlink(missing_ok=True)


@contextmanager
def trainer_for(runs: int) -> Iterator[Trainer | None]:
    """A trainer for so many runs at a time, or None on a machine that has no use for one."""
    if not runs or not may_have_devices():
        yield None
        return
    with TemporaryDirectory(prefix="reinflect-") as private:
        trainer = Trainer(Path(private, "trainer"), runs)
        try:
            if not trainer.ready().device:
                trainer.stop()
            yield trainer if trainer.device else None
        finally:
            trainer.stop()


def _serve(connection: Connection, address: str, runs: int) -> None:
    import resource

    from reinflect.neural.training import seats

    if not seats.batched():
        connection.send("")
        return
    from reinflect.neural.training.batcher import Batcher

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _CONNECTIONS)), hard))
    batcher = Batcher(runs)
    with Listener(address, backlog=_CONNECTIONS) as listener:
        connection.send(seats.device())
        while True:
            batcher.admit(listener.accept())
