"""The container of every model: a safetensors file, with text in its header. Nothing is unpickled.

Beside the system's own tensors it holds sections of bytes, such as the dictionary. They are read without NumPy, which
takes longer to import than a known word takes to answer. One checksum covers all of the file.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from safetensors import SafetensorError

from reinflect import __version__
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic

if TYPE_CHECKING:
    import numpy as np

Sections = Mapping[str, bytes | memoryview]

_SECTION, _CHECKSUM, _TEXT = "reinflect/", "reinflect.checksum", "__metadata__"
_LENGTH = 8  # bytes that state the length of the header, whose end is aligned to as many
_LARGEST_HEADER = 100_000_000  # safetensors' own limit


class _Tensor(TypedDict):
    dtype: str
    shape: list[int]
    data_offsets: list[int]


class Stored(NamedTuple):
    """A model file in memory, so that it stays usable when the file is moved or replaced."""

    path: Path
    header: Mapping[str, str]
    tensors: Mapping[str, _Tensor]
    body: bytes

    @property
    def sections(self) -> dict[str, memoryview]:
        return {name.removeprefix(_SECTION): self._bytes(name) for name in self.tensors if name.startswith(_SECTION)}

    @property
    def names_its_system(self) -> bool:
        return "system" in self.header or "reinflect" in self.header

    def arrays(self, found: int, supported: int, writer: str = "") -> dict[str, "np.ndarray"]:
        """The system's arrays, if the format that it states is supported. `writer` is the version that wrote it."""
        from safetensors.numpy import load

        check_format(self.path, found, supported, writer)
        return load(self.with_sections({}))

    def with_sections(self, sections: Sections) -> bytes:
        """The bytes of a file with the system's tensors, these sections and no others, and a checksum."""
        own = [name for name in self.tensors if not name.startswith(_SECTION)]
        own.sort(key=lambda name: self.tensors[name]["data_offsets"])
        parts = [(name, self.tensors[name]["dtype"], self.tensors[name]["shape"], self._bytes(name)) for name in own]
        parts += [(_SECTION + name, "U8", [len(data)], memoryview(data)) for name, data in sections.items()]
        tensors, end = {}, 0
        for name, dtype, shape, data in parts:
            tensors[name] = _Tensor(dtype=dtype, shape=shape, data_offsets=[end, end + len(data)])
            end += len(data)
        whole = self._replace(tensors=tensors, body=b"".join(data for *_, data in parts))
        header = dict(sorted({**self.header, _CHECKSUM: whole.checksum()}.items()))
        text = json.dumps({_TEXT: header, **tensors}, ensure_ascii=False, separators=(",", ":")).encode()
        text += b" " * (-len(text) % _LENGTH)
        return len(text).to_bytes(_LENGTH, "little") + text + whole.body

    def checksum(self) -> str:
        header = {key: text for key, text in self.header.items() if key != _CHECKSUM}
        return str(zlib.crc32(self.body, zlib.crc32(json.dumps([header, self.tensors], sort_keys=True).encode())))

    def _bytes(self, name: str) -> memoryview:
        start, end = self.tensors[name]["data_offsets"]
        return memoryview(self.body)[start:end]


def check_format(path: Path, found: int, supported: int, writer: str = "") -> None:
    if found > supported:
        raise ReinflectError(
            f"{path} has format {found}{writer and f', written by reinflect {writer}'}. "
            f"This is reinflect {__version__}, which reads up to format {supported}; upgrade it."
        )


def write(path: Path, arrays: Mapping[str, "np.ndarray"], header: dict[str, str]) -> None:
    from safetensors.numpy import save

    data = save(dict(arrays), header)
    end = _LENGTH + int.from_bytes(data[:_LENGTH], "little")
    write_bytes(path, _parsed(path, data[_LENGTH:end], data[end:]).with_sections({}))


def write_bytes(path: Path, data: bytes, force: bool = False) -> None:
    with atomic(path, force or is_model_file(path)) as partial:
        partial.write_bytes(data)


def read(path: Path) -> Stored:
    """A file with a checksum is refused if it does not match. Those of version 0.2.0 have none."""
    with refusing_damage(path), Path(path).open("rb") as file:
        length = int.from_bytes(file.read(_LENGTH), "little")
        if length > _LARGEST_HEADER:
            raise ValueError("no safetensors header")
        stored = _parsed(path, file.read(length), file.read())
        if _CHECKSUM in stored.header and stored.header[_CHECKSUM] != stored.checksum():
            raise ReinflectError(f"{path} is damaged: its checksum does not match.")
        return stored


def is_model_file(path: Path) -> bool:
    """Whether a file is a model that reinflect opens. Another model may take its place without `--force`."""
    try:
        return Path(path).is_file() and read(path).names_its_system
    except ReinflectError:
        return False


@contextmanager
def opened(path: Path) -> Iterator[Stored]:
    """If the block finds a part missing or malformed, the file is refused."""
    with refusing_damage(path):
        yield read(path)


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except ReinflectError:
        raise
    except OSError as error:
        raise ReinflectError(f"Cannot read {path}: {error}") from error
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ReinflectError(f"{path} is not a model file, or it is damaged.") from error


def _parsed(path: Path, text: bytes, body: bytes) -> Stored:
    tensors = json.loads(text)
    header = tensors.pop(_TEXT, None) or {}
    if max((tensor["data_offsets"][1] for tensor in tensors.values()), default=0) != len(body):
        raise ValueError("the tensors do not fill the file")
    return Stored(path, {key: str(text) for key, text in header.items()}, tensors, body)
