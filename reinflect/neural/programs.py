"""Running kernels. Traced and compiled programs stay in the user's cache, so a later process starts without Flax."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import jax
from jax import export

from reinflect.files import atomic, cache_dir
from reinflect.hardware import cores
from reinflect.neural.shapes import Shape

T = TypeVar("T")
R = TypeVar("R")

_TRACED = ("kernels", "lattice", "layers", "network", "search", "shapes", "vocabulary")
# Level 3 unrolls short inner loops before it vectorises them, which makes them up to ten times slower.
_CPU_OPTIONS = {"xla_backend_optimization_level": 2, "xla_cpu_prefer_vector_width": 512}
_ready: dict[tuple[object, ...], Callable[..., Any]] = {}
_locks: dict[tuple[object, ...], threading.Lock] = {}
_tracing = threading.Lock()


def device() -> str:
    """What JAX runs on, in words."""
    devices = jax.devices()
    return devices[0].device_kind if len(devices) == 1 else f"{len(devices)} × {devices[0].device_kind}"


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on a thread a core. One small program cannot use a second core, but two programs can."""
    items = list(items)
    if len(items) < 3 or len(cores()) == 1:
        return [work(item) for item in items]
    first = work(items[0])
    with ThreadPoolExecutor(len(cores())) as pool:
        return [first, *pool.map(work, items[1:])]


@cache
def _folder() -> Path:
    """The cache of this version of the traced code. JAX's own cache goes there too, unless the program chose one."""
    code = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _TRACED)
    root = cache_dir() / "programs"
    with suppress(OSError):  # a read-only cache only costs time
        root.mkdir(parents=True, exist_ok=True)
    if not jax.config.jax_compilation_cache_dir and os.access(root, os.W_OK):  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(root / "compiled"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)
    return root / _digest(code + f"{jax.__version__} {jax.default_backend()}".encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def kernel(name: str, shape: Shape, **fixed: int) -> Any:
    """A function of `kernels`, ready to trace."""
    return jax.jit(partial(getattr(import_module("reinflect.neural.kernels"), name), shape, **fixed))


def _load(path: Path, trace: Callable[[], export.Exported]) -> Callable[..., Any]:
    """A stored program starts with its digest, so that a damaged one is traced again."""
    stored = b""
    with suppress(OSError):
        stored = path.read_bytes()
    if stored[:24] != _digest(stored[24:]).encode():
        with _tracing:
            program = bytes(trace().serialize())
        stored = _digest(program).encode() + program
        with suppress(OSError), atomic(path) as temporary:
            temporary.write_bytes(stored)
    options = _CPU_OPTIONS if jax.default_backend() == "cpu" else None
    return jax.jit(export.deserialize(bytearray(stored[24:])).call, compiler_options=options)


def run(name: str, shape: Shape, weights: Mapping[str, Any], batch: Mapping[str, Any], **fixed: int) -> Any:
    """The result of a kernel, which is compiled once for each size of batch."""
    key = (name, shape, *fixed.items(), *((field, array.shape) for field, array in batch.items()))
    with jax.enable_x64(False):  # whatever the calling program chose
        if key in _ready:
            return _ready[key](weights, batch)
        return _first_run(key, lambda: kernel(name, shape, **fixed), weights, batch)


def _first_run(key: tuple[object, ...], function: Callable[[], Any], *arguments: Any) -> Any:
    with _locks.setdefault(key, threading.Lock()):
        program = _ready.get(key) or _load(
            _folder() / _digest(repr(key).encode()), lambda: export.export(function())(*arguments)
        )
        result = program(*arguments)
        _ready[key] = program
    return result
