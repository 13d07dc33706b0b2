"""The machine that a run is on."""

import os
import platform
import re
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


def describe() -> dict[str, str | int]:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text(errors="replace")) if listing.exists() else None
    return {
        "processor": named[1] if named else platform.machine(),
        "cores": len(cores()),
        "system": f"{platform.system()} {platform.machine()}",
    }
