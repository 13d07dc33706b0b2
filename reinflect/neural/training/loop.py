"""The one training loop: an ensemble's members side by side, each keeping its best weights on dev."""

import hashlib
import json
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import jax
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reinflect.core.files import replacing
from reinflect.core.hardware import cores, keep_freed_memory
from reinflect.neural import programs
from reinflect.neural.architectures.config import Config
from reinflect.neural.inputs.shapes import BLOCK_STEPS, Batch, Weights
from reinflect.neural.training.batcher import BATCHER, blocks, has_accelerator
from reinflect.neural.training.recipe import Recipe
from reinflect.system import Options

_CHECKS, _MORE_CHECKS = (0.25, 0.5, 0.75, 1.0), (0.1, 0.9)  # when dev is scored, as shares of the training
_FEW_STEPS = 800  # of a member, which do not repay more checks
_SHORT_JOB = 1200  # steps of all members, which do not repay a thorough compilation
_SECONDS_BETWEEN_SAVES = 20
_STATE = ("weights", "mean", "variance", "step", "loss")

Curve = list[dict[str, float]]


@dataclass
class Learner:
    """One member to train."""

    start: Weights
    batches: Callable[[range, np.random.Generator], list[Batch]]  # for some steps
    accuracy: Callable[[Weights], float] | None = None  # on dev, as a percentage


class Trained(NamedTuple):
    weights: list[Weights]  # each member's best
    details: dict[str, object]


def member_random(seed: int, member: int, *purpose: int) -> np.random.Generator:
    return np.random.default_rng([seed % 2**64, member, *purpose])


def initial_weights(config: Config, seed: int, member: int = 0) -> Weights:
    key = member_random(seed, member).integers(2**32, size=(), dtype=np.uint32)
    return dict(sorted(jax.device_get(programs.run("initialize", config, {}, {"seed": key})).items()))


def train(config: Config, recipe: Recipe, learners: Sequence[Learner], options: Options, data: object) -> Trained:
    """Each member trains on a thread of its own. A checkpoint is used only if it was made from the same `data`."""
    identity = hashlib.sha256(repr((config, recipe, options.seed, data)).encode() if options.checkpoint else b"")
    for learner in learners:
        identity.update(_flattened(learner.start).tobytes())
    keep_freed_memory()
    training = _Training(config, recipe, learners, options, identity.hexdigest())
    with ThreadPoolExecutor(len(learners) if has_accelerator() else len(cores())) as pool:
        try:
            list(pool.map(training.run, range(len(learners))))
        finally:
            training.stopped = True
    details: dict[str, object] = {"device": programs.device(), "parameters": len(training.best[0])}
    if shared := training.cohort_sizes:
        details["cohort"] = {"mean": round(sum(shared) / len(shared), 1), "most": max(shared)}
    weights = [_unflattened(best, learner.start) for best, learner in zip(training.best, learners, strict=True)]
    return Trained(weights, details | {"curves": training.curves})


def _flattened(weights: Weights) -> np.ndarray:
    return np.concatenate([weights[name].ravel() for name in sorted(weights)])


def _unflattened(vector: np.ndarray, like: Weights) -> Weights:
    names = sorted(like)
    pieces = np.split(np.asarray(vector), np.cumsum([like[name].size for name in names])[:-1])
    return {name: piece.reshape(like[name].shape) for name, piece in zip(names, pieces, strict=True)}


def first_state(weights: Weights) -> dict[str, Any]:
    vector = _flattened(weights)
    zeros = np.zeros_like(vector)
    return dict(zip(_STATE, (vector, zeros, zeros, np.zeros((), np.int32), np.zeros((), np.float32)), strict=True))


class _Training:
    def __init__(
        self, config: Config, recipe: Recipe, learners: Sequence[Learner], options: Options, identity: str
    ) -> None:
        self.config, self.recipe, self.learners = config, recipe, learners
        self.options, self.identity = options, identity
        self.states = [first_state(learner.start) for learner in learners]
        self.best = [state["weights"] for state in self.states]
        self.curves: list[Curve] = [[] for _ in learners]
        shares = _CHECKS + _MORE_CHECKS if recipe.steps > _FEW_STEPS else _CHECKS
        self.checks = {max(1, round(share * recipe.steps)) for share in shares}
        self.lock, self.stopped, self.saved = threading.Lock(), False, monotonic()
        if options.checkpoint:
            self._resume(options.checkpoint)
        self.done = [int(state["step"]) for state in self.states]
        self.cohort_sizes: list[int] = []

    def run(self, member: int) -> None:
        """The state leaves the device only to be scored on dev, and for the checkpoint."""
        with BATCHER.member():
            while (start := self.done[member]) < self.recipe.steps and not self.stopped:
                end = min(start + BLOCK_STEPS, *(check for check in self.checks if check > start))
                state = self._updated(self.states[member], self._batches(member, range(start, end)))
                self._record(member, state, end)

    def _batches(self, member: int, steps: range) -> list[Batch]:
        """They depend on the seed and the steps alone, so a resumed training sees the same ones."""
        recipe, random = self.recipe, member_random(self.options.seed, member, 0, steps.start)
        batches = self.learners[member].batches(steps, random)
        for step, batch in zip(steps, batches, strict=True):
            rising = (step + 1) / min(recipe.warmup, recipe.steps / 5)
            falling = (1 + math.cos(math.pi * step / recipe.steps)) / 2
            batch["rate"] = np.array(recipe.rate * min(rising, falling), np.float32)
            batch["decay"] = np.array(recipe.decay, np.float32)
            batch["dropout"] = np.array(recipe.dropout, np.float32)
            batch["seed"] = random.integers(2**32, size=(), dtype=np.uint32)
        return batches

    def _updated(self, state: Any, batches: Sequence[Batch]) -> Any:
        """A CPU is fastest with a program a step, padded no more than its batch. Accelerators take whole blocks."""
        if has_accelerator():
            for block in blocks(batches):
                state, shared = BATCHER.update(self.config, len(self.learners), state, block)
                self.cohort_sizes.append(shared)
            return state
        short = self.recipe.steps * len(self.learners) <= _SHORT_JOB
        for batch in batches:
            state = programs.run("update", self.config, state, batch, short)
        return jax.block_until_ready(state)

    def _record(self, member: int, state: Any, step: int) -> None:
        learner, curve, point = self.learners[member], self.curves[member], {}
        if step in self.checks:
            point = {"step": step, "loss": round(float(state["loss"]), 4)}
            if learner.accuracy:
                point["dev_accuracy"] = round(learner.accuracy(_unflattened(state["weights"], learner.start)), 3)
        with self.lock:
            self.states[member], self.done[member] = state, step
            if point:
                if all(point.get("dev_accuracy", 0) >= earlier.get("dev_accuracy", 0) for earlier in curve):
                    self.best[member] = np.asarray(state["weights"])
                curve.append(point)
            self.options.progress("Training", sum(self.done), len(self.done) * self.recipe.steps)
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
                members = range(len(self.learners))
                self.states = [{name: tensors[name][member, ...] for name in _STATE} for member in members]
                self.best, self.curves = list(stored.get_tensor("best")), json.loads(stored.metadata()["curves"])
