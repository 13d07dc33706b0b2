"""Running kernels. Compiled programs stay in the user's cache, so a later process neither traces nor imports Flax.

JAX is imported on first use, so an answer that is only looked up does without it.
"""

import hashlib
import os
import pickle
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from reinflect.core import hardware
from reinflect.core.files import cache_dir, replacing
from reinflect.neural.inputs.shapes import Shape
from reinflect.neural.once import Program, Programs

T = TypeVar("T")
R = TypeVar("R")

_TRACED = (
    "kernels",
    "programs",
    "decoding/search",
    "inputs/shapes",
    "inputs/vocabulary",
    "architectures/lattice",
    "architectures/layers",
    "architectures/network",
)
_CPU_OPTIONS = {
    # Level 3 unrolls short inner loops before it vectorises them, which makes them up to ten times slower.
    "xla_backend_optimization_level": 2,
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_parallel_codegen_split_count": 1,
}
_HASTY_OPTIONS = {"xla_cpu_use_fusion_emitters": False}  # compiles in half the time, and runs a fifth to a half slower
_DIGEST = 24
_programs = Programs()
_tracing = threading.Lock()


def device() -> str:
    """What JAX runs on, in words."""
    import jax

    devices = jax.devices()
    return devices[0].device_kind if len(devices) == 1 else f"{len(devices)} × {devices[0].device_kind}"


def on_device(arrays: Mapping[str, Any]) -> Any:
    import jax

    return jax.device_put(arrays)


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on a thread a core. One small program cannot use a second core, but two programs can."""
    items = list(items)
    if len(items) < 3 or len(hardware.cores()) == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(len(hardware.cores())) as pool:
        return list(pool.map(work, items))


def kernel(name: str, shape: Shape, **fixed: int) -> Any:
    """A function of `kernels`, ready to trace."""
    import jax

    return jax.jit(partial(getattr(import_module("reinflect.neural.kernels"), name), shape, **fixed))


def run(
    name: str, shape: Shape, weights: Mapping[str, Any], batch: Mapping[str, Any], hasty: bool = False, **fixed: int
) -> Any:
    """The result of a kernel, which is compiled once for each size of batch. `hasty` is for short jobs."""
    import jax

    key = (name, shape, hasty, *fixed.items(), *((field, array.shape) for field, array in batch.items()))

    def make() -> Program:
        path = cache_dir() / "programs" / _version() / _digest(repr(key).encode())
        return _stored(path) or _compiled(path, name, shape, fixed, hasty, weights, batch)

    with jax.enable_x64(False):  # whatever the calling program chose
        return _programs.get(key, make)(weights, batch)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST]


@cache
def _version() -> str:
    """A digest of all that a compiled program depends on. Machines that share a cache thus keep theirs apart."""
    import jax
    import jaxlib

    code = b"".join((Path(__file__).parent / f"{name}.py").read_bytes() for name in _TRACED)
    compiler = jax.__version__, jaxlib.__version__, jax.devices()[0].client.platform_version
    flags = sorted(item for item in os.environ.items() if item[0].startswith(("XLA_FLAGS", "JAX_")))
    return _digest(code + repr((compiler, flags, device(), hardware.instructions())).encode())


def _stored(path: Path) -> Program | None:
    """A stored program starts with its digest, so that a damaged one is compiled again."""
    import jax
    from jax.experimental.serialize_executable import deserialize_and_load

    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_DIGEST] == _digest(stored[_DIGEST:]).encode():
            program, inputs, outputs = pickle.loads(stored[_DIGEST:])
            return deserialize_and_load(program, inputs, outputs, execution_devices=jax.local_devices()[:1])
    return None


def _compiled(path: Path, name: str, shape: Shape, fixed: Mapping[str, int], hasty: bool, *arguments: Any) -> Program:
    import jax
    from jax.experimental.serialize_executable import serialize

    with _tracing:
        lowered = kernel(name, shape, **fixed).lower(*arguments)
    options = _CPU_OPTIONS | (_HASTY_OPTIONS if hasty else {}) if jax.default_backend() == "cpu" else {}
    program = lowered.compile(dict(filter(_is_known, options.items())))
    if jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
        return program  # JAX keeps it, and one that JAX has loaded from there does not serialise whole
    content = pickle.dumps(serialize(program))
    with suppress(OSError), replacing(path) as temporary:  # a read-only cache only costs time
        temporary.write_bytes(_digest(content).encode() + content)
    return program


@cache
def _is_known(option: tuple[str, Any]) -> bool:
    """XLA drops options from release to release, and refuses one that it does not know."""
    import jax

    with suppress(jax.errors.JaxRuntimeError):
        return bool(jax.jit(lambda: None).lower().compile(dict([option])))
    return False
