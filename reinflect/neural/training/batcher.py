"""Gathering the blocks of many members into cohorts, and running those on the devices, one after another."""

import os
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

import jax

from reinflect.core.files import cache_dir
from reinflect.core.hardware import cores
from reinflect.neural.inputs.shapes import Shape
from reinflect.neural.once import Program, Programs
from reinflect.neural.training import blocks, cohorts

_MOST_SEATS = 16  # on each device
_PATIENCE = 0.1  # seconds for which idle devices wait for more members


@dataclass(eq=False)
class _Member:
    shape: Shape
    seats: int  # in each of its cohorts
    state: Any  # on the devices


@dataclass(eq=False)
class _Request:
    member: _Member
    block: blocks.Block
    program: Program
    done: Future[int] = field(default_factory=Future)  # gives the number of members in its cohort

    def can_join(self, leader: "_Request") -> bool:
        ours, theirs = self.member, leader.member
        return (ours.shape, ours.seats) == (theirs.shape, theirs.seats) and blocks.fits(self.block, leader.block)


def _keep_programs() -> None:
    """Point JAX's compilation cache at ours, unless the calling program chose one. A read-only one only costs time."""
    folder = cache_dir() / "programs" / "compiled"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not jax.config.jax_compilation_cache_dir and os.access(folder, os.W_OK):  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(folder))


class Batcher:
    """Trains for any number of members, each on a connection of its own. They come from up to `runs` runs at a time.

    The member that has waited longest leads the next cohort, and others whose blocks fit into its block fill the seats.
    A cohort always has the same number of seats, so each size of block is compiled once.
    """

    def __init__(self, runs: int = 1) -> None:
        self._runs = runs
        self._members: set[_Member] = set()
        self._waiting: list[_Request] = []
        self._changed = threading.Condition()
        self._programs = Programs()
        self._compilers = threading.Semaphore(len(cores()))
        _keep_programs()
        threading.Thread(target=self._dispatch, daemon=True).start()

    def admit(self, connection: Connection) -> None:
        """Answer a `Seat` until it leaves."""
        threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        with connection, suppress(EOFError, OSError), jax.enable_x64(False):
            shape, members, state = connection.recv()
            # The weights are the same for any number of known forms, so all such networks can share cohorts.
            member = _Member(shape._replace(evidence=min(shape.evidence, 1)), self._seats(members), state)
            with self._changed:
                self._members.add(member)
            try:
                while True:
                    connection.send(self._answer(member, connection.recv()))
            finally:
                with self._changed:
                    self._members.remove(member)
                    self._changed.notify()

    def _seats(self, members: int) -> int:
        each = -(-members * self._runs // jax.device_count())
        return min(1 << (each - 1).bit_length(), _MOST_SEATS) * jax.device_count()

    def _answer(self, member: _Member, block: blocks.Block | None) -> Any:
        try:
            if block is None:
                return jax.device_get(member.state)
            member.state = jax.device_put(member.state, cohorts.everywhere())  # moves it only the first time
            request = _Request(member, block, self._program(member, block))
            with self._changed:
                self._waiting.append(request)
                self._changed.notify()
            return request.done.result()
        except Exception as error:
            return RuntimeError(f"{type(error).__name__}: {error}")  # JAX's own errors may not pickle

    def _program(self, member: _Member, block: blocks.Block) -> Program:
        """Compiled on the member's thread, while other cohorts go on."""
        sizes = {name: jax.ShapeDtypeStruct((member.seats, *array.shape), array.dtype) for name, array in block.items()}

        def make() -> Program:
            with self._compilers:
                function = cohorts.update_together(member.shape, cohorts.precision_on(jax.devices()[0]))
                return function.lower([member.state] * member.seats, sizes).compile()

        return self._programs.get((member.shape, *sizes.items()), make)

    def _worth_starting(self) -> bool:
        return len(self._waiting) >= min(len(self._members), self._waiting[0].member.seats)

    def _next_cohort(self) -> list[_Request]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            self._changed.wait_for(self._worth_starting, _PATIENCE)
            leader = self._waiting[0]
            return [request for request in self._waiting if request.can_join(leader)][: leader.member.seats]

    def _dispatch(self) -> None:
        while True:
            self._train(self._next_cohort())

    def _train(self, cohort: list[_Request]) -> None:
        leader, seats = cohort[0], cohort[0].member.seats
        states = [request.member.state for request in cohort] + [leader.member.state] * (seats - len(cohort))
        try:
            stacked = blocks.stack([request.block for request in cohort], seats)
            states = jax.block_until_ready(leader.program(states, stacked))
        except Exception as error:  # such as no memory for the leader's size of block; the others wait on
            self._release([leader])
            leader.done.set_exception(error)
            return
        self._release(cohort)
        for request, state in zip(cohort, states, strict=False):
            request.member.state = state
            request.done.set_result(len(cohort))

    def _release(self, requests: list[_Request]) -> None:
        with self._changed:
            self._waiting = [request for request in self._waiting if request not in requests]
