"""The training loop: an ensemble's members side by side, each keeping its best weights on dev."""

import ctypes
import json
import math
import platform
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import jax
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reinflect.core.files import replacing
from reinflect.core.hardware import cores
from reinflect.neural import programs
from reinflect.neural.inputs.sampling import Schedule
from reinflect.neural.inputs.shapes import Batch, Shape, Weights
from reinflect.neural.training import blocks, seats
from reinflect.neural.training.recipe import Recipe
from reinflect.system import Options

_CHECKS, _MORE_CHECKS = (0.25, 0.5, 0.75, 1.0), (0.1, 0.9)  # when dev is scored, as shares of the training
_FEW_STEPS = 800  # so few repay neither a thorough compilation nor more checks
_SECONDS_BETWEEN_SAVES = 20
_STATE = ("weights", "mean", "variance", "step", "loss")


@dataclass
class Pupil:
    """One member in training."""

    start: Weights
    schedule: Schedule
    batches: Callable[[int, np.ndarray, np.random.Generator], Batch]
    accuracy: Callable[[Weights], float] | None  # on dev, as a percentage
    seed: Sequence[int]


def initial_weights(shape: Shape, seed: Sequence[int]) -> Weights:
    from reinflect.neural.architectures.network import blank

    random = np.random.default_rng(seed)
    scale = {"kernel": lambda size: size[0] ** -0.5, "embedding": lambda size: 0.5, "bias": lambda size: 0}
    return {
        name: (random.standard_normal(size) * scale[name.rpartition(".")[2]](size)).astype(np.float32)
        for name, size in sorted(blank(shape)[1].items())
    }


def _unflatten(vector: np.ndarray, like: Weights) -> Weights:
    names = sorted(like)
    pieces = np.split(np.asarray(vector), np.cumsum([like[name].size for name in names])[:-1])
    return {name: piece.reshape(like[name].shape) for name, piece in zip(names, pieces, strict=True)}


