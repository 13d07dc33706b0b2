"""Compiling each program once, however many threads want it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any

Program = Callable[..., Any]


class Programs:
    """Programs by key. A thread waits only for the one that it needs."""

    def __init__(self) -> None:
        self._ready: dict[Hashable, Program] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get(self, key: Hashable, make: Callable[[], Program]) -> Program:
        if key not in self._ready:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._ready:
                    self._ready[key] = make()
        return self._ready[key]
