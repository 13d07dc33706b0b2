"""Running kernels, each compiled once and then kept in the user's cache.

JAX's own persistent cache cannot take this one's place: it finds a program by its lowered text, so each process would
import Flax and trace the network first, and `jax.export` would still lower it. See docs/performance.md for the times.
JAX is imported on first use, so an answer that is only looked up does without it.
"""

import hashlib
import os
import pickle
import stat
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from reinflect.core import hardware
from reinflect.core.errors import ReinflectError
from reinflect.core.files import cache_dir, replacing
from reinflect.core.rows import MAX_LENGTH
from reinflect.neural.architectures.config import BUILT_IN, Config
from reinflect.system import code_digest

T = TypeVar("T")
R = TypeVar("R")
Program = Callable[..., Any]

_TRACED = (
    *("architectures/*.py", "kernels.py", "programs.py", "decoding/search.py", "training/cohorts.py"),
    *("../baselines/lstm.py", "../baselines/window.py"),
)
_CPU_OPTIONS = {
    # Level 3 unrolls short inner loops before it vectorises them, which makes them up to ten times slower.
    "xla_backend_optimization_level": 2,
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_parallel_codegen_split_count": 1,
}
_SHORT_JOB_OPTIONS = {"xla_cpu_use_fusion_emitters": False}  # compiles in half the time; runs a fifth to a half slower
_DIGEST = 24
_ready: dict[tuple, Program] = {}
_compiling: dict[tuple, threading.Lock] = {}
_tracing = threading.Lock()


@cache
def _first_user() -> int:
    return os.getpid()


def started_jax() -> ModuleType:
    """JAX, unless this process is a fork of one that has used it. Its threads are gone there, and a call would hang."""
    if _first_user() != os.getpid():
        raise ReinflectError(
            "This process was forked after a network had run, and JAX does not survive a fork. Start processes with "
            'multiprocessing.get_context("spawn"), or fork before the first prediction.'
        )
    import jax

    return jax


def device() -> str:
    """What JAX runs on, in words."""
    devices = started_jax().devices()
    return devices[0].device_kind if len(devices) == 1 else f"{len(devices)} × {devices[0].device_kind}"


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on a thread a core. One small program cannot use a second core, but two programs can."""
    items = list(items)
    if len(items) < 3 or len(hardware.cores()) == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(len(hardware.cores())) as pool:
        return list(pool.map(work, items))


def run(
    name: str, config: Config, weights: Mapping[str, Any], batch: Mapping[str, Any], short: bool = True, **fixed: int
) -> Any:
    """The result of a function of `kernels`. A `short` job gets a quicker compilation and a slower program."""
    jax = started_jax()

    def lower() -> Any:
        from reinflect.neural import kernels

        with jax.default_matmul_precision("float32"):  # accelerators default to fewer bits
            return jax.jit(partial(getattr(kernels, name), config, **fixed)).lower(weights, batch)

    key = (name, *fixed.items(), *((field, array.shape) for field, array in batch.items()))
    with jax.enable_x64(False):  # whatever the calling program chose
        return program(config, key, lower, short)(weights, batch)


def program(config: Config, key: tuple, lower: Callable[[], Any], short: bool, devices: int = 1) -> Program:
    """The program that `lower` makes for a network. A thread waits only for the one that it needs."""
    key = (config, short, devices, *key)
    if key not in _ready:
        with _compiling.setdefault(key, threading.Lock()):
            if key not in _ready:
                own_code = "" if config.architecture in BUILT_IN else code_digest(config.architecture)
                path = cache_dir() / "programs" / _version() / _digest(repr((key, own_code)).encode())
                _ready[key] = _stored(path, devices) or _compiled(path, lower, short)
    return _ready[key]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST]


@cache
def _version() -> str:
    """A digest of all that a compiled program depends on. Machines that share a cache thus keep theirs apart."""
    from importlib.metadata import version

    code = b"".join(file.read_bytes() for pattern in _TRACED for file in sorted(Path(__file__).parent.glob(pattern)))
    libraries = [version(name) for name in ("jax", "jaxlib", "flax", "optax")]
    machine = started_jax().devices()[0].client.platform_version, device(), hardware.instructions()
    flags = sorted(item for item in os.environ.items() if item[0].startswith(("XLA_FLAGS", "JAX_")))
    return _digest(code + repr((libraries, machine, flags, MAX_LENGTH)).encode())


def _is_trusted(status: os.stat_result) -> bool:
    """Whether only this user and root can have written a file or folder. Windows keeps a user's folders private."""
    if os.name == "nt":
        return True
    return status.st_uid in (0, os.geteuid()) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _stored(path: Path, devices: int) -> Program | None:
    """A program is code, so it loads only if no other user can have written it, and its digest shows it whole."""
    from jax.experimental.serialize_executable import deserialize_and_load

    with suppress(OSError), path.open("rb") as file:
        if _is_trusted(os.fstat(file.fileno())) and _is_trusted(path.parent.stat()):
            digest, content = file.read(_DIGEST), file.read()
            if digest == _digest(path.name.encode() + content).encode():
                chosen = started_jax().local_devices()[:devices]
                executable, inputs, outputs = pickle.loads(content)
                return deserialize_and_load(executable, inputs, outputs, execution_devices=chosen)
    return None


def _compiled(path: Path, lower: Callable[[], Any], short: bool) -> Program:
    from jax.experimental.serialize_executable import serialize

    jax = started_jax()
    with _tracing:
        lowered = lower()
    options = _CPU_OPTIONS | _SHORT_JOB_OPTIONS if short else _CPU_OPTIONS
    compiled = lowered.compile(dict(filter(_is_known, options.items())) if jax.default_backend() == "cpu" else {})
    if jax.config.jax_compilation_cache_dir:
        return compiled  # JAX keeps it, and one that JAX has loaded from there does not serialise whole
    content = pickle.dumps(serialize(compiled))
    with suppress(OSError):  # a read-only cache only costs time
        path.parent.mkdir(0o755, parents=True, exist_ok=True)
        if _is_trusted(path.parent.stat()):
            with replacing(path) as temporary:
                temporary.touch(0o644)
                temporary.write_bytes(_digest(path.name.encode() + content).encode() + content)
    return compiled


@cache
def _is_known(option: tuple[str, Any]) -> bool:
    """XLA drops options from release to release, and refuses one that it does not know."""
    jax = started_jax()
    with suppress(jax.errors.JaxRuntimeError):
        return bool(jax.jit(lambda: None).lower().compile(dict([option])))
    return False
