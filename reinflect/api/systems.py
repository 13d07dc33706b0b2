"""The system behind a model: one in memory, or one in a file, which is opened only when a word needs it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reinflect.core import model_file
from reinflect.core.errors import ReinflectError
from reinflect.core.model_file import Sections, Stored
from reinflect.system import DEFAULT_SYSTEM, System, find_system, installed_system


def system_name(stored: Stored) -> str:
    """The system that wrote a model file."""
    return stored.header.get("system", DEFAULT_SYSTEM)


@dataclass(frozen=True)
class StoredSystem:
    """`named` is the user's word for the system. The file's own word can only name one that is installed."""

    stored: Stored
    named: str | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return StoredSystem, (self.stored, self.named)

    def check(self) -> None:
        """Refuse a file whose system would have to be imported from a path that the user did not give."""
        name = system_name(self.stored)
        kind, _, own = name.rpartition(":")
        if kind == "program" and not self.named:
            raise ReinflectError(f"{self.stored.path} is a model of the program {own}. Name it: --system {own}.toml.")
        if kind and not self.named:
            raise ReinflectError(
                f"{self.stored.path} is a model of your own class {own}. Say where that is, with "
                "--system PATH.py:CLASS, or with system= in Python."
            )

    @cached_property
    def system(self) -> System:
        self.check()
        found = find_system(self.named) if self.named else installed_system(system_name(self.stored))
        is_ours = found.__module__.startswith("reinflect.")
        if self._is_in_place() and (is_ours or not self.stored.sections):
            return found.load(self.stored.path)
        with _scratch_file() as path:  # another's system is shown only the tensors that it wrote
            path.write_bytes(self.stored.with_sections({}))
            return found.load(path)

    def _is_in_place(self) -> bool:
        with suppress(ReinflectError):
            return model_file.read(self.stored.path) == self.stored
        return False


def file_bytes(system: System | StoredSystem, sections: Sections) -> bytes:
    """A system's file with the sections added. One that does not name its system is no model of ours, and stays."""
    if isinstance(system, StoredSystem):
        return system.stored.with_sections(sections)
    with _scratch_file() as path:
        system.save(path)
        return model_file.read(path).with_sections(sections) if model_file.is_model_file(path) else path.read_bytes()


@contextmanager
def _scratch_file() -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        yield Path(folder) / "model.safetensors"