def _keep_freed_memory() -> None:
    """Each step frees its scratch memory. If glibc hands that back, page faults take up to a fifth of the time."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for setting, megabytes in ((trim_threshold, 128), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(setting, megabytes << 20)


class Training:
    """On a CPU each member takes a thread. On accelerators it takes a seat in a batched program."""

    def __init__(self, shape: Shape, recipe: Recipe, pupils: Sequence[Pupil], options: Options, identity: str) -> None:
        self.shape, self.recipe, self.pupils, self.options, self.identity = shape, recipe, pupils, options, identity
        self.states = [self._fresh(pupil) for pupil in pupils]
        self.best = [state["weights"] for state in self.states]
        self.curves: list[list[dict[str, float]]] = [[] for _ in pupils]
        shares = _CHECKS + _MORE_CHECKS * (recipe.steps > _FEW_STEPS)
        self.checks = {max(1, round(share * recipe.steps)) for share in shares}
        self.lock, self.stopped, self.saved = threading.Lock(), False, monotonic()
        if options.checkpoint:
            self._resume(options.checkpoint)
        self.done = [int(state["step"]) for state in self.states]
        self.device = seats.device()
        self.cohorts: list[int] = []  # how many members shared each batched program that one of ours was in

    def run(self) -> tuple[list[Weights], list[list[dict[str, float]]]]:
        """Each member's best weights, and its learning curve."""
        _keep_freed_memory()
        members = range(len(self.pupils))
        train, threads = (self._together, len(members)) if seats.batched() else (self._alone, len(cores()))
        with ThreadPoolExecutor(threads) as pool:
            try:
                list(pool.map(train, members))
            finally:
                self.stopped = True
        return [_unflatten(self.best[member], self.pupils[member].start) for member in members], self.curves

    def details(self) -> dict[str, Any]:
        """Where the training ran and, if it was batched, in how much company."""
        if not self.cohorts:
            return {"device": self.device}
        mean = round(sum(self.cohorts) / len(self.cohorts), 1)
        return {"device": self.device, "cohort": {"mean": mean, "most": max(self.cohorts)}}

    @staticmethod
    def _fresh(pupil: Pupil) -> dict[str, Any]:
        vector = np.concatenate([pupil.start[name].ravel() for name in sorted(pupil.start)])
        zeros = np.zeros_like(vector)
        return dict(zip(_STATE, (vector, zeros, zeros, np.zeros((), np.int32), np.zeros((), np.float32)), strict=True))

    def _batch(self, member: int, step: int) -> Batch:
        pupil, recipe = self.pupils[member], self.recipe
        random = np.random.default_rng([*pupil.seed, step])
        batch = pupil.batches(*pupil.schedule.rows(step), random)
        kept = random.random((len(batch["source"]), self.shape.dropout_units), np.float32) >= recipe.dropout
        rate = min((step + 1) / min(60, recipe.steps / 5), (1 + math.cos(math.pi * step / recipe.steps)) / 2)
        return batch | {
            "dropout": kept / np.float32(1 - recipe.dropout),
            "rate": np.array(recipe.rate * rate, np.float32),
            "decay": np.array(recipe.decay, np.float32),
        }

    def _block(self, member: int, start: int) -> list[Batch]:
        """The next batches, up to a check. Made between steps, one by one, they would take three times as long."""
        end = min(start + blocks.STEPS, *(check for check in self.checks if check > start))
        return [self._batch(member, step) for step in range(start, end)]

    def _alone(self, member: int) -> None:
        state, hasty = jax.device_put(self.states[member]), self.recipe.steps * len(self.pupils) <= _FEW_STEPS
        while (start := self.done[member]) < self.recipe.steps:
            for batch in self._block(member, start):
                if self.stopped:
                    return
                state = programs.run("update", self.shape, state, batch, hasty)
            self._record(member, jax.device_get(state))

    def _together(self, member: int) -> None:
        """The state leaves the devices only to be scored on dev, and now and then for the checkpoint."""
        fetched = monotonic()
        with closing(seats.Seat(self.shape, len(self.pupils), self.states[member])) as seat:
            while (start := self.done[member]) < self.recipe.steps and not self.stopped:
                self.cohorts.extend(seat.train(batches := self._block(member, start)))
                end = start + len(batches)
                stale = self.options.checkpoint and monotonic() - fetched > _SECONDS_BETWEEN_SAVES / 4
                if end in self.checks or stale:
                    self._record(member, seat.state())
                    fetched = monotonic()
                else:
                    with self.lock:
                        self._report(member, end)

    def _report(self, member: int, step: int) -> None:
        self.done[member] = step
        self.options.progress("Training", sum(self.done), len(self.done) * self.recipe.steps)

    def _record(self, member: int, state: dict[str, Any]) -> None:
        pupil, step, curve = self.pupils[member], int(state["step"]), self.curves[member]
        point = {"step": step, "loss": round(float(state["loss"]), 4)}
        if step in self.checks and pupil.accuracy:
            point["dev_accuracy"] = round(pupil.accuracy(_unflatten(state["weights"], pupil.start)), 3)
        with self.lock:
            self.states[member] = state
            if step in self.checks:
                if all(point.get("dev_accuracy", 0) >= earlier.get("dev_accuracy", 0) for earlier in curve):
                    self.best[member] = state["weights"]
                curve.append(point)
            self._report(member, step)
            if self.options.checkpoint and monotonic() - self.saved > _SECONDS_BETWEEN_SAVES:
                self._save(self.options.checkpoint)

    def _save(self, path: Path) -> None:
        tensors = {name: np.stack([state[name] for state in self.states]) for name in _STATE}
        notes = {"identity": self.identity, "curves": json.dumps(self.curves)}
        with replacing(path) as partial:
            partial.write_bytes(save(tensors | {"best": np.stack(self.best)}, notes))
        self.saved = monotonic()

    def _resume(self, path: Path) -> None:
        """Go on from a checkpoint of this very training. Any other file is ignored, and replaced later."""
        with suppress(FileNotFoundError, SafetensorError), safe_open(path, "numpy") as stored:
            if (stored.metadata() or {}).get("identity") == self.identity:
                tensors = {name: stored.get_tensor(name) for name in _STATE}
                self.states = [
                    {name: tensors[name][member, ...] for name in _STATE} for member in range(len(self.pupils))
                ]
                self.best, self.curves = list(stored.get_tensor("best")), json.loads(stored.metadata()["curves"])
