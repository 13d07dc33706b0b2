"""The machine that a run is on."""

import ctypes
import gc
import os
import platform
import re
import threading
from contextlib import suppress
from itertools import pairwise
from pathlib import Path


def cores() -> list[int]:
    """The cores that this process may use. Only Linux can narrow them."""
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def shares(available: list[int], workers: int) -> list[list[int]]:
    """The cores divided among the workers, who share them only if they outnumber them."""
    count = len(available)
    starts = [worker * count // workers for worker in range(workers + 1)]
    return [available[start : max(end, start + 1)] for start, end in pairwise(starts)]


def pin(share: list[int]) -> None:
    """Keep this thread, and those that it starts, on some cores. XLA sizes its pool from them when JAX starts."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, share)


_tuned = threading.Event()


def tune_process() -> None:
    """For a process of our own, and never in a library call."""
    gc.set_threshold(1_000_000)  # imports, tracing and rows make many objects and few cycles
    _tuned.set()


def keep_freed_memory() -> None:
    """Each training step frees its scratch memory. If glibc hands that back, page faults take a fifth of the time."""
    if _tuned.is_set() and platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for setting, megabytes in ((trim_threshold, 128), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(setting, megabytes << 20)


def _listed(field: str) -> str:
    """What Linux says of the first core, or else the kind of machine."""
    with suppress(OSError), Path("/proc/cpuinfo").open(errors="replace") as listing:
        if found := re.search(rf"^(?:{field})\s*: (.+)", listing.read(8192), re.MULTILINE):
            return found[1]
    return platform.machine()


def instructions() -> str:
    """The processor's instruction sets, which decide whether it can run code that was compiled on another."""
    return _listed("flags|Features")


def describe() -> dict[str, str | int]:
    return {
        "processor": _listed("model name"),
        "cores": len(cores()),
        "system": f"{platform.system()} {platform.machine()}",
    }
